// One sample of `traced` surroundings, for the tiles that are not yet clean. The film and the AOVs start cleared.

@group(2) @binding(1) var<storage, read_write> film: array<vec4f>;
// Counts and fixed-point sums, which do not depend on the order of the atomics. The photons' RGB for each pixel is first.
@group(2) @binding(4) var<storage, read_write> tallies: array<atomic<u32>>;
@group(2) @binding(5) var<storage, read_write> guide_sums: array<vec4u>;
@group(2) @binding(6) var<storage, read_write> clean_sums: array<vec4f>;
@group(2) @binding(7) var<storage, read_write> tiles: array<u32>;

fn add_sample(pixel: vec2u, light: vec4f, clean: vec3f) {
    let index = pixel.y * view.size.x + pixel.x;
    var radiance = without_nan(light);
    if PHOTONS {
        radiance += vec4f(splats_at(pixel), 0.0);
    }
    film[index] += radiance;
    if AOVS {
        clean_sums[index] += clean_and_noise(radiance.rgb, clean);
    }
}

fn add_guide(pixel: vec2u, guide: Guide) {
    let index = pixel.y * view.size.x + pixel.x;
    let sum = unpack_guide(guide_sums[index]);
    guide_sums[index] = pack_guide(Guide(sum.heading + guide.heading, sum.albedo + guide.albedo, sum.is_stone + guide.is_stone));
}

fn is_sampled(pixel: vec2u) -> bool {
    return all(pixel < view.size) && ((tiles[tile_of(pixel, view.size)] == 0u) & (slice.starts_paths == 1u));
}

fn sort_pixel(pixel: vec2u) {
    // A film has no more slots than pixels.
    let number = pixel.y * view.size.x + pixel.x;
    if PATHS_PAUSE && number < slice.slots {
        list_slot(number);
    }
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
    size_dispatch(0u, (groups_for(waiting_count() + listed_count(false) + listed_count(true)) + step - 1u) / step);
    atomicStore(&lists.counts[2], 1u);
    size_dispatch(1u, (groups_for(slice.photons) + step - 1u) / step);
}

fn thread_number(group: vec3u, within: u32) -> u32 {
    return LIST_GROUP * (slice.first_group + group_number(group) * slice.group_step) + within;
}

fn new_pixel(number: u32) -> vec2u {
    let stones = listed_count(false);
    return listed_pixel(number >= stones, select(number, number - stones, number >= stones));
}

@compute @workgroup_size(LIST_GROUP)
fn trace_pixels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) within: u32) {
    let number = thread_number(group, within);
    let waiting = waiting_count();
    if number >= waiting + listed_count(false) + listed_count(true) {
        return;
    } else if !PATHS_PAUSE {
        let pixel = new_pixel(number);
        trace_pixel(read_gbuffer(pixel), pixel);
        return;
    }
    let is_new = number >= waiting;
    if is_new {
        take_new_path(number - waiting, new_pixel(number - waiting));
    } else {
        take_waiting_path(number);
    }
    let radiance = follow_own_path();
    if is_new {
        add_to_pixel(read_gbuffer(owner), owner, select(radiance, prompt_radiance, is_late), first_vertex.radiance);
    }
    leave_path(radiance);
}

// Runs once no path waits.
@compute @workgroup_size(32, 4)
fn add_late_light(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < view.size) {
        let index = id.y * view.size.x + id.x;
        let late = take_late_light(id.xy);
        film[index] += vec4f(late.rgb, 0.0);
        if AOVS {
            clean_sums[index].w += late.w;
        }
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
