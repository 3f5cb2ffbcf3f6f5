// One step of a path: across a stone, or off a prop. Paths from the eye and from the light take the same steps.

// The most things that a path meets. Roulette ends nearly all far sooner.
const MAX_DEPTH = 48;
const ROULETTE_DEPTH = 4;

struct ScatterSample {
    origin: vec3f,
    direction: vec3f,
    // Zero ends the path.
    throughput: vec3f,
    // Of the direction, for a prop.
    pdf: f32,
    // What a stone adds by itself, such as a glow.
    emitted: vec3f,
    // What a stone's exit sees if nothing is in its way, with its fire.
    room: vec3f,
    // The bounces ran out, so it sees the room from where it is.
    is_spent: bool,
}

// The light loop runs as ever, and the path goes on from one of its exits, chosen by energy.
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

// A glow and inclusions are summed over the whole inner path.
fn is_path_done() -> bool {
    return !FLUORESCENCE && !INCLUSIONS && throughput_to_pass < 0.0;
}

// The last exit from a stone, in case the path turns out to have started inside a prop.
struct Seat {
    number: u32,
    origin: vec3f,
    normal: vec3f,
    direction: vec3f,
    throughput: vec3f,
}

var<private> seat: Seat;

// With a `channel`, all light has its index, moved by `shift` half intervals from red to blue.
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
    scatter.is_spent = all(chosen_exit.normal == vec3f(0.0));
    seat = Seat(number, scatter.origin, stone.world_from_unit * chosen_exit.normal, scatter.direction, vec3f(0.0));
    return scatter;
}

// A path as it arrives at something.
struct Path {
    hit: SurfaceHit,
    point: vec3f,
    direction: vec3f,
    throughput: vec3f,
}

// Follows a step whose weight the path already has.
fn advance(path: ptr<function, Path>, scatter: ScatterSample) {
    let left_stone = (*path).hit.kind == STONE;
    if left_stone {
        seat.throughput = (*path).throughput;
    }
    let hit = intersect(scatter.origin, scatter.direction);
    *path = Path(hit, scatter.origin + hit.distance * scatter.direction, scatter.direction, (*path).throughput);
    // Props overlap too, so it may take several steps to meet one from inside.
    if PROPS && any(seat.throughput > vec3f(0.0)) && is_buried(hit, select(0.0, stone.radius, left_stone)) {
        let tint = schlick(material_of(hit).surface.base_colour, dot(seat.direction, seat.normal));
        let again = SurfaceHit(STONE, seat.number, 0.0, seat.normal, seat.normal, vec2f(), false, true);
        let on_facet = seat.origin - (stone.radius * STONE_RAY_OFFSET + 1e-6) * seat.normal;
        *path = Path(again, on_facet, reflect(seat.direction, seat.normal), seat.throughput * tint);
    }
}

// Whether the path goes on, with its weight raised for those that end. `start` is its first weight.
fn russian_roulette(path: ptr<function, Path>, depth: i32, start: f32) -> bool {
    let remaining = max((*path).throughput.r, max((*path).throughput.g, (*path).throughput.b)) / start;
    let probability = select(min(remaining * 2.0, 0.97), f32(remaining > 0.0), depth < ROULETTE_DEPTH);
    (*path).throughput /= max(probability, 1e-20);
    return random_2d(3u).x < probability;
}
