// Ray queries against the whole piece, in world space. The props share one BVH. The stones are a TLAS of instances over
// one BLAS for each shape, so moving a stone leaves the tables unchanged.

struct Piece {
    // An offset and a scale, into the space of the props' BVH.
    tree_from_world: vec4f,
    // The bounding sphere of everything but a floor or a backdrop.
    subject: vec4f,
    // The props' BVH's first row in the tables. `first_triangle` and `first_corners` count from that row.
    props_root: u32,
    first_triangle: u32,
    first_corners: u32,
    corner_rows: u32,
    // Offsets into `piece_rows`, which starts with the stones' TLAS.
    first_stone: u32,
    first_material: u32,
    stone_count: u32,
    // How far above a prop a ray starts.
    ray_offset: f32,
    // The steps of a probe's march. A constant would be unrolled, which is slow to compile. A web page sets 0 until it
    // has downloaded the BVHs.
    probe_steps: u32,
}

@group(3) @binding(0) var<uniform> piece: Piece;
@group(3) @binding(1) var piece_rows: texture_2d<f32>;
@group(3) @binding(2) var prop_colours: texture_2d_array<f32>;

const MISS = 0u;
const STONE = 1u;
const PROP = 2u;
// How far above a stone a ray starts, in the stone's radii.
const STONE_RAY_OFFSET = 3e-4;

struct SurfaceHit {
    kind: u32,
    // A stone's instance index, or a prop's index in the scene.
    number: u32,
    distance: f32,
    // The shading normal and the geometric normal. Both face the ray.
    normal: vec3f,
    face: vec3f,
    uv: vec2f,
    is_from_behind: bool,
    // Whether the prop's mesh is closed, so that a back-face hit means the ray is inside it.
    is_solid: bool,
}

struct Material {
    surface: Surface,
    // glTF's factor on a dielectric's specular reflectance.
    specular: f32,
}

fn piece_row(number: u32) -> vec4f {
    return textureLoad(piece_rows, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0);
}

// Octahedral decoding from the unit square. The result has unit L1 norm, not unit length.
fn oct_decode(square: vec2f) -> vec3f {
    let signed = 2.0 * square - 1.0;
    let height = 1.0 - abs(signed.x) - abs(signed.y);
    let fold = max(-height, 0.0);
    return vec3f(signed + select(vec2f(fold), vec2f(-fold), signed >= vec2f(0.0)), height);
}

fn oct_encode(direction: vec3f) -> vec2f {
    let signed = direction.xy / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    let wrapped = (1.0 - abs(signed.yx)) * select(vec2f(-1.0), vec2f(1.0), signed >= vec2f(0.0));
    return 0.5 + 0.5 * select(signed, wrapped, direction.z < 0.0);
}

