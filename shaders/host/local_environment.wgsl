// For a host whose `environment` takes directions in the stone's own space.

fn to_environment(direction: vec3f) -> vec3f {
    return direction;
}
