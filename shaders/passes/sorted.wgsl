// Sorts pixels by kind (empty, stone or prop), and shades each kind in its own dispatch. A software adapter runs both
// sides of every branch, so in one shader an empty pixel would pay for a stone and a prop.
//
// The pass supplies `fn sample_of(primary: PrimaryHit, pixel: vec2u) -> vec4f`.

// Callers pass constants for the flags, so the other kinds are compiled out.
fn accumulate_as(pixel: vec2u, is_empty: bool, is_prop: bool, is_metal: bool) {
    var primary = read_gbuffer(pixel);
    primary.is_empty = is_empty;
    primary.is_prop = is_prop;
    primary.surface.metallic = select(primary.surface.metallic, 1.0, is_metal);
    add_to_film(pixel, sample_of(primary, pixel));
}

fn sort_pixel(pixel: vec2u) {
    let primary = read_gbuffer(pixel);
    if !primary.is_empty {
        list_pixel(pixel, primary.is_prop);
    }
}

@compute @workgroup_size(2)
fn size_dispatches(@builtin(local_invocation_index) kind: u32) {
    size_dispatch(kind, groups_for(listed_count(kind == 1u)));
    atomicStore(&lists.counts[4u * kind + 2u], 1u);
}

@compute @workgroup_size(32, 4)
fn empty_pixels(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < view.size) && read_gbuffer(id.xy).is_empty {
        accumulate_as(id.xy, true, false, false);
    }
}

fn accumulate_sorted(id: vec3u, is_prop: bool, is_metal: bool) {
    let number = group_number(vec3u(id.x / LIST_GROUP, id.yz)) * LIST_GROUP + id.x % LIST_GROUP;
    if number < listed_count(is_prop) {
        accumulate_as(listed_pixel(is_prop, number), false, is_prop, is_metal);
    }
}

@compute @workgroup_size(LIST_GROUP)
fn sorted_stones(@builtin(global_invocation_id) id: vec3u) {
    accumulate_sorted(id, false, false);
}

@compute @workgroup_size(LIST_GROUP)
fn sorted_props(@builtin(global_invocation_id) id: vec3u) {
    accumulate_sorted(id, PROPS, false);
}

// Replaces `sorted_props` when all props are plain metal.
@compute @workgroup_size(LIST_GROUP)
fn sorted_metal(@builtin(global_invocation_id) id: vec3u) {
    accumulate_sorted(id, PROPS, true);
}
