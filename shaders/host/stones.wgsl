// The native renderer's host for `light.wgsl`: each stone's record, and access to its tracer's data.

struct Stone {
    // Orthogonal: a rotation, perhaps with a reflection.
    world_from_unit: mat3x3f,
    centre: vec3f,
    radius: f32,
    optics: Optics,
    // For `baked`: the normal of the plane through a cleft, such as a heart's. Zero if there is none.
    cleft: vec3f,
    tracer: u32,
    // Where the shape's rows start in the table.
    first_row: u32,
    // The shape's cube in the cube arrays, or where its cells start in a flat table.
    first_cell: u32,
    // The facet map's resolution or, for `sdf`, the number of half-spaces.
    size: u32,
    // The offset from a triangle's rows to its vertex normals, or 0 for a faceted stone.
    normals_offset: u32,
    // The normal of the table facet, in unit space.
    up: vec3f,
    // For `sdf`: 1 when the half-spaces describe the half at x ≥ 0.
    mirrored_in_x: u32,
    // For a milky stone: how often light is scattered per radius, and what else its structure does.
    scattering: f32,
    phenomenon: u32,
}

@group(0) @binding(4) var nearest_sampler: sampler;

// The stone under this pixel.
var<private> stone: Stone;

fn is_milky() -> bool {
    return SCATTERING && stone.scattering > 0.0;
}

fn facet_entry(number: u32) -> vec4f {
    return table_row(stone.first_row + number);
}

fn inclusion_row(number: u32) -> vec4f {
    return table_row(number);
}

fn cleft_normal() -> vec3f {
    return stone.cleft;
}

fn half_space(number: u32) -> vec4f {
    return table_row(stone.first_row + number);
}

fn half_space_count() -> u32 {
    return stone.size;
}

fn is_mirrored_in_x() -> bool {
    return stone.mirrored_in_x != 0u;
}

fn uses(tracer: u32) -> bool {
    return TRACERS == tracer || stone.tracer == tracer;
}

// TRACERS is a constant mask, which is tested here so that the other tracers are pruned.
fn next_hit(origin: vec3f, direction: vec3f) -> Hit {
    if (TRACERS & TRACER_BAKED) != 0u && uses(TRACER_BAKED) {
        return baked_hit_from(origin, direction, walk_start(origin, direction));
    } else if (TRACERS & TRACER_EXACT) != 0u && uses(TRACER_EXACT) {
        return exact_hit(origin, direction);
    } else if (TRACERS & TRACER_SDF) != 0u && uses(TRACER_SDF) {
        return sdf_hit(origin, direction);
    } else if (TRACERS & TRACER_DISTANCE) != 0u && uses(TRACER_DISTANCE) {
        return distance_hit(origin, direction);
    } else if (TRACERS & TRACER_CHEAP) != 0u && uses(TRACER_CHEAP) {
        // A wide lens magnifies the cubemap's texels. Samples look a little aside, which smooths their steps.
        const SPREAD_RADIANS = 0.009;
        let aside = vec3f(vec3u(3518319155u, 2882110345u, 2360945575u) * view.sample + 2147483648u) / 4294967296.0 - 0.5;
        return cheap_hit(origin, direction + SPREAD_RADIANS * aside);
    }
    return Hit(vec3f(0.0), 0.0);
}
