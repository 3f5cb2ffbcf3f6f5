// Post-processing, from the film's linear radiance to a picture: exposure, bloom, tone mapping, background and sRGB.
//
// Bloom is a pyramid of the radiance above white. The pyramid's resolution is independent of the picture's, so a
// thumbnail and a poster bloom alike.
//
// The host supplies `fn exposed(pixel: vec2u) -> vec4f`: the film's mean, times the exposure.

struct Post {
    // sRGB. Its alpha is 1 for a colour, and 0 for a transparent background or the environment.
    background: vec4f,
    // Where this film's tile lies in the whole picture's bloom, as an offset and a size in uv.
    bloom_window: vec4f,
    size: vec2u,
    bloom_size: vec2u,
    exposure: f32,
    bloom: f32,
    samples: f32,
    tone_map: u32,
    // Whether the film holds the environment where nothing was hit.
    film_has_background: u32,
    // The glints' strength divided by `bloom`, since they are drawn into the pyramid that `bloom` scales.
    glints: f32,
    has_backdrop: u32,
    // The size of one step of the picture's values.
    dither: f32,
}

@group(0) @binding(0) var<uniform> post: Post;
@group(0) @binding(2) var bloom_texels: texture_2d<f32>;
@group(0) @binding(3) var bloom_sampler: sampler;
@group(0) @binding(4) var backdrop: texture_2d<f32>;

// Clamps the bloom's input: one texel of the sun would otherwise wash out the whole picture.
const MAX_BLOOM_RADIANCE = 60.0;

fn peak(colour: vec3f) -> f32 {
    return max(colour.r, max(colour.g, colour.b));
}

fn highlights_at(texel: vec2u) -> vec4f {
    let first = texel * post.size / post.bloom_size;
    let end = max((texel + 1u) * post.size / post.bloom_size, first + 1u);
    var sum = vec3f(0.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let colour = exposed(vec2u(x, y)).rgb;
            let brightness = max(peak(colour), 1.0);
            sum += colour * min(brightness - 1.0, MAX_BLOOM_RADIANCE) / brightness;
        }
    }
    return vec4f(sum / f32((end.x - first.x) * (end.y - first.y)), 0.0);
}

// A tent filter of four bilinear taps, for both downsampling and upsampling the pyramid.
fn blurred(uv: vec2f) -> vec4f {
    let step = 0.75 / vec2f(textureDimensions(bloom_texels));
    return 0.25 * (bloom_at(uv + step) + bloom_at(uv - step) + bloom_at(uv + vec2f(step.x, -step.y)) + bloom_at(uv - vec2f(step.x, -step.y)));
}

fn bloom_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(bloom_texels, bloom_sampler, uv, 0.0);
}

fn picture_at(place: vec2f, uv: vec2f) -> vec4f {
    let in_whole = post.bloom_window.xy + uv * post.bloom_window.zw;
    let texel = exposed(vec2u(place));
    var halo = vec3f(0.0);
    if post.bloom > 0.0 {
        halo = post.bloom * bloom_at(in_whole).rgb;
    }
    let dither = (fract(dot(place, vec2f(0.7548777, 0.5698403))) - 0.5) * post.dither;
    if post.film_has_background != 0u {
        return vec4f(srgb_from_linear(tone_mapped(texel.rgb + halo, post.tone_map)) + dither, 1.0);
    }
    // The subject is tone mapped alone and then composited, so the background keeps its exact colour.
    let subject = tone_mapped(texel.rgb / max(texel.a, 1e-6) + halo, post.tone_map);
    if post.background.a == 0.0 {
        return vec4f(srgb_from_linear(subject) * sign(texel.a), texel.a);
    }
    var background = linear_from_srgb(post.background.rgb);
    if post.has_backdrop != 0u {
        let at = backdrop_place(in_whole, vec2f(post.size) / post.bloom_window.zw, textureDimensions(backdrop));
        background = textureSampleLevel(backdrop, bloom_sampler, at.xy, at.z).rgb;
    }
    let behind = mix(background, vec3f(1.0), 1.0 - exp(-halo));
    return vec4f(srgb_from_linear(mix(behind, subject, texel.a)), 1.0);
}

@fragment
fn highlights(in: Screen) -> @location(0) vec4f {
    return highlights_at(vec2u(in.place.xy));
}

@fragment
fn blur(in: Screen) -> @location(0) vec4f {
    return blurred(in.uv);
}

@fragment
fn picture(in: Screen) -> @location(0) vec4f {
    return picture_at(in.place.xy, in.uv);
}
