// The grain of a metal's finish. A pattern only changes the normal.

// Frequencies, per radius of the subject. A ring's radius is about 11 mm.
const HAMMER_DENTS = 9.0;
const BRUSH_LINES = 260.0;
const SAND_GRAINS = 240.0;

fn tilted(normal: vec3f, by: vec3f) -> vec3f {
    return normalize(normal + by - dot(by, normal) * normal);
}

// The normal, perturbed by a metal's finish. `point` is relative to the subject's centre, and `axis` runs through a
// ring's hole.
fn finish_normal(pattern: u32, point: vec3f, axis: vec3f, normal: vec3f) -> vec3f {
    if pattern == PATTERN_HAMMERED {
        return tilted(normal, 0.3 * (worley_point(HAMMER_DENTS * point) - HAMMER_DENTS * point));
    } else if pattern == PATTERN_SANDBLASTED {
        return tilted(normal, 0.5 * (pcg3d(floor(SAND_GRAINS * point)) - 0.5));
    }
    // Brush lines run around the axis. On a ring's flat side they are concentric circles.
    let outward = point - dot(point, axis) * axis;
    let is_side = abs(dot(normal, axis)) > 0.8;
    let line = floor(BRUSH_LINES * select(dot(point, axis), length(outward), is_side));
    let across = select(axis, normalize(outward + 1e-9), is_side);
    return tilted(normal, 0.42 * (pcg3d(vec3f(line, 0.0, 0.0)).x - 0.5) * across);
}

// A surface with its pattern. `in_sphere` is the point, relative to the sphere that places the pattern.
fn patterned(pattern: u32, plain: Detailed, in_sphere: vec3f, axis: vec3f) -> Detailed {
    var look = plain;
    if pattern != PATTERN_NONE {
        look.normal = finish_normal(pattern, in_sphere, axis, normalize(plain.normal));
    }
    return look;
}
