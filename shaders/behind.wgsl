// What lies behind a stone, taken from a flat picture: a backdrop, or an engine's opaque scene. The picture stands like
// a print behind the stone, square to the line of sight.

// How far behind the stone's centre the print stands, in radii.
const PRINT_DISTANCE = 1.0;
// Over this range of cosines to the line of sight, an exit turns from the room to the print.
const PRINT_COSINES = vec2f(0.1, 0.4);

// Where an exit meets the print, and in w the share of its light that comes from there. Points are in radii from the
// stone's centre.
fn on_print(position: vec3f, direction: vec3f, line_of_sight: vec3f) -> vec4f {
    let heading = normalize(direction);
    let cosine = dot(heading, line_of_sight);
    let point = position + heading * (PRINT_DISTANCE - dot(position, line_of_sight)) / max(cosine, PRINT_COSINES.x);
    return vec4f(point, smoothstep(PRINT_COSINES.x, PRINT_COSINES.y, cosine));
}
