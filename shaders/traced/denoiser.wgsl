// An à-trous denoiser (Dammertz et al., "Edge-Avoiding À-Trous Wavelet Transform"). It filters only the light that was
// sampled, and so leaves a stone's own pattern as it is. Pixels mix where their guides agree and their colours differ
// by no more than their variance explains, so it blurs less as samples grow.
//
// Between its passes a pixel holds the mean of the sampled light, and in w that mean's variance. The pass
// supplies `sampled_light`, `guide_at`, `samples_at` and `filtered_before`, each a function of a pixel.

const MAX_STONE_SPACING = 4;
const STONE_TOLERANCE = 2.0;
const PROP_TOLERANCE = 2.0;
const HEADING_WEIGHT = 30.0;
const ALBEDO_WEIGHT = 60.0;
// With fewer samples than this, a pixel cannot tell its own variance, and takes its neighbourhood's.
const MIN_VARIANCE_SAMPLES = 4.0;

// Blurs the variance over neighbours: a pixel that missed all its rare bright paths underestimates its own.
fn estimate_variance(pixel: vec2u) -> vec4f {
    var variance = 0.0;
    var around = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let light = sampled_light(clamped(vec2i(pixel) + vec2i(tap % 3, tap / 3) - 1));
        variance += max(light.w - dot(light.rgb, light.rgb) / 3.0, 0.0) * select(0.0625, 0.5, tap == 4);
        around += light / 9.0;
    }
    if resolve.samples < MIN_VARIANCE_SAMPLES {
        variance = max(around.w - dot(around.rgb, around.rgb) / 3.0, 0.0);
    }
    return vec4f(sampled_light(pixel).rgb, variance / samples_at(pixel));
}

fn filtered(pixel: vec2u) -> vec4f {
    let own = filtered_before(pixel);
    let own_guide = guide_at(pixel);
    let is_stone = own_guide.is_stone > 0.5;
    if own.w == 0.0 || (is_stone && resolve.spacing > MAX_STONE_SPACING) {
        return own;
    }
    let tolerance = select(PROP_TOLERANCE, STONE_TOLERANCE, is_stone);
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let place = clamped(vec2i(pixel) + offset * resolve.spacing);
        let other = filtered_before(place);
        let guide = guide_at(place);
        let heading_gap = guide.heading - own_guide.heading;
        let albedo_gap = vec4f(guide.albedo - own_guide.albedo, guide.is_stone - own_guide.is_stone);
        let change = other.rgb - own.rgb;
        let colour_gap = dot(change, change) / (3.0 * tolerance * (own.w + other.w) + 1e-20);
        let guide_gap = HEADING_WEIGHT * dot(heading_gap, heading_gap) + ALBEDO_WEIGHT * dot(albedo_gap, albedo_gap);
        let weight = exp(-0.5 * f32(dot(offset, offset)) - guide_gap - colour_gap);
        sum += weight * other * vec4f(1.0, 1.0, 1.0, weight);
        total += weight;
    }
    return sum / (total * vec4f(1.0, 1.0, 1.0, total));
}
