// The exits of `none`: all are clear.

fn enter_stone(number: u32) {}

fn exit_radiance(exit: Exit, room: vec3f) -> vec3f {
    return over_backdrop(exit, room, view.environment_scale);
}
