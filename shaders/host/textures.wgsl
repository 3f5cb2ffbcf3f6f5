// The tracers' data in flat textures: Mesa's software adapter reads a buffer one lane at a time.

@group(0) @binding(1) var rows: texture_2d<f32>;
@group(0) @binding(2) var cells: texture_2d<u32>;

fn table_row(number: u32) -> vec4f {
    return textureLoad(rows, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0);
}

// A direction's cell in one flat table, where each shape can have its own resolution and no layer limit applies. Faces
// are oriented as in `cell_direction` in `packed.rs`, which takes fewer instructions than Vulkan's convention.
fn cell_number(direction: vec3f) -> u32 {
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
    return stone.first_cell + (face * stone.size + cell.y) * stone.size + cell.x;
}

fn facet_cell(direction: vec3f) -> u32 {
    let number = cell_number(direction);
    return textureLoad(cells, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0).x;
}

fn walk_start(origin: vec3f, direction: vec3f) -> f32 {
    return first_guess(origin, direction);
}
