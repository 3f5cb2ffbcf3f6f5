// Star glints: one sprite for each patch of the picture whose brightest highlight outshines the neighbouring patches'.

// A patch's side, in texels of the bloom pyramid's second level.
const GLINT_PATCH = 8;
// The radiance above white at which a star starts to show.
const GLINT_FLOOR = 1.2;

struct Glint {
    @builtin(position) place: vec4f,
    // From −1 to 1 across the star.
    @location(0) across: vec2f,
    @location(1) colour: vec3f,
}

@vertex
fn glint_corner(@builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> Glint {
    let size = vec2i(textureDimensions(bloom_texels));
    let columns = (size.x + GLINT_PATCH - 1) / GLINT_PATCH;
    let first = vec2i(i32(number) % columns, i32(number) / columns) * GLINT_PATCH;
    let low = max(first - GLINT_PATCH, vec2i(0));
    let high = min(first + 2 * GLINT_PATCH, size);
    var brightest = vec3f(0.0);
    var at = vec2i(-1);
    for (var y = low.y; y < high.y; y++) {
        for (var x = low.x; x < high.x; x++) {
            let colour = textureLoad(bloom_texels, vec2i(x, y), 0).rgb;
            if peak(colour) > peak(brightest) {
                brightest = colour;
                at = vec2i(x, y);
            }
        }
    }
    let is_ours = all(at >= first) && all(at < first + GLINT_PATCH);
    let strength = select(0.0, 1.0 - exp(-0.4 * max(peak(brightest) - GLINT_FLOOR, 0.0)), is_ours);
    let across = 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u)) - 1.0;
    let half_size = 0.1 * sqrt(f32(size.x * size.y) * strength);
    let uv = (vec2f(at) + 0.5 + across * half_size) / vec2f(size);
    let colour = mix(brightest / max(peak(brightest), 1e-6), vec3f(1.0), 0.5) * strength * post.glints;
    return Glint(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), across, colour);
}

// Two crossed rays that taper to the rim of the unit disc.
fn cross_rays(point: vec2f) -> f32 {
    let rays = exp(-2500.0 * point * point) * pow(saturate(1.0 - abs(point.yx)) + 1e-6, vec2f(3.0));
    return rays.x + rays.y;
}

@fragment
fn glint(in: Glint) -> @location(0) vec4f {
    // Rotated a little, as a photographer turns a star filter.
    let major = in.across * mat2x2f(0.966, 0.259, -0.259, 0.966);
    let minor = 1.8 * in.across * mat2x2f(0.5, 0.866, -0.866, 0.5);
    return vec4f(in.colour * (2.5 * cross_rays(major) + cross_rays(minor) + 2.0 * exp(-150.0 * dot(in.across, in.across))), 0.0);
}
