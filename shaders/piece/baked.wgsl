// The light from the rest of the piece, to first order: each exit from a stone walks its outlook, and what it
// meets there sees the room.

@group(3) @binding(3) var probes: texture_2d<u32>;

// An exit with less of the light than this sees the room.
const FAINT_EXIT = 0.005;
// In a pane, one with more gets a true ray.
const MAIN_EXIT = 0.3;
// Of the room that a second thing would see, the share that the piece does not hide.
const UNHIDDEN = select(1.0, 0.85, PROPS);
// A ray that passes the centre within the first of these, in radii, enters the stone again. Past the second it does not.
const REENTRY = vec2f(0.6, 1.0);
// Light that is scrambled is on average the room's mean, but a stone that is lit by that looks milky. So only this much is.
const SCRAMBLED = select(0.0, 0.5, PROPS);
// Within these bounces, the light that is still inside goes from most of a stone's sparkle to scrambled.
const SCRAMBLING_BOUNCES = vec2f(7.0, 16.0);

var<private> probe: Probe;

// It differs with each sample and is the same for every pixel, so steps and texels smooth out with no noise.
fn sample_offset() -> vec3f {
    return vec3f(vec3u(3518319155u, 2882110345u, 2360945575u) * view.sample + 2147483648u) / 4294967296.0;
}

fn probe_texel(direction: vec3f) -> vec4u {
    let place = oct_encode(direction) * f32(probe.side) + sample_offset().xy - 0.5;
    let cell = min(vec2u(max(place, vec2f(0.0))), vec2u(probe.side - 1u));
    let number = probe.first_texel + cell.y * probe.side + cell.x;
    return textureLoad(probes, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0);
}

// From 0 to 1 the ray runs to infinity, and sweeps the outlook about evenly.
fn t_at(s: f32) -> f32 {
    return s / max(1.0 - s, 1e-3);
}

// The first thing that a ray passes through, in the world.
fn march_probe(origin: vec3f, direction: vec3f) -> SurfaceHit {
    var hit: SurfaceHit;
    var found = vec4u();
    var start = 0.0;
    for (var step = 0u; step < piece.probe_steps; step++) {
        let end = t_at(f32(step + 1u) / f32(piece.probe_steps));
        let lookup = origin + t_at((f32(step) + sample_offset().z) / f32(piece.probe_steps)) * direction;
        let texel = probe_texel(lookup);
        let stored = unpack2x16unorm(texel.x);
        let span = stored / max(1.0 - stored, vec2f(1.0 / FARTHEST));
        let radii = vec2f(length(origin + start * direction), length(origin + end * direction));
        if texel.z != 0u && span.x <= max(radii.x, radii.y) && span.y >= min(radii.x, radii.y) {
            // As in the walk inside a stone, the plane that was found gives a better place to look.
            let normal = unpack_normal(texel.y);
            let t_plane = dot(span.x * normalize(lookup) - origin, normal) / min(dot(direction, normal), -1e-3);
            hit.distance = clamp(t_plane, start, end);
            let closer = probe_texel(origin + hit.distance * direction);
            found = select(texel, closer, closer.z == texel.z);
            break;
        }
        start = end;
    }
    hit.kind = found.z >> KIND_BITS;
    hit.number = found.z % (1u << KIND_BITS);
    hit.distance *= stone.radius;
    hit.normal = stone.world_from_unit * unpack_normal(found.y);
    hit.uv = unpack2x16unorm(found.w);
    return hit;
}

fn exit_radiance(exit: Exit, room: vec3f) -> vec3f {
    if all(exit.normal == vec3f(0.0)) {
        let blur = SCRAMBLED * smoothstep(SCRAMBLING_BOUNCES.x, SCRAMBLING_BOUNCES.y, f32(stone.optics.bounces));
        return mix(room, UNHIDDEN * stone.optics.haze_light, blur);
    } else if exit.throughput < FAINT_EXIT {
        return room;
    }
    let direction = normalize(exit.direction);
    var hit: SurfaceHit;
    if PANES && probe.is_pane && piece.probe_steps > 0u && exit.throughput > MAIN_EXIT {
        hit = intersect(above_stone(exit.position, exit.normal), stone.world_from_unit * direction);
        hit.normal = select(hit.normal, stone.world_from_unit * -exit.normal, is_buried(hit, 0.0));
    } else {
        hit = march_probe(exit.position, direction);
    }
    if hit.kind == MISS {
        return room;
    }
    // What a prop mirrors back into the stone comes out anywhere.
    let point = exit.position + hit.distance / stone.radius * direction;
    let onward = reflect(direction, hit.normal * stone.world_from_unit);
    let nearest = length(point + max(-dot(point, onward), 0.0) * onward);
    let returning = f32(dot(point, onward) < 0.0) * (1.0 - smoothstep(REENTRY.x, REENTRY.y, nearest / min(length(point), 1.0)));
    // The light loop works in the environment's texels.
    return radiance_from_room(hit, stone.world_from_unit * direction, returning) / max(view.environment_scale, vec3f(1e-30));
}

fn is_path_done() -> bool {
    return false;
}

// What a thing sends back along a ray, if it sees only the room. `returning` is the share of a prop's reflection that
// goes back into the stone.
fn radiance_from_room(hit: SurfaceHit, incoming: vec3f, returning: f32) -> vec3f {
    let cosine = abs(dot(incoming, hit.normal));
    let mirrored = incoming + 2.0 * cosine * hit.normal;
    if PROPS && hit.kind == PROP {
        let material = material_of(hit);
        let alpha = material.surface.roughness * material.surface.roughness;
        let mean = stone.optics.haze_light * view.environment_scale;
        let mirrors = mix(blurred_environment(mirrored, 8.0 * PI * alpha * alpha + 0.05 * returning), mean, SCRAMBLED * returning);
        var light = UNHIDDEN * reflectance_of(material.surface, material.specular, cosine) * mirrors;
        if material.surface.metallic < 1.0 {
            let diffuse_direction = hit.normal + 0.999 * sample_spherical_cap(r2_point(view.sample), -1.0);
            light += diffuse_of(material.surface, material.specular, cosine) * blurred_environment(diffuse_direction, 1.0);
        }
        return light;
    }
    // A neighbour is not crossed. It mirrors the room, and passes on a blur of it in its own colour, which a
    // cut stone sends back the way it came.
    let colour = piece_row(piece.first_stone + 2u * hit.number + 1u);
    let inside = cos_inside(cosine, colour.w);
    let reflected = fresnel(cosine / colour.w, inside, colour.w);
    let sharp = environment(view.environment_from_world * mirrored) * view.environment_scale;
    return mix(UNHIDDEN * colour.rgb * blurred_environment(2.0 * hit.normal - incoming, 1.0), sharp, reflected);
}
