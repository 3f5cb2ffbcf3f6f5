// The uniforms of the passes over a traced film.

struct Resolve {
    size: vec2u,
    samples: f32,
    // The denoiser's distance between taps, in pixels.
    spacing: i32,
    is_last: u32,
    // For `fade`: the factors on the other film's sums and on this one's.
    other_weight: f32,
    own_weight: f32,
    // A clean tile's greatest root-mean-square error, on a scale from black to white that is about a display's.
    tolerance: f32,
}

@group(0) @binding(0) var<uniform> resolve: Resolve;

fn clamped(pixel: vec2i) -> vec2u {
    return vec2u(clamp(pixel, vec2i(0), vec2i(resolve.size) - 1));
}
