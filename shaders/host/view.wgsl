// Camera and lighting uniforms, for one sample of one film. "World" is the scene's world space, centred and scaled to
// radius 1 so that f32 is precise enough.

struct View {
    clip_from_world: mat4x4f,
    // Each maps a pixel's (column, row, 1) to its primary ray. The direction has unit depth, not unit length.
    ray_origin: mat3x3f,
    ray_direction: mat3x3f,
    environment_from_world: mat3x3f,
    metal_environment_from_world: mat3x3f,
    environment_from_first_stone: mat3x3f,
    // `dot(depth_plane, vec4f(point, 1.0))` is a point's depth along the view axis.
    depth_plane: vec4f,
    // Both environment scales turn a texel into radiance: they undo the scale that fits it into half floats, and apply
    // gain and tint.
    environment_scale: vec3f,
    sample: u32,
    metal_environment_scale: vec3f,
    // What a miss shows: 0 for nothing, 1 for an environment from a file, and 2 for a built-in room's backdrop.
    draws_background: u32,
    size: vec2u,
    stone_count: u32,
    // The strength of the reflection in the ground.
    reflection: f32,
    world_from_camera: mat3x3f,
    // To the ground shadow's u and v, and the height above the ground.
    ground_from_world: mat4x4f,
    // Where this film's tile lies in the whole picture: an offset, and the size of a pixel, in uv.
    picture_window: vec4f,
    // For spectral dispersion: each channel's refractive index in this sample, as an offset from green's, in units of
    // half the red-to-blue difference.
    index_shifts: vec3f,
    shadow: f32,
    // Toward the brightest lamp of the metal's environment, in that environment's space. Its length, below 1, says how
    // far the lamp stands out.
    key_lamp: vec3f,
    // 1 if that environment is a built-in room's tent.
    is_tent: u32,
    neutral_stones: f32,
}

// Where a point in clip space falls on the film. A pixel's own ray is at its whole coordinates.
fn on_film(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * vec2f(view.size) - 0.5;
}

// The world-space width of a pixel's footprint at a depth.
fn pixel_width(depth: f32) -> f32 {
    return length(view.ray_direction[0]) * depth + length(view.ray_origin[0]);
}

// The ground's plane, with a normal of unit length.
fn ground_plane() -> vec4f {
    let height = transpose(view.ground_from_world)[2];
    return height / length(height.xyz);
}

// The mirror image of a point or, with a w of 0, of a direction.
fn mirror_in_ground(point: vec4f) -> vec3f {
    return point.xyz - 2.0 * dot(ground_plane(), point) * ground_plane().xyz;
}

// A number in [0, 1), of low discrepancy over a pixel's samples. Jimenez's interleaved gradient noise decorrelates the
// pixels.
fn pixel_random(pixel: vec2f, stream: u32) -> f32 {
    let start = 52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)));
    return fract(start + f32(view.sample * 2654435769u + stream * 3242174889u) / 4294967296.0);
}

// Fades to 0 just inside the picture's border, so that the border keeps the background's exact colour.
fn border_fade(pixel: vec2f) -> f32 {
    let from_border = 0.5 - abs(view.picture_window.xy + pixel * view.picture_window.zw - 0.5);
    let fade = smoothstep(vec2f(0.01), vec2f(0.1), from_border);
    return fade.x * fade.y;
}

// A sun must stay finite in a half float.
const MAX_HALF_FLOAT = 6e4;

// Zeroes NaN, infinite and negative values: one NaN would spread through the bloom as a square. The test is on bits,
// since compilers may assume that floats are never NaN.
fn without_nan(light: vec4f) -> vec4f {
    return select(vec4f(0.0), light, bitcast<vec4u>(light) < vec4u(0x7f800000u));
}
