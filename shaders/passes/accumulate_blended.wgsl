// Shades one sample for a web page, where hardware blending averages it into a film of half floats.
//
// The pass supplies `fn sample_at(pixel: vec2u) -> vec4f`.
// The host supplies `fn unpack_stone(first_row: u32) -> Stone` and STONE_ROWS.

@group(0) @binding(0) var records: texture_2d<f32>;

fn record_row(number: u32) -> vec4f {
    return textureLoad(records, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0);
}

fn stone_at(index: u32) -> Stone {
    return unpack_stone(index * STONE_ROWS);
}

@fragment
fn accumulate_blended(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return min(without_nan(sample_at(vec2u(place.xy))), vec4f(MAX_HALF_FLOAT));
}
