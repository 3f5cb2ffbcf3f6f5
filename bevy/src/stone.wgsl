// Bevy's host for the light loop. `material.rs` appends the light loop to this file.

#import bevy_pbr::{forward_io::VertexOutput, mesh_functions, mesh_view_bindings as bindings, pbr_functions, pbr_types}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::approximate_inverse_tone_mapping
#endif

struct Record {
    optics: Optics,
    // The bake's centre and radius, in the mesh's space.
    sphere: vec4f,
    cleft: vec3f,
    cells_across: f32,
    // 1 if absorption is per world length, so that a larger instance has a deeper colour.
    deepens: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage> record: Record;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<storage> entries: array<vec4f>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage> cells: array<u32>;

var<private> world_from_unit: mat3x3f;
// The stone's centre and radius in the world, and the view ray in the stone's unit space.
var<private> world_sphere: vec4f;
var<private> line_of_sight: vec3f;

fn environment(direction: vec3f) -> vec3f {
#ifdef SEE_THROUGH
    let behind = on_print(exit_position, direction, line_of_sight);
    let clip = bindings::view.clip_from_world * vec4f(world_sphere.xyz + world_sphere.w * (world_from_unit * behind.xyz), 1.0);
    let pixel = bindings::view.viewport.xy + bindings::view.viewport.zw * saturate(vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-20) + 0.5);
    let uv = pixel / vec2f(textureDimensions(bindings::view_transmission_texture));
    var scene = textureSampleLevel(bindings::view_transmission_texture, bindings::view_transmission_sampler, uv, 0.0);
#ifdef TONEMAP_IN_SHADER
    scene = approximate_inverse_tone_mapping(scene, bindings::view.color_grading);
#endif
    return mix(room(direction), scene.rgb / bindings::view.exposure, behind.w * scene.a);
#else
    return room(direction);
#endif
}

// The camera's environment map or, without one, the ambient light, brighter from above.
fn room(direction: vec3f) -> vec3f {
    let world_direction = world_from_unit * direction;
#ifdef ENVIRONMENT_MAP
    let rotation = bindings::light_probes.view_rotation;
    let lookup = (world_direction + 2.0 * cross(rotation.xyz, cross(rotation.xyz, world_direction) + rotation.w * world_direction)) * vec3f(1.0, 1.0, -1.0);
    // Bevy's mip levels go by roughness, and a GGX lobe is about 2.5 times as wide as the roughness squared.
    let level = sqrt(min(exit_spread / 2.5, 1.0)) * f32(bindings::light_probes.smallest_specular_mip_level_for_view);
#ifdef MULTIPLE_LIGHT_PROBES_IN_ARRAY
    let number = max(bindings::light_probes.view_cubemap_index, 0);
    let texel = textureSampleLevel(bindings::specular_environment_maps[number], bindings::environment_map_sampler, lookup, level);
#else
    let texel = textureSampleLevel(bindings::specular_environment_map, bindings::environment_map_sampler, lookup, level);
#endif
    return texel.rgb * bindings::light_probes.intensity_for_view;
#else
    return bindings::lights.ambient_color.rgb * (1.0 + normalize(world_direction).y);
#endif
}

fn facet_cell(direction: vec3f) -> u32 {
    return cells[cube_texel(direction, u32(record.cells_across))];
}

fn facet_entry(number: u32) -> vec4f {
    return entries[number];
}

fn cleft_normal() -> vec3f {
    return record.cleft;
}

fn inclusion_row(number: u32) -> vec4f {
    return vec4f();
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let world_from_mesh = mesh_functions::get_world_from_local(in.instance_index);
    let scale = length(world_from_mesh[0].xyz);
    world_from_unit = mat3x3f(world_from_mesh[0].xyz, world_from_mesh[1].xyz, world_from_mesh[2].xyz) * (1.0 / scale);
    let entry = ((in.world_position.xyz - world_from_mesh[3].xyz) * world_from_unit / scale - record.sphere.xyz) / record.sphere.w;
    let to_eye = pbr_functions::calculate_view(in.world_position, bindings::view.clip_from_view[3].w == 1.0);
    let incoming = normalize(-to_eye * world_from_unit);
    // Take the facet's normal from the bake, whatever normals the mesh has. Multisampling may shade a point just past
    // the silhouette, so bend the normal to face the ray.
    let facet = facet_toward(entry).xyz;
    let normal = normalize(facet - max(dot(facet, incoming) + 1e-3, 0.0) * incoming);
    var optics = record.optics;
    optics.footprint = length(cross(dpdx(entry), incoming));
    world_sphere = vec4f((world_from_mesh * vec4f(record.sphere.xyz, 1.0)).xyz, scale * record.sphere.w);
    line_of_sight = incoming;
    optics.absorption *= mix(1.0, scale, record.deepens);
    let light = min(stone_radiance(entry, incoming, normal, optics) * bindings::view.exposure, vec3f(6e4));

    var surface = pbr_types::pbr_input_new();
    surface.world_position = in.world_position;
    surface.frag_coord = in.position;
    surface.material.flags |= pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    return pbr_functions::main_pass_post_lighting_processing(surface, vec4f(light, 1.0));
}

