// The native renderer's film: a buffer of sums over samples.

@group(0) @binding(1) var<storage> film: array<vec4f>;

fn exposed(pixel: vec2u) -> vec4f {
    return film[pixel.y * post.size.x + pixel.x] * vec4f(vec3f(post.exposure), 1.0) / post.samples;
}