fn rotated(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

// Decodes a vertex normal from two 12-bit octahedral coordinates, which one float holds exactly.
fn corner_normal(packed: f32) -> vec3f {
    return normalize(oct_decode(vec2f(vec2u(u32(packed) % 4096u, u32(packed) / 4096u)) / 4094.0));
}

// The interpolated normal, or the geometric one if the interpolated normal faces away from the ray.
fn shading_normal(interpolated: vec3f, face: vec3f, direction: vec3f) -> vec3f {
    let normal = interpolated * sign(dot(interpolated, face));
    return select(face, normalize(normal), dot(normal, direction) < 0.0);
}

fn intersect(origin: vec3f, direction: vec3f) -> SurfaceHit {
    var prop = TriangleHit(BVH_MISS, 0u);
    let in_tree = piece.tree_from_world.xyz + piece.tree_from_world.w * origin;
    if PROPS {
        prop = nearest_triangle(piece.props_root, in_tree, direction, true);
    }
    var hit = intersect_stones(origin, direction, select(prop.distance / piece.tree_from_world.w, BVH_MISS, prop.row == 0u));
    if PROPS && hit.kind == MISS && prop.row != 0u {
        let outward = table_row(piece.props_root + prop.row).xyz;
        let barycentrics = barycentric(piece.props_root + prop.row, in_tree + prop.distance * direction);
        let row = piece.props_root + piece.first_corners + (prop.row - piece.first_triangle) / 3u * piece.corner_rows;
        let corners = table_row(row);
        hit.kind = PROP;
        hit.number = u32(corners.w) / 2u;
        hit.is_solid = u32(corners.w) % 2u == 1u;
        hit.is_from_behind = dot(outward, direction) > 0.0;
        hit.face = select(outward, -outward, hit.is_from_behind);
        let normals = mat3x3f(corner_normal(corners.x), corner_normal(corners.y), corner_normal(corners.z));
        hit.normal = shading_normal(normals * barycentrics, hit.face, direction);
        if piece.corner_rows > 1u {
            hit.uv = vec2f(dot(table_row(row + 1u).xyz, barycentrics), dot(table_row(row + 2u).xyz, barycentrics));
        }
    }
    return hit;
}

// Traverses the stones' TLAS. Only front faces hit, so a ray that starts where two stones overlap passes out through
// the second.
//
// An instance is three rows: the centre and radius; the quaternion into unit space; and the BLAS's root, the stone's
// number, its handedness (-1 if mirrored), and the offset to its vertex normals.
fn intersect_stones(origin: vec3f, direction: vec3f, t_max: f32) -> SurfaceHit {
    var hit: SurfaceHit;
    hit.distance = t_max;
    let inverse_direction = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let offset = -origin * inverse_direction;
    var stack: array<u32, BVH_STACK>;
    var stack_size = 0u;
    var link = 0u;
    while piece.stone_count > 0u {
        let first = link / 8u;
        let count = link % 8u;
        if count == 0u {
            let low = array(piece_row(first), piece_row(first + 2u));
            let high = array(piece_row(first + 1u), piece_row(first + 3u));
            let left = box_entry(low[0].xyz, high[0].xyz, inverse_direction, offset, hit.distance);
            let right = box_entry(low[1].xyz, high[1].xyz, inverse_direction, offset, hit.distance);
            if min(left, right) < BVH_MISS {
                let links = vec2u(child_link(low[0], high[0]), child_link(low[1], high[1]));
                let ordered = select(links.yx, links, left <= right);
                link = ordered.x;
                // In a tree with one leaf, both of the root's children are that leaf.
                if max(left, right) < BVH_MISS && links.x != links.y {
                    stack[stack_size] = ordered.y;
                    stack_size++;
                }
                continue;
            }
        }
        for (var row = first; row < first + 3u * count; row += 3u) {
            intersect_stone(row, origin, direction, &hit);
        }
        if stack_size == 0u {
            break;
        }
        stack_size--;
        link = stack[stack_size];
    }
    return hit;
}

fn intersect_stone(row: u32, origin: vec3f, direction: vec3f, hit: ptr<function, SurfaceHit>) {
    let sphere = piece_row(row);
    let offset = (origin - sphere.xyz) / sphere.w;
    let nearest = -dot(offset, direction);
    let aside = offset + nearest * direction;
    if dot(aside, aside) > 1.001 {
        return;
    }
    // Starting near the stone keeps a distant ray precise.
    let skipped = max(nearest - 1.01, 0.0);
    let rotation = piece_row(row + 1u);
    let instance = piece_row(row + 2u);
    let start = instance.z * rotated(rotation, offset + skipped * direction);
    let local_direction = instance.z * rotated(rotation, direction);
    let triangle_hit = triangle_within(u32(instance.x), start, local_direction, FROM_FRONT, min((*hit).distance, 1e6) / sphere.w - skipped);
    if triangle_hit.row == 0u {
        return;
    }
    let triangle = u32(instance.x) + triangle_hit.row;
    let face = table_row(triangle).xyz;
    var normal = face;
    if instance.w > 0.0 {
        let corners = triangle + u32(instance.w);
        let normals = mat3x3f(table_row(corners).xyz, table_row(corners + 1u).xyz, table_row(corners + 2u).xyz);
        normal = shading_normal(normals * barycentric(triangle, start + triangle_hit.distance * local_direction), face, local_direction);
    }
    let inverse_rotation = vec4f(-rotation.xyz, rotation.w);
    let distance = (skipped + triangle_hit.distance) * sphere.w;
    *hit = SurfaceHit(STONE, u32(instance.y), distance, instance.z * rotated(inverse_rotation, normal), instance.z * rotated(inverse_rotation, face), vec2f(), false, true);
}

// The world-space origin of a ray that leaves the currently loaded `stone`, with its ray offset.
fn above_stone(position: vec3f, normal: vec3f) -> vec3f {
    return stone.centre + stone.world_from_unit * (stone.radius * position + (stone.radius * STONE_RAY_OFFSET + 1e-6) * normal);
}

// Whether a ray that left a stone of this radius started inside a prop: a prong that penetrates the stone, or an uncut
// seat. A setter would have cut that metal away, so callers treat the metal as lying on the facet.
fn is_buried(hit: SurfaceHit, radius: f32) -> bool {
    return hit.kind == PROP && hit.is_from_behind && (hit.is_solid || hit.distance < 0.5 * radius);
}

// A material is two rows: base colour and roughness; then metallic, specular, the texture's layer or -1, and an entry
// of the draw order. In material n, that entry is the scene's prop that is drawn as prop instance n.
fn material_of(hit: SurfaceHit) -> Material {
    var colour = piece_row(piece.first_material + 2u * hit.number);
    let second_row = piece_row(piece.first_material + 2u * hit.number + 1u);
    if second_row.z >= 0.0 {
        colour *= vec4f(textureSampleLevel(prop_colours, linear_sampler, fract(hit.uv), u32(second_row.z), 0.0).rgb, 1.0);
    }
    return Material(Surface(colour.rgb, second_row.x, colour.a), second_row.y);
}

fn specular_of_instance(instance: u32) -> f32 {
    let prop = u32(piece_row(piece.first_material + 2u * (instance - piece.stone_count) + 1u).w);
    return piece_row(piece.first_material + 2u * prop + 1u).y;
}

// The world-space width of a pixel's footprint at a depth.
fn pixel_width(depth: f32) -> f32 {
    return length(view.ray_direction[0]) * depth + length(view.ray_origin[0]);
}

// The ray offset at a primary hit. It is larger because the rasteriser snaps vertices to a subpixel grid.
fn ray_offset_at(depth: f32) -> f32 {
    return piece.ray_offset + 0.02 * pixel_width(depth);
}
