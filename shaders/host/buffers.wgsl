// The tracers' data as a GPU reads it fastest: rows in a buffer, and cells in a cubemap that holds
// each cell's entry itself, which saves a dependent read.

@group(0) @binding(1) var<storage> rows: array<vec4f>;
@group(0) @binding(2) var cells: texture_cube_array<f32>;

fn table_row(number: u32) -> vec4f {
    return rows[number];
}

fn cell_entry(direction: vec3f) -> vec4f {
    return textureSampleLevel(cells, nearest_sampler, direction, stone.first_cell, 0.0);
}
