// Traverses a triangle BVH, nearer child first. `Bvh` in the bake crate describes the rows.
//
// The host supplies `fn table_row(number: u32) -> vec4f`, and BVH_STACK. Each level leaves at most one node pending,
// and no tree is deeper than BVH_STACK, so the stack cannot overflow.

const BVH_SLACK = 1e-4;
const BVH_MISS = 1e30;
const FROM_BEHIND = 1.0;
const FROM_FRONT = -1.0;
const FROM_EITHER_SIDE = 0.0;

struct TriangleHit {
    distance: f32,
    // The triangle's first row, counted from the root. 0 for a miss.
    row: u32,
}

// The distance at which the ray enters a box, or BVH_MISS.
fn box_entry(low: vec3f, high: vec3f, inverse_direction: vec3f, offset: vec3f, nearest: f32) -> f32 {
    let a = low * inverse_direction + offset;
    let b = high * inverse_direction + offset;
    let first = min(a, b);
    let last = max(a, b);
    let entry = max(max(first.x, first.y), max(first.z, -BVH_SLACK));
    return select(BVH_MISS, entry, entry <= min(min(last.x, last.y), min(last.z, nearest)));
}

// A child's first row and its triangle count, in one word.
fn child_link(low: vec4f, high: vec4f) -> u32 {
    return u32(low.w) * 8u + u32(high.w);
}

// The nearest back-face hit or, if `two_sided`, the nearest hit on either side.
fn nearest_triangle(root: u32, origin: vec3f, direction: vec3f, two_sided: bool) -> TriangleHit {
    return triangle_within(root, origin, direction, select(FROM_BEHIND, FROM_EITHER_SIDE, two_sided), BVH_MISS);
}

// The nearest hit within `t_max`. On a miss, the result's row is 0.
fn triangle_within(root: u32, origin: vec3f, direction: vec3f, side: f32, t_max: f32) -> TriangleHit {
    let inverse_direction = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let offset = -origin * inverse_direction;
    var hit = TriangleHit(t_max, 0u);
    var stack: array<u32, BVH_STACK>;
    var stack_size = 0u;
    var link = 0u;
    loop {
        let first = root + link / 8u;
        let count = link % 8u;
        if count == 0u {
            let low = array(table_row(first), table_row(first + 2u));
            let high = array(table_row(first + 1u), table_row(first + 3u));
            let left = box_entry(low[0].xyz, high[0].xyz, inverse_direction, offset, hit.distance);
            let right = box_entry(low[1].xyz, high[1].xyz, inverse_direction, offset, hit.distance);
            if min(left, right) < BVH_MISS {
                let links = vec2u(child_link(low[0], high[0]), child_link(low[1], high[1]));
                let ordered = select(links.yx, links, left <= right);
                link = ordered.x;
                if max(left, right) < BVH_MISS {
                    stack[stack_size] = ordered.y;
                    stack_size++;
                }
                continue;
            }
        }
        for (var row = first; row < first + 3u * count; row += 3u) {
            let plane = table_row(row);
            let cosine = dot(plane.xyz, direction);
            let t = (plane.w - dot(plane.xyz, origin)) / cosine;
            if (cosine * side > 0.0 || side == FROM_EITHER_SIDE) && t > select(0.0, -BVH_SLACK, side == FROM_BEHIND) && t < hit.distance {
                let barycentrics = barycentric(row, origin + t * direction);
                if min(barycentrics.x, min(barycentrics.y, barycentrics.z)) > -BVH_SLACK {
                    hit = TriangleHit(t, row - root);
                }
            }
        }
        if stack_size == 0u {
            break;
        }
        stack_size--;
        link = stack[stack_size];
    }
    return hit;
}

fn barycentric(row: u32, point: vec3f) -> vec3f {
    let u = dot(table_row(row + 1u), vec4f(point, 1.0));
    let v = dot(table_row(row + 2u), vec4f(point, 1.0));
    return vec3f(1.0 - u - v, u, v);
}
