// Decodes the G-buffer into each pixel's primary hit.

@group(2) @binding(0) var gbuffer: texture_2d<u32>;

// The height over which the ground's reflection fades by 1/e, in the scene's radii.
const MIRROR_FADE_HEIGHT = 0.4;

struct PrimaryHit {
    origin: vec3f,
    // Scaled to unit depth along the view axis, not to unit length.
    direction: vec3f,
    is_empty: bool,
    is_prop: bool,
    instance: u32,
    depth: f32,
    normal: vec3f,
    surface: Surface,
    // Below 1 for a reflection in the ground.
    opacity: f32,
}

fn read_gbuffer(pixel: vec2u) -> PrimaryHit {
    let position = vec3f(vec2f(pixel), 1.0);
    let texel = textureLoad(gbuffer, pixel, 0);
    let instance = texel.x % (1u << INSTANCE_BITS) - 1u;
    let material = unpack_bytes(texel.y);
    var primary = PrimaryHit(
        view.ray_origin * position,
        view.ray_direction * position,
        texel.x == 0u,
        PROPS && instance >= view.stone_count,
        instance,
        bitcast<f32>(texel.w),
        unpack_normal(texel.z),
        Surface(material.rgb * material.rgb, f32(texel.x >> INSTANCE_BITS) / 255.0, material.a, 1.0),
        1.0,
    );
    // A negative depth marks a reflection in the ground, which fades with the point's height.
    if MIRROR && primary.depth < 0.0 {
        primary.depth = -primary.depth;
        primary.origin = mirror_in_ground(vec4f(primary.origin, 1.0));
        primary.direction = mirror_in_ground(vec4f(primary.direction, 0.0));
        let height = dot(ground_plane(), vec4f(primary.origin + primary.depth * primary.direction, 1.0));
        primary.opacity = view.reflection * exp(-max(height, 0.0) / MIRROR_FADE_HEIGHT) * border_fade(vec2f(pixel));
    }
    return primary;
}

// Composites a hit's radiance over the background, by the hit's opacity.
fn over_background(primary: PrimaryHit, pixel: vec2u, light: vec4f) -> vec4f {
    if MIRROR && primary.opacity < 1.0 {
        let position = vec3f(vec2f(pixel), 1.0);
        return mix(miss_radiance(view.ray_origin * position, view.ray_direction * position, position.xy), light, primary.opacity);
    }
    return light;
}
