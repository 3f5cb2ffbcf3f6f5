// For a host in which all light that leaves a stone sees the room.

fn exit_radiance(exit: Exit, room: vec3f) -> vec3f {
    return room;
}

fn is_path_done() -> bool {
    return false;
}
