// The light that a milky stone's structure sends straight back, scattered once. It follows the room's key lamp. Needles
// and layers lie along the crystal's axes.

const OPAL_LAYERS = 5;
// Opal's grains, per radius.
const OPAL_GRAINS = 2.8;
const SHEEN = vec3f(0.12, 0.42, 1.0);

struct KeyLamp {
    toward: vec3f,
    // The way that its light travels inside the stone, from the point that the eye sees.
    inside: vec3f,
    // From 0 in even light, or on the far side of the stone, to 1.
    strength: f32,
    radiance: vec3f,
}

fn key_lamp(normal: vec3f) -> KeyLamp {
    let toward = normalize(view.key_lamp + 1e-9) * view.metal_environment_from_world * stone.world_from_unit;
    // The dome gathers light from beyond the terminator too.
    let grazing = normalize(toward + max(0.05 - dot(toward, normal), 0.0) * normal);
    let strength = min(3.0 * length(view.key_lamp), 1.0) * smoothstep(-0.35, 0.45, dot(toward, normal));
    return KeyLamp(toward, refract(-grazing, normal, 1.0 / stone.optics.ior.g), strength, strength * soft_light(toward, MATT_BLUR));
}

fn bell(offset: f32, width: f32) -> f32 {
    return exp(-offset * offset / (width * width));
}

// About the linear colour of one wavelength.
fn spectral_colour(nm: f32) -> vec3f {
    return vec3f(bell(nm - 615.0, 42.0) + 0.22 * bell(nm - 425.0, 22.0), 0.8 * bell(nm - 535.0, 44.0), bell(nm - 452.0, 38.0));
}

// Each grain is a Bragg mirror: it reflects the wavelength that its spacing and its angle to the ray pick.
fn play_of_colour(entry: Entry, lamp: KeyLamp) -> vec4f {
    let thickness = min(next_hit(entry.point, entry.refracted).distance, 0.55);
    var light = vec3f(0.0);
    var passed = 1.0;
    var uncovered = 1.0;
    for (var layer = 0; layer < OPAL_LAYERS; layer++) {
        let depth = thickness * (f32(layer) + 0.3) / f32(OPAL_LAYERS);
        let point = OPAL_GRAINS * (entry.point + depth * entry.refracted) + 3.7 * f32(layer);
        let warp = value_noise(1.3 * point) - 0.5;
        let warped = point + 1.1 * warp + 0.3 * value_noise(4.7 * point);
        let grain = worley_point(warped);
        let random = pcg3d(floor(64.0 * grain));
        let lattice = normalize(1.1 * (random - 0.5) + 0.35 * warp - entry.refracted * 0.4 + 0.6 * stone.optics.crystal_axes[2] * sign(-dot(entry.refracted, stone.optics.crystal_axes[2])));
        let flash = exp(7.0 * (dot(reflect(lamp.inside, lattice), -entry.refracted) - 1.0));
        let spacing = 470.0 + 200.0 * fract(7.0 * random.x + 3.0 * random.y) + 50.0 * warp.y;
        let cover = flash * (1.0 - smoothstep(0.35, 0.95, distance(warped, grain)));
        light += passed * cover * spectral_colour(spacing * abs(dot(entry.refracted, lattice)));
        uncovered *= 1.0 - 0.75 * passed * cover * lamp.strength;
        passed *= (1.0 - 0.8 * cover) * exp(-0.5 * stone.scattering * thickness / f32(OPAL_LAYERS));
    }
    return vec4f(1.7 * light * lamp.radiance, uncovered);
}

// The sum of the lamp's ray and the eye's. The dome counts double, which keeps a star on it when the stone is tilted.
fn halfway_inside(entry: Entry, lamp: KeyLamp) -> vec3f {
    return 0.6 * (lamp.inside + entry.refracted - entry.normal);
}

