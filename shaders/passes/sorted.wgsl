// Sorts pixels by kind (empty, stone or prop), and shades each kind in its own dispatch. A software adapter runs both
// sides of every branch, so in one shader an empty pixel would pay for a stone and a prop.
//
// The pass supplies `fn sample_of(primary: PrimaryHit, pixel: vec2u) -> vec4f`.

struct Sorted {
    // For stones and then for props: the three workgroup counts of an indirect dispatch, then the number of pixels.
    counts: array<atomic<u32>, 8>,
    // Pixel coordinates. Stones fill the list from its start, and props from its end.
    pixels: array<u32>,
}

@group(2) @binding(2) var<storage, read_write> sorted: Sorted;

const SORTED_GROUP = 64u;
// Each of the adapter's threads takes one contiguous run of workgroups. Striding a run over the list balances the load.
const STRIDE = 16u;

fn slot_of(is_prop: bool, number: u32) -> u32 {
    return select(number, view.size.x * view.size.y - 1u - number, is_prop);
}

// Callers pass constants for the flags, so the other kinds are compiled out.
fn accumulate_as(pixel: vec2u, is_empty: bool, is_prop: bool, is_metal: bool) {
    var primary = read_gbuffer(pixel);
    primary.is_empty = is_empty;
    primary.is_prop = is_prop;
    primary.surface.metallic = select(primary.surface.metallic, 1.0, is_metal);
    add_to_film(pixel, sample_of(primary, pixel));
}

// The adapter runs eight consecutive invocations as one SIMD group, which is most coherent as a 4 by 2 block.
@compute @workgroup_size(4, 32)
fn sort(@builtin(global_invocation_id) id: vec3u) {
    let primary = read_gbuffer(min(id.xy, view.size - 1u));
    if all(id.xy < view.size) && !primary.is_empty {
        let counts = 4u * u32(primary.is_prop);
        let number = atomicAdd(&sorted.counts[counts + 3u], 1u);
        sorted.pixels[slot_of(primary.is_prop, number)] = id.x | (id.y << 16u);
    }
}

@compute @workgroup_size(2)
fn size_dispatches(@builtin(local_invocation_index) kind: u32) {
    let pixels = atomicLoad(&sorted.counts[4u * kind + 3u]);
    atomicStore(&sorted.counts[4u * kind], (pixels + STRIDE * SORTED_GROUP - 1u) / (STRIDE * SORTED_GROUP));
    atomicStore(&sorted.counts[4u * kind + 1u], STRIDE);
    atomicStore(&sorted.counts[4u * kind + 2u], 1u);
}

@compute @workgroup_size(32, 4)
fn empty_pixels(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < view.size) && read_gbuffer(id.xy).is_empty {
        accumulate_as(id.xy, true, false, false);
    }
}

fn accumulate_sorted(id: vec3u, is_prop: bool, is_metal: bool) {
    let number = (id.x / SORTED_GROUP * STRIDE + id.y) * SORTED_GROUP + id.x % SORTED_GROUP;
    if number < atomicLoad(&sorted.counts[4u * u32(is_prop) + 3u]) {
        let pixel = sorted.pixels[slot_of(is_prop, number)];
        accumulate_as(vec2u(pixel & 0xffffu, pixel >> 16u), false, is_prop, is_metal);
    }
}

@compute @workgroup_size(SORTED_GROUP)
fn sorted_stones(@builtin(global_invocation_id) id: vec3u) {
    accumulate_sorted(id, false, false);
}

@compute @workgroup_size(SORTED_GROUP)
fn sorted_props(@builtin(global_invocation_id) id: vec3u) {
    accumulate_sorted(id, PROPS, false);
}

// Replaces `sorted_props` when all props are plain metal.
@compute @workgroup_size(SORTED_GROUP)
fn sorted_metal(@builtin(global_invocation_id) id: vec3u) {
    accumulate_sorted(id, PROPS, true);
}
