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
    first_extra: u32,
    stone_count: u32,
    // How far above a prop a ray starts.
    ray_offset: f32,
    // The steps of a probe's march. A constant would be unrolled, which is slow to compile. A web page sets 0 until it
    // has downloaded the BVHs.
    probe_steps: u32,
}

@group(3) @binding(0) var<uniform> piece: Piece;
@group(3) @binding(1) var piece_rows: texture_2d<f32>;

// How far above a stone a ray starts, in the stone's radii.
const STONE_RAY_OFFSET = 3e-4;
// A ray passes through at most this many see-through surfaces.
const MAX_LAYERS = 12;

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
    return surface_at(nearest_hit(origin, direction, NO_STONE), origin, direction);
}

fn nearest_hit(origin: vec3f, direction: vec3f, skipped_stone: u32) -> RayHit {
    var hit = RayHit(BVH_MISS, 0u, 0u);
    if !OCCLUSION || (!BRANCHES && piece.probe_steps == 0u) {
        return hit;
    }
    if PROPS {
        hit = nearest_prop(origin, direction);
    }
    if PROBES || BRANCHES {
        intersect_stones(origin, direction, skipped_stone, &hit);
    }
    return hit;
}

fn in_tree(point: vec3f) -> vec3f {
    return piece.tree_from_world.xyz + piece.tree_from_world.w * point;
}

fn nearest_prop(origin: vec3f, direction: vec3f) -> RayHit {
    var passed = 0.0;
    var threshold = opacity_threshold;
    for (var layer = 0; layer < MAX_LAYERS; layer++) {
        let triangle = nearest_triangle(piece.props_root, in_tree(origin + passed * direction), direction, true);
        if triangle.row == 0u {
            break;
        }
        let hit = RayHit(passed + triangle.distance / piece.tree_from_world.w, piece.props_root + triangle.row, 0u);
        if !SEE_THROUGH {
            return hit;
        }
        let opacity = opacity_of(prop_surface_at(hit, origin, direction));
        if threshold < opacity {
            return hit;
        }
        threshold = min((threshold - opacity) / max(1.0 - opacity, 1e-9), 0.9999);
        passed = hit.distance + piece.ray_offset;
    }
    return RayHit(BVH_MISS, 0u, 0u);
}

fn surface_at(hit: RayHit, origin: vec3f, direction: vec3f) -> SurfaceHit {
    if (PROBES || BRANCHES) && hit.instance != 0u {
        return stone_surface_at(hit, origin, direction);
    } else if PROPS && hit.row != 0u {
        return prop_surface_at(hit, origin, direction);
    }
    return SurfaceHit(MISS, 0u, hit.distance, vec3f(), vec3f(), vec2f(), 0u, false, false);
}

// The first row of a prop triangle's vertex attributes.
fn corners_row(triangle: u32) -> u32 {
    return piece.props_root + piece.first_corners + (triangle - piece.props_root - piece.first_triangle) / 3u * piece.corner_rows;
}

fn prop_surface_at(hit: RayHit, origin: vec3f, direction: vec3f) -> SurfaceHit {
    let outward = table_row(hit.row).xyz;
    let barycentrics = barycentric(hit.row, in_tree(origin + hit.distance * direction));
    let row = corners_row(hit.row);
    let corners = table_row(row);
    let number = u32(corners.w) / 2u;
    let is_from_behind = dot(outward, direction) > 0.0;
    let face = select(outward, -outward, is_from_behind);
    let normals = mat3x3f(corner_normal(corners.x), corner_normal(corners.y), corner_normal(corners.z));
    var uv: vec2f;
    if TEXTURES && piece.corner_rows > 1u {
        uv = vec2f(dot(table_row(row + 1u).xyz, barycentrics), dot(table_row(row + 2u).xyz, barycentrics));
    }
    let normal = shading_normal(normals * barycentrics, face, direction);
    return SurfaceHit(PROP, number, hit.distance, normal, face, uv, hit.row, is_from_behind, u32(corners.w) % 2u == 1u);
}

