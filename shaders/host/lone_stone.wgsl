// For a scene of one stone, whose cells start at 0. The stone is read from uniforms, which take no registers and so
// raise occupancy.

@group(0) @binding(9) var<uniform> lone_stone: Stone;

fn load_stone(index: u32) {
    stone = lone_stone;
    // A constant layer saves a conversion at each fetch.
    stone.first_cell = 0u;
}

fn to_environment(direction: vec3f) -> vec3f {
    return view.environment_from_first_stone * direction;
}
