// Finds a ray's exit from the cubemap of normals and distances alone. Each texel gives a plane; the walk moves to where
// the ray intersects that plane, and stops when it fetches the same normal twice.
//
// The host supplies `fn baked_texel(direction: vec3f) -> vec4f`, unfiltered.

const DISTANCE_FETCHES = 6;

// Where a ray from inside leaves the bounding sphere, which is a little wide to allow for rounding.
fn sphere_exit(origin: vec3f, direction: vec3f) -> f32 {
    let nearest_centre = -dot(origin, direction);
    return nearest_centre + sqrt(max(nearest_centre * nearest_centre - dot(origin, origin) + 1.001, 0.0));
}

fn distance_hit(origin: vec3f, direction: vec3f) -> Hit {
    let farthest = sphere_exit(origin, direction);
    var hit = Hit(vec3f(0.0), farthest);
    for (var fetch = 0; fetch < DISTANCE_FETCHES; fetch++) {
        let toward = origin + hit.distance * direction;
        let texel = baked_texel(toward);
        let normal = -texel.xyz;
        let cosine = dot(normal, direction);
        if all(normal == hit.normal) || cosine <= 0.0 {
            break;
        }
        let on_facet = normalize(toward) * texel.w;
        hit = Hit(normal, clamp(dot(normal, on_facet - origin) / cosine, 0.0, farthest));
    }
    // Half floats leave a normal a little off unit length, and reflections would compound that.
    hit.normal *= inverseSqrt(max(dot(hit.normal, hit.normal), 1e-6));
    return hit;
}
