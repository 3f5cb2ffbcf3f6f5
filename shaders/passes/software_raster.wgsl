// A software rasteriser that fills the G-buffer in compute shaders, for a GPU with few hardware raster units.
//
// One thread draws each small triangle. A large triangle is queued as bands of rows, and one workgroup draws each band.
// A 64-bit atomic visibility buffer keeps each pixel's nearest depth and triangle, and `resolve` turns those into
// G-buffer texels. Nothing is clipped, so the whole scene must lie in front of the eye.

// The instances of one mesh. Triangles are numbered through all batches and instances.
struct Batch {
    first_triangle: u32,
    // The number of triangles in one instance.
    triangles: u32,
    first_instance: u32,
    // The sign of a front face's screen-space area, or 0 for a prop, which is two-sided.
    front: f32,
    // Offsets into `words`, then the vertex stride.
    indices: u32,
    positions: u32,
    normals: u32,
    uvs: u32,
    vertex_words: u32,
}

struct Counts {
    triangles: u32,
    batches: u32,
    // A triangle whose bounding box has more pixels than this is queued in bands.
    max_pixels: u32,
}

// A run of triangles whose props share their textures, and have those or a pattern.
struct VariedRun {
    first_triangle: u32,
    triangles: u32,
    is_detailed: u32,
}

struct Bands {
    count: atomic<u32>,
    triangles_and_rows: array<vec2u>,
}

@group(3) @binding(0) var<uniform> counts: Counts;
@group(3) @binding(1) var<storage> batches: array<Batch>;
@group(3) @binding(2) var<storage> words: array<u32>;
@group(3) @binding(3) var<storage> transforms: array<Transform>;
@group(3) @binding(4) var<storage> materials: array<mat4x4f>;
@group(3) @binding(5) var<uniform> run: VariedRun;
@group(2) @binding(0) var gbuffer: texture_storage_2d<rgba32uint, write>;
// The high word is a pixel's reversed depth. The low word is its triangle's number with the bits flipped, so that the
// first triangle wins a tie. `resolve` clears the buffer to 0.
@group(2) @binding(1) var<storage, read_write> visibility: array<atomic<u64>>;
@group(2) @binding(2) var<storage, read_write> bands: Bands;

// In place of a triangle's flipped number: `resolve_varied` has written the pixel.
const RESOLVED = 1u;
const BAND_ROWS = 8u;
// Vertices snap to this many steps a pixel, as in a hardware rasteriser.
const SUBPIXELS = 256.0;
// The edge functions' relative tolerance. Without it, rounding may put a pixel on an edge outside both triangles.
const EDGE_SLACK = 2e-7;

struct Triangle {
    batch: Batch,
    instance: u32,
    vertices: vec3u,
    points: mat3x4f,
    // For each vertex: its screen position, with pixel centres at integers; its reversed depth; and its clip w.
    x: vec3f,
    y: vec3f,
    z: vec3f,
    w: vec3f,
}

// A triangle snapped to the subpixel grid, and its bounding box in pixels.
struct ScreenTriangle {
    number: u32,
    x: vec3f,
    y: vec3f,
    z: vec3f,
    first: vec2u,
    end: vec2u,
}

fn vector_at(word: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(words[word], words[word + 1u], words[word + 2u]));
}

fn triangle_numbered(number: u32) -> Triangle {
    var low = 0u;
    var high = counts.batches;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_before = number < batches[middle].first_triangle;
        high = select(high, middle, is_before);
        low = select(middle, low, is_before);
    }
    let batch = batches[low];
    let instance = batch.first_instance + (number - batch.first_triangle) / batch.triangles;
    let index = batch.indices + 3u * ((number - batch.first_triangle) % batch.triangles);
    let vertices = vec3u(words[index], words[index + 1u], words[index + 2u]) * batch.vertex_words;
    let transform = transforms[instance];
    let at = batch.positions + vertices;
    let points = mat3x4f(transform_point(transform, vector_at(at.x)), transform_point(transform, vector_at(at.y)), transform_point(transform, vector_at(at.z)));
    let clip = transpose(view.clip_from_world * points);
    let half = 0.5 * vec2f(view.size);
    let x = half.x * clip[0] / clip[3] + (half.x - 0.5);
    let y = -half.y * clip[1] / clip[3] + (half.y - 0.5);
    return Triangle(batch, instance, vertices, points, x, y, clip[2] / clip[3], clip[3]);
}

