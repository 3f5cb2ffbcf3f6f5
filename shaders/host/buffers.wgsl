// The tracers' data in the form that a GPU reads fastest: rows in a storage buffer, and the facet map's cells in a
// cubemap. A texel holds its cell's entry and not an index, which saves a dependent read.

@group(0) @binding(1) var<storage> rows: array<vec4f>;
@group(0) @binding(2) var cells: texture_cube_array<f32>;

const FARTHEST_START = 1.9;

fn table_row(number: u32) -> vec4f {
    return rows[number];
}

fn cell_entry(direction: vec3f) -> vec4f {
    return textureSampleLevel(cells, nearest_sampler, direction, stone.first_cell, 0.0);
}

// The first `t` of the baked walk. It only has to be close, so it skips the facet map's splits: `baked_texels` here is
// a small cubemap of the facet plane under each texel's centre.
fn walk_start(origin: vec3f, direction: vec3f) -> f32 {
    let plane = baked_texel(origin + first_guess(origin, direction) * direction);
    let cosine = dot(plane.xyz, direction);
    // A plane that the ray moves away from may be the facet that the ray starts on, so ignore it.
    return select(FARTHEST_START, min(abs((plane.w - dot(plane.xyz, origin)) / cosine), FARTHEST_START), cosine > 0.0);
}
