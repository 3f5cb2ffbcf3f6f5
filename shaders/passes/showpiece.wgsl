// The showpiece: a stylised, ray-marched iolite. It works in the stone's local space, where the stone is 2 wide.
//
// `sources::showpiece_pass` supplies SHOWPIECE_AXES and `wedge_field`.

struct ShowpieceUniforms {
    // The camera's position, in the stone's local space.
    eye: vec3f,
    // The weights of the three AXIS_COLOURS.
    weights: vec3f,
}

@group(0) @binding(0) var<uniform> showpiece_view: ShowpieceUniforms;

const MARCH_STEPS = 80;
const MARCH_HIT = 0.0005;
const IOLITE_IOR = 1.54;
const INNER_SEGMENTS = 4;
const EDGE_WIDTH = 0.0045;
// Violet-indigo, straw-gold and ice-blue, after a path of one width.
const AXIS_COLOURS = mat3x3f(0.15, 0.06, 0.8, 0.92, 0.56, 0.12, 0.22, 0.58, 0.92);
// In camera space: a key light, a rim light and a fill light.
const LIGHT_DIRECTIONS = mat3x3f(0.42, 0.72, 0.55, -0.82, 0.36, -0.44, -0.36, -0.42, 0.83);
const LIGHT_COLOURS = mat3x3f(1.0, 0.96, 0.9, 0.6, 0.68, 0.9, 0.5, 0.46, 0.52);
const LIGHT_EXPONENTS = vec3f(256.0, 128.0, 96.0);

// The signed distance, negative inside. The stone has eightfold symmetry, so one wedge of it is enough.
fn showpiece_field(point: vec3f) -> f32 {
    let level = abs(point.xz);
    return wedge_field(vec4f(max(level.x, level.y), point.y, min(level.x, level.y), 1.0));
}

fn field_normal(point: vec3f, step: f32) -> vec3f {
    let e = vec2f(step, 0.0);
    let ahead = vec3f(showpiece_field(point + e.xyy), showpiece_field(point + e.yxy), showpiece_field(point + e.yyx));
    let behind = vec3f(showpiece_field(point - e.xyy), showpiece_field(point - e.yxy), showpiece_field(point - e.yyx));
    return normalize(ahead - behind);
}

// The distance to the surface, from outside (side 1) or inside (side −1).
fn march(origin: vec3f, direction: vec3f, side: f32) -> f32 {
    var t = 0.0;
    for (var step = 0; step < MARCH_STEPS; step++) {
        let clear = side * showpiece_field(origin + t * direction);
        if clear < MARCH_HIT || t > 4.0 {
            break;
        }
        t += clear;
    }
    return t;
}

// Near an edge, a normal taken over a wider step differs from the sharp one.
fn edge_strength(point: vec3f, normal: vec3f, width: f32) -> f32 {
    return smoothstep(0.01, 0.12, distance(normal, field_normal(point, width)));
}

// The environment: almost black, with a wide halo around each light.
fn halo(direction: vec3f, lights: mat3x3f) -> f32 {
    let facing = 0.5 + 0.5 * (direction * lights);
    return 0.02 + dot(pow(facing, vec3f(7.0)), vec3f(1.7, 1.4, 0.6)) + dot(pow(facing, vec3f(90.0)), vec3f(5.0));
}

// The viewpoint weights at most two colours, and each internal ray favours the crystal axis that it runs along.
fn body_colour(direction: vec3f, weights: vec3f) -> vec3f {
    let along = direction * SHOWPIECE_AXES;
    let leaning = weights * (0.12 + along * along * along * along);
    let sharp = leaning * leaning;
    return AXIS_COLOURS * sharp / (sharp.x + sharp.y + sharp.z);
}

fn inner_light(entry: vec3f, normal: vec3f, incoming: vec3f, lights: mat3x3f, weights: vec3f) -> vec3f {
    var position = entry - 0.004 * normal;
    var direction = refract(incoming, normal, 1.0 / IOLITE_IOR);
    var light = vec3f(0.0);
    var throughput = 1.0;
    var travelled = 0.0;
    for (var segment = 0; segment < INNER_SEGMENTS; segment++) {
        let t = march(position, direction, -1.0);
        position += t * direction;
        travelled += t;
        let wall = field_normal(position, MARCH_HIT);
        // A longer path gives a more saturated colour, but no darker.
        let colour = body_colour(direction, weights);
        let peak = max(colour.r, max(colour.g, colour.b));
        let deepened = peak * pow(colour / peak, vec3f(0.45 + 0.42 * min(travelled, 2.6)));

        let leaving = refract(direction, -wall, IOLITE_IOR);
        direction = reflect(direction, wall);
        let is_trapped = all(leaving == vec3f(0.0));
        let transmitted = select(0.6, 0.12, is_trapped);
        let edge = 0.22 * edge_strength(position, wall, 2.0 * EDGE_WIDTH);
        light += throughput * deepened * (transmitted * halo(select(leaving, direction, is_trapped), lights) + edge);
        throughput *= 1.0 - transmitted;
        position -= 0.004 * wall;
    }
    return light;
}

// Radiance and coverage. `world_from_camera` orients the lights, and `weights` blend the three AXIS_COLOURS.
fn showpiece(eye: vec3f, incoming: vec3f, world_from_camera: mat3x3f, weights: vec3f) -> vec4f {
    let start = eye + incoming * max(-dot(eye, incoming) - 1.2, 0.0);
    let point = start + incoming * march(start, incoming, 1.0);
    if showpiece_field(point) > 4.0 * MARCH_HIT {
        return vec4f(0.0);
    }
    let normal = field_normal(point, MARCH_HIT);
    let lights = world_from_camera * LIGHT_DIRECTIONS;
    let halfway = mat3x3f(normalize(lights[0] - incoming), normalize(lights[1] - incoming), normalize(lights[2] - incoming));
    let highlights = pow(max(normal * halfway, vec3f(1e-3)), LIGHT_EXPONENTS);
    let flash = highlights.x * highlights.x * highlights.x;
    let cos_air = saturate(-dot(incoming, normal));
    let reflected = fresnel(cos_air / IOLITE_IOR, cos_inside(cos_air, IOLITE_IOR), IOLITE_IOR);
    let tint = AXIS_COLOURS * weights;

    var radiance = (1.0 - reflected) * inner_light(point, normal, incoming, lights, weights);
    radiance += reflected * 0.5 * halo(reflect(incoming, normal), lights) * mix(tint, vec3f(1.0), 0.4);
    radiance += 1.2 * LIGHT_COLOURS * highlights + 5.0 * flash;
    radiance += edge_strength(point, normal, EDGE_WIDTH) * mix(tint, vec3f(1.0), 0.45) * (0.2 + 0.5 * halo(normal, lights));
    return vec4f(radiance, 1.0);
}

fn sample_at(pixel: vec2u) -> vec4f {
    let direction = normalize(view.ray_direction * vec3f(vec2f(pixel), 1.0));
    return showpiece(showpiece_view.eye, direction, view.world_from_camera, showpiece_view.weights);
}
