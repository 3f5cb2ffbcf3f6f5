// One path traced sample for a web page, where hardware blending averages each output into a texture of half floats.

struct TracedSample {
    @location(0) light: vec4f,
    @location(1) clean_and_noise: vec4f,
    @location(2) heading_and_is_stone: vec4f,
    @location(3) albedo: vec4f,
}

var<private> traced: TracedSample;

// WebGL 2 lacks the built-in function.
fn reverseBits(number: u32) -> u32 {
    var bits = ((number >> 1u) & 0x55555555u) | ((number & 0x55555555u) << 1u);
    bits = ((bits >> 2u) & 0x33333333u) | ((bits & 0x33333333u) << 2u);
    bits = ((bits >> 4u) & 0x0f0f0f0fu) | ((bits & 0x0f0f0f0fu) << 4u);
    bits = ((bits >> 8u) & 0x00ff00ffu) | ((bits & 0x00ff00ffu) << 8u);
    return (bits >> 16u) | (bits << 16u);
}

fn pauses() -> bool {
    return false;
}

fn add_sample(pixel: vec2u, light: vec4f, clean: vec3f) {
    traced.light = min(without_nan(light), vec4f(MAX_HALF_FLOAT));
    traced.clean_and_noise = min(clean_and_noise(traced.light.rgb, clean), vec4f(MAX_HALF_FLOAT));
}

fn add_guide(pixel: vec2u, guide: Guide) {
    traced.heading_and_is_stone = clamp(vec4f(guide.heading, guide.is_stone), vec4f(-1.0), vec4f(1.0));
    traced.albedo = saturate(vec4f(guide.albedo, 0.0));
}

@fragment
fn trace(@builtin(position) place: vec4f) -> TracedSample {
    let pixel = vec2u(place.xy);
    let primary = read_gbuffer(pixel);
    if primary.is_empty {
        let light = miss_radiance(primary.origin, primary.direction, vec2f(pixel));
        add_sample(pixel, light, light.rgb);
    } else {
        trace_pixel(primary, pixel);
    }
    return traced;
}
