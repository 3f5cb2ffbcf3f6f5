// Light in a milky stone, by a random walk with even scattering. The stone's mirror image is one branch, and the walk's
// exit is another.

const MAX_WALK = 192;
// A walk with less energy than this plays Russian roulette.
const FAINT_WALK = 0.05;
// A gem's grain also bends light a little on its way, by about this many radians. So a dome is no lens on its prongs.
const FORWARD_BLUR = 0.55;

fn branch_from_milky(position: vec3f, outward: vec3f, normal: vec3f, weight: vec3f, is_scattered: bool) {
    let direction = normalize(stone.world_from_unit * outward);
    var light = soft_light(outward, select(vec2f(0.0, 0.8), vec2f(0.2, MATT_BLUR), is_dense())[u32(is_scattered)] * f32(view.is_tent));
    if view.is_tent == 0u {
        light = room_along(direction, light, true, is_lit_by_photons);
    }
    let throughput = path.throughput * weight;
    add_branch(Branch(above_stone(position, normal), direction, throughput * light, throughput, pack_normal(stone.world_from_unit * normal)));
}

fn branch_at_milky_stone(point: vec3f, incoming: vec3f, normal: vec3f) {
    let entry = entry_at(point, incoming, normal);
    let reflected = reflected_share(entry.reflectance, 1.0, false);
    if reflected > 0.0 {
        branch_from_milky(point, entry.mirrored, normal, vec3f(reflected), false);
    }
    let direct = phenomenon_light(entry);
    let entered = (1.0 - reflected) * direct.a;
    path.radiance += path.throughput * (1.0 - entry.reflectance) * direct.rgb;
    first_sampled_branch = branch_count;
    if reflected == 1.0 {
        return;
    } else if is_dense() {
        branch_from_milky(point, sample_diffuse(normal, next_2d()), normal, entered * PEARL_BODY * body_colour(), true);
    } else {
        walk(point, normal, entry.refracted, vec3f(entered));
    }
}

fn walk(start: vec3f, start_normal: vec3f, refracted: vec3f, entered: vec3f) {
    let ior = stone.optics.ior.g;
    var position = start;
    var direction = refracted;
    var weight = entered;
    var flight_and_choice = next_2d();
    var turn = next_2d();
    if stone.phenomenon != PHENOMENON_NONE {
        direction = normalize(refracted + FORWARD_BLUR * sample_spherical_cap(random_2d(15u), -1.0));
    }
    for (var step = 0; step < MAX_WALK; step++) {
        let hit = next_hit(position, direction);
        let flight = min(-log(1.0 - flight_and_choice.x) / stone.scattering, hit.distance);
        weight *= exp(-absorption_at(position + 0.5 * flight * direction) * flight);
        position += flight * direction;
        if flight < hit.distance {
            direction = sample_spherical_cap(turn, -1.0);
        } else {
            // A ray that found no surface has slipped out at an edge.
            let normal = select(hit.normal, direction, all(hit.normal == vec3f(0.0)));
            let cosine = dot(direction, normal);
            let outward = sqrt(max(1.0 / (ior * ior) - 1.0 + cosine * cosine, 0.0));
            if flight_and_choice.y >= fresnel(outward, cosine, ior) {
                branch_from_milky(position, direction + (outward - cosine) * normal, normal, weight, true);
                return;
            }
            direction -= 2.0 * cosine * normal;
        }
        let survival = min(max(weight.r, max(weight.g, weight.b)) / FAINT_WALK, 1.0);
        if random_2d(u32(3 * step + 16)).x >= survival {
            return;
        }
        weight /= survival;
        flight_and_choice = random_2d(u32(3 * step + 17));
        turn = random_2d(u32(3 * step + 18));
    }
    // So long a walk has forgotten where it began, and may as well leave there.
    branch_from_milky(start, sample_diffuse(start_normal, turn), start_normal, weight, true);
}
