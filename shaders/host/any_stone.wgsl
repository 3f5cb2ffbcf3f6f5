// For a scene of any number of stones.

@group(0) @binding(0) var<storage> stones: array<Stone>;

var<private> environment_from_unit: mat3x3f;

fn take_stone(index: u32) {
    stone = stones[index];
    environment_from_unit = view.environment_from_world * stone.world_from_unit;
}

fn to_environment(direction: vec3f) -> vec3f {
    return environment_from_unit * direction;
}
