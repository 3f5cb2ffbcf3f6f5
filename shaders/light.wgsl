// The light loop: the integrator inside a stone, which every tracer shares. At each facet the throughput is split by
// the Fresnel term, so there is no noise. All vectors are in the stone's unit space: centred, radius 1.
//
// This file declares no bindings. Its host, the shader that includes it, supplies
//   fn next_hit(origin: vec3f, direction: vec3f) -> Hit
//   fn incident_light(position: vec3f, direction: vec3f, spread: f32) -> vec3f
//                                                        from a direction of any length, over a cone of `spread` radians
//   fn to_environment(direction: vec3f) -> vec3f         a linear map to the space that `direction` is given in there
//   fn exit_radiance(exit: Exit, room: vec3f) -> vec3f   the radiance at an exit, given the unoccluded environment's
//   fn reflected_share(reflectance: f32, throughput: f32, is_tail: bool) -> f32
//                                                        the reflectance to split by it, or 0 or 1 to pick one side
//   fn tail_bounces() -> i32                             the most hits of the tail, which follows `Optics::bounces`
// the constants EXIT_FIRE, CHANNEL_PATHS, BOTH_RAYS and COLOURLESS, and what `effects.wgsl` and `footprint.wgsl` ask for.

// A path ends when its throughput is below this in every channel.
const MIN_THROUGHPUT = 0.003;

struct Hit {
    // Outward. Zero when the ray found no facet.
    normal: vec3f,
    distance: f32,
}

// A ray that leaves the stone with part of the path's throughput.
struct Exit {
    position: vec3f,
    // The green channel's direction, of any length.
    direction: vec3f,
    // The facet's outward normal. Zero for the remainder that is still inside at the bounce limit.
    normal: vec3f,
    // The exit's throughput without absorption, and the Beer–Lambert transmittance of the path so far.
    throughput: f32,
    transmittance: vec3f,
}

struct Optics {
    // For red, green and blue.
    ior: vec3f,
    // The cosine of an artificially lowered critical angle, or 0 for the physical one.
    cos_lowered: f32,
    // Beer–Lambert coefficients per radius.
    absorption: vec3f,
    bounces: i32,
    // The remaining fields are for `effects.wgsl`. Zero switches an effect off.
    crystal_axes: mat3x3f,
    // One column for each crystal axis.
    crystal_absorption: mat3x3f,
    // Fluorescent radiance per half width of path, in the units of `environment`.
    emission: vec3f,
    half_widths_per_radius: f32,
    // The environment's mean radiance, in the units of `environment`.
    haze_light: vec3f,
    haze: f32,
    first_inclusion: u32,
    inclusions_end: u32,
    // For `birefringence.wgsl`.
    birefringence: f32,
    // Per half width: how much more slowly each channel fades as a path grows. See `absorbing_length`.
    band_spread: vec3f,
    // A pixel's width at the stone, in radii, or 0 for no filtering.
    footprint: f32,
}

// The radiance toward the eye along the ray `incoming`, which hits the stone at `entry`.
fn stone_radiance(entry: vec3f, incoming: vec3f, normal: vec3f, optics: Optics) -> vec3f {
    if !(BIREFRINGENCE && BOTH_RAYS) {
        return ray_radiance(entry, incoming, normal, optics);
    }
    // A host that takes one sample cannot alternate between the ordinary and the extraordinary ray, so both are traced.
    let rays = select(1, 2, optics.birefringence != 0.0);
    var radiance = vec3f(0.0);
    for (var ray = 0; ray < rays; ray++) {
        var single = optics;
        single.birefringence *= f32(ray);
        radiance += ray_radiance(entry, incoming, normal, single);
    }
    return radiance / f32(rays);
}

// Traces the ordinary ray or, if `optics.birefringence` is not zero, the extraordinary ray.
fn ray_radiance(entry: vec3f, incoming: vec3f, normal: vec3f, optics: Optics) -> vec3f {
    if !CHANNEL_PATHS {
        return polished(path_radiance(entry, incoming, normal, optics, vec3f(1.0)), optics);
    }
    var radiance = vec3f(0.0);
    for (var channel = 0; channel < 3; channel++) {
        let channels = vec3f(vec3i(channel) == vec3i(0, 1, 2));
        var single = optics;
        single.ior = vec3f(dot(optics.ior, channels));
        radiance += path_radiance(entry, incoming, normal, single, channels);
    }
    return polished(radiance, optics);
}

