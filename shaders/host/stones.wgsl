// Our own host for the light loop: the scene's stones and their tracers' data.

struct Stone {
    // Orthogonal: it turns and may mirror.
    world_from_unit: mat3x3f,
    centre: vec3f,
    radius: f32,
    optics: Optics,
    // The cleft's normal for `baked`; for `sdf`, x is 1 when the planes are mirrored.
    cleft: vec3f,
    tracer: u32,
    // Where the shape's rows start in the table.
    first_row: u32,
    // Where its cells start in `cells`, or its layer in `baked_texels`.
    first_cell: u32,
    // The width of a face of cells, or the number of half-spaces.
    size: u32,
    // From a triangle's rows to its corner normals, or 0 for a faceted stone.
    normals_offset: u32,
    // Out of the table.
    up: vec3f,
}

@group(0) @binding(0) var<storage> stones: array<Stone>;
@group(0) @binding(3) var baked_texels: texture_cube_array<f32>;
@group(0) @binding(4) var nearest_sampler: sampler;

// The stone under this pixel.
var<private> stone: Stone;

fn baked_texel(direction: vec3f) -> vec4f {
    return textureSampleLevel(baked_texels, nearest_sampler, direction, stone.first_cell, 0.0);
}

// In one table, each shape can have its own size and there is no limit on layers. The faces lie as
// `tables::cell_direction` says, which takes fewer instructions than Vulkan's way.
fn facet_cell(direction: vec3f) -> u32 {
    let lengths = abs(direction);
    let longest = max(lengths.x, max(lengths.y, lengths.z));
    let along_x = lengths.x == longest;
    let along_y = lengths.y == longest && !along_x;
    let across = vec2f(select(direction.x, direction.z, along_x), select(direction.y, direction.z, along_y));
    let major = select(select(direction.z, direction.y, along_y), direction.x, along_x);
    let face = select(select(4u, 2u, along_y), 0u, along_x) + u32(major < 0.0);
    let half = 0.5 * f32(stone.size);
    // Just under 1, so that a direction on a face's border stays in that face.
    let cell = vec2u(across * (0.999999 * half / max(longest, 1e-20)) + half);
    return table_cell(stone.first_cell + (face * stone.size + cell.y) * stone.size + cell.x);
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
    return stone.cleft.x > 0.0;
}

// TRACERS is a constant mask, so a scene with one tracer compiles to just that one.
fn uses(tracer: u32) -> bool {
    return TRACERS == tracer || ((TRACERS & tracer) != 0u && stone.tracer == tracer);
}

fn next_hit(origin: vec3f, direction: vec3f) -> Hit {
    if uses(TRACER_BAKED) {
        return baked_hit(origin, direction);
    } else if uses(TRACER_EXACT) {
        return exact_hit(origin, direction);
    } else if uses(TRACER_SDF) {
        return sdf_hit(origin, direction);
    } else if uses(TRACER_DISTANCE) {
        return distance_hit(origin, direction);
    } else if uses(TRACER_CHEAP) {
        return cheap_hit(origin, direction);
    }
    return Hit(vec3f(0.0), 0.0);
}
