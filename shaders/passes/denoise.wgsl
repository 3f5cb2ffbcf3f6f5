// An à-trous denoiser (Dammertz et al., "Edge-Avoiding À-Trous Wavelet Transform"). Pixels mix only where their normal
// and albedo AOVs agree and their colours differ by no more than their variance explains, so it blurs less as samples
// grow.

struct Denoise {
    size: vec2u,
    samples: f32,
    // The distance between taps, in pixels. At 0 the pass only estimates the variance.
    spacing: i32,
    is_last: u32,
}

@group(0) @binding(0) var<uniform> denoise: Denoise;
@group(0) @binding(1) var<storage> sums: array<vec4f>;
@group(0) @binding(2) var<storage> normal_sums: array<vec4f>;
@group(0) @binding(3) var<storage> albedo_sums: array<vec4f>;
// Mean radiance, and its variance in w. The last pass writes sums and coverage, as the film holds them.
@group(0) @binding(4) var<storage> before: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> after: array<vec4f>;

// No AOV shows the facets inside a stone, so stones get a narrower filter and a tighter colour tolerance.
const MAX_STONE_SPACING = 2;
const STONE_TOLERANCE = 0.6;
const PROP_TOLERANCE = 2.0;

fn index_of(pixel: vec2i) -> u32 {
    let inside = vec2u(clamp(pixel, vec2i(0), vec2i(denoise.size) - 1));
    return inside.y * denoise.size.x + inside.x;
}

// Blurs the variance over neighbours: a pixel that missed all its rare bright paths underestimates its own.
fn estimate_variance(pixel: vec2i) -> vec4f {
    var variance = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let index = index_of(pixel + offset);
        let mean = sums[index].rgb / denoise.samples;
        let tap_variance = max(normal_sums[index].w / denoise.samples - dot(mean, mean) / 3.0, 0.0);
        variance += tap_variance * select(0.0625, 0.5, tap == 4);
    }
    return vec4f(sums[index_of(pixel)].rgb, variance) / denoise.samples;
}

fn filtered(pixel: vec2i) -> vec4f {
    let centre = index_of(pixel);
    let is_stone = albedo_sums[centre].w > 0.5 * denoise.samples;
    if is_stone && denoise.spacing > MAX_STONE_SPACING {
        return before[centre];
    }
    let tolerance = select(PROP_TOLERANCE, STONE_TOLERANCE, is_stone);
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let other = index_of(pixel + offset * denoise.spacing);
        let normal_gap = (normal_sums[other].xyz - normal_sums[centre].xyz) / denoise.samples;
        let albedo_gap = (albedo_sums[other] - albedo_sums[centre]) / denoise.samples;
        let change = before[other].rgb - before[centre].rgb;
        let colour_gap = dot(change, change) / (3.0 * tolerance * (before[centre].w + before[other].w) + 1e-20);
        let weight = exp(-0.5 * f32(dot(offset, offset)) - 100.0 * dot(normal_gap, normal_gap) - 200.0 * dot(albedo_gap, albedo_gap) - colour_gap);
        sum += weight * before[other] * vec4f(1.0, 1.0, 1.0, weight);
        total += weight;
    }
    return sum / (total * vec4f(1.0, 1.0, 1.0, total));
}

@compute @workgroup_size(8, 8)
fn denoise_step(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= denoise.size) {
        return;
    }
    let pixel = vec2i(id.xy);
    let index = index_of(pixel);
    if denoise.spacing == 0 {
        after[index] = estimate_variance(pixel);
    } else {
        let result = filtered(pixel);
        after[index] = select(result, vec4f(result.rgb * denoise.samples, sums[index].w), denoise.is_last == 1u);
    }
}