// A needle scatters light into a cone about itself, so the eye sees a band across the needles.
fn chatoyancy(entry: Entry, lamp: KeyLamp) -> vec3f {
    let axes = stone.optics.crystal_axes;
    let halfway = halfway_inside(entry, lamp);
    if stone.phenomenon == PHENOMENON_EYE {
        let off = dot(halfway, axes[1]);
        let silk = 0.8 + 0.4 * value_noise(vec3f(70.0, 1.5, 20.0) * ((entry.point + 0.1 * entry.refracted) * axes)).x;
        let milky_side = 0.3 * smoothstep(-0.05, 0.08, off) * bell(off, 0.6);
        let honey = pow(body_colour(), vec3f(0.45));
        return lamp.radiance * silk * ((0.7 * bell(off, 0.06) + milky_side) * pow(honey, vec3f(0.35)) + 0.4 * bell(off, 0.2) * honey);
    }
    var rays = 0.0;
    for (var needles = 0; needles < 3; needles++) {
        let turn = 1.0471976 * f32(needles);
        let off = dot(halfway, cos(turn) * axes[1] + sin(turn) * axes[0]);
        rays += 0.42 * bell(off, 0.022) + 0.1 * bell(off, 0.09);
    }
    return lamp.radiance * rays * bell(length(cross(halfway, axes[2])), 0.62) * pow(body_colour(), vec3f(0.1));
}

fn adularescence(entry: Entry, lamp: KeyLamp) -> vec3f {
    let billows = value_noise(3.0 * (entry.point + 0.3 * entry.refracted)) - 0.5;
    let off = length(cross(halfway_inside(entry, lamp) + 0.2 * billows, stone.optics.crystal_axes[2]));
    return lamp.radiance * (0.95 * bell(off, 0.42) * SHEEN + 0.15 * bell(off, 0.16));
}

// Many layers, each a little wavy, mirror the room softly. Interference tints them: rose toward the eye, green at the rim.
fn lustre(entry: Entry, lamp: KeyLamp) -> vec3f {
    let facing = saturate(dot(entry.normal, entry.eye));
    let phase = 6.2831853 * (0.93 + 0.6 * (1.0 - facing) + 0.16 * value_noise(1.5 * entry.point).x - vec3f(0.0, 1.0, 2.0) / 3.0);
    let colour = body_colour();
    let overtone = sqrt(colour) * (1.0 + mix(0.6, 0.2, sqrt(colour.r)) * cos(phase));
    let highlight = bell(distance(entry.normal, normalize(entry.eye + lamp.toward)), 0.19);
    let rim = 0.17 + 0.4 * (1.0 - facing) * (1.0 - facing);
    return overtone * rim * soft_light(entry.mirrored, 1.0) + 0.25 * highlight * lamp.radiance * pow(colour, vec3f(0.15));
}

// Seen at a slant, light comes from just under the surface, and has lost little. In w, the share that this replaces.
fn edge_glow(entry: Entry) -> vec4f {
    let share = mix(0.25, 0.9, 1.0 - smoothstep(0.3, 0.95, dot(entry.normal, entry.eye)));
    let path = mix(0.75, 0.1, share) * FACE_UP_PATH / stone.optics.half_widths_per_radius;
    let colour = exp(-path * absorption_at(entry.point + 0.15 * entry.refracted));
    let light = mix(soft_light(entry.eye, MATT_BLUR), soft_light(entry.refracted, MATT_BLUR), 0.4);
    return f32(stone.phenomenon != PHENOMENON_NONE) * share * vec4f(colour * light, 1.0);
}

// In w, the share of light that goes on into the stone's body.
fn phenomenon_light(entry: Entry) -> vec4f {
    let lamp = key_lamp(entry.normal);
    var own = vec4f(0.0, 0.0, 0.0, 1.0);
    if stone.phenomenon == PHENOMENON_LUSTRE {
        return vec4f(lustre(entry, lamp), 1.0);
    } else if stone.phenomenon == PHENOMENON_PLAY_OF_COLOUR {
        own = play_of_colour(entry, lamp);
    } else if stone.phenomenon == PHENOMENON_ADULARESCENCE {
        own = vec4f(adularescence(entry, lamp), 1.0);
    } else if stone.phenomenon == PHENOMENON_EYE || stone.phenomenon == PHENOMENON_STAR {
        own = vec4f(chatoyancy(entry, lamp), 1.0);
    }
    let edge = edge_glow(entry);
    return vec4f(own.rgb + own.a * edge.rgb, own.a * (1.0 - edge.a));
}
