// The paths of `traced`. Every exit of a stone is a branch with a true ray, and a path goes on until Russian roulette
// ends it. Camera paths and photons share this code.
//
// Without BRANCHES the scene is one convex stone, whose exits are all clear. The pass supplies `fn pauses() -> bool`,
// which may take a camera path away at a new vertex, to go on with it later.

const MAX_BRANCHES = 6u;
// The most vertices in a path. Russian roulette ends nearly all paths far sooner.
const MAX_DEPTH = 48u;
// A frame in motion would wait for its few longest paths. So from this depth it casts no ray, and this share of the
// room's light stands for what they would find.
const MOVING_DEPTH = 3u;
const LIGHT_LET_IN = 0.7;
// A path with less energy than this plays Russian roulette.
const ROULETTE_BELOW = 0.1;
// Light with less energy than this is not split at a facet, but picks one side, since each exit costs a ray.
const SPLIT_ABOVE_ENERGY = 0.1;
// Russian roulette skips shadow rays that would add less than this fraction of the environment's mean radiance.
const FAINT_LIGHT = 0.05;

// The last exit from a stone, kept in case the ray turns out to have started inside a prop. See `is_buried`.
struct Seat {
    number: u32,
    origin: vec3f,
    facet: u32,
    direction: vec3f,
    throughput: vec3f,
}

// One array for each member of `Branch`, since a web page's shaders have no structs.
var<private> branch_origins: array<vec3f, MAX_BRANCHES>;
var<private> branch_directions: array<vec3f, MAX_BRANCHES>;
var<private> branch_radiances: array<vec3f, MAX_BRANCHES>;
var<private> branch_throughputs: array<vec3f, MAX_BRANCHES>;
var<private> branch_facets: array<u32, MAX_BRANCHES>;
var<private> branch_count: u32;
var<private> seat: Seat;
var<private> is_photon: bool;
// If not zero this is one-hot, and all light refracts by that channel's index, plus `index_shift` times half the
// red-to-blue difference.
var<private> channel: vec3f;
var<private> index_shift: f32;
var<private> has_crossed_stone: bool;
var<private> was_at_stone: bool;
// Whether most of a pixel's samples take this path, so that a lamp at its end is a flash and not a firefly.
var<private> is_likely: bool;
// Whether photons carry the lamps' light along this path.
var<private> is_lit_by_photons: bool;
// A uniform random number that picks the one exit of the light that is not split.
var<private> exit_choice: f32;

fn add_branch(branch: Branch) {
    branch_origins[branch_count] = branch.origin;
    branch_directions[branch_count] = branch.direction;
    branch_radiances[branch_count] = branch.radiance;
    branch_throughputs[branch_count] = branch.throughput;
    branch_facets[branch_count] = branch.facet;
    branch_count++;
}

fn take_branches() -> u32 {
    let count = branch_count;
    branch_count = 0u;
    return count;
}

fn branch_at(number: u32) -> Branch {
    return Branch(branch_origins[number], branch_directions[number], branch_radiances[number], branch_throughputs[number], branch_facets[number]);
}

fn tail_bounces() -> i32 {
    return slice.tail_bounces;
}

fn reflected_share(reflectance: f32, throughput: f32, is_tail: bool) -> f32 {
    let is_faint = throughput * energy_of(path.throughput) < SPLIT_ABOVE_ENERGY || branch_count + 2u > MAX_BRANCHES;
    if !(is_tail || (BRANCHES && (is_faint || is_photon))) {
        return reflectance;
    }
    // Rescaling the one number keeps it stratified.
    let is_reflected = exit_choice < reflectance;
    exit_choice /= max(reflectance, 1e-9);
    return f32(is_reflected);
}

// The room's radiance along a branch that no shadow ray shares.
fn room_along(direction: vec3f, radiance: vec3f, for_props: bool, skips_lamps: bool) -> vec3f {
    if PHOTONS && skips_lamps {
        return radiance * f32(light_pdf(direction, for_props) == 0.0);
    } else if for_props || !is_likely {
        return softened(direction, radiance, for_props);
    }
    return radiance;
}

