// Fills the G-buffer with the hardware rasteriser, so that the costly shading runs once a pixel.
//
// The host supplies the constants IN_GROUND, for the reflection in the ground, and DETAILED. Every `flat` varying holds
// floats that tolerate a little rounding, so that a web page can interpolate them: `flat` is very slow on iPhones.

struct Instance {
    @location(3) world_from_mesh_x: vec4f,
    @location(4) world_from_mesh_y: vec4f,
    @location(5) world_from_mesh_z: vec4f,
}

struct StoneFragment {
    @builtin(position) clip: vec4f,
    @location(0) normal_and_depth: vec4f,
    @location(1) @interpolate(flat) number: vec2f,
}

struct PropFragment {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) point: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat) number_and_metallic: vec3f,
    @location(4) @interpolate(flat) colour_and_roughness: vec4f,
    // A negative cutoff means alpha blending.
    @location(5) @interpolate(flat) alpha_cutoff_and_pattern: vec3f,
    @location(6) in_sphere: vec3f,
    @location(7) @interpolate(flat) axis: vec3f,
}

fn split_index(number: u32) -> vec2f {
    return vec2f(vec2u(number % 4096u, number / 4096u));
}

fn join_index(halves: vec2f) -> u32 {
    return u32(halves.x + 0.5) + 4096u * u32(halves.y + 0.5);
}

fn transform_of(instance: Instance) -> Transform {
    return Transform(instance.world_from_mesh_x, instance.world_from_mesh_y, instance.world_from_mesh_z);
}

fn clip_of(point: vec4f) -> vec4f {
    if IN_GROUND {
        return view.clip_from_world * vec4f(mirror_in_ground(point), 1.0);
    }
    return view.clip_from_world * point;
}

fn depth_of(point: vec4f) -> f32 {
    if IN_GROUND {
        return -dot(view.depth_plane, vec4f(mirror_in_ground(point), 1.0));
    }
    return dot(view.depth_plane, point);
}

@vertex
fn stone_vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    instance: Instance,
    @builtin(instance_index) index: u32,
) -> StoneFragment {
    let point = transform_point(transform_of(instance), position);
    let world_normal = stone_normal(transform_of(instance), normal);
    return StoneFragment(clip_of(point), vec4f(world_normal, depth_of(point)), split_index(index + 1u));
}

@fragment
fn stone_fragment(in: StoneFragment) -> @location(0) vec4u {
    return stone_texel(join_index(in.number), in.normal_and_depth.xyz, in.normal_and_depth.w);
}

@vertex
fn prop_vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    instance: Instance,
    @location(6) colour_and_roughness: vec4f,
    @location(7) metallic_alpha_cutoff_and_pattern: vec4f,
    @location(8) sphere: vec4f,
    @location(9) axis: vec4f,
    @builtin(instance_index) index: u32,
) -> PropFragment {
    let point = transform_point(transform_of(instance), position);
    let world_normal = prop_normal(transform_of(instance), normal);
    let number = vec3f(split_index(index + 1u), metallic_alpha_cutoff_and_pattern.x);
    let in_sphere = (point.xyz - sphere.xyz) / max(sphere.w, 1e-20);
    let rest = metallic_alpha_cutoff_and_pattern.yzw;
    return PropFragment(clip_of(point), world_normal, point.xyz, uv, number, colour_and_roughness, rest, in_sphere, axis.xyz);
}

@fragment
fn prop_fragment(in: PropFragment) -> @location(0) vec4u {
    return packed(in, plain_look(in, textureSample(colour_texels, colour_sampler, in.uv).rgb));
}

// For a prop with alpha, a procedural pattern, or the maps and layers of `detail.wgsl`.
@fragment
fn varied_fragment(in: PropFragment) -> @location(0) vec4u {
    let texel = textureSample(colour_texels, colour_sampler, in.uv);
    var look = plain_look(in, texel.rgb);
    var eye = -normalize(view.ray_direction * vec3f(in.clip.xy, 1.0));
    if IN_GROUND {
        eye = mirror_in_ground(vec4f(eye, 0.0));
    }
    if DETAILED {
        look = with_maps(look, in.clip.xy, eye, dpdx(in.point), dpdy(in.point), in.uv, vec4f(dpdx(in.uv), dpdy(in.uv)));
    }
    // Stochastic transparency: a blended prop covers the pixel in a fraction of the samples equal to its alpha.
    let cutoff = in.alpha_cutoff_and_pattern.y;
    if in.alpha_cutoff_and_pattern.x * texel.a < select(cutoff, max(pixel_random(in.clip.xy, join_index(in.number_and_metallic.xy)), 1e-4), cutoff < 0.0) {
        discard;
    }
    return packed(in, patterned(u32(in.alpha_cutoff_and_pattern.z + 0.5), look, in.in_sphere, in.axis));
}

fn plain_look(in: PropFragment, texel: vec3f) -> Detailed {
    let normal = face_forward(select(1.0, -1.0, IN_GROUND) * cross(dpdy(in.point), dpdx(in.point)), in.normal);
    return Detailed(in.colour_and_roughness.rgb * texel, normal, in.number_and_metallic.z, in.colour_and_roughness.a);
}

fn packed(in: PropFragment, look: Detailed) -> vec4u {
    let number = join_index(in.number_and_metallic.xy);
    return prop_texel(number, look.colour, look.metallic, look.roughness, look.normal, depth_of(vec4f(in.point, 1.0)));
}
