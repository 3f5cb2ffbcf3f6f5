// Shades one sample for a web page, where hardware blending averages it into a film of half floats.
//
// The pass supplies `fn sample_at(pixel: vec2u) -> vec4f`.

@fragment
fn accumulate_blended(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return min(without_nan(sample_at(vec2u(place.xy))), vec4f(MAX_HALF_FLOAT));
}
