// Sphere tracing from inside a convex stone, whose distance field is an intersection of half-spaces.
//
// The host supplies
//   fn half_space(number: u32) -> vec4f
//   fn half_space_count() -> u32        a multiple of 16
//   fn is_mirrored_in_x() -> bool

const SDF_STEPS = 80;
const SDF_HIT = 0.0005;
// A ray starts on a facet, where the distance is zero, so it first steps this far clear.
const SDF_CLEARANCE = 0.002;

fn folded(point: vec3f) -> vec3f {
    return vec3f(select(point.x, abs(point.x), is_mirrored_in_x()), point.yz);
}

fn depth_below(number: u32, point: vec3f) -> f32 {
    let plane = half_space(number);
    return plane.w - dot(plane.xyz, point);
}

fn depth_below_four(first: u32, point: vec3f) -> f32 {
    return min(
        min(depth_below(first, point), depth_below(first + 1u, point)),
        min(depth_below(first + 2u, point), depth_below(first + 3u, point)),
    );
}

// The distance to the surface, positive inside, and the first index of the group of sixteen planes that holds the
// nearest. Unrolling by sixteen is faster, and keeps under the software adapter's cap on loop iterations.
fn stone_depth(point: vec3f) -> vec2f {
    let p = folded(point);
    var nearest = vec2f(2.0, 0.0);
    for (var first = 0u; first < half_space_count(); first += 16u) {
        let depth = min(
            min(depth_below_four(first, p), depth_below_four(first + 4u, p)),
            min(depth_below_four(first + 8u, p), depth_below_four(first + 12u, p)),
        );
        nearest = select(nearest, vec2f(depth, f32(first)), depth < nearest.x);
    }
    return nearest;
}

// The field's gradient is exactly the nearest plane's normal, so no finite differences are needed.
fn stone_gradient(point: vec3f, first: u32) -> vec3f {
    let p = folded(point);
    var nearest = first;
    for (var number = first + 1u; number < first + 16u; number++) {
        nearest = select(nearest, number, depth_below(number, p) < depth_below(nearest, p));
    }
    let normal = half_space(nearest).xyz;
    return vec3f(select(normal.x, -normal.x, p.x != point.x), normal.yz);
}

fn sdf_hit(origin: vec3f, direction: vec3f) -> Hit {
    var t = SDF_CLEARANCE;
    var earlier_depth = -1.0;
    var nearest: vec2f;
    for (var step = 0; step < SDF_STEPS; step++) {
        nearest = stone_depth(origin + t * direction);
        // A ray that is moving away from the surface has not hit it, however close it is.
        if nearest.x < SDF_HIT && nearest.x <= earlier_depth {
            break;
        }
        earlier_depth = nearest.x;
        t += max(nearest.x, select(SDF_HIT, SDF_CLEARANCE, step < 4));
    }
    return Hit(stone_gradient(origin + t * direction, u32(nearest.y)), t + min(nearest.x, 0.0));
}
