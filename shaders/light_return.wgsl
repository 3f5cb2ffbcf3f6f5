// Light Return, which the trade knows as ASET. There is no Fresnel, dispersion or absorption: a ray leaves at the first
// facet where it can, and is coloured by its exit elevation. The light is fixed to the viewer, so face up that is the
// elevation above the girdle plane.
//
// This mode has a loop of its own. `light.wgsl` splits a ray and sums radiance over all its exits, whereas this needs
// one exit's direction and facet; carrying those through `light.wgsl` would slow every picture.
//
// The host supplies `next_hit`, as for the light loop. `light_return.rs` counts these colours.

const CONTRAST = vec3f(0.01, 0.07, 0.75);
const DIRECT = vec3f(0.8, 0.015, 0.015);
const INDIRECT = vec3f(0.015, 0.5, 0.05);
const LEAKAGE = vec3f(0.0);
const SIN_75_DEGREES = 0.96592583;
const SIN_45_DEGREES = 0.70710678;
// A girdle facet is not the pavilion, even where it leans a little.
const PAVILION_BELOW = -0.01;

// `direction` is the exit ray's, or zero if the ray leaks through the pavilion or is still inside after `bounces`.
// `leaves` says whether the ray left at all.
struct Escape {
    direction: vec3f,
    leaves: bool,
}

fn escape(entry: vec3f, incoming: vec3f, normal: vec3f, up: vec3f, ior: f32, bounces: i32) -> Escape {
    var position = entry;
    var direction = refract(incoming, normal, 1.0 / ior);
    for (var bounce = 0; bounce < bounces; bounce++) {
        let hit = next_hit(position, direction);
        if dot(direction, hit.normal) > cos_critical(ior) {
            let through_pavilion = dot(hit.normal, up) < PAVILION_BELOW;
            return Escape(select(refract(direction, -hit.normal, ior), vec3f(0.0), through_pavilion), true);
        }
        position += hit.distance * direction;
        direction = reflect(direction, hit.normal);
    }
    return Escape(vec3f(0.0), false);
}

fn light_return(entry: vec3f, incoming: vec3f, normal: vec3f, up: vec3f, optics: Optics) -> vec3f {
    let sin_elevation = -dot(escape(entry, incoming, normal, up, optics.ior.g, optics.bounces).direction, incoming);
    if sin_elevation >= SIN_75_DEGREES {
        return CONTRAST;
    } else if sin_elevation >= SIN_45_DEGREES {
        return DIRECT;
    }
    return select(LEAKAGE, INDIRECT, sin_elevation > 0.0);
}

// White where the stone has a window: the ray leaks at the first facet that it hits inside.
fn window(entry: vec3f, incoming: vec3f, normal: vec3f, up: vec3f, optics: Optics) -> vec3f {
    let first = escape(entry, incoming, normal, up, optics.ior.g, 1);
    return vec3f(f32(first.leaves && dot(first.direction, incoming) >= 0.0));
}
