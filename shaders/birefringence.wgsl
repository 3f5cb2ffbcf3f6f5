// The extraordinary ray of a uniaxial crystal. Its wave vector has the refractive index as its length, and lies on an
// ellipsoid: `ior` along the optic axis, and `ior + birefringence` across it. A facet preserves the wave vector's
// tangential component. Light stays ordinary or extraordinary for its whole path, so each ray carries half the light.
//
// The host supplies the constant BIREFRINGENCE.

// The direction of energy flow, unnormalised: the ellipsoid's outward normal at the wave vector.
fn ray_direction_of(wave: vec3f, optics: Optics) -> vec3f {
    let axis = optics.crystal_axes[2];
    let indices = optics.ior.g + vec2f(0.0, optics.birefringence);
    let inverse = 1.0 / (indices * indices);
    return inverse.y * wave + (inverse.x - inverse.y) * dot(wave, axis) * axis;
}

// The wave vector that heads into the stone from a facet with this outward normal, and has the same tangential
// component as `wave`. It serves both refraction and internal reflection.
fn refract_wave(wave: vec3f, normal: vec3f, optics: Optics) -> vec3f {
    let along = wave - dot(wave, normal) * normal;
    let a = dot(normal, ray_direction_of(normal, optics));
    let b = dot(normal, ray_direction_of(along, optics));
    let c = dot(along, ray_direction_of(along, optics)) - 1.0;
    return along - (b + sqrt(max(b * b - a * c, 0.0))) / a * normal;
}