// Triangle setup. A culled or degenerate triangle gets an empty bounding box.
fn project(number: u32) -> ScreenTriangle {
    let triangle = triangle_numbered(number);
    let x = round(triangle.x * SUBPIXELS) / SUBPIXELS;
    let y = round(triangle.y * SUBPIXELS) / SUBPIXELS;
    let area = (x.y - x.x) * (y.z - y.x) - (y.y - y.x) * (x.z - x.x);
    let size = vec2f(view.size);
    let first = vec2u(clamp(ceil(vec2f(min(x.x, min(x.y, x.z)), min(y.x, min(y.y, y.z)))), vec2f(0.0), size));
    let end = vec2u(clamp(floor(vec2f(max(x.x, max(x.y, x.z)), max(y.x, max(y.y, y.z)))) + 1.0, vec2f(0.0), size));
    let is_visible = abs(area) > 0.0 && area * triangle.batch.front >= 0.0;
    // Swap two vertices if need be, so that the area is positive.
    let is_positive = area > 0.0;
    return ScreenTriangle(number, select(x.xzy, x, is_positive), select(y.xzy, y, is_positive), select(triangle.z.xzy, triangle.z, is_positive), first, select(first, end, is_visible));
}

fn draw(screen: ScreenTriangle, pixel: vec2u) {
    let x = screen.x - f32(pixel.x);
    let y = screen.y - f32(pixel.y);
    let product = x.yzx * y.zxy;
    let barycentrics = product - y.yzx * x.zxy;
    if any(barycentrics < -EDGE_SLACK * abs(product)) {
        return;
    }
    let clamped = max(barycentrics, vec3f(1e-20));
    let depth = bitcast<u32>(screen.z.x + dot(clamped, screen.z - screen.z.x) / (clamped.x + clamped.y + clamped.z));
    atomicMax(&visibility[pixel.y * view.size.x + pixel.x], (u64(depth) << 32u) | u64(~screen.number));
}

@compute @workgroup_size(64)
fn draw_triangles(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let number = id.y * groups.x * 64u + id.x;
    if number >= counts.triangles {
        return;
    }
    let screen = project(number);
    let size = screen.end - screen.first;
    var row = screen.first.y;
    if size.x * size.y > counts.max_pixels {
        var slot = atomicAdd(&bands.count, (size.y + BAND_ROWS - 1u) / BAND_ROWS);
        // Bands that do not fit in the queue are drawn by this thread.
        for (; row < screen.end.y && slot < arrayLength(&bands.triangles_and_rows); row += BAND_ROWS) {
            bands.triangles_and_rows[slot] = vec2u(number, row);
            slot++;
        }
    }
    var pixel = vec2u(screen.first.x, row);
    while pixel.y < screen.end.y && size.x > 0u {
        draw(screen, pixel);
        pixel = select(vec2u(screen.first.x, pixel.y + 1u), pixel + vec2u(1u, 0u), pixel.x + 1u < screen.end.x);
    }
}

@compute @workgroup_size(8, BAND_ROWS)
fn draw_bands(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let count = min(atomicLoad(&bands.count), arrayLength(&bands.triangles_and_rows));
    for (var slot = group.x; slot < count; slot += groups.x) {
        let band = bands.triangles_and_rows[slot];
        let screen = project(band.x);
        for (var pixel = vec2u(screen.first.x, band.y) + thread.xy; all(pixel < screen.end); pixel.x += 8u) {
            draw(screen, pixel);
        }
    }
}

// They may lie outside the triangle.
fn barycentrics_at(triangle: Triangle, pixel: vec2f) -> vec3f {
    let x = triangle.x - pixel.x;
    let y = triangle.y - pixel.y;
    let perspective = (x.yzx * y.zxy - y.yzx * x.zxy) / triangle.w;
    return perspective / (perspective.x + perspective.y + perspective.z);
}

// Snapping may have covered a pixel just outside the true triangle, or one that has no area.
fn barycentrics_within(triangle: Triangle, pixel: vec2f) -> vec3f {
    let clamped = max(without_nan(vec4f(barycentrics_at(triangle, pixel), 0.0)).xyz, vec3f(1e-20));
    return clamped / (clamped.x + clamped.y + clamped.z);
}

