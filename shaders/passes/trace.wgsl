// One sample of `traced` surroundings, for the tiles that are not yet clean. The film and the AOVs start cleared.

@group(2) @binding(1) var<storage, read_write> film: array<vec4f>;
@group(2) @binding(5) var<storage, read_write> guide_sums: array<vec4u>;
@group(2) @binding(6) var<storage, read_write> clean_sums: array<vec4f>;
@group(2) @binding(7) var<storage> tiles: array<u32>;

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
        let pixel = listed_pixel(is_prop, select(number, number - stones, is_prop));
        trace_pixel(read_gbuffer(pixel), pixel);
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
