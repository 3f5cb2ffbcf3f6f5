// Light in a milky stone, with no random choice: the nearest cheap form of `traced/scattering.wgsl`. Vectors are in the
// loaded stone's unit space. Like metal, such a stone looks best under the props' broad lights.

// The solid angle of the light that a matt surface gathers.
const MATT_BLUR = 3.0;
// The soft box that shows a dome's polish, in multiples of the tent's light.
const KEY_RADIANCE = 12.0;
const KEY_SOLID_ANGLE = 0.2;
// The share of its colour that a pearl's body shows. Its lustre takes the rest of the light.
const PEARL_BODY = 0.72;

struct Entry {
    point: vec3f,
    normal: vec3f,
    eye: vec3f,
    reflectance: f32,
    mirrored: vec3f,
    refracted: vec3f,
}

fn entry_at(point: vec3f, incoming: vec3f, normal: vec3f) -> Entry {
    let ior = stone.optics.ior.g;
    let cos_air = clamp(-dot(incoming, normal), 1e-4, 1.0);
    let cos_stone = cos_inside(cos_air, ior);
    let refracted = (incoming + cos_air * normal) / ior - cos_stone * normal;
    return Entry(point, normal, -incoming, fresnel(cos_air / ior, cos_stone, ior), incoming + 2.0 * cos_air * normal, refracted);
}

// The props' environment, blurred over a solid angle. A tent's scrims and flags would veil a dome in rings, so there the
// stone is lit apart: from behind, and by one soft box.
fn soft_light(direction: vec3f, solid_angle: f32) -> vec3f {
    let in_world = normalize(stone.world_from_unit * direction);
    if view.is_tent == 0u {
        return blurred_environment(in_world, solid_angle);
    }
    let in_room = view.metal_environment_from_world * in_world;
    let covered = KEY_SOLID_ANGLE + solid_angle;
    let blur = solid_angle / covered;
    let toward = normalize(view.key_lamp);
    let across = normalize(cross(vec3f(0.0, 1.0, 0.0), toward));
    // Seen sharply, the box is square, and brighter at its top.
    let on_box = normalize(vec2f(dot(in_room, across), dot(in_room, cross(toward, across))) + 1e-6);
    let squareness = mix(1.2 * length(on_box * on_box), 1.0, blur);
    let from_key = max(1.0 - dot(in_room, toward), 0.0) * 6.2831853 / covered * squareness;
    let softness = mix(0.55, 1.0, blur);
    let shape = (1.0 - smoothstep(1.0 - softness, 1.0 + softness, from_key)) * (1.0 + 0.55 * (1.0 - blur) * on_box.y * sqrt(from_key));
    let walls = mix(1.15, mix(0.22, 0.55, saturate(solid_angle / MATT_BLUR)), smoothstep(-0.45, 0.6, in_room.z));
    return blurred_environment(in_world, max(solid_angle, 2.0)) * (walls + KEY_RADIANCE * KEY_SOLID_ANGLE / covered * shape);
}

fn absorption_at(point: vec3f) -> vec3f {
    if stone.phenomenon != PHENOMENON_VEILS {
        return stone.optics.absorption;
    }
    let cloud = 0.65 * value_noise(1.9 * point + 7.0).x + 0.35 * value_noise(vec3f(4.0, 9.0, 6.0) * point).x;
    return stone.optics.absorption * mix(0.3, 1.9, smoothstep(0.25, 0.75, cloud));
}

// The colour that the stone is listed with.
fn body_colour() -> vec3f {
    return exp(-FACE_UP_PATH * stone.optics.absorption / stone.optics.half_widths_per_radius);
}

// Nacre is so dense that light leaves it where it entered, as from a matt surface.
fn is_dense() -> bool {
    return stone.phenomenon == PHENOMENON_LUSTRE;
}

fn milky_radiance(point: vec3f, incoming: vec3f, normal: vec3f) -> vec3f {
    let entry = entry_at(point, incoming, normal);
    var body = PEARL_BODY * body_colour() * soft_light(normal, MATT_BLUR);
    if !is_dense() {
        let hit = next_hit(point, entry.refracted);
        let absorption = absorption_at(point + min(0.5 * hit.distance, 1.0 / stone.scattering) * entry.refracted);
        // Scattered paths have many lengths, and are shorter where the stone is thin.
        let mean_path = 1.3 / stone.optics.half_widths_per_radius + hit.distance;
        let per_half = 1.0 / (1.0 + 0.5 * mean_path * absorption);
        let scattered = per_half * per_half * mix(soft_light(normal, MATT_BLUR), soft_light(entry.refracted, MATT_BLUR), 0.4);
        let cos_critical = cos_inside(0.0, stone.optics.ior.g);
        let leaves = smoothstep(cos_critical - 0.3, cos_critical + 0.2, dot(entry.refracted, hit.normal));
        let unscattered = exp(-absorption * hit.distance) * soft_light(entry.refracted, MATT_BLUR);
        body = mix(scattered, unscattered, leaves * exp(-stone.scattering * hit.distance));
    }
    let direct = phenomenon_light(entry);
    return mix(direct.rgb + direct.a * body, soft_light(entry.mirrored, f32(is_dense()) * 0.2), entry.reflectance);
}
