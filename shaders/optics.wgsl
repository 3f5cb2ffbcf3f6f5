// Optics as small pure functions.

// The Fresnel reflectance of a smooth dielectric: the mean of both polarisations (Born and Wolf, 1.5.2). It is the same
// from either side.
fn fresnel(cos_air_over_ior: f32, cos_stone: f32, ior: f32) -> f32 {
    let stone = vec2f(cos_stone, cos_stone * (1.0 / (ior * ior)));
    let amplitude = (cos_air_over_ior - stone) / (cos_air_over_ior + stone);
    return 0.5 * dot(amplitude, amplitude);
}

// The cosine of the refracted angle on entering the stone, by Snell's law. Total reflection cannot occur.
fn cos_inside(cos_air: f32, ior: f32) -> f32 {
    return sqrt(max(1.0 - (1.0 - cos_air * cos_air) / (ior * ior), 1e-12));
}

// The cosine of the critical angle, beyond which internal reflection is total.
fn cos_critical(ior: f32) -> f32 {
    return sqrt(max(1.0 - 1.0 / (ior * ior), 0.0));
}
