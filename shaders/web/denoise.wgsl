// The denoiser's passes over the means that `trace.wgsl` writes. Between them w holds the square root of the variance,
// which is itself too small for a half float.

@group(0) @binding(1) var light_means: texture_2d<f32>;
@group(0) @binding(2) var clean_means: texture_2d<f32>;
@group(0) @binding(3) var heading_means: texture_2d<f32>;
@group(0) @binding(4) var albedo_means: texture_2d<f32>;
@group(0) @binding(5) var before: texture_2d<f32>;

fn samples_at(pixel: vec2u) -> f32 {
    return resolve.samples;
}

fn sampled_light(pixel: vec2u) -> vec4f {
    let clean = textureLoad(clean_means, pixel, 0);
    return vec4f(textureLoad(light_means, pixel, 0).rgb - clean.rgb, clean.w);
}

fn guide_at(pixel: vec2u) -> Guide {
    let heading = textureLoad(heading_means, pixel, 0);
    return Guide(heading.xyz, textureLoad(albedo_means, pixel, 0).rgb, heading.w);
}

fn filtered_before(pixel: vec2u) -> vec4f {
    let stored = textureLoad(before, pixel, 0);
    return vec4f(stored.rgb, stored.w * stored.w);
}

@fragment
fn start_denoising(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let light = estimate_variance(vec2u(place.xy));
    return vec4f(light.rgb, sqrt(light.w));
}

@fragment
fn denoise_step(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(place.xy);
    let light = filtered(pixel);
    if resolve.is_last == 0u {
        return vec4f(light.rgb, sqrt(light.w));
    }
    return vec4f(max(textureLoad(clean_means, pixel, 0).rgb + light.rgb, vec3f(0.0)), textureLoad(light_means, pixel, 0).a);
}

@fragment
fn raw(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return textureLoad(light_means, vec2u(place.xy), 0);
}
