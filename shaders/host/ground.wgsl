// The soft shadow on the ground. The ground itself is not drawn.

@group(0) @binding(8) var shadow_texels: texture_2d<f32>;

// The shadow's opacity over the background, along a pixel's primary ray.
fn ground_shadow(origin: vec3f, direction: vec3f, pixel: vec2f) -> f32 {
    let start = (view.ground_from_world * vec4f(origin, 1.0)).xyz;
    let step = (view.ground_from_world * vec4f(direction, 0.0)).xyz;
    if start.z <= 0.0 || step.z >= 0.0 {
        return 0.0;
    }
    let darkness = textureSampleLevel(shadow_texels, linear_sampler, start.xy - step.xy * start.z / step.z, 0.0).r;
    return view.shadow * darkness * border_fade(pixel);
}
