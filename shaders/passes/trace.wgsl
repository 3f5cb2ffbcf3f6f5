// One sample of `traced` surroundings, for the tiles that are not yet clean. The film and the AOVs start cleared.

// A sample is split into slices, to keep each submission short. A slice takes every `group_step`th workgroup, so all
// slices cost about the same.
struct Slice {
    // This sample's subpixel offset.
    offset: vec2f,
    // Where the film lies in the whole picture.
    corner: vec2u,
    first_group: u32,
    group_step: u32,
    // The number of photons in the whole sample.
    photons: u32,
    // The number of environments: 2 if the props have their own, and otherwise 1.
    room_count: u32,
    mean_light: f32,
    // How many samples the film holds already.
    samples: u32,
    // 1 if each square of four pixels shares one sequence, which suits a frame of very few samples. Otherwise 0.
    shares_sequence: u32,
    tail_bounces: i32,
}

@group(2) @binding(1) var<storage, read_write> film: array<vec4f>;
@group(2) @binding(3) var<uniform> slice: Slice;
@group(2) @binding(5) var<storage, read_write> guide_sums: array<vec4u>;
// The part of the radiance that has no noise, and in w the square of the rest.
@group(2) @binding(6) var<storage, read_write> clean_sums: array<vec4f>;
@group(2) @binding(7) var<storage> tiles: array<u32>;

// A metal with a lower alpha than this is so sharp a mirror that what its ray meets can guide the denoiser.
const MIRROR_ALPHA = 0.02;

fn add_sample(pixel: vec2u, light: vec4f, clean: vec3f) {
    let index = pixel.y * view.size.x + pixel.x;
    var radiance = without_nan(light);
    if PHOTONS {
        radiance += vec4f(splats_at(pixel), 0.0);
    }
    film[index] += radiance;
    if AOVS {
        let kept = min(without_nan(vec4f(clean, 0.0)).rgb, radiance.rgb);
        let noisy = radiance.rgb - kept;
        clean_sums[index] += vec4f(kept, min(dot(noisy, noisy) / 3.0, 1e30));
    }
}

fn add_guide(pixel: vec2u, guide: Guide) {
    let index = pixel.y * view.size.x + pixel.x;
    let sum = unpack_guide(guide_sums[index]);
    guide_sums[index] = pack_guide(Guide(sum.heading + guide.heading, sum.albedo + guide.albedo, sum.is_stone + guide.is_stone));
}

fn trace_pixel(pixel: vec2u) {
    let primary = read_gbuffer(pixel);
    let place = pixel + slice.corner;
    let square = place >> vec2u(slice.shares_sequence);
    let within = place - (square << vec2u(slice.shares_sequence));
    sampler_index = (view.sample << (2u * slice.shares_sequence)) + 2u * within.y + within.x;
    var radiance = vec3f(0.0);
    var clean = vec3f(0.0);
    // The channels share one sampler seed, so their paths diverge only through dispersion.
    for (var channel_index = 0; channel_index < 3; channel_index++) {
        sampler_seed = pcg_hash(square.x + pcg_hash(square.y));
        channel = vec3f(vec3i(channel_index) == vec3i(0, 1, 2)) * f32(CHANNEL_PATHS);
        let found = trace_path(primary);
        if !CHANNEL_PATHS || !has_crossed_stone {
            radiance = found;
            clean = first_vertex.radiance;
            break;
        }
        radiance += channel * found;
        clean += channel * first_vertex.radiance;
    }
    let is_mirror = primary.surface.metallic == 1.0 && alpha_of(primary.surface) < MIRROR_ALPHA;
    // Even a polished prop has noise: a few of its rays go far from the mirror's direction.
    let shown = over_background(primary, pixel, vec4f(radiance, 1.0));
    add_sample(pixel, shown, shown.rgb - primary.opacity * (radiance - clean * f32(!primary.is_prop)));
    if AOVS && slice.samples < GUIDE_SAMPLES {
        if primary.is_prop {
            add_guide(pixel, Guide(primary.normal, select(primary.surface.base_colour, first_vertex.blocked, is_mirror), 0.0));
        } else {
            add_guide(pixel, Guide(first_vertex.heading, first_vertex.blocked, 1.0));
        }
    }
}

fn is_sampled(pixel: vec2u) -> bool {
    return all(pixel < view.size) && tiles[tile_of(pixel, view.size)] == 0u;
}

fn sort_pixel(pixel: vec2u) {
    if !is_sampled(pixel) {
        return;
    }
    let primary = read_gbuffer(pixel);
    if !primary.is_empty {
        list_pixel(pixel, primary.is_prop);
    }
    // The photons' dispatch has a depth of 0 unless some pixel can show them.
    if PHOTONS && receives_caustics(primary, pixel) {
        atomicStore(&lists.counts[6], 1u);
    }
}

@compute @workgroup_size(1)
fn size_dispatches() {
    let step = slice.group_step;
    size_dispatch(0u, (groups_for(listed_count(false) + listed_count(true)) + step - 1u) / step);
    atomicStore(&lists.counts[2], 1u);
    size_dispatch(1u, (groups_for(slice.photons) + step - 1u) / step);
}

fn thread_number(group: vec3u, within: u32) -> u32 {
    return LIST_GROUP * (slice.first_group + group_number(group) * slice.group_step) + within;
}

@compute @workgroup_size(LIST_GROUP)
fn trace_pixels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) within: u32) {
    let number = thread_number(group, within);
    let stones = listed_count(false);
    let is_prop = number >= stones;
    if number < stones + listed_count(true) {
        trace_pixel(listed_pixel(is_prop, select(number, number - stones, is_prop)));
    }
}

@compute @workgroup_size(LIST_GROUP)
fn trace_photons(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) within: u32) {
    if thread_number(group, within) < slice.photons {
        trace_photon(thread_number(group, within));
    }
}

@compute @workgroup_size(32, 4)
fn empty_pixels(@builtin(global_invocation_id) id: vec3u) {
    if !is_sampled(id.xy) {
        return;
    }
    let primary = read_gbuffer(id.xy);
    if primary.is_empty {
        let light = miss_radiance(primary.origin, primary.direction, vec2f(id.xy));
        add_sample(id.xy, light, light.rgb);
    }
}
