// The denoiser's passes over a film of buffers.

fn sampled_light(pixel: vec2u) -> vec4f {
    let clean = clean_sums[index_of(pixel)];
    return vec4f(sums[index_of(pixel)].rgb - clean.rgb, clean.w) / samples_at(pixel);
}

fn guide_at(pixel: vec2u) -> Guide {
    let sum = unpack_guide(guide_sums[index_of(pixel)]);
    let weight = 1.0 / min(samples_at(pixel), f32(GUIDE_SAMPLES));
    return Guide(weight * sum.heading, weight * sum.albedo, weight * sum.is_stone);
}

fn filtered_before(pixel: vec2u) -> vec4f {
    return before[index_of(pixel)];
}

@compute @workgroup_size(8, 8)
fn start_denoising(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < resolve.size) {
        after[index_of(id.xy)] = estimate_variance(id.xy);
    }
}

@compute @workgroup_size(8, 8)
fn denoise_step(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= resolve.size) {
        return;
    }
    let index = index_of(id.xy);
    var result = filtered(id.xy);
    if resolve.is_last == 1u {
        let kept = vec4f(clean_sums[index].rgb, sums[index].w) / samples_at(id.xy);
        result = max(kept + vec4f(result.rgb, 0.0), vec4f(0.0)) * resolve.samples;
    }
    after[index] = result;
}
