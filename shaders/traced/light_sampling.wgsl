// Importance sampling of an environment's lights: the regions far brighter than its mean. BSDF sampling finds the rest.
//
// The distribution is an alias table (Walker) over an octahedral map. A cell holds its threshold, its alias and its
// probability. Below those cells lies a coarser map, for `softened`.

@group(3) @binding(4) var stone_light_table: texture_2d<f32>;
@group(3) @binding(5) var prop_light_table: texture_2d<f32>;

const LIGHT_TABLE_SIDE = 256u;
const SPREAD_SIDE = 128u;

struct LightSample {
    direction: vec3f,
    // With respect to solid angle. Zero if the environment has no lights.
    pdf: f32,
}

fn light_cell(cell: vec2u, for_props: bool) -> vec4f {
    if for_props {
        return textureLoad(prop_light_table, cell, 0);
    }
    return textureLoad(stone_light_table, cell, 0);
}

fn local_light_pdf(direction: vec3f, for_props: bool) -> f32 {
    let cell = min(vec2u(oct_encode(direction) * f32(LIGHT_TABLE_SIDE)), vec2u(LIGHT_TABLE_SIDE - 1u));
    let stretch = abs(direction.x) + abs(direction.y) + abs(direction.z);
    return light_cell(cell, for_props).z * f32(LIGHT_TABLE_SIDE * LIGHT_TABLE_SIDE) / (4.0 * stretch * stretch * stretch);
}

fn room_from_world(for_props: bool) -> mat3x3f {
    if for_props {
        return view.metal_environment_from_world;
    }
    return view.environment_from_world;
}

fn light_pdf(direction: vec3f, for_props: bool) -> f32 {
    return local_light_pdf(room_from_world(for_props) * direction, for_props);
}

fn sample_light(for_props: bool) -> LightSample {
    let choice = random_2d(1u);
    var number = u32(choice.x * f32(LIGHT_TABLE_SIDE * LIGHT_TABLE_SIDE));
    let entry = light_cell(vec2u(number % LIGHT_TABLE_SIDE, number / LIGHT_TABLE_SIDE), for_props);
    number = select(u32(entry.y), number, choice.y < entry.x);
    let place = vec2f(vec2u(number % LIGHT_TABLE_SIDE, number / LIGHT_TABLE_SIDE)) + mix(vec2f(0.001), vec2f(0.999), random_2d(2u));
    let direction = normalize(oct_decode(place / f32(LIGHT_TABLE_SIDE)));
    return LightSample(direction * room_from_world(for_props), local_light_pdf(direction, for_props));
}

// Stones and props may have different environments. An escaping path uses that of the last surface that it hit.
fn environment_radiance(direction: vec3f, for_props: bool) -> vec3f {
    if for_props {
        return blurred_environment(direction, 0.0);
    }
    return environment(view.environment_from_world * direction) * view.environment_scale;
}

// The environment with its hottest lamps dimmed, and their excess spread around them. The total light is the same, so
// a path that few samples take can see this in place of a firefly.
fn softened(direction: vec3f, radiance: vec3f, for_props: bool) -> vec3f {
    let cell = min(vec2u(oct_encode(room_from_world(for_props) * direction) * f32(SPREAD_SIDE)), vec2u(SPREAD_SIDE - 1u));
    let excess_and_ceiling = light_cell(cell + vec2u(0u, LIGHT_TABLE_SIDE), for_props);
    let scale = select(view.environment_scale, view.metal_environment_scale, for_props);
    return min(radiance, excess_and_ceiling.w * scale) + excess_and_ceiling.rgb * scale;
}
