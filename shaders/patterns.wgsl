// Procedural patterns on props: a metal's finish, and the play of light in an opaque gem. A pattern only changes the
// normal or the base colour.

// Frequencies, per radius of the subject. A ring's radius is about 11 mm.
const HAMMER_DENTS = 9.0;
const BRUSH_LINES = 260.0;
const SAND_GRAINS = 240.0;
// Opal's frequency is per radius of the prop itself.
const OPAL_PATCHES = 4.5;
const MILK_STEPS = 5;

// Hashes a cell to three numbers from 0 to 1 (Jarzynski and Olano's pcg3d).
fn pcg3d(cell: vec3f) -> vec3f {
    var bits = bitcast<vec3u>(vec3i(cell)) * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        bits.x += bits.y * bits.z;
        bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y;
        bits ^= bits >> vec3u(16u);
    }
    return vec3f(bits) / 4294967296.0;
}

// The nearest feature point of Worley noise.
fn worley_point(point: vec3f) -> vec3f {
    var nearest = vec4f(0.0, 0.0, 0.0, 99.0);
    for (var step = 0; step < 27; step++) {
        let cell = floor(point) + vec3f(vec3i(step, step / 3, step / 9) % 3 - 1);
        let seed = cell + pcg3d(cell);
        nearest = select(nearest, vec4f(seed, distance(seed, point)), distance(seed, point) < nearest.w);
    }
    return nearest.xyz;
}

// Three channels of smooth value noise, from 0 to 1.
fn value_noise(point: vec3f) -> vec3f {
    let along = smoothstep(vec3f(0.0), vec3f(1.0), fract(point));
    var sum = vec3f(0.0);
    for (var step = 0; step < 8; step++) {
        let corner = vec3f(vec3i(step, step / 2, step / 4) % 2);
        let weights = mix(1.0 - along, along, corner);
        sum += weights.x * weights.y * weights.z * pcg3d(floor(point) + corner);
    }
    return sum;
}

// A hue wheel: one turn runs through red, green and blue.
fn rainbow(turns: f32) -> vec3f {
    return 0.5 + 0.5 * cos(6.2831853 * (turns - vec3f(0.0, 1.0, 2.0) / 3.0));
}

fn tilted(normal: vec3f, by: vec3f) -> vec3f {
    return normalize(normal + by - dot(by, normal) * normal);
}

// The normal, perturbed by a metal's finish. `point` is relative to the subject's centre, and `axis` runs through a
// ring's hole.
fn finish_normal(pattern: u32, point: vec3f, axis: vec3f, normal: vec3f) -> vec3f {
    if pattern == PATTERN_HAMMERED {
        return tilted(normal, 0.3 * (worley_point(HAMMER_DENTS * point) - HAMMER_DENTS * point));
    } else if pattern == PATTERN_SANDBLASTED {
        return tilted(normal, 0.5 * (pcg3d(floor(SAND_GRAINS * point)) - 0.5));
    }
    // Brush lines run around the axis. On a ring's flat side they are concentric circles.
    let outward = point - dot(point, axis) * axis;
    let is_side = abs(dot(normal, axis)) > 0.8;
    let line = floor(BRUSH_LINES * select(dot(point, axis), length(outward), is_side));
    let across = select(axis, normalize(outward + 1e-9), is_side);
    return tilted(normal, 0.42 * (pcg3d(vec3f(line, 0.0, 0.0)).x - 0.5) * across);
}

// Each patch of opal is a diffraction grating, whose hue depends on its angle to the light. Alpha is the flash's
// strength.
fn opal_flash(point: vec3f, toward_light: vec3f) -> vec4f {
    let rough = OPAL_PATCHES * point + 1.1 * value_noise(2.3 * OPAL_PATCHES * point);
    let seed = worley_point(rough);
    let random = pcg3d(floor(64.0 * seed));
    let grating = normalize(2.0 * random - 1.0);
    let along = dot(rough - seed, grating);
    let angle = dot(grating, toward_light) + 0.35 * along;
    let hue = rainbow(0.5 * angle + 0.25 + 0.5 * random.x);
    let strength = smoothstep(0.1, 0.9, sin(2.5 * angle + 6.0 * random.y)) * smoothstep(0.85, 0.3, distance(rough, seed));
    return vec4f(hue * hue * hue, strength * (0.85 + 0.15 * sin(30.0 * along)));
}

