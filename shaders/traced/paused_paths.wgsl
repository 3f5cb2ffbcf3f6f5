// Paths that wait in slots from one dispatch to the next. Most paths are short and a few are long, so threads that each
// follow a whole path are mostly idle. Here a dispatch takes every path one vertex on, the new sample's and those of
// earlier samples alike, and its threads are sorted by what they have hit.
//
// A path that finds no free slot goes on in its thread. It is packed all the same, so the picture does not depend on that.

const NO_SLOT = 0xffffffffu;
// The fixed-point value of the environment's mean radiance, and the most that a path adds. 64 samples fit in a word.
const LATE_UNIT = 4096.0;
const MAX_LATE = 6e7;

struct PausedPath {
    // And the pixel.
    point: vec4u,
    // The direction, the shading normal, the geometric normal, and the stone that is hit or was last left.
    directions: vec4u,
    // Half floats: the throughput, the neutrality, the radiance over the environment's mean, and the pixel's opacity.
    light: vec4u,
    // Half floats for a prop's surface, and the sampler's seed.
    surface: vec4u,
    // And the facet.
    seat_origin: vec4u,
    // The direction, the throughput as half floats, and a word of the sample, the depth and the flags.
    seat: vec4u,
}

// Only `trace_pixels` has this binding, in place of `tiles`: a device may allow no more storage buffers.
@group(2) @binding(7) var<storage, read_write> paused_paths: array<PausedPath>;

// Of the path that this thread follows.
var<private> slot: u32;
var<private> owner: vec2u;
var<private> owner_opacity: f32;
var<private> may_pause: bool;
var<private> is_waiting: bool;
// The first vertex's light goes to the film with its sample. What a path finds after that is late.
var<private> is_late: bool;
var<private> prompt_radiance: vec3f;

// After the splats, `tallies` holds: three counts; for each slot, the kind of surface that its path has hit; a list of
// the slots in use, with stones from its start and props from its end; a list of the free ones; and the late light.
fn count_at(kind: u32) -> u32 {
    return select(0u, 3u * view.size.x * view.size.y, PHOTONS) + kind;
}

fn kind_at(number: u32) -> u32 {
    return count_at(3u) + number;
}

fn listed_at(kind: u32, number: u32) -> u32 {
    return kind_at(slice.slots) + select(select(slice.slots + number, number, kind == STONE), slice.slots - 1u - number, kind == PROP);
}

fn late_at(pixel: vec2u) -> u32 {
    return kind_at(3u * slice.slots) + 4u * (pixel.y * view.size.x + pixel.x);
}

// A free slot's kind is MISS.
fn slot_count(kind: u32) -> u32 {
    return atomicLoad(&tallies[count_at(kind)]);
}

fn waiting_count() -> u32 {
    return slot_count(STONE) + slot_count(PROP);
}

fn list_slot(number: u32) {
    let kind = atomicLoad(&tallies[kind_at(number)]);
    // As in `list_pixel`, each atomic has one address.
    var place: u32;
    if kind == STONE {
        place = atomicAdd(&tallies[count_at(STONE)], 1u);
    } else if kind == PROP {
        place = atomicAdd(&tallies[count_at(PROP)], 1u);
    } else {
        place = atomicAdd(&tallies[count_at(MISS)], 1u);
    }
    atomicStore(&tallies[listed_at(kind, place)], number);
}

// Unsigned floats of 16 bits, from 2^-16 up, which stands for zero. Some devices lack `pack2x16float`.
const LEAST_HALF_BITS = 111u << 23u;

fn pack_halves(numbers: vec4f) -> vec2u {
    let bits = max(bitcast<vec4u>(min(without_nan(numbers), vec4f(MAX_HALF_FLOAT))), vec4u(LEAST_HALF_BITS));
    let halves = (bits - LEAST_HALF_BITS + 0x800u) >> vec4u(12u);
    return halves.xz | (halves.yw << vec2u(16u));
}

