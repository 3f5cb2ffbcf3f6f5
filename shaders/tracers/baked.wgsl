// Walks the cubemap of facet numbers: Newton's method along the ray, held between the last points
// known to be inside and outside, so that it also ends on stones that are not convex.
// `FacetMap::exit` is the same walk on the CPU.
//
// The host supplies
//   fn facet_cell(direction: vec3f) -> u32
//   fn facet_entry(number: u32) -> vec4f
//   fn cleft_normal() -> vec3f
// and the constant CLEFTS.

const SPLIT_ABOVE = 1.5;
const ON_SURFACE = 2e-5;
const BAKED_FETCHES = 12;

// The plane of the facet under a direction. In a cell that edges cross, splits decide.
fn facet_toward(direction: vec3f) -> vec4f {
    var entry = facet_entry(facet_cell(direction));
    while entry.w > SPLIT_ABOVE {
        entry = facet_entry(u32(entry.w) + u32(dot(entry.xyz, direction) > 0.0));
    }
    return entry;
}

fn baked_hit(origin: vec3f, direction: vec3f) -> Hit {
    var inside = -1e-4;
    var outside = sphere_exit(origin, direction);
    var reach = outside;
    if CLEFTS {
        // Looking first where the ray crosses the cleft keeps it from jumping the gap.
        let cleft = cleft_normal();
        let crossing = -dot(cleft, origin) / (dot(cleft, direction) + 1e-20);
        reach = select(reach, crossing, crossing > 0.0 && crossing < outside);
    }
    var plane: vec4f;
    for (var fetch = 0; fetch < BAKED_FETCHES; fetch++) {
        plane = facet_toward(origin + reach * direction);
        let approach = dot(plane.xyz, direction);
        let gap = plane.w - dot(plane.xyz, origin);
        let height = reach * approach - gap;
        if abs(height) < ON_SURFACE && approach > 0.0 {
            break;
        }
        outside = select(outside, reach, height > 0.0);
        inside = select(reach, inside, height > 0.0);
        let meeting = gap / max(approach, 1e-20);
        reach = select(0.5 * (inside + outside), meeting, meeting > inside && meeting < outside);
    }
    return Hit(plane.xyz, reach);
}
