// The exits of `baked`: each marches its stone's visibility probe, and the surface that it hits is lit by the
// environment alone.

@group(3) @binding(3) var probes: texture_2d<u32>;

// An exit with less throughput than this skips the probe, and sees the environment.
const FAINT_EXIT = 0.005;
// In a pane, an exit with more throughput than this is traced through the BVHs instead of the probe.
const MAIN_EXIT = 0.3;
// A reflected ray re-enters the stone if it passes the centre within x radii, and misses it beyond y.
const REENTRY = vec2f(0.6, 1.0);
// Light that has bounced many times averages to the environment's mean, but a stone lit by that mean looks milky. So
// the blend toward the mean stops at this weight.
const SCRAMBLED = select(0.0, 0.5, PROPS);
// Over this range of bounce limits, the light still inside at the limit goes from carrying most of a stone's sparkle to
// being scrambled.
const SCRAMBLING_BOUNCES = vec2f(7.0, 16.0);

var<private> probe: Probe;

fn enter_stone(number: u32) {
    probe = probe_of(number);
}

// Jitter for the march's steps and the probe's texels. It varies by sample and not by pixel, so it antialiases without
// noise.
fn sample_offset() -> vec3f {
    return vec3f(vec3u(3518319155u, 2882110345u, 2360945575u) * view.sample + 2147483648u) / 4294967296.0;
}

fn probe_texel(direction: vec3f) -> vec4u {
    let place = oct_encode(direction) * f32(probe.side) + sample_offset().xy - 0.5;
    let cell = min(vec2u(max(place, vec2f(0.0))), vec2u(probe.side - 1u));
    let number = probe.first_texel + cell.y * probe.side + cell.x;
    return textureLoad(probes, vec2u(number % TABLE_WIDTH, number / TABLE_WIDTH), 0);
}

// Maps [0, 1] to a distance from 0 to infinity, so that even steps cross the probe's texels about evenly.
fn t_at(s: f32) -> f32 {
    return s / max(1.0 - s, 1e-3);
}

// Marches a ray, given in the stone's unit space, through the probe. The first hit is returned in world space.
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
            // As in the baked tracer, intersecting the texel's plane gives a better point to look up.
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

fn exit_radiance(exit: Exit, bare_room: vec3f) -> vec3f {
    let room = over_backdrop(exit, bare_room, view.environment_scale);
    if all(exit.normal == vec3f(0.0)) {
        let blur = SCRAMBLED * smoothstep(SCRAMBLING_BOUNCES.x, SCRAMBLING_BOUNCES.y, f32(stone.optics.bounces));
        return mix(room, AMBIENT_VISIBILITY * stone.optics.haze_light, blur);
    } else if exit.throughput < FAINT_EXIT {
        return room;
    }
    let direction = normalize(exit.direction);
    var hit: SurfaceHit;
    if PANES && probe.is_pane && piece.probe_steps > 0u && exit.throughput > MAIN_EXIT {
        opacity_threshold = sample_offset().y;
        hit = intersect(above_stone(exit.position, exit.normal), stone.world_from_unit * direction);
        hit.normal = select(hit.normal, stone.world_from_unit * -exit.normal, is_buried(hit, 0.0));
    } else {
        hit = march_probe(exit.position, direction);
    }
    if hit.kind == MISS {
        return room;
    }
    // Light that a prop reflects back into the stone comes out in any direction, so estimate how much re-enters.
    let point = exit.position + hit.distance / stone.radius * direction;
    let onward = reflect(direction, hit.normal * stone.world_from_unit);
    let nearest = length(point + max(-dot(point, onward), 0.0) * onward);
    let returning = f32(dot(point, onward) < 0.0) * (1.0 - smoothstep(REENTRY.x, REENTRY.y, nearest / min(length(point), 1.0)));
    // The light loop works in units of environment texels, so undo the scale.
    return radiance_from_room(hit, stone.world_from_unit * direction, returning) / max(view.environment_scale, vec3f(1e-30));
}

// The radiance that a hit sends back along a ray, when lit by the environment alone. `returning` is the fraction of a
// prop's reflection that re-enters the stone.
fn radiance_from_room(hit: SurfaceHit, incoming: vec3f, returning: f32) -> vec3f {
    if PROPS && hit.kind == PROP {
        return prop_in_room(hit, incoming, 0.05 * returning, stone.optics.haze_light * view.environment_scale, SCRAMBLED * returning);
    }
    let cosine = abs(dot(incoming, hit.normal));
    let mirrored = incoming + 2.0 * cosine * hit.normal;
    // A neighbouring stone is not traced through. It reflects the environment, and transmits a blurred, tinted copy,
    // looked up back along the ray because a cut stone retroreflects.
    let colour = neighbour_of(hit.number);
    let inside = cos_inside(cosine, colour.w);
    let reflected = fresnel(cosine / colour.w, inside, colour.w);
    let sharp = environment(view.environment_from_world * mirrored) * view.environment_scale;
    return mix(AMBIENT_VISIBILITY * colour.rgb * blurred_environment(2.0 * hit.normal - incoming, 1.0), sharp, reflected);
}
