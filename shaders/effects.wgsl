// Optional effects inside a stone: absorption bands, pleochroism, inclusions, fluorescence and polish. Each is behind a
// constant, so it costs nothing when off.
//
// The host supplies `fn inclusion_row(number: u32) -> vec4f`, and the constants BANDS, PLEOCHROISM, INCLUSIONS,
// FLUORESCENCE and POLISH.

// Fluorescence is integrated over at most this length of a path, in half widths of the stone.
const EMISSIVE_PATH = 3.0;
// The albedo of a feather (a crack): some of the light that it reflects never leaves the stone.
const FEATHER_BRIGHTNESS = 0.8;

// Light is polarised across its direction d, so crystal axis i absorbs with the weight (1 − (d · aᵢ)²) / 2.
// `optics.absorption` already holds the mean over all directions, where each weight is 1/3.
fn absorption_along(direction: vec3f, optics: Optics) -> vec3f {
    if !PLEOCHROISM {
        return optics.absorption;
    }
    let cosines = direction * optics.crystal_axes;
    return optics.absorption + optics.crystal_absorption * (1.0 / 6.0 - 0.5 * cosines * cosines);
}

// The length over which each channel is absorbed, on a segment that starts so far along a path. A gem's spectrum leaves
// (1 + k ℓ)^(−σ / k) of a channel after a path of ℓ, where k is its band spread: see `BandFit` in the model.
fn absorbing_length(travelled: f32, segment: f32, optics: Optics) -> vec3f {
    if !BANDS || optics.band_spread.r == 0.0 {
        return vec3f(segment);
    }
    let spread = optics.band_spread * optics.half_widths_per_radius;
    return log(max(1.0 + spread * (travelled + segment), vec3f(1e-3)) / max(1.0 + spread * travelled, vec3f(1e-3))) / spread;
}

// The radiance that the inclusions on a segment send to the eye, and in w the transmittance past them.
//
// An inclusion is two rows: its centre and radius, then its normal and reflectance. Crystals and pinpoints are spheres,
// have a zero normal and come first. Feathers are discs.
fn inclusion_light(origin: vec3f, direction: vec3f, segment: f32, optics: Optics) -> vec4f {
    var t_max = segment;
    var light = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var row = optics.first_inclusion; row < optics.inclusions_end; row += 2u) {
        let sphere = inclusion_row(row);
        let offset = origin - sphere.xyz;
        let nearest = -dot(offset, direction);
        let half_chord_squared = sphere.w * sphere.w - dot(offset, offset) + nearest * nearest;
        if half_chord_squared <= 0.0 {
            continue;
        }
        let face = inclusion_row(row + 1u);
        let is_sphere = all(face.xyz == vec3f(0.0));
        let distance = select(-dot(offset, face.xyz) / (dot(direction, face.xyz) + 1e-20), nearest - sqrt(half_chord_squared), is_sphere);
        if distance <= 0.0 || distance >= t_max {
            continue;
        }
        let point = (offset + distance * direction) / sphere.w;
        if is_sphere {
            // Quantising the normal makes the sphere look like a faceted crystal.
            let normal = normalize(round(1.5 * point) + 1e-3);
            light = vec4f(face.w * light_from(origin + distance * direction, reflect(direction, normal), 0.0), 0.0);
            t_max = distance;
        } else {
            // A crack is ribbed, and fades toward a ragged rim.
            let ribs = sin(23.0 * point.x + 5.0 * sin(7.0 * point.z)) * sin(11.0 * point.y + 9.0 * point.z);
            let weight = face.w * saturate(3.0 * (0.85 - length(point) + 0.15 * ribs)) * (0.75 + 0.25 * ribs);
            let reflected = light_from(origin + distance * direction, reflect(direction, normalize(face.xyz + 0.2 * ribs * point)), 0.0);
            light = mix(light, vec4f(FEATHER_BRIGHTNESS * reflected, 0.0), weight);
        }
    }
    return light;
}

// A poor polish desaturates the stone and blends it toward the environment's mean radiance.
fn polished(radiance: vec3f, optics: Optics) -> vec3f {
    if !POLISH {
        return radiance;
    }
    return mix(desaturated(radiance, optics.haze), optics.haze_light, 0.6 * optics.haze);
}

fn desaturated(colour: vec3f, weight: f32) -> vec3f {
    return mix(colour, vec3f(dot(colour, vec3f(0.2126, 0.7152, 0.0722))), weight);
}
