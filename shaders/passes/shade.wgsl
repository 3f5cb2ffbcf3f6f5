// Shades the G-buffer with environment lighting. A stone sees nothing else of the piece.

fn sample_at(pixel: vec2u) -> vec4f {
    return sample_of(read_gbuffer(pixel), pixel);
}

fn sample_of(primary: PrimaryHit, pixel: vec2u) -> vec4f {
    if primary.is_empty {
        return miss_radiance(primary.origin, primary.direction, vec2f(pixel));
    }
    let point = primary.origin + primary.depth * primary.direction;
    if primary.is_prop {
        return over_background(primary, pixel, vec4f(shade_prop(point, normalize(primary.direction), primary.normal, primary.surface), 1.0));
    }
    return over_background(primary, pixel, vec4f(shade_stone(primary.instance, point, normalize(primary.direction), primary.normal), 1.0));
}
