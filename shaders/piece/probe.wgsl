// A stone's outlook is the bake turned outward: what lies around it, as seen from its centre, in its unit
// space. Directions are folded onto a square. A texel holds: the distances at which the nearest thing starts and
// ends, in radii, each as d / (1 + d); its normal; its kind and number; its uv.

const KIND_BITS = 30u;
const FARTHEST = 6e4;

// A stone's first row. Its second holds the colour of light that has crossed it.
struct Probe {
    first_texel: u32,
    side: u32,
    // The stone is so flat that its centre sees what lies under it edge on.
    is_pane: bool,
    // Its shape's tree.
    root: u32,
}

fn probe_of(number: u32) -> Probe {
    let row = vec4u(piece_row(piece.first_stone + 2u * number));
    return Probe(row.x, row.y, row.z == 1u, row.w);
}
