// The host for an engine that does its own rasterising, and shades one stone or prop at a time.
//
// The records are as in `engine_rows.wgsl`. The engine supplies
// `fn record_row(number: u32) -> vec4f`, `unpack_view`, `unpack_stone`, VIEW_ROWS, and
// `fn scene_at(place: vec2f) -> vec4f`: its opaque scene at a place in clip space, with an alpha of 0 for none.

var<private> view: View;
var<private> engine_stone: Stone;
var<private> line_of_sight: vec3f;

fn stone_at(index: u32) -> Stone {
    return engine_stone;
}

fn load_view(camera_from_world: mat3x3f) {
    view = unpack_view(VIEW_ROW);
    view.world_from_camera = transpose(camera_from_world);
    if record_row(LIGHT_ROW).x > 0.0 {
        view.environment_from_world *= camera_from_world;
    }
    if record_row(LIGHT_ROW).y > 0.0 {
        view.metal_environment_from_world *= camera_from_world;
    }
}

fn exposed_light(light: vec3f) -> vec3f {
    return min(record_row(LIGHT_ROW).z * without_nan(vec4f(light, 1.0)).rgb, vec3f(MAX_HALF_FLOAT));
}

// With the engine's opaque scene behind the stone, where it gives one.
fn exit_radiance(exit: Exit, room: vec3f) -> vec3f {
    let behind = on_print(stone.world_from_unit * exit.position, stone.world_from_unit * exit.direction, line_of_sight);
    let clip = view.clip_from_world * vec4f(behind.xyz, 1.0);
    let scene = scene_at(clip.xy / max(clip.w, 1e-20));
    if scene.a <= 0.0 {
        return room;
    }
    return mix(room, scene.rgb / max(record_row(LIGHT_ROW).z * view.environment_scale, vec3f(1e-30)), scene.a * behind.w);
}

// `point` and `normal` are in the mesh's space, and the other vectors in the world's. `tint` is the colour that this
// instance shows face up, on top of its gem's. `seen` is the point in the world, and the width of a pixel there.
fn shaded_stone(point: vec3f, normal: vec3f, world_from_mesh: mat3x3f, incoming: vec3f, camera_from_world: mat3x3f, tint: vec3f, seen: vec4f, clip_from_world: mat4x4f) -> vec3f {
    load_view(camera_from_world);
    let sphere = record_row(SPHERE_ROW);
    let scale = length(world_from_mesh[0]);
    let rotation = world_from_mesh * (1.0 / scale);
    engine_stone = unpack_stone(VIEW_ROW + VIEW_ROWS);
    engine_stone.world_from_unit = rotation;
    engine_stone.centre = vec3f(0.0);
    engine_stone.radius = 1.0;
    engine_stone.optics.absorption -= log(clamp(tint, vec3f(0.002), vec3f(1.0))) * engine_stone.optics.half_widths_per_radius / FACE_UP_PATH;
    // From here on the world is centred on the stone, and measured in its radii.
    let radius = scale * sphere.w;
    let entry = rotation * (point - sphere.xyz) / sphere.w;
    view.clip_from_world = mat4x4f(radius * clip_from_world[0], radius * clip_from_world[1], radius * clip_from_world[2], clip_from_world * vec4f(seen.xyz - radius * entry, 1.0));
    pixel_at_stone = seen.w / radius;
    line_of_sight = incoming;
    return exposed_light(shade_stone(0u, entry, incoming, normalize(rotation * normal)));
}

// `face` is the geometric normal, of either sign. The result's alpha is 0 where the alpha test fails.
fn prop_light_of(normal: vec3f, face: vec3f, incoming: vec3f, camera_from_world: mat3x3f, texel: vec4f, pixel: vec2f) -> vec4f {
    load_view(camera_from_world);
    let colour = record_row(SURFACE_ROW);
    let metallic_alpha_cutoff = record_row(SURFACE_ROW + 1u);
    // Models may have wrong windings, so the geometric normal decides which side faces the eye.
    let outward = normalize(select(normal, -normal, dot(face, normal) * dot(face, incoming) > 0.0));
    let bsdf = bsdf_at(Surface(colour.rgb * texel.rgb, metallic_alpha_cutoff.x, colour.a, 1.0), incoming, outward);
    let light = glossy_light(bsdf).radiance + diffuse_light(bsdf).radiance;
    return vec4f(exposed_light(light), f32(metallic_alpha_cutoff.y * texel.a >= select(metallic_alpha_cutoff.z, max(pixel_random(pixel, 0u), 1e-4), metallic_alpha_cutoff.z < 0.0)));
}
