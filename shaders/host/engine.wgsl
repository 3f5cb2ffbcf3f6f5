// The host for an engine that does its own rasterising, and shades one stone or prop at a time.
//
// The records are as in `engine_rows.wgsl`. The engine supplies
// `fn record_row(number: u32) -> vec4f`, `unpack_view`, `unpack_stone` and VIEW_ROWS.

var<private> view: View;
var<private> engine_stone: Stone;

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

// `tint` is the colour that this instance shows face up, on top of its gem's.
fn stone_light(point: vec3f, normal: vec3f, world_from_mesh: mat3x3f, incoming: vec3f, camera_from_world: mat3x3f, tint: vec3f) -> vec3f {
    load_view(camera_from_world);
    let rotation = world_from_mesh * (1.0 / length(world_from_mesh[0]));
    engine_stone = unpack_stone(VIEW_ROW + VIEW_ROWS);
    engine_stone.world_from_unit = rotation;
    engine_stone.centre = vec3f(0.0);
    engine_stone.radius = 1.0;
    engine_stone.optics.absorption -= log(clamp(tint, vec3f(0.002), vec3f(1.0))) * engine_stone.optics.half_widths_per_radius / FACE_UP_PATH;
    let sphere = record_row(SPHERE_ROW);
    return exposed_light(shade_stone(0u, rotation * (point - sphere.xyz) / sphere.w, incoming, normalize(rotation * normal)));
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
