// Finds a ray's exit by walking the facet map, a cubemap of facet numbers: Newton's method along the ray, bracketed by
// the last points known to be inside and outside, so that it also ends on stones that are not convex.
// `FacetMap::exit` is the same walk on the CPU.
//
// The host supplies
//   fn cell_entry(direction: vec3f) -> vec4f      or takes it from `cells.wgsl`
//   fn facet_entry(number: u32) -> vec4f
//   fn cleft_normal() -> vec3f
// and the constant CLEFTS.

const SPLIT_ABOVE = 1.5;
const ON_SURFACE = 2e-5;
const BAKED_FETCHES = 12;
const DIAMETER = 2.01;

// The plane of the facet in a direction from the centre. A cell that facet edges cross holds a small BSP tree of
// splitting planes.
fn facet_toward(direction: vec3f) -> vec4f {
    var entry = cell_entry(direction);
    while entry.w > SPLIT_ABOVE {
        entry = facet_entry(u32(entry.w) + u32(dot(entry.xyz, direction) > 0.0));
    }
    return entry;
}

// The initial `t`: a little past the ray's closest approach to the centre. It is as good a guess as intersecting a
// sphere or an ellipsoid, and cheaper.
fn first_guess(origin: vec3f, direction: vec3f) -> f32 {
    return max(0.55 - dot(origin, direction), 0.05);
}

fn baked_hit(origin: vec3f, direction: vec3f) -> Hit {
    return baked_hit_from(origin, direction, first_guess(origin, direction));
}

fn baked_hit_from(origin: vec3f, direction: vec3f, guess: f32) -> Hit {
    var t_inside = -1e-4;
    var t_outside = DIAMETER;
    var t = guess;
    if CLEFTS {
        // Starting where the ray crosses the cleft's plane keeps the walk from jumping the gap.
        let cleft = cleft_normal();
        let crossing = -dot(cleft, origin) / (dot(cleft, direction) + 1e-20);
        t = select(t, crossing, crossing > 0.0 && crossing < t_outside);
    }
    var plane: vec4f;
    for (var fetch = 0; fetch < BAKED_FETCHES; fetch++) {
        plane = facet_toward(origin + t * direction);
        let cosine = dot(plane.xyz, direction);
        let gap = plane.w - dot(plane.xyz, origin);
        let height = t * cosine - gap;
        if abs(height) < ON_SURFACE && cosine > 0.0 {
            break;
        }
        t_outside = select(t_outside, t, height > 0.0);
        t_inside = select(t, t_inside, height > 0.0);
        let t_plane = gap / max(cosine, 1e-20);
        t = select(0.5 * (t_inside + t_outside), t_plane, t_plane > t_inside && t_plane < t_outside);
    }
    return Hit(plane.xyz, t);
}
