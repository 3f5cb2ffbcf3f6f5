// Presents the viewer's post-processed pictures: one alone, two under a wipe, or their difference.

struct Layout {
    // The second picture shows to the right of this fraction of the width.
    wipe: f32,
    // If above 0, the pictures' difference is shown in their place, multiplied by this.
    difference_gain: f32,
    // The side in pixels of the chequers behind a transparent background.
    chequer_side: f32,
    // 1 when the picture has the screen's resolution, and so needs no filtering.
    is_full_size: f32,
}

@group(0) @binding(0) var<uniform> screen: Layout;
@group(0) @binding(1) var first: texture_2d<f32>;
@group(0) @binding(2) var second: texture_2d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;

fn colour_of(picture: texture_2d<f32>, uv: vec2f) -> vec4f {
    if screen.is_full_size > 0.0 {
        return textureLoad(picture, vec2u(uv * vec2f(textureDimensions(picture))), 0);
    }
    return textureSampleLevel(picture, smooth_sampler, uv, 0.0);
}

@fragment
fn show(in: Screen) -> @location(0) vec4f {
    var colour = colour_of(first, in.uv);
    if screen.difference_gain > 0.0 {
        let gap = abs(colour.rgb - colour_of(second, in.uv).rgb);
        // Black through red and yellow to white, over a ghost of the picture.
        let heat = saturate(3.0 * screen.difference_gain * max(gap.r, max(gap.g, gap.b)) - vec3f(0.0, 1.0, 2.0));
        return vec4f(max(heat, vec3f(0.12 * colour.g * colour.a)), 1.0);
    }
    if in.uv.x > screen.wipe {
        colour = colour_of(second, in.uv);
    }
    let chequer = vec2u(in.place.xy / screen.chequer_side);
    let behind = 0.4 + 0.15 * f32((chequer.x + chequer.y) & 1u);
    return vec4f(mix(vec3f(behind), colour.rgb, colour.a), 1.0);
}
