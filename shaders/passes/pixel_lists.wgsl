// Lists of a film's stone pixels and prop pixels, so that a dispatch has no idle threads and little divergence.
//
// The pass supplies `fn sort_pixel(pixel: vec2u)`, which calls `list_pixel` for each pixel that needs work.

struct PixelLists {
    // Two sets of four: the three workgroup counts of an indirect dispatch, then a number of pixels. The first number
    // counts stones, and the second props.
    counts: array<atomic<u32>, 8>,
    // Pixel coordinates. Stones fill the list from its start, and props from its end.
    pixels: array<u32>,
}

@group(2) @binding(2) var<storage, read_write> lists: PixelLists;

const LIST_GROUP = 64u;
// Each thread of a software adapter takes one contiguous run of workgroups. Striding a run over the list balances the
// load.
const STRIDE = 16u;

fn slot_of(is_prop: bool, number: u32) -> u32 {
    return select(number, view.size.x * view.size.y - 1u - number, is_prop);
}

fn list_pixel(pixel: vec2u, is_prop: bool) {
    // With a constant address, a GPU makes one atomic of a whole SIMD group's, which keeps neighbours together.
    var number: u32;
    if is_prop {
        number = atomicAdd(&lists.counts[7], 1u);
    } else {
        number = atomicAdd(&lists.counts[3], 1u);
    }
    lists.pixels[slot_of(is_prop, number)] = pixel.x | (pixel.y << 16u);
}

// Any number of workgroups covers the film. A SIMD group is most coherent as a block of pixels.
@compute @workgroup_size(4, 64)
fn sort(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var y = id.y; y < view.size.y; y += 64u * groups.y) {
        for (var x = id.x; x < view.size.x; x += 4u * groups.x) {
            sort_pixel(vec2u(x, y));
        }
    }
}

fn listed_count(is_prop: bool) -> u32 {
    return atomicLoad(&lists.counts[4u * u32(is_prop) + 3u]);
}

fn listed_pixel(is_prop: bool, number: u32) -> vec2u {
    let pixel = lists.pixels[slot_of(is_prop, number)];
    return vec2u(pixel & 0xffffu, pixel >> 16u);
}

// Sizes one of the two dispatches across and down, for this many workgroups.
fn size_dispatch(dispatch: u32, groups: u32) {
    atomicStore(&lists.counts[4u * dispatch], (groups + STRIDE - 1u) / STRIDE);
    atomicStore(&lists.counts[4u * dispatch + 1u], STRIDE);
}

fn groups_for(threads: u32) -> u32 {
    return (threads + LIST_GROUP - 1u) / LIST_GROUP;
}

fn group_number(group: vec3u) -> u32 {
    return group.x * STRIDE + group.y;
}
