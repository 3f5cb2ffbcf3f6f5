// Traverses a triangle BVH, nearest child first. `Bvh` in the bake crate describes the rows. A node and a triangle are
// each one step with the same three fetches, so threads that have reached different kinds do not wait for each other.
//
// The host supplies `fn table_row(number: u32) -> vec4f`, LEAST_HALF_SIZE, and BVH_STACK, which no tree's traversal overflows.

const BVH_SLACK = 1e-4;
const BVH_MISS = 1e30;
const NO_LINK = -1.0;
// From a leaf's link to that of its remaining triangles: one entry on, and one fewer.
const REST_OF_LEAF = 3.0;
const FROM_BEHIND = 1.0;
const FROM_FRONT = -1.0;
const FROM_EITHER_SIDE = 0.0;

struct TriangleHit {
    distance: f32,
    // The triangle's first row, counted from the root. 0 for a miss.
    row: u32,
}

fn inverse_of(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
}

// The distance at which the ray enters a child's box, and the child's link. Or else BVH_MISS and NO_LINK.
fn child_entry(child: vec4f, inverse_direction: vec3f, offset: vec3f, nearest: f32) -> vec2f {
    let half_size = bitcast<vec3f>(((bitcast<vec3u>(child.xyz) & vec3u(1023u)) << vec3u(18u)) + LEAST_HALF_SIZE);
    let middle = child.xyz * inverse_direction + offset;
    let first = middle - half_size * abs(inverse_direction);
    let last = middle + half_size * abs(inverse_direction);
    let entry = max(max(first.x, first.y), max(first.z, -BVH_SLACK));
    return select(vec2f(BVH_MISS, NO_LINK), vec2f(entry, child.w), entry <= min(min(last.x, last.y), min(last.z, nearest)));
}

fn nearer_first(a: vec2f, b: vec2f) -> vec4f {
    return select(vec4f(a, b), vec4f(b, a), b.x < a.x);
}

// The links of the node's children that the ray enters, the nearest first, and then NO_LINK.
fn entered_children(node: mat3x4f, inverse_direction: vec3f, offset: vec3f, nearest: f32) -> vec3f {
    let two = nearer_first(child_entry(node[0], inverse_direction, offset, nearest), child_entry(node[1], inverse_direction, offset, nearest));
    let far = nearer_first(two.zw, child_entry(node[2], inverse_direction, offset, nearest));
    return vec3f(nearer_first(two.xy, far.xy).yw, far.w);
}

// The nearest back-face hit or, if `two_sided`, the nearest hit on either side.
fn nearest_triangle(root: u32, origin: vec3f, direction: vec3f, two_sided: bool) -> TriangleHit {
    return triangle_within(root, origin, direction, select(FROM_BEHIND, FROM_EITHER_SIDE, two_sided), BVH_MISS);
}

// The nearest hit within `t_max`. On a miss, the result's row is 0.
fn triangle_within(root: u32, origin: vec3f, direction: vec3f, side: f32, t_max: f32) -> TriangleHit {
    let inverse_direction = inverse_of(direction);
    let offset = -origin * inverse_direction;
    var hit = TriangleHit(t_max, 0u);
    var stack: array<f32, BVH_STACK>;
    var stack_size = 0u;
    var link = 0.0;
    loop {
        let row = u32(link) / 4u * 3u;
        let count = u32(link) % 4u;
        let entry = mat3x4f(table_row(root + row), table_row(root + row + 1u), table_row(root + row + 2u));
        if count == 0u {
            let links = entered_children(entry, inverse_direction, offset, hit.distance);
            link = links.x;
            if links.z != NO_LINK {
                stack[stack_size] = links.z;
                stack_size++;
            }
            if links.y != NO_LINK {
                stack[stack_size] = links.y;
                stack_size++;
            }
        } else {
            let cosine = dot(entry[0].xyz, direction);
            let t = (entry[0].w - dot(entry[0].xyz, origin)) / cosine;
            let point = vec4f(origin + t * direction, 1.0);
            let u = dot(entry[1], point);
            let v = dot(entry[2], point);
            let is_faced = (cosine * side > 0.0) | (side == FROM_EITHER_SIDE);
            let is_within = (t > select(0.0, -BVH_SLACK, side == FROM_BEHIND)) & (t < hit.distance);
            if is_faced & is_within & (min(1.0 - u - v, min(u, v)) > -BVH_SLACK) {
                hit = TriangleHit(t, row);
            }
            link = select(link + REST_OF_LEAF, NO_LINK, count == 1u);
        }
        if link == NO_LINK {
            if stack_size == 0u {
                break;
            }
            stack_size--;
            link = stack[stack_size];
        }
    }
    return hit;
}

fn barycentric(row: u32, point: vec3f) -> vec3f {
    let u = dot(table_row(row + 1u), vec4f(point, 1.0));
    let v = dot(table_row(row + 2u), vec4f(point, 1.0));
    return vec3f(1.0 - u - v, u, v);
}