// Traces one path inside the stone, refracted by green's index. `channels` is the initial RGB throughput.
fn path_radiance(entry: vec3f, incoming: vec3f, normal: vec3f, optics: Optics, channels: vec3f) -> vec3f {
    var ior = optics.ior.g;
    let cos_air = clamp(-dot(incoming, normal), 1e-4, 1.0);
    let cos_stone = cos_inside(cos_air, ior);
    let reflected = reflected_share(fresnel(cos_air / ior, cos_stone, ior), 1.0, false);
    let mirrored = incoming + 2.0 * cos_air * normal;
    var radiance = channels * reflected * exit_radiance(Exit(entry, mirrored, normal, reflected, channels), light_from(entry, mirrored, 0.0));
    // The RGB throughput is `throughput * transmittance`. In a colourless stone only the scalar changes.
    var throughput = 1.0 - reflected;
    var transmittance = channels;
    var position = entry;
    var direction = (incoming + cos_air * normal) / ior - cos_stone * normal;

    var cos_escape = max(cos_critical(ior), optics.cos_lowered);
    var sin_squared_critical = 1.0 / (optics.ior * optics.ior);
    var wave: vec3f;
    if BIREFRINGENCE {
        wave = refract_wave(incoming, normal, optics);
    }
    var emissive_path = EMISSIVE_PATH;
    var travelled = 0.0;
    let bounces = bounce_limit(optics);
    for (var bounce = 0; bounce < bounces + tail_bounces(); bounce++) {
        let is_tail = tail_bounces() > 0 && bounce >= bounces;
        if BIREFRINGENCE {
            direction = normalize(ray_direction_of(wave, optics));
        }
        let hit = next_hit(position, direction);
        if FLUORESCENCE {
            let counted = min(hit.distance * optics.half_widths_per_radius, emissive_path);
            radiance += throughput * transmittance * optics.emission * counted;
            emissive_path -= counted;
        }
        if !COLOURLESS {
            transmittance *= exp(-absorption_along(direction, optics) * absorbing_length(travelled, hit.distance, optics));
            travelled += hit.distance;
        }
        if INCLUSIONS {
            let included = inclusion_light(position, direction, hit.distance, optics);
            radiance += throughput * transmittance * included.rgb;
            throughput *= included.a;
        }
        position += hit.distance * direction;
        if BIREFRINGENCE {
            // Refraction at the facet follows the wave vector, not the direction of energy flow.
            ior = max(length(wave), 1.0);
            direction = normalize(wave);
            let indices = max(optics.ior + ior - optics.ior.g, vec3f(1.0));
            cos_escape = max(cos_critical(ior), optics.cos_lowered);
            sin_squared_critical = 1.0 / (indices * indices);
            wave = refract_wave(wave, hit.normal, optics);
        }
        let cosine = dot(direction, hit.normal);
        // A lowered critical angle would trap the tail.
        if cosine > select(cos_escape, cos_critical(ior), is_tail) {
            let outward = sqrt(max(sin_squared_critical - (1.0 - cosine * cosine), vec3f(0.0)));
            let reflected_throughput = throughput * reflected_share(fresnel(outward.g, cosine, ior), throughput, is_tail);
            let exit = Exit(position, direction + (outward.g - cosine) * hit.normal, hit.normal, throughput - reflected_throughput, transmittance);
            let room = exit_light(position, to_environment(direction), to_environment(hit.normal), cosine, outward, spread_after(bounce + 1, optics));
            radiance += (throughput - reflected_throughput) * transmittance * exit_radiance(exit, room);
            throughput = reflected_throughput;
        }
        direction -= 2.0 * cosine * hit.normal;
        if throughput * max(transmittance.r, max(transmittance.g, transmittance.b)) < MIN_THROUGHPUT {
            break;
        }
    }
    // The remaining throughput would leave the stone eventually, so dropping it would darken the stone.
    let room = light_from(position, direction, spread_after(bounces + 1, optics));
    return radiance + throughput * transmittance * exit_radiance(Exit(position, direction, vec3f(0.0), throughput, transmittance), room);
}

fn light_from(position: vec3f, direction: vec3f, spread: f32) -> vec3f {
    return incident_light(position, to_environment(direction), spread);
}

// The environment along a refracted exit ray. Refraction keeps the direction's tangential component, and its normal
// component becomes `outward`: the cosine in air over the index. With EXIT_FIRE each channel refracts by its own index,
// and a channel that is totally reflected adds nothing.
fn exit_light(position: vec3f, direction: vec3f, normal: vec3f, cosine: f32, outward: vec3f, spread: f32) -> vec3f {
    let green = incident_light(position, direction + (outward.g - cosine) * normal, spread);
    if !EXIT_FIRE {
        return green;
    }
    let red = incident_light(position, direction + (outward.r - cosine) * normal, spread);
    let blue = incident_light(position, direction + (outward.b - cosine) * normal, spread);
    return select(vec3f(0.0), vec3f(red.r, green.g, blue.b), outward > vec3f(0.0));
}
