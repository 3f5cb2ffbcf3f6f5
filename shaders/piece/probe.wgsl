// A stone's visibility probe: an octahedral map of the geometry around the stone, as seen from its centre, in its unit
// space. A texel describes the nearest object:
//   x  the distances at which the object starts and ends, in radii, each encoded as d / (1 + d)
//   y  its normal
//   z  its kind and number
//   w  its uv

const KIND_BITS = 30u;
const FARTHEST = 6e4;

// The first of a stone's two rows in `piece_rows`. The second holds its transmitted colour and its index of refraction.
struct Probe {
    first_texel: u32,
    side: u32,
    // Whether the stone is so flat that a probe at its centre sees what lies under it edge on.
    is_pane: bool,
    is_convex: bool,
    // The root row of the shape's BLAS.
    root: u32,
}

fn probe_of(number: u32) -> Probe {
    let row = vec4u(piece_row(piece.first_stone + 2u * number));
    return Probe(row.x, row.y, (row.z & 1u) != 0u, (row.z & 2u) != 0u, row.w);
}
