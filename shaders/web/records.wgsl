// The stones' records in a texture. The host supplies `fn unpack_stone(first_row: u32) -> Stone` and STONE_ROWS.

@group(0) @binding(0) var records: texture_2d<f32>;

fn record_row(number: u32) -> vec4f {
    return textureLoad(records, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0);
}

fn stone_at(index: u32) -> Stone {
    return unpack_stone(index * STONE_ROWS);
}
