// The extraordinary ray of a uniaxial crystal. Its wave is a vector as long as its index, and lies on an ellipsoid:
// `ior` along the optic axis, and `ior + birefringence` across it. At a facet the wave keeps its part along that facet.
// Light stays ordinary or extraordinary for its whole path, so half of the light is traced each way.
//
// The host supplies the constant BIREFRINGENCE.

// The ellipsoid's outward normal at a wave, which is the way that its energy goes.
fn ray_direction_of(wave: vec3f, optics: Optics) -> vec3f {
    let axis = optics.crystal_axes[2];
    let indices = optics.ior.g + vec2f(0.0, optics.birefringence);
    let inverse = 1.0 / (indices * indices);
    return inverse.y * wave + (inverse.x - inverse.y) * dot(wave, axis) * axis;
}

// The wave that goes in from a facet with this outward normal, and has the same part along it as `wave`.
fn refract_wave(wave: vec3f, normal: vec3f, optics: Optics) -> vec3f {
    let along = wave - dot(wave, normal) * normal;
    let a = dot(normal, ray_direction_of(normal, optics));
    let b = dot(normal, ray_direction_of(along, optics));
    let c = dot(along, ray_direction_of(along, optics)) - 1.0;
    return along - (b + sqrt(max(b * b - a * c, 0.0))) / a * normal;
}
