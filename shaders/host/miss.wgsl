// The radiance and alpha of a primary ray that hits nothing: the background and the ground shadow.

fn miss_radiance(origin: vec3f, direction: vec3f, pixel: vec2f) -> vec4f {
    var shadow = 0.0;
    if GROUND {
        shadow = ground_shadow(origin, direction, pixel);
    }
    if view.draws_background == 0u {
        return vec4f(0.0, 0.0, 0.0, shadow);
    }
    return vec4f(background(direction) * (1.0 - shadow), 0.0);
}
