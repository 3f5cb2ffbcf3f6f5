// Environment lighting: one cubemap for clear stones, and one for props and milky stones.

@group(0) @binding(5) var environment_texels: texture_cube<f32>;
@group(0) @binding(6) var linear_sampler: sampler;
@group(0) @binding(7) var metal_environment_texels: texture_cube<f32>;

// How wide a pixel is at the stone, in world space. Only FOOTPRINTS reads it.
var<private> pixel_at_stone: f32;

fn environment(direction: vec3f) -> vec3f {
    return incident_light(vec3f(0.0), direction, 0.0);
}

// The mip level never comes from the direction's derivatives, which would draw lines along every facet edge. The caller
// applies `view.environment_scale`, once a pixel.
fn incident_light(position: vec3f, direction: vec3f, spread: f32) -> vec3f {
    var level = 0.0;
    if FOOTPRINTS {
        level = cube_level(spread, f32(textureDimensions(environment_texels).x));
    }
    let light = textureSampleLevel(environment_texels, linear_sampler, direction, level).rgb;
    if HEAD_SHADOW {
        let toward_head = view.environment_from_world * view.world_from_camera[2];
        return light * smoothstep(HEAD_RADIANS.x, HEAD_RADIANS.y, acos(clamp(dot(normalize(direction), toward_head), -1.0, 1.0)));
    }
    return light;
}

// The props' environment, from the mip level whose texels cover about this solid angle.
fn blurred_environment(direction: vec3f, solid_angle: f32) -> vec3f {
    let size = f32(textureDimensions(metal_environment_texels).x);
    let level = 0.5 * log2(max(solid_angle * size * size * 6.0 / 12.566371, 1.0));
    let local = view.metal_environment_from_world * direction;
    return textureSampleLevel(metal_environment_texels, linear_sampler, local, level).rgb * view.metal_environment_scale;
}

// Loads a stone with a sample's refractive indices, and its choice of ordinary or extraordinary ray.
fn load_stone_for_sample(index: u32, sample: u32) {
    load_stone(index);
    if FOOTPRINTS {
        stone.optics.footprint = pixel_at_stone / stone.radius;
    }
    if BIREFRINGENCE && !BOTH_RAYS {
        // The parity of the sample index's bits picks the ray, since that correlates with no other sequence. WebGL has
        // no bit count, so the constant is a parity table.
        let folded = (sample ^ (sample >> 4u) ^ (sample >> 8u)) & 15u;
        stone.optics.birefringence *= f32((0x6996u >> folded) & 1u);
    }
    if SPECTRAL {
        let ior = stone.optics.ior;
        stone.optics.ior = max(ior.g + 0.5 * (ior.b - ior.r) * view.index_shifts, vec3f(1.0));
    }
}

// The radiance from stone number `index`, which a ray of unit direction hits at `point`. All are in world space.
fn shade_stone(index: u32, point: vec3f, incoming: vec3f, normal: vec3f) -> vec3f {
    load_stone_for_sample(index, view.sample);
    let entry = (point - stone.centre) * stone.world_from_unit / stone.radius;
    let direction = incoming * stone.world_from_unit;
    let facet = normal * stone.world_from_unit;
    if MODE == MODE_LIGHT_RETURN {
        return light_return(entry, direction, facet, stone.up, stone.optics);
    } else if MODE == MODE_WINDOW {
        return window(entry, direction, facet, stone.up, stone.optics);
    } else if is_milky() {
        return milky_radiance(entry, direction, facet);
    }
    let radiance = stone_radiance(entry, direction, facet, stone.optics);
    return radiance * view.environment_scale;
}

fn background(direction: vec3f) -> vec3f {
    // Squeeze the lookup into the room's backdrop, or a wide lens would see the lights around it.
    let aside = direction + view.world_from_camera[2];
    let squeezed = aside / sqrt(1.0 + 25.0 * dot(aside, aside)) - view.world_from_camera[2];
    // Given a branch here, Mesa's software adapter compiles the photons' shader again for every sample.
    let lookup = select(direction, squeezed, view.draws_background == 2u);
    return environment(view.environment_from_world * lookup) * view.environment_scale;
}