// The directions in which u and v grow over a prop's triangle.
fn uv_gradients(triangle: u32) -> mat2x3f {
    if piece.corner_rows == 1u {
        return mat2x3f();
    }
    let of_barycentrics = mat2x3f(table_row(triangle + 1u).xyz, table_row(triangle + 2u).xyz);
    let u = table_row(corners_row(triangle) + 1u);
    let v = table_row(corners_row(triangle) + 2u);
    return mat2x3f(of_barycentrics * (u.yz - u.x), of_barycentrics * (v.yz - v.x));
}

// Traverses the stones' TLAS. Only front faces hit, so a ray that starts where two stones overlap passes out through
// the second.
//
// An instance is three rows: the centre and radius; the quaternion into unit space; and the BLAS's root, the stone's
// number, its handedness (-1 if mirrored), and the offset to its vertex normals, or -1 if `walk_in` suits it.
fn intersect_stones(origin: vec3f, direction: vec3f, skipped_stone: u32, hit: ptr<function, RayHit>) {
    let inverse_direction = inverse_of(direction);
    let offset = -origin * inverse_direction;
    var stack: array<f32, BVH_STACK>;
    var stack_size = 0u;
    var link = 0.0;
    // This fails only with no stones. Given branches on uniforms alone, Mesa's software adapter leaks a copy of the
    // photons' shader for every sample.
    while stack_size < piece.stone_count {
        // Threads first each find a stone that their ray may hit, and then enter those together.
        var candidate = 0u;
        while candidate == 0u {
            if link == NO_LINK {
                return;
            }
            let row = u32(link) / 4u * 3u;
            let count = u32(link) % 4u;
            let entry = mat3x4f(piece_row(row), piece_row(row + 1u), piece_row(row + 2u));
            if count == 0u {
                let links = entered_children(entry, inverse_direction, offset, (*hit).distance);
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
                if meets_sphere(entry[0], origin, direction, (*hit).distance) & (u32(entry[2].y) != skipped_stone) {
                    candidate = row;
                }
                link = select(link + REST_OF_LEAF, NO_LINK, count == 1u);
            }
            if (link == NO_LINK) & (stack_size > 0u) {
                stack_size--;
                link = stack[stack_size];
            }
        }
        intersect_stone(candidate, origin, direction, hit);
    }
}

fn meets_sphere(sphere: vec4f, origin: vec3f, direction: vec3f, t_max: f32) -> bool {
    let to_centre = (sphere.xyz - origin) / sphere.w;
    let along = dot(to_centre, direction);
    let aside = to_centre - max(along, 0.0) * direction;
    return dot(aside, aside) <= 1.001 && (along - 1.001) * sphere.w < t_max;
}

fn is_walked(instance: vec4f) -> bool {
    return ALL_WALK_IN || (WALKS_IN && instance.w < 0.0);
}

fn intersect_stone(row: u32, origin: vec3f, direction: vec3f, hit: ptr<function, RayHit>) {
    let sphere = piece_row(row);
    let instance = piece_row(row + 2u);
    let offset = (origin - sphere.xyz) / sphere.w;
    let nearest = -dot(offset, direction);
    // Starting near the stone keeps a distant ray precise.
    let skipped = max(nearest - 1.01, 0.0);
    let rotation = piece_row(row + 1u);
    let start = instance.z * rotated(rotation, offset + skipped * direction);
    let local_direction = instance.z * rotated(rotation, direction);
    let t_max = min((*hit).distance, 1e6) / sphere.w - skipped;
    if is_walked(instance) {
        let entry = walk_in(u32(instance.y), start, local_direction, max(nearest - skipped - 1.0, 0.0), t_max);
        if entry.distance < t_max {
            *hit = RayHit((skipped + entry.distance) * sphere.w, pack_normal(entry.normal) | 1u, row);
        }
        return;
    }
    let triangle_hit = triangle_within(u32(instance.x), start, local_direction, FROM_FRONT, t_max);
    if triangle_hit.row != 0u {
        *hit = RayHit((skipped + triangle_hit.distance) * sphere.w, u32(instance.x) + triangle_hit.row, row);
    }
}

