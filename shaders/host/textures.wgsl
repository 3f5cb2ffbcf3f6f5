// The tracers' tables, in textures: Mesa's software adapter reads a buffer one lane at a time.

@group(0) @binding(1) var rows: texture_2d<f32>;
@group(0) @binding(2) var cells: texture_2d<u32>;

fn table_row(number: u32) -> vec4f {
    return textureLoad(rows, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0);
}

fn table_cell(number: u32) -> u32 {
    return textureLoad(cells, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0).x;
}