fn unpack_halves(words: vec2u) -> vec4f {
    let halves = (words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
    return select(bitcast<vec4f>((halves << vec4u(12u)) + LEAST_HALF_BITS), vec4f(0.0), halves == vec4u(0u));
}

fn pack_path() -> PausedPath {
    let is_at_stone = path.hit.kind == STONE;
    let flags = u32(is_at_stone) | (u32(path.started_on_prop) << 1u) | (u32(is_likely) << 2u) | (u32(is_lit_by_photons) << 3u);
    let surface = path.surface;
    return PausedPath(
        vec4u(bitcast<vec3u>(path.point), owner.x | (owner.y << 16u)),
        vec4u(pack_normal(path.direction), pack_normal(path.hit.normal), pack_normal(path.hit.face), select(seat.number, path.hit.number, is_at_stone)),
        vec4u(pack_halves(vec4f(path.throughput, neutrality)), pack_halves(vec4f(path.radiance / slice.mean_light, owner_opacity))),
        vec4u(pack_halves(vec4f(surface.base_colour, surface.metallic)), pack_halves(vec4f(surface.roughness, surface.specular, 0.0, 0.0)).x, sampler_seed),
        vec4u(bitcast<vec3u>(seat.origin), seat.facet),
        vec4u(pack_normal(seat.direction), pack_halves(vec4f(seat.throughput, 0.0)), flags | (path.depth << 4u) | (sampler_index << 10u)),
    );
}

fn unpack_path(own: PausedPath) {
    let number = own.directions.w;
    let flags = (vec4u(own.seat.w) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
    let throughput = unpack_halves(own.light.xy);
    let radiance = unpack_halves(own.light.zw);
    let colour = unpack_halves(own.surface.xy);
    let gloss = unpack_halves(own.surface.zz);
    path = Path();
    path.hit.kind = select(PROP, STONE, flags.x);
    path.hit.number = number;
    path.hit.normal = unpack_normal(own.directions.y);
    path.hit.face = unpack_normal(own.directions.z);
    path.surface = Surface(colour.rgb, colour.a, gloss.x, gloss.y);
    path.point = bitcast<vec3f>(own.point.xyz);
    path.direction = unpack_normal(own.directions.x);
    path.ray_offset = piece.ray_offset;
    path.throughput = throughput.rgb;
    path.radiance = radiance.rgb * slice.mean_light;
    path.depth = (own.seat.w >> 4u) & 63u;
    path.started_on_prop = flags.y;
    is_likely = flags.z;
    is_lit_by_photons = flags.w;
    neutrality = throughput.a;
    seat = Seat(number, bitcast<vec3f>(own.seat_origin.xyz), own.seat_origin.w, unpack_normal(own.seat.x), unpack_halves(own.seat.yz).rgb);
    sampler_seed = own.surface.w;
    sampler_index = own.seat.w >> 10u;
    owner = vec2u(own.point.w & 0xffffu, own.point.w >> 16u);
    owner_opacity = radiance.a;
}

fn pauses() -> bool {
    is_waiting = PATHS_PAUSE && may_pause;
    return is_waiting;
}

// Follows this thread's path until it ends or waits. A compiler may round two calls of `unpack_path` differently, so
// there is one.
fn follow_own_path() -> vec3f {
    var packed: PausedPath;
    var radiance: vec3f;
    if is_late {
        packed = paused_paths[slot];
    }
    loop {
        if is_late {
            unpack_path(packed);
        }
        is_waiting = false;
        radiance = follow_path();
        if !is_waiting {
            break;
        } else if !is_late {
            prompt_radiance = path.radiance;
            path.radiance = vec3f(0.0);
            is_late = true;
        }
        packed = pack_path();
        if (slot != NO_SLOT) & (slice.keeps_paths == 1u) {
            paused_paths[slot] = packed;
            break;
        }
    }
    return radiance;
}

// Gives this thread the path of one of the new pixels, with a slot if there is one left.
fn take_new_path(number: u32, pixel: vec2u) {
    let primary = read_gbuffer(pixel);
    start_sampler(pixel);
    start_path(primary);
    owner = pixel;
    owner_opacity = primary.opacity;
    may_pause = slot_count(MISS) + waiting_count() > 0u;
    slot = NO_SLOT;
    if number < slot_count(MISS) {
        slot = atomicLoad(&tallies[listed_at(MISS, number)]);
    }
}

fn take_waiting_path(number: u32) {
    let stones = slot_count(STONE);
    slot = atomicLoad(&tallies[select(listed_at(STONE, number), listed_at(PROP, number - stones), number >= stones)]);
    may_pause = true;
    is_late = true;
}

// Frees the slot or keeps it, and adds the late light of a path that has ended, with its square for the denoiser.
fn leave_path(radiance: vec3f) {
    if slot != NO_SLOT {
        atomicStore(&tallies[kind_at(slot)], select(MISS, path.hit.kind, is_waiting));
    }
    if is_late && !is_waiting {
        let light = without_nan(vec4f(radiance * owner_opacity / slice.mean_light, 0.0)).rgb;
        let fixed_point = vec4u(min(vec4f(light, dot(light, light) / 3.0) * LATE_UNIT, vec4f(MAX_LATE)) + random_2d(4u).x);
        for (var channel = 0u; channel < 4u; channel++) {
            if fixed_point[channel] > 0u {
                atomicAdd(&tallies[late_at(owner) + channel], fixed_point[channel]);
            }
        }
    }
}

// A pixel's late radiance and, in w, its square, summed since the last call.
fn take_late_light(pixel: vec2u) -> vec4f {
    var sums: vec4f;
    for (var channel = 0u; channel < 4u; channel++) {
        sums[channel] = f32(atomicExchange(&tallies[late_at(pixel) + channel], 0u));
    }
    return sums * vec4f(vec3f(1.0), slice.mean_light) * slice.mean_light / LATE_UNIT;
}