// Where a ray enters a stone, from its facet map in place of its BLAS. A convex stone lies wholly behind each plane that
// is fetched, so a step to that plane never passes the entry. `walk_in.rs` tests whether another stone is near enough
// to convex. This replaces part of the loaded `stone`.
fn walk_in(number: u32, origin: vec3f, direction: vec3f, t_min: f32, t_max: f32) -> Hit {
    let own = stone_at(number);
    stone.first_row = own.first_row;
    stone.first_cell = own.first_cell;
    stone.size = own.size;
    var entry = Hit(vec3f(0.0), t_min);
    for (var fetch = 0; fetch < BAKED_FETCHES; fetch++) {
        let point = origin + entry.distance * direction;
        let plane = facet_toward(point);
        let cosine = dot(plane.xyz, direction);
        let height = dot(plane.xyz, point) - plane.w;
        entry = Hit(plane.xyz, entry.distance - height / min(cosine, -1e-9));
        if cosine >= 0.0 || entry.distance < 0.0 || entry.distance > min(t_max, t_min + DIAMETER) {
            return Hit(vec3f(0.0), BVH_MISS);
        } else if abs(height) < ON_SURFACE {
            break;
        }
    }
    return entry;
}

fn stone_surface_at(hit: RayHit, origin: vec3f, direction: vec3f) -> SurfaceHit {
    let rotation = piece_row(hit.instance + 1u);
    let instance = piece_row(hit.instance + 2u);
    let inverse_rotation = vec4f(-rotation.xyz, rotation.w);
    var face: vec3f;
    if is_walked(instance) {
        face = unpack_normal(hit.row);
    } else {
        face = table_row(hit.row).xyz;
    }
    face = instance.z * rotated(inverse_rotation, face);
    var normal = face;
    if !ALL_WALK_IN && instance.w > 0.0 {
        let sphere = piece_row(hit.instance);
        let point = instance.z * rotated(rotation, (origin + hit.distance * direction - sphere.xyz) / sphere.w);
        let corners = hit.row + u32(instance.w);
        let normals = mat3x3f(table_row(corners).xyz, table_row(corners + 1u).xyz, table_row(corners + 2u).xyz);
        normal = shading_normal(rotated(inverse_rotation, normals * barycentric(hit.row, point)), face, direction);
    }
    return SurfaceHit(STONE, u32(instance.y), hit.distance, normal, face, vec2f(), hit.row, false, true);
}

// The world-space origin of a ray that leaves the currently loaded `stone`, with its ray offset.
fn above_stone(position: vec3f, normal: vec3f) -> vec3f {
    return stone.centre + stone.world_from_unit * (stone.radius * position + (stone.radius * STONE_RAY_OFFSET + 1e-6) * normal);
}

// Whether a ray that left a stone of this radius started inside a prop: a prong that penetrates the stone, or an uncut
// seat. A setter would have cut that metal away, so callers treat the metal as lying on the facet.
fn is_buried(hit: SurfaceHit, radius: f32) -> bool {
    return hit.kind == PROP && hit.is_from_behind && (hit.is_solid || hit.distance < 0.5 * radius) && !is_see_through(hit.number);
}

// The ray offset at a primary hit. It is larger because the rasteriser snaps vertices to a subpixel grid. A path that
// ends at its next hit must also clear the triangles under an interpolated normal.
fn ray_offset_at(depth: f32) -> f32 {
    return piece.ray_offset + 0.02 * pixel_width(depth) + select(5e-4 * piece.subject.w, 0.0, BRANCHES);
}
