// A prop's textures, for both rasterisers.

@group(0) @binding(0) var colour_texels: texture_2d<f32>;
@group(0) @binding(1) var colour_sampler: sampler;
@group(0) @binding(2) var normal_texels: texture_2d<f32>;
@group(0) @binding(3) var finish_texels: texture_2d<f32>;
@group(0) @binding(4) var occlusion_texels: texture_2d<f32>;
@group(0) @binding(5) var<uniform> detail: Detail;

// `point_x` and `point_y` are the point's derivatives across and down the film, and `uv_xy` holds both of the uv's.
fn with_maps(plain: Detailed, place: vec2f, eye: vec3f, point_x: vec3f, point_y: vec3f, uv: vec2f, uv_xy: vec4f) -> Detailed {
    // The gradients come from those derivatives (Schüler).
    let normal = normalize(plain.normal);
    let across = cross(point_y, normal);
    let down = cross(normal, point_x);
    let side = sign(dot(point_x, across));
    let maps = Maps(
        textureSampleGrad(normal_texels, colour_sampler, uv, uv_xy.xy, uv_xy.zw).xyz,
        textureSampleGrad(finish_texels, colour_sampler, uv, uv_xy.xy, uv_xy.zw).xyz,
        textureSampleGrad(occlusion_texels, colour_sampler, uv, uv_xy.xy, uv_xy.zw).r,
        side * (across * uv_xy.x + down * uv_xy.z),
        side * (across * uv_xy.y + down * uv_xy.w),
    );
    let u = vec2f(pcg3d(vec3f(place, f32(view.sample))).x, pixel_random(place, 1u));
    return detailed(detail, maps, plain.colour, normal, eye, u);
}
