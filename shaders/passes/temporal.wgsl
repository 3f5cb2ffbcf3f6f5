// Temporal reuse, for a camera in motion. A pixel blends in what its surface showed in the last frame, as long as its
// light still meets the same facets. Each frame has another subpixel offset, so this also antialiases inner edges.

struct Reprojection {
    earlier_clip_from_world: mat4x4f,
    // The last frame's subpixel offset, less this frame's.
    offset_change: vec2f,
    samples: f32,
    has_history: u32,
}

@group(0) @binding(0) var<uniform> reprojection: Reprojection;
@group(0) @binding(1) var gbuffer: texture_2d<u32>;
@group(0) @binding(2) var<storage> guide_sums: array<vec4u>;
@group(0) @binding(3) var<storage> frame: array<vec4f>;
// The square roots of radiance and coverage, then the guide's heading and the number of frames blended. Each is a
// fraction of its greatest value.
@group(0) @binding(4) var<storage> earlier: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> later: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> shown: array<vec4f>;

// A new frame weighs at least one over this.
const MAX_FRAMES = 3.0;
// How far a heading may lie outside those of the pixel's neighbourhood and still count as the same facets.
const HEADING_SLACK = 0.1;
// History is clamped to this many standard deviations about the neighbourhood's mean.
const CLAMP_DEVIATIONS = 0.7;
// Frames blend with their radiance compressed toward 1 over this, which keeps a flash from leaving a trail.
const COMPRESSION = 0.1;
const MAX_LIGHT = vec4f(vec3f(1.0 / COMPRESSION), 1.0);
const MAX_RECORD = vec4f(vec3f(1.0), MAX_FRAMES);

fn index_of(pixel: vec2i) -> u32 {
    let inside = vec2u(clamp(pixel, vec2i(0), vec2i(view.size) - 1));
    return inside.y * view.size.x + inside.x;
}

fn compressed(light: vec4f) -> vec4f {
    return vec4f(light.rgb / (1.0 + COMPRESSION * light.rgb), light.a);
}

fn expanded(light: vec4f) -> vec4f {
    return vec4f(light.rgb / max(1.0 - COMPRESSION * light.rgb, vec3f(1e-4)), light.a);
}

fn catmull_rom(distance: vec2f) -> f32 {
    let x = abs(distance);
    let weights = select(((-0.5 * x + 2.5) * x - 4.0) * x + 2.0, (1.5 * x - 2.5) * x * x + 1.0, x < vec2f(1.0));
    return weights.x * weights.y;
}

@compute @workgroup_size(8, 8)
fn reuse_history(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= view.size) {
        return;
    }
    let pixel = vec2i(id.xy);
    let index = index_of(pixel);
    let own = compressed(frame[index] / reprojection.samples);
    let own_heading = unpack_guide(guide_sums[index]).heading / reprojection.samples;

    var mean = vec4f(0.0);
    var square = vec4f(0.0);
    var headings = array(own_heading, own_heading);
    // At an outline the nearest surface gives the motion.
    var nearest = vec3f(vec2f(pixel), 1e30);
    for (var tap = 0; tap < 9; tap++) {
        let other = clamp(pixel + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(view.size) - 1);
        let light = compressed(frame[index_of(other)] / reprojection.samples);
        let heading = unpack_guide(guide_sums[index_of(other)]).heading / reprojection.samples;
        mean += light / 9.0;
        square += light * light / 9.0;
        headings = array(min(headings[0], heading), max(headings[1], heading));
        let texel = textureLoad(gbuffer, other, 0);
        let depth = abs(bitcast<f32>(texel.w));
        nearest = select(nearest, vec3f(vec2f(other), depth), texel.x != 0u && depth < nearest.z);
    }

    var result = own;
    var heading = own_heading;
    var frames = 1.0;
    let position = vec3f(nearest.xy, 1.0);
    let clip = reprojection.earlier_clip_from_world * vec4f(view.ray_origin * position + nearest.z * (view.ray_direction * position), 1.0);
    let place = vec2f(pixel) + on_film(clip) + reprojection.offset_change - nearest.xy;
    if reprojection.has_history == 1u && nearest.z < 1e30 && clip.w > 0.0 && all(place > vec2f(-1.0)) && all(place < vec2f(view.size)) {
        var history = vec4f(0.0);
        var record = vec4f(0.0);
        for (var tap = 0; tap < 16; tap++) {
            let other = floor(place) + vec2f(vec2i(tap % 4, tap / 4) - 1);
            let packed = earlier[index_of(vec2i(other))];
            let tent = saturate(1.0 - abs(place - other));
            let root = unpack_four(packed.xy);
            history += catmull_rom(place - other) * root * root * MAX_LIGHT;
            record += tent.x * tent.y * unpack_four(packed.zw) * MAX_RECORD;
        }
        let outside = distance(record.xyz, clamp(record.xyz, headings[0], headings[1]));
        frames = min(record.w * saturate(1.0 - outside / HEADING_SLACK) + 1.0, MAX_FRAMES);
        let spread = CLAMP_DEVIATIONS * sqrt(max(square - mean * mean, vec4f(0.0)));
        history = clamp(history, min(mean - spread, own), max(mean + spread, own));
        result = max(mix(history, own, 1.0 / frames), vec4f(0.0));
        heading = mix(record.xyz, own_heading, 1.0 / frames);
    }
    later[index] = vec4u(pack_four(sqrt(result / MAX_LIGHT)), pack_four(vec4f(heading, frames) / MAX_RECORD));
    shown[index] = expanded(vec4f(result.rgb, min(result.a, 1.0))) * reprojection.samples;
}
