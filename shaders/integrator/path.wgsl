// The integrator. At each vertex a path branches into a few rays: a stone's exits, or a prop's reflection. Every clear
// branch is lit by the room, without noise. Of the branches that the piece blocks, one is chosen by energy and followed.
//
// The surroundings differ in what a ray can meet, and in how long a path goes on. Each supplies
//   fn branch_out() -> bool                              adds the vertex's branches, or says that it is the last
//   fn goes_on() -> bool                                 whether a vertex that the path has moved to may branch
//   fn last_radiance() -> vec3f                          the radiance from the last vertex
//   fn exit_radiance(exit: Exit, room: vec3f) -> vec3f   for the light loop; zero for an exit that is made a branch
//   fn take_branches() -> u32                            their number; the next vertex then starts with none
//   fn branch_at(number: u32) -> Branch
// and the queries of `rays.wgsl` or `no_rays.wgsl`.

struct Branch {
    origin: vec3f,
    direction: vec3f,
    // The radiance that it adds if it is clear, and the path's throughput along it if it is blocked.
    radiance: vec3f,
    throughput: vec3f,
    // The packed normal of the facet that a stone's exit leaves by.
    facet: u32,
}

struct Path {
    hit: SurfaceHit,
    // Only for a prop.
    surface: Surface,
    point: vec3f,
    direction: vec3f,
    // How far above a prop the next ray starts.
    ray_offset: f32,
    throughput: vec3f,
    radiance: vec3f,
    depth: u32,
    started_on_prop: bool,
    // The branch that led here, and the probability of choosing it.
    branch: u32,
    probability: f32,
}

// What the denoiser learns from a path's first vertex.
struct FirstVertex {
    radiance: vec3f,
    // The branches' directions, summed by energy. It is even wherever pixels meet the same facets.
    heading: vec3f,
    blocked: vec3f,
}

var<private> path: Path;
// A uniform random number that chooses among the blocked branches.
var<private> branch_choice: f32;
// A stone that the branches cannot meet, since they leave it and it is convex.
var<private> left_stone: u32;
// If not zero, the first vertex's branches from this one on were drawn at random, and so are noisy.
var<private> first_sampled_branch: u32;
var<private> first_vertex: FirstVertex;

fn energy_of(throughput: vec3f) -> f32 {
    return dot(throughput, vec3f(1.0 / 3.0));
}

// Adds the clear branches' light, and moves the path to the hit of a blocked one. Returns false if there is none.
fn follow_branches() -> bool {
    var blocked = vec3f(0.0);
    var heading = vec3f(0.0);
    var sampled = vec3f(0.0);
    var chosen = 0u;
    var chosen_hit: RayHit;
    let count = take_branches();
    for (var number = 0u; number < count; number++) {
        let branch = branch_at(number);
        let hit = nearest_hit(branch.origin, branch.direction, left_stone);
        let energy = energy_of(branch.throughput);
        heading += energy * branch.direction;
        if hit.row == 0u {
            path.radiance += branch.radiance;
            sampled += branch.radiance * f32(SCATTERING && first_sampled_branch > 0u && number >= first_sampled_branch);
        } else if energy > 0.0 {
            // Weighted reservoir sampling. Rescaling the one number keeps it stratified.
            blocked += branch.throughput;
            let probability = energy / energy_of(blocked);
            if branch_choice < probability || chosen_hit.row == 0u {
                branch_choice /= probability;
                chosen = number;
                chosen_hit = hit;
            } else {
                branch_choice = (branch_choice - probability) / max(1.0 - probability, 1e-9);
            }
        }
    }
    if AOVS && path.depth == 0u {
        first_vertex = FirstVertex(path.radiance, heading, blocked);
        if SCATTERING && first_sampled_branch > 0u {
            first_vertex = FirstVertex(path.radiance - sampled, path.hit.normal, vec3f(0.0));
        }
    }
    if chosen_hit.row == 0u {
        return false;
    }
    let branch = branch_at(chosen);
    path.hit = surface_at(chosen_hit, branch.origin, branch.direction);
    path.point = branch.origin + chosen_hit.distance * branch.direction;
    path.direction = branch.direction;
    path.branch = chosen;
    path.probability = energy_of(branch.throughput) / energy_of(blocked);
    path.throughput = branch.throughput / path.probability;
    path.depth++;
    // In a crevice gold would tint itself again and again, until it is red.
    if NEUTRAL_STONES && path.started_on_prop {
        neutrality = min(0.45 * f32(path.depth), 1.0);
    }
    return true;
}

fn start_path(primary: PrimaryHit) {
    path = Path();
    path.hit.kind = select(STONE, PROP, primary.is_prop);
    path.hit.number = primary.instance;
    path.hit.normal = primary.normal;
    path.hit.face = primary.normal;
    path.point = primary.origin + primary.depth * primary.direction;
    path.direction = normalize(primary.direction);
    path.throughput = vec3f(1.0);
    path.started_on_prop = primary.is_prop;
    if primary.is_prop {
        path.surface = primary.surface;
        path.surface.specular = specular_of_instance(primary.instance);
        path.ray_offset = ray_offset_at(primary.depth);
    } else if NEUTRAL_STONES {
        neutrality = neutrality_through(primary.instance);
    }
}

// The radiance that the path has found when it ends.
fn follow_path() -> vec3f {
    while branch_out() {
        if !follow_branches() {
            return path.radiance;
        } else if !goes_on() {
            break;
        }
    }
    return path.radiance + path.throughput * last_radiance();
}
