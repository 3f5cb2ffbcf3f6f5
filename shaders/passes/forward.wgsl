// Forward-shades stones in the application's own render pass. It needs the constants TONE_MAPS and ENCODES_SRGB.

struct ForwardUniforms {
    // The camera's position or, with w = 0, the direction toward an orthographic camera.
    eye: vec4f,
    exposure: f32,
    tone_map: u32,
}

@group(1) @binding(1) var<uniform> forward: ForwardUniforms;

struct StoneFragment {
    @builtin(position) clip: vec4f,
    // Centroid sampling: with multisampling, a pixel's centre can lie off the facet, and so outside the stone.
    @location(0) @interpolate(perspective, centroid) point: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(flat) index: u32,
    // At the pixel's centre, so that its derivatives are even.
    @location(3) centred: vec3f,
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(3) row_x: vec4f,
    @location(4) row_y: vec4f,
    @location(5) row_z: vec4f,
    @builtin(instance_index) index: u32,
) -> StoneFragment {
    let world_from_unit = mat3x4f(row_x, row_y, row_z);
    let point = vec4f(position, 1.0) * world_from_unit;
    return StoneFragment(view.clip_from_world * vec4f(point, 1.0), point, vec4f(normal, 0.0) * world_from_unit, index, point);
}

@fragment
fn fragment(in: StoneFragment) -> @location(0) vec4f {
    let incoming = normalize(in.point * forward.eye.w - forward.eye.xyz);
    pixel_at_stone = length(cross(dpdx(in.centred), incoming));
    // The upper bound keeps a sun finite in half floats.
    var colour = clamp(forward.exposure * shade_stone(in.index, in.point, incoming, normalize(in.normal)), vec3f(0.0), vec3f(6e4));
    if TONE_MAPS {
        colour = tone_mapped(colour, forward.tone_map);
    }
    if ENCODES_SRGB {
        colour = srgb_from_linear(colour);
    }
    return vec4f(colour, 1.0);
}
