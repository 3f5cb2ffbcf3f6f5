// The path tracer for the whole piece. Paths start at the G-buffer's primary hits.

// A sample is split into slices, to keep each submission short. A slice takes every `group_step`th workgroup, so all
// slices cost about the same.
struct Slice {
    // This sample's subpixel offset.
    offset: vec2f,
    first_group: u32,
    group_step: u32,
    // The number of photons in the whole sample.
    photons: u32,
    // The number of environments: 2 if the props have their own, and otherwise 1.
    room_count: u32,
    mean_light: f32,
}

@group(2) @binding(2) var<uniform> slice: Slice;
// The denoiser's AOVs, as sums: the normal, with squared radiance in w; the albedo, with stone coverage in w.
@group(2) @binding(4) var<storage, read_write> normal_sums: array<vec4f>;
@group(2) @binding(5) var<storage, read_write> albedo_sums: array<vec4f>;

// Russian roulette skips shadow rays that would add less than this fraction of the environment's mean radiance.
const FAINT_LIGHT = 0.05;

// Veach's power heuristic.
fn power_heuristic(pdf: f32, other_pdf: f32) -> f32 {
    let ratio = other_pdf / pdf;
    return 1.0 / (1.0 + ratio * ratio);
}

fn next_event_estimate(lobe: Lobe, origin: vec3f, throughput: vec3f) -> vec3f {
    let light = sample_light(true);
    let bsdf = eval_bsdf(lobe, light.direction * lobe.world_from_local);
    if light.pdf == 0.0 || bsdf.w == 0.0 {
        return vec3f(0.0);
    }
    let radiance = throughput * bsdf.rgb * environment_radiance(light.direction, true) * bsdf.w / light.pdf * power_heuristic(light.pdf, bsdf.w);
    let probability = min(dot(radiance, vec3f(1.0 / 3.0)) / (FAINT_LIGHT * slice.mean_light), 1.0);
    if random_2d(5u).x >= probability || intersect(origin, light.direction).kind != MISS {
        return vec3f(0.0);
    }
    return radiance / probability;
}

// The radiance along one camera path, and in w whether the path hit a stone.
fn trace_path(primary: PrimaryHit, channel: vec3f) -> vec4f {
    let first = SurfaceHit(select(STONE, PROP, primary.is_prop), primary.instance, 0.0, primary.normal, primary.normal, vec2f(), false, true);
    var path = Path(first, primary.origin + primary.depth * primary.direction, normalize(primary.direction), vec3f(1.0));
    var radiance = vec3f(0.0);
    var has_crossed = false;
    var is_lit_by_photons = false;
    seat.throughput = vec3f(0.0);
    for (var depth = 0; depth < MAX_DEPTH; depth++) {
        let is_prop = PROPS && path.hit.kind == PROP;
        var skips_lights = is_lit_by_photons;
        var scatter: ScatterSample;
        if is_prop {
            var material = Material(primary.surface, 1.0);
            var offset = piece.ray_offset;
            if depth == 0 {
                material.specular = specular_of_instance(primary.instance);
                offset = ray_offset_at(primary.depth);
            } else {
                material = material_of(path.hit);
            }
            let lobe = choose_lobe(material, path.direction, path.hit.normal);
            skips_lights = is_lit_by_photons && casts_caustics(path, material.surface);
            is_lit_by_photons |= depth == 0 && slice.photons > 0u && lobe.is_diffuse && material.surface.metallic < 0.5;
            scatter = sample_bsdf(lobe, path.point + offset * path.hit.face);
            if !skips_lights {
                radiance += next_event_estimate(lobe, scatter.origin, path.throughput);
            }
        } else {
            scatter = sample_stone(path.hit.number, path.point, path.direction, path.hit.normal, channel, 0.0);
            radiance += path.throughput * scatter.emitted;
            has_crossed = true;
        }
        path.throughput *= scatter.throughput;
        if !russian_roulette(&path, depth, 1.0) {
            break;
        }
        if !scatter.is_truncated {
            advance(&path, scatter);
        }
        if scatter.is_truncated || path.hit.kind == MISS {
            var mis_weight = 1.0;
            if skips_lights {
                mis_weight = f32(light_pdf(scatter.direction, is_prop) == 0.0);
            } else if is_prop {
                mis_weight = power_heuristic(scatter.pdf, light_pdf(scatter.direction, true));
            }
            radiance += mis_weight * path.throughput * select(scatter.room, environment_radiance(scatter.direction, true), is_prop);
            break;
        }
    }
    return vec4f(radiance, f32(has_crossed));
}

fn sample_at(pixel: vec2u) -> vec4f {
    let primary = read_gbuffer(pixel);
    var radiance = vec4f(0.0, 0.0, 0.0, 1.0);
    if primary.is_empty {
        radiance = miss_radiance(primary.origin, primary.direction, vec2f(pixel));
    } else {
        let tile = bitcast<vec2u>(view.picture_window.xy);
        sampler_index = view.sample;
        // The channels share one sampler seed, so their paths diverge only through dispersion.
        for (var channel_index = 0; channel_index < 3; channel_index++) {
            sampler_seed = pcg_hash(pixel.x + pcg_hash(pixel.y + pcg_hash(tile.x + pcg_hash(tile.y))));
            let channel = vec3f(vec3i(channel_index) == vec3i(0, 1, 2));
            let found = trace_path(primary, channel * f32(CHANNEL_PATHS));
            if !CHANNEL_PATHS || found.w == 0.0 {
                radiance = vec4f(found.rgb, 1.0);
                break;
            }
            radiance += vec4f(channel * found.rgb, 0.0);
        }
        radiance = over_background(primary, pixel, radiance);
    }
    if slice.photons > 0u {
        radiance += vec4f(splats_at(pixel), 0.0);
    }
    if AOVS {
        accumulate_aovs(pixel.y * view.size.x + pixel.x, primary, radiance.rgb);
    }
    return radiance;
}

fn accumulate_aovs(index: u32, primary: PrimaryHit, radiance: vec3f) {
    let squared = dot(radiance, radiance) / 3.0;
    var normal = vec4f(select(primary.normal, vec3f(0.0), primary.is_empty), select(0.0, squared, bitcast<u32>(squared) < 0x7f800000u));
    var albedo = select(select(vec4f(1.0), vec4f(primary.surface.base_colour, 0.0), primary.is_prop), vec4f(0.0), primary.is_empty);
    if view.sample > 0u {
        normal += normal_sums[index];
        albedo += albedo_sums[index];
    }
    normal_sums[index] = normal;
    albedo_sums[index] = albedo;
}

@compute @workgroup_size(8, 8)
fn trace_pixels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
    let number = slice.first_group + group.x * slice.group_step;
    let across = (view.size.x + 7u) / 8u;
    let pixel = 8u * vec2u(number % across, number / across) + within.xy;
    if all(pixel < view.size) {
        accumulate(pixel);
    }
}

@compute @workgroup_size(64)
fn trace_photons(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) within: u32) {
    let number = 64u * (slice.first_group + group.x * slice.group_step) + within;
    if number < slice.photons {
        trace_photon(number);
    }
}