// An opaque gem's base colour. `local_point` is in the prop's radii, and `eye` and `lamp` point toward the eye and the
// light.
fn gem_colour(pattern: u32, colour: vec3f, local_point: vec3f, normal: vec3f, eye: vec3f, lamp: vec3f) -> vec3f {
    let facing = saturate(dot(normal, eye));
    // Zero at the centre of the specular highlight.
    let off_lamp = normal - normalize(eye + lamp);
    let inward = refract(-eye, normal, 1.0 / 1.55);
    if pattern == PATTERN_NACRE {
        // Thin-film interference: pink facing the eye, and green toward the rim. A dark pearl shows it most.
        let overtone = rainbow(0.92 + 0.62 * (1.0 - facing) + 0.25 * value_noise(1.5 * local_point).x) - 0.5;
        let brightness = dot(colour, vec3f(1.0 / 3.0));
        return colour * (1.0 + mix(0.8, 0.02, sqrt(brightness)) * overtone);
    } else if pattern == PATTERN_OPAL {
        // Patches lie at several depths, so they slide over each other as the stone turns.
        var layered = colour * (0.8 + 0.4 * value_noise(3.0 * local_point).y);
        for (var layer = 2; layer >= 0; layer--) {
            let flash = opal_flash((local_point + 0.12 * f32(layer) * inward) * (1.0 + 0.35 * f32(2 - layer)), eye + lamp + normal);
            layered = mix(layered, flash.rgb + 0.2 * colour, flash.a * (0.8 - 0.12 * f32(layer)));
        }
        return layered;
    } else if pattern == PATTERN_STAR || pattern == PATTERN_CATS_EYE {
        // Parallel needles scatter the light into a band across them. A cat's eye has one set, and a star has three.
        let first = normalize(cross(eye, vec3f(0.26, 0.94, 0.22)) + 1e-6);
        var band = 0.0;
        for (var needles = 0; needles < select(1, 3, pattern == PATTERN_STAR); needles++) {
            let turn = 1.0471976 * f32(needles);
            let off = dot(cos(turn) * first + sin(turn) * cross(eye, first), off_lamp);
            band += 0.75 * exp(-1400.0 * off * off) + select(0.3, 0.07, pattern == PATTERN_STAR) * exp(-30.0 * off * off);
        }
        return mix(colour, mix(vec3f(1.0), sqrt(colour), 0.25), saturate(band * exp(-2.0 * dot(off_lamp, off_lamp))));
    }
    // Subsurface scattering: light leaves a milky stone on the side away from the light, and where the stone is thin.
    let gathered = exp(-2.5 * dot(off_lamp + 1.4 * (lamp - eye), off_lamp + 1.4 * (lamp - eye))) + 0.5 * pow(1.0 - facing, 2.0);
    // Ray-march a short way into the stone, with absorption and in-scattering at each step.
    let depth = 0.1 + 0.5 * facing * facing;
    var transmittance = vec3f(1.0);
    var in_scattered = vec3f(0.0);
    var milk = 0.0;
    for (var step = 0; step < MILK_STEPS; step++) {
        let point = local_point + depth * (f32(step) + 0.5) / f32(MILK_STEPS) * inward;
        let density = smoothstep(0.15, 0.85, 0.6 * value_noise(2.5 * point).x + 0.4 * value_noise(vec3f(5.0, 13.0, 9.0) * point).x);
        transmittance *= pow(colour, vec3f((0.3 + 2.6 * depth) * (1.5 - density) / f32(MILK_STEPS)));
        in_scattered += transmittance * (0.3 + 0.5 * density + 0.55 * gathered) / f32(MILK_STEPS);
        milk += density / f32(MILK_STEPS);
    }
    let sheen = select(0.0, 0.85 * exp(-4.0 * dot(off_lamp, off_lamp)) * (0.6 + 0.6 * milk), pattern == PATTERN_SHEEN);
    return mix(in_scattered, vec3f(0.3, 0.58, 1.0), saturate(sheen));
}

// A surface with its pattern. `in_sphere` is the point, relative to the sphere that places the pattern.
fn patterned(pattern: u32, plain: Detailed, in_sphere: vec3f, axis: vec3f, eye: vec3f) -> Detailed {
    var look = plain;
    if pattern > PATTERN_GLAZE {
        let lamp = normalize(view.world_from_camera * vec3f(-0.22, 0.3, 1.0));
        look.colour = saturate(gem_colour(pattern, plain.colour, in_sphere, normalize(plain.normal), eye, lamp));
    } else if pattern != PATTERN_NONE && pattern != PATTERN_GLAZE {
        look.normal = finish_normal(pattern, in_sphere, axis, normalize(plain.normal));
    }
    return look;
}
