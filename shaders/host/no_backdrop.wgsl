// For a shot with no backdrop image.

fn over_backdrop(exit: Exit, room: vec3f, unit: vec3f) -> vec3f {
    return room;
}