fn exit_radiance(exit: Exit, room: vec3f) -> vec3f {
    if !BRANCHES {
        return over_backdrop(exit, room, view.environment_scale);
    }
    let is_remainder = all(exit.normal == vec3f(0.0));
    let weight = exit.throughput * exit.transmittance;
    if energy_of(weight) > select(0.0, MIN_THROUGHPUT, is_remainder) && branch_count < MAX_BRANCHES {
        let direction = normalize(stone.world_from_unit * exit.direction);
        // Light that even the tail has not let out goes straight on.
        let facet = select(exit.normal, exit.direction, is_remainder);
        let light = over_backdrop(exit, room_along(direction, room * view.environment_scale, false, is_lit_by_photons), vec3f(1.0));
        let haze = polished(vec3f(0.0), stone.optics);
        let radiance = path.throughput * (polished(weight * light, stone.optics) - haze);
        let throughput = path.throughput * (polished(weight, stone.optics) - haze);
        add_branch(Branch(above_stone(exit.position, facet), direction, radiance, throughput, pack_normal(stone.world_from_unit * facet)));
    }
    return vec3f(0.0);
}

// The same for all pixels of a sample, so that a stone's own light has no grain.
fn first_exit_choice() -> f32 {
    return f32((view.sample * 1779033703u + 2147483648u) >> 8u) / 16777216.0;
}

fn branch_at_stone(u: f32) {
    // A path that has paused is of an earlier sample than the view.
    load_stone_for_sample(path.hit.number, select(sampler_index >> (2u * slice.is_moving), view.sample, is_photon));
    left_stone = select(NO_STONE, path.hit.number, probe_of(path.hit.number).is_convex);
    exit_choice = select(u, first_exit_choice(), path.depth == 0u);
    has_crossed_stone = true;
    var optics = stone.optics;
    if any(channel != vec3f(0.0)) {
        optics.ior = vec3f(max(dot(optics.ior, channel) + 0.5 * (optics.ior.b - optics.ior.r) * index_shift, 1.0));
    }
    let entry = (path.point - stone.centre) * stone.world_from_unit / stone.radius;
    if is_milky() {
        is_likely = false;
        branch_at_milky_stone(entry, path.direction * stone.world_from_unit, path.hit.normal * stone.world_from_unit);
        return;
    }
    let emitted = path_radiance(entry, path.direction * stone.world_from_unit, path.hit.normal * stone.world_from_unit, optics, vec3f(1.0));
    path.radiance += path.throughput * polished(emitted, optics) * view.environment_scale;
}

// Veach's power heuristic.
fn power_heuristic(pdf: f32, other_pdf: f32) -> f32 {
    let ratio = other_pdf / max(pdf, 1e-20);
    return 1.0 / (1.0 + ratio * ratio);
}

// Next event estimation: a shadow ray toward a lamp, as a branch with no throughput.
fn branch_to_lamp(bsdf: Bsdf, is_diffuse: bool, origin: vec3f, throughput: vec3f) {
    let light = sample_light(true);
    let lobe = eval_lobe(bsdf, is_diffuse, light.direction * bsdf.world_from_local);
    let radiance = throughput * lobe.rgb * environment_radiance(light.direction, true) * lobe.w / light.pdf * power_heuristic(light.pdf, lobe.w);
    let probability = min(energy_of(radiance) / (FAINT_LIGHT * slice.mean_light), 1.0);
    if light.pdf > 0.0 && lobe.w > 0.0 && random_2d(5u).x < probability {
        add_branch(Branch(origin, light.direction, radiance / probability, vec3f(0.0), 0u));
    }
}

fn casts_caustics() -> bool {
    return path.hit.kind == STONE || (path.surface.metallic >= 0.5 && distance(path.point, piece.subject.xyz) < piece.subject.w);
}

