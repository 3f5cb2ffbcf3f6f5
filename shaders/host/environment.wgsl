// The light around the stones: one cubemap, whatever it came from.

@group(0) @binding(5) var environment_texels: texture_cube<f32>;
@group(0) @binding(6) var linear_sampler: sampler;

// Always the sharpest level: choosing one from derivatives draws lines along every facet edge.
// The scale is left to the caller, to apply once a pixel.
fn environment(direction: vec3f) -> vec3f {
    let light = textureSampleLevel(environment_texels, linear_sampler, direction, 0.0).rgb;
    if HEAD_SHADOW {
        let toward_head = view.environment_from_world * view.world_from_camera[2];
        return light * smoothstep(HEAD_RADIANS.x, HEAD_RADIANS.y, acos(clamp(dot(normalize(direction), toward_head), -1.0, 1.0)));
    }
    return light;
}

// With this sample's wavelengths.
fn load_stone_for_sample(index: u32) {
    load_stone(index);
    if BIREFRINGENCE && !BOTH_RAYS {
        // By the parity of its bits, which keeps in step with no other sequence. WebGL cannot count bits.
        let folded = (view.sample ^ (view.sample >> 4u) ^ (view.sample >> 8u)) & 15u;
        stone.optics.birefringence *= f32((0x6996u >> folded) & 1u);
    }
    if SPECTRAL {
        let ior = stone.optics.ior;
        stone.optics.ior = max(ior.g + 0.5 * (ior.b - ior.r) * view.index_shifts, vec3f(1.0));
    }
}

// The light from stone number `index`, met at a point by a unit direction, all in the world.
fn shade_stone(index: u32, point: vec3f, incoming: vec3f, normal: vec3f) -> vec3f {
    load_stone_for_sample(index);
    let entry = (point - stone.centre) * stone.world_from_unit / stone.radius;
    let direction = incoming * stone.world_from_unit;
    let facet = normal * stone.world_from_unit;
    if MODE == MODE_LIGHT_RETURN {
        return light_return(entry, direction, facet, stone.up, stone.optics);
    } else if MODE == MODE_WINDOW {
        return window(entry, direction, facet, stone.up, stone.optics);
    }
    let radiance = stone_radiance(entry, direction, facet, stone.optics);
    return radiance * view.environment_scale;
}

fn background(direction: vec3f) -> vec3f {
    var lookup = direction;
    if view.draws_background == 2u {
        // The backdrop fills the frame of any lens, which would otherwise see the lamps around it.
        let aside = direction + view.world_from_camera[2];
        lookup = aside / sqrt(1.0 + 25.0 * dot(aside, aside)) - view.world_from_camera[2];
    }
    return environment(view.environment_from_world * lookup) * view.environment_scale;
}
