// A web page's film: a texture of running means.

@group(0) @binding(1) var means: texture_2d<f32>;

fn exposed(pixel: vec2u) -> vec4f {
    return textureLoad(means, pixel, 0) * vec4f(vec3f(post.exposure), 1.0);
}