// `u` chooses the lobe.
fn branch_at_prop(u: f32) {
    left_stone = NO_STONE;
    let bsdf = bsdf_at(path.surface, path.direction, path.hit.normal);
    let diffuse = energy_of(diffuse_weight(path.surface, bsdf.eye.z));
    let glossy = energy_of(glossy_weight(path.surface, bsdf.eye.z, 1.0));
    let diffuse_share = select(f32(diffuse > 0.0), clamp(diffuse / (diffuse + glossy), 0.15, 0.85), diffuse > 0.0 && glossy > 0.0);
    let is_diffuse = u < diffuse_share;
    let throughput = path.throughput / select(1.0 - diffuse_share, diffuse_share, is_diffuse);

    let skips_lamps = is_lit_by_photons && casts_caustics();
    is_lit_by_photons |= PHOTONS && path.depth == 0u && is_diffuse && path.surface.metallic < 0.5;
    let origin = path.point + path.ray_offset * path.hit.face;
    let place = next_2d();
    let outgoing = select(sample_glossy(bsdf, place), sample_diffuse(vec3f(0.0, 0.0, 1.0), place), is_diffuse);
    let lobe = eval_lobe(bsdf, is_diffuse, outgoing);
    let direction = normalize(bsdf.world_from_local * outgoing);
    var light = environment_radiance(direction, true);
    // A deeper glossy lobe is too narrow for a shadow ray to find, and sees the softened room.
    let samples_lamps = !is_photon && !skips_lamps && (is_diffuse || path.depth == 0u);
    if samples_lamps {
        light *= power_heuristic(lobe.w, light_pdf(direction, true));
    } else {
        light = room_along(direction, light, true, skips_lamps);
    }
    if outgoing.z > 0.0 {
        add_branch(Branch(origin, direction, throughput * lobe.rgb * light, throughput * lobe.rgb, 0u));
    }
    if samples_lamps {
        branch_to_lamp(bsdf, is_diffuse, origin, throughput);
    }
}

// Finds the surface at a hit that `follow_branches` has moved to. Metal that buries an exit counts as lying on the facet.
fn arrive() {
    is_likely &= was_at_stone && path.probability > 0.5;
    if !PROPS {
        return;
    }
    if was_at_stone {
        let exit = branch_at(path.branch);
        seat = Seat(seat.number, exit.origin, exit.facet, exit.direction, path.throughput);
    }
    if path.hit.kind != PROP {
        return;
    }
    path.surface = surface_of(path.hit);
    path.ray_offset = piece.ray_offset;
    // Props overlap each other too, so the back face that shows a buried exit may come several bounces later.
    if any(seat.throughput > vec3f(0.0)) && is_buried(path.hit, select(0.0, stone.radius, was_at_stone)) {
        let facet = unpack_normal(seat.facet);
        path.hit = SurfaceHit(STONE, seat.number, 0.0, facet, facet, vec2f(), 0u, false, true);
        path.point = seat.origin - (stone_at(seat.number).radius * STONE_RAY_OFFSET + 1e-6) * facet;
        path.direction = reflect(seat.direction, facet);
        path.throughput = seat.throughput * schlick(path.surface.base_colour, dot(seat.direction, facet));
    } else if PATTERNS || DETAILS {
        vary_surface(random_2d(6u));
    }
}

fn survives_roulette() -> bool {
    let survival = min(energy_of(path.throughput) / ROULETTE_BELOW, 1.0);
    if random_2d(3u).x >= survival || path.depth >= MAX_DEPTH {
        return false;
    }
    path.throughput /= survival;
    return true;
}

// Adds the branches of the path's vertex.
fn scatter() {
    opacity_threshold = random_2d(3u).y;
    let u = next_2d();
    branch_choice = u.y;
    was_at_stone = !PROPS || path.hit.kind == STONE;
    if was_at_stone {
        seat.number = path.hit.number;
        branch_at_stone(u.x);
    } else {
        branch_at_prop(u.x);
    }
}

fn branch_out() -> bool {
    if !BRANCHES {
        branch_at_stone(0.0);
        return false;
    } else if path.depth == 0u {
        seat.throughput = vec3f(0.0);
        is_likely = true;
        is_lit_by_photons = false;
    }
    scatter();
    if (slice.is_moving == 1u) & (path.depth >= MOVING_DEPTH) {
        while branch_count > 0u {
            branch_count--;
            path.radiance += LIGHT_LET_IN * branch_radiances[branch_count];
        }
        return false;
    }
    return true;
}

fn goes_on() -> bool {
    arrive();
    return survives_roulette() && !pauses();
}

fn last_radiance() -> vec3f {
    return vec3f(0.0);
}
