// Tone mapping and sRGB.

// A product photograph's curve, on each channel alone: so gold is amber in its darks, and pale in its lights. Unlike
// the other curves it reaches pure white, as a diamond's brightest facets should.
fn studio(radiance: vec3f) -> vec3f {
    const TOE = 0.04;
    const KNEE = 0.5;
    const WHITE = 1.9;
    const DESATURATION = 0.06;
    let deepened = radiance * radiance / (abs(radiance) + TOE);
    let below_white = saturate((WHITE - deepened) / (WHITE - KNEE));
    // The exponent gives the shoulder a slope of 1 at the knee.
    let shoulder = 1.0 - (1.0 - KNEE) * pow(max(below_white, vec3f(1e-6)), vec3f((WHITE - KNEE) / (1.0 - KNEE)));
    let excess = max(max(radiance.r, max(radiance.g, radiance.b)) - WHITE, 0.0);
    return mix(vec3f(1.0), select(shoulder, deepened, deepened < vec3f(KNEE)), 1.0 / (1.0 + DESATURATION * excess));
}

// Khronos' PBR Neutral curve: colours stay true until near white, so a gem keeps its hue.
fn neutral(radiance: vec3f) -> vec3f {
    const KNEE = 0.76;
    const DESATURATION = 0.15;
    let darkest = min(radiance.r, min(radiance.g, radiance.b));
    let colour = radiance - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let brightest = max(colour.r, max(colour.g, colour.b));
    if brightest < KNEE {
        return colour;
    }
    let compressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (brightest + 1.0 - 2.0 * KNEE);
    let saturation = 1.0 / (DESATURATION * (brightest - compressed) + 1.0);
    return mix(vec3f(compressed), colour * compressed / brightest, saturation);
}

// Narkowicz's fit of the ACES curve: more contrast, and hues that shift as they brighten.
fn filmic(radiance: vec3f) -> vec3f {
    let x = 0.6 * min(radiance, vec3f(1e4));
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

fn tone_mapped(radiance: vec3f, tone_map: u32) -> vec3f {
    if tone_map == TONE_MAP_STUDIO {
        return studio(radiance);
    } else if tone_map == TONE_MAP_NEUTRAL {
        return neutral(radiance);
    } else if tone_map == TONE_MAP_FILMIC {
        return filmic(radiance);
    }
    return saturate(radiance);
}

fn srgb_from_linear(colour: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(colour, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * colour, colour < vec3f(0.0031308));
}

fn linear_from_srgb(colour: vec3f) -> vec3f {
    return select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour < vec3f(0.04045));
}
