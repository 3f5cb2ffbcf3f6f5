// What a ray through the piece finds.

const MISS = 0u;
const STONE = 1u;
const PROP = 2u;
const NO_STONE = 0xffffffffu;

// The least that identifies a hit, since most rays only ask whether there is one.
struct RayHit {
    distance: f32,
    // The triangle's first row in the tables, or the packed normal of a facet that `walk_in` found. 0 for a miss.
    row: u32,
    // A stone's first row in the TLAS. 0 for a prop.
    instance: u32,
}

struct SurfaceHit {
    kind: u32,
    // A stone's instance index, or a prop's index in the scene.
    number: u32,
    distance: f32,
    // The shading normal and the geometric normal. Both face the ray.
    normal: vec3f,
    face: vec3f,
    uv: vec2f,
    // The triangle's first row in the tables.
    row: u32,
    is_from_behind: bool,
    // Whether the prop's mesh is closed, so that a back-face hit means the ray is inside it.
    is_solid: bool,
}

// How far the path sees metal as white, as a share of `view.neutral_stones`.
var<private> neutrality: f32;
// A ray passes through a blended prop whose alpha is below this. Over the samples it is uniform from 0 to 1.
var<private> opacity_threshold: f32;
