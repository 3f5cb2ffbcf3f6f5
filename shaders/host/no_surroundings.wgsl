// For a host with no integrator: every ray that leaves a stone reaches the environment unoccluded.

fn exit_radiance(exit: Exit, room: vec3f) -> vec3f {
    return room;
}
