// Scattering, through a stone or off a prop. Camera paths and photons share this code.

// The most vertices in a path. Russian roulette ends nearly all paths far sooner.
const MAX_DEPTH = 48;
const ROULETTE_DEPTH = 4;

struct ScatterSample {
    origin: vec3f,
    direction: vec3f,
    // Zero ends the path.
    throughput: vec3f,
    // The direction's pdf. Only a prop sets it.
    pdf: f32,
    // Radiance that a stone adds by itself: fluorescence, inclusions and haze.
    emitted: vec3f,
    // The environment's radiance along a stone's exit, with dispersion, for use if the ray hits nothing.
    room: vec3f,
    // Whether the bounce limit ran out inside the stone. The path then ends, and takes `room` unoccluded.
    is_truncated: bool,
}

// To sample a stone, the light loop runs as usual, and `exit_radiance` picks one exit in proportion to its throughput.
// `throughput_to_pass` starts as a uniform random number, and each exit subtracts its throughput.
var<private> throughput_to_pass: f32;
var<private> chosen_exit: Exit;
var<private> chosen_room: vec3f;

fn exit_radiance(exit: Exit, room: vec3f) -> vec3f {
    if throughput_to_pass >= 0.0 && throughput_to_pass < exit.throughput {
        chosen_exit = exit;
        chosen_room = room;
    }
    throughput_to_pass -= exit.throughput;
    return vec3f(0.0);
}

// Fluorescence and inclusions are summed over the whole internal path, so with them the loop cannot stop early.
fn is_path_done() -> bool {
    return !FLUORESCENCE && !INCLUSIONS && throughput_to_pass < 0.0;
}

// The last exit from a stone, kept in case the ray turns out to have started inside a prop. See `is_buried`.
struct Seat {
    number: u32,
    origin: vec3f,
    normal: vec3f,
    direction: vec3f,
    throughput: vec3f,
}

var<private> seat: Seat;

// A non-zero `channel` is one-hot, and all light then refracts by that channel's index, plus `shift` times half the
// red-to-blue difference.
fn sample_stone(number: u32, point: vec3f, incoming: vec3f, normal: vec3f, channel: vec3f, shift: f32) -> ScatterSample {
    load_stone_for_sample(number);
    var optics = stone.optics;
    if any(channel != vec3f(0.0)) {
        optics.ior = vec3f(max(dot(optics.ior, channel) + 0.5 * (optics.ior.b - optics.ior.r) * shift, 1.0));
    }
    throughput_to_pass = next_2d().x;
    chosen_exit = Exit(vec3f(0.0), normal, vec3f(0.0), 0.0, vec3f(0.0));
    let entry = (point - stone.centre) * stone.world_from_unit / stone.radius;
    let emitted = path_radiance(entry, incoming * stone.world_from_unit, normal * stone.world_from_unit, optics, vec3f(1.0));

    var scatter: ScatterSample;
    scatter.origin = above_stone(chosen_exit.position, chosen_exit.normal);
    scatter.direction = normalize(stone.world_from_unit * chosen_exit.direction);
    scatter.throughput = polished(chosen_exit.transmittance, optics) - polished(vec3f(0.0), optics);
    scatter.emitted = polished(emitted, optics) * view.environment_scale;
    scatter.room = chosen_room * view.environment_scale;
    if POLISH {
        scatter.room = desaturated(chosen_room, optics.haze) * view.environment_scale;
    }
    scatter.is_truncated = all(chosen_exit.normal == vec3f(0.0));
    seat = Seat(number, scatter.origin, stone.world_from_unit * chosen_exit.normal, scatter.direction, vec3f(0.0));
    return scatter;
}

// A path's state on arriving at a hit.
struct Path {
    hit: SurfaceHit,
    point: vec3f,
    direction: vec3f,
    throughput: vec3f,
}

// Traces a sampled ray to its next hit. The path's throughput must already include the sample's.
fn advance(path: ptr<function, Path>, scatter: ScatterSample) {
    let left_stone = (*path).hit.kind == STONE;
    if left_stone {
        seat.throughput = (*path).throughput;
    }
    let hit = intersect(scatter.origin, scatter.direction);
    *path = Path(hit, scatter.origin + hit.distance * scatter.direction, scatter.direction, (*path).throughput);
    // Props overlap each other too, so the back face that shows a buried exit may come several bounces later.
    if PROPS && any(seat.throughput > vec3f(0.0)) && is_buried(hit, select(0.0, stone.radius, left_stone)) {
        let tint = schlick(material_of(hit).surface.base_colour, dot(seat.direction, seat.normal));
        let again = SurfaceHit(STONE, seat.number, 0.0, seat.normal, seat.normal, vec2f(), false, true);
        let on_facet = seat.origin - (stone.radius * STONE_RAY_OFFSET + 1e-6) * seat.normal;
        *path = Path(again, on_facet, reflect(seat.direction, seat.normal), seat.throughput * tint);
    }
}

// Whether the path survives, in which case its throughput is divided by the survival probability. `start` is the
// initial throughput's largest channel.
fn russian_roulette(path: ptr<function, Path>, depth: i32, start: f32) -> bool {
    let remaining = max((*path).throughput.r, max((*path).throughput.g, (*path).throughput.b)) / start;
    let probability = select(min(remaining * 2.0, 0.97), f32(remaining > 0.0), depth < ROULETTE_DEPTH);
    (*path).throughput /= max(probability, 1e-20);
    return random_2d(3u).x < probability;
}
