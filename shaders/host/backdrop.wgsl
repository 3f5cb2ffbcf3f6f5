// A backdrop image, as stones refract it. It stands like a print behind the subject, square to the camera.

@group(0) @binding(10) var backdrop_texels: texture_2d<f32>;

// How far behind the centre of the stone that refracts it the print stands, in that stone's radii.
const PRINT_DISTANCE = 1.0;
// Over this range of cosines to the line of sight, an exit turns from the room to the print.
const PRINT_COSINES = vec2f(0.1, 0.4);

// The radiance along an exit of the loaded `stone`, as a multiple of `unit`, which `room` is too.
fn over_backdrop(exit: Exit, room: vec3f, unit: vec3f) -> vec3f {
    let forward = -view.world_from_camera[2];
    let direction = normalize(stone.world_from_unit * exit.direction);
    let cosine = dot(direction, forward);
    let start = stone.world_from_unit * exit.position;
    let on_print = start + direction * (PRINT_DISTANCE - dot(start, forward)) / max(cosine, PRINT_COSINES.x);
    let pixel = on_film(view.clip_from_world * vec4f(stone.centre + stone.radius * on_print, 1.0));
    let in_picture = view.picture_window.xy + pixel * view.picture_window.zw;
    let place = backdrop_place(in_picture, 1.0 / view.picture_window.zw, textureDimensions(backdrop_texels));
    // Beyond its edges the print goes on as its mirror image.
    let uv = abs(2.0 * fract(0.5 * place.xy + 0.5) - 1.0);
    let print = textureSampleLevel(backdrop_texels, linear_sampler, uv, place.z).rgb / max(unit, vec3f(1e-30));
    return mix(room, print, smoothstep(PRINT_COSINES.x, PRINT_COSINES.y, cosine));
}