fn corner_normals(triangle: Triangle) -> mat3x3f {
    let at = triangle.batch.normals + triangle.vertices;
    return mat3x3f(vector_at(at.x), vector_at(at.y), vector_at(at.z));
}

fn plain_look(triangle: Triangle, barycentrics: vec3f, pixel: vec2f) -> Detailed {
    let transform = transforms[triangle.instance];
    let normals = corner_normals(triangle);
    let blended = mat3x3f(prop_normal(transform, normals[0]), prop_normal(transform, normals[1]), prop_normal(transform, normals[2])) * barycentrics;
    let face = cross((triangle.points[1] - triangle.points[0]).xyz, (triangle.points[2] - triangle.points[0]).xyz);
    let normal = face_forward(face_forward(-(view.ray_direction * vec3f(pixel, 1.0)), face), blended);
    let material = materials[triangle.instance];
    return Detailed(material[0].rgb, normal, material[1].x, material[0].a);
}

fn texel_of(triangle: Triangle, pixel: vec2f) -> vec4u {
    let barycentrics = barycentrics_within(triangle, pixel);
    let depth = dot(view.depth_plane, triangle.points * barycentrics);
    if triangle.batch.front != 0.0 {
        return stone_texel(triangle.instance + 1u, stone_normal(transforms[triangle.instance], corner_normals(triangle) * barycentrics), depth);
    }
    let look = plain_look(triangle, barycentrics, pixel);
    return prop_texel(triangle.instance + 1u, look.colour, look.metallic, look.roughness, look.normal, depth);
}

fn uv_at(word: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(words[word], words[word + 1u]));
}

fn varied_texel_of(triangle: Triangle, pixel: vec2f) -> vec4u {
    let barycentrics = barycentrics_within(triangle, pixel);
    let across = barycentrics_at(triangle, pixel + vec2f(1.0, 0.0)) - barycentrics_at(triangle, pixel);
    let down = barycentrics_at(triangle, pixel + vec2f(0.0, 1.0)) - barycentrics_at(triangle, pixel);
    let at = triangle.batch.uvs + triangle.vertices / triangle.batch.vertex_words * 2u;
    let uvs = mat3x2f(uv_at(at.x), uv_at(at.y), uv_at(at.z));
    var look = plain_look(triangle, barycentrics, pixel);
    look.colour *= textureSampleGrad(colour_texels, colour_sampler, uvs * barycentrics, uvs * across, uvs * down).rgb;
    if run.is_detailed == 1u {
        let eye = -normalize(view.ray_direction * vec3f(pixel + 0.5, 1.0));
        look = with_maps(look, pixel + 0.5, eye, (triangle.points * across).xyz, (triangle.points * down).xyz, uvs * barycentrics, vec4f(uvs * across, uvs * down));
    }
    let point = triangle.points * barycentrics;
    let material = materials[triangle.instance];
    look = patterned(u32(material[1].w), look, (point.xyz - material[2].xyz) / max(material[2].w, 1e-20), material[3].xyz);
    return prop_texel(triangle.instance + 1u, look.colour, look.metallic, look.roughness, look.normal, dot(view.depth_plane, point));
}

// Runs before `resolve`, once for each run.
@compute @workgroup_size(32, 4)
fn resolve_varied(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= view.size) {
        return;
    }
    let index = id.y * view.size.x + id.x;
    let number = ~u32(atomicLoad(&visibility[index]));
    if number - run.first_triangle < run.triangles {
        atomicStore(&visibility[index], u64(RESOLVED));
        textureStore(gbuffer, id.xy, varied_texel_of(triangle_numbered(number), vec2f(id.xy)));
    }
}

@compute @workgroup_size(32, 4)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= view.size) {
        return;
    }
    let index = id.y * view.size.x + id.x;
    if index == 0u {
        atomicStore(&bands.count, 0u);
    }
    let flipped = u32(atomicLoad(&visibility[index]));
    var texel = vec4u();
    if flipped != 0u {
        atomicStore(&visibility[index], u64(0));
        if flipped == RESOLVED {
            return;
        }
        texel = texel_of(triangle_numbered(~flipped), vec2f(id.xy));
    }
    textureStore(gbuffer, id.xy, texel);
}
