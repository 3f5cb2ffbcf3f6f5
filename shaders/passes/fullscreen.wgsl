// One triangle that covers the target.

struct Screen {
    @builtin(position) place: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn fullscreen(@builtin(vertex_index) corner: u32) -> Screen {
    let uv = 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u));
    return Screen(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}
