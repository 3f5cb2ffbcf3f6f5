// A retoucher's passes, from the G-buffer alone. PASS chooses one.

// For a mask: 1 for each instance that it covers, and otherwise 0.
@group(3) @binding(0) var<storage> is_masked: array<f32>;

fn sample_at(pixel: vec2u) -> vec4f {
    let primary = read_gbuffer(pixel);
    if PASS == PASS_SHADOW {
        let position = vec3f(vec2f(pixel), 1.0);
        return vec4f(ground_shadow(view.ray_origin * position, view.ray_direction * position, position.xy));
    } else if primary.is_empty || primary.opacity < 1.0 {
        return vec4f(0.0);
    } else if PASS == PASS_DEPTH {
        return vec4f(vec3f(primary.depth), 1.0);
    } else if PASS == PASS_NORMALS {
        // A film holds no negative number.
        return vec4f(0.5 + 0.5 * (primary.normal * view.world_from_camera), 1.0);
    }
    return vec4f(is_masked[primary.instance]);
}
