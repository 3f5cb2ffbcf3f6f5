// The tracers' data as a GPU reads it fastest: rows in a buffer, and cells in a cubemap that holds
// each cell's entry itself, which saves a dependent read.

@group(0) @binding(1) var<storage> rows: array<vec4f>;
@group(0) @binding(2) var cells: texture_cube_array<f32>;

const FARTHEST_START = 1.9;

fn table_row(number: u32) -> vec4f {
    return rows[number];
}

fn cell_entry(direction: vec3f) -> vec4f {
    return textureSampleLevel(cells, nearest_sampler, direction, stone.first_cell, 0.0);
}

// The first step only has to come close, so it skips the splits: it takes the plane under the middle
// of a texel in a small cubemap, which stands in `baked_texels`.
fn walk_start(origin: vec3f, direction: vec3f) -> f32 {
    let plane = baked_texel(origin + first_guess(origin, direction) * direction);
    let cosine = dot(plane.xyz, direction);
    // A plane that the ray moves away from may be the one that it starts on.
    return select(FARTHEST_START, min(abs((plane.w - dot(plane.xyz, origin)) / cosine), FARTHEST_START), cosine > 0.0);
}
