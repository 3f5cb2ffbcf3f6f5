// One sample of a pixel, with `none` or `baked` surroundings.

fn sample_at(pixel: vec2u) -> vec4f {
    return sample_of(read_gbuffer(pixel), pixel);
}

fn sample_of(primary: PrimaryHit, pixel: vec2u) -> vec4f {
    if primary.is_empty {
        return miss_radiance(primary.origin, primary.direction, vec2f(pixel));
    }
    start_path(primary);
    return over_background(primary, pixel, vec4f(follow_path(), 1.0));
}
