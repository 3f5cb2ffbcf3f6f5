// For a scene of any number of stones. The host supplies `fn stone_at(index: u32) -> Stone`.

var<private> environment_from_unit: mat3x3f;

fn load_stone(index: u32) {
    stone = stone_at(index);
    environment_from_unit = view.environment_from_world * stone.world_from_unit;
}

fn to_environment(direction: vec3f) -> vec3f {
    return environment_from_unit * direction;
}
