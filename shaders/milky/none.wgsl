// For a shot with no milky stone.

fn milky_radiance(entry: vec3f, incoming: vec3f, normal: vec3f) -> vec3f {
    return vec3f(0.0);
}
