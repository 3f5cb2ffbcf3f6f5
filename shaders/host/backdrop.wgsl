// A backdrop image, as stones refract it.

@group(0) @binding(10) var backdrop_texels: texture_2d<f32>;

// The radiance along an exit of the loaded `stone`, as a multiple of `unit`, which `room` is too.
fn over_backdrop(exit: Exit, room: vec3f, unit: vec3f) -> vec3f {
    let behind = on_print(stone.world_from_unit * exit.position, stone.world_from_unit * exit.direction, -view.world_from_camera[2]);
    let pixel = on_film(view.clip_from_world * vec4f(stone.centre + stone.radius * behind.xyz, 1.0));
    let in_picture = view.picture_window.xy + pixel * view.picture_window.zw;
    let place = backdrop_place(in_picture, 1.0 / view.picture_window.zw, textureDimensions(backdrop_texels));
    // Beyond its edges the print goes on as its mirror image.
    let uv = abs(2.0 * fract(0.5 * place.xy + 0.5) - 1.0);
    let print = textureSampleLevel(backdrop_texels, linear_sampler, uv, place.z).rgb / max(unit, vec3f(1e-30));
    return mix(room, print, behind.w);
}
