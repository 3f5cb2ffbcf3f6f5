// Lights a prop by a few prefiltered taps of the environment (Křivánek and Colbert, "Real-time Shading with Filtered
// Importance Sampling").

const TAPS = 4u;

// The glossy lobe covers about 4πα² steradians. Filtering over twice that hides the gaps between taps.
fn filter_angle(alpha: f32) -> f32 {
    return 8.0 * PI * alpha * alpha;
}

fn r2_point(number: u32) -> vec2f {
    return vec2f(vec2u(3242174889u, 2447445414u) * number + 2147483648u) / 4294967296.0;
}

// What one lobe reflects of the unoccluded environment.
struct LobeLight {
    radiance: vec3f,
    // The mean sample weight.
    albedo: vec3f,
    // The last tap's. Over the samples each tap covers the whole R2 sequence, so this one is well spread too.
    direction: vec3f,
}

fn tap_point(tap: u32) -> vec2f {
    return r2_point(view.sample + (TAPS - 1u - tap) * 1009u);
}

fn glossy_light(bsdf: Bsdf) -> LobeLight {
    var light: LobeLight;
    for (var tap = 0u; tap < TAPS; tap++) {
        let outgoing = sample_glossy(bsdf, tap_point(tap));
        let weight = eval_lobe(bsdf, false, outgoing).rgb / f32(TAPS);
        // A tap below the surface has no weight, but a ray along it must not meet the surface itself.
        light.direction = bsdf.world_from_local * vec3f(outgoing.xy, abs(outgoing.z));
        light.radiance += weight * blurred_environment(light.direction, filter_angle(bsdf.alpha) / f32(TAPS));
        light.albedo += weight;
    }
    return light;
}

fn diffuse_light(bsdf: Bsdf) -> LobeLight {
    var light = LobeLight(vec3f(0.0), diffuse_weight(bsdf.surface, bsdf.eye.z), vec3f(0.0));
    if bsdf.surface.metallic < 1.0 {
        for (var tap = 0u; tap < TAPS; tap++) {
            light.direction = sample_diffuse(bsdf.world_from_local[2], tap_point(tap));
            light.radiance += light.albedo * blurred_environment(light.direction, PI / f32(TAPS)) / f32(TAPS);
        }
    }
    return light;
}
