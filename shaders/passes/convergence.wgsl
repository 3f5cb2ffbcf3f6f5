// Stops the tiles that are clean. It runs each time that the samples have doubled, and compares the two halves: unlike
// a variance, their difference shows what stratification has won. `after` holds the sums of the first half.

// The error is a mean over the pixels that show something, but over no fewer than this.
const MIN_PIXELS = 32.0;

fn displayed(mean: vec4f) -> vec4f {
    let light = max(mean.rgb, vec3f(0.0));
    return vec4f(sqrt(light / (1.0 + light) + 0.01), mean.a);
}

@compute @workgroup_size(8, 8)
fn stop_clean_tiles(@builtin(global_invocation_id) id: vec3u) {
    let corner = id.xy * TILE_SIDE;
    if any(corner >= resolve.size) || samples_at(corner) < resolve.samples {
        return;
    }
    let end = min(corner + TILE_SIDE, resolve.size);
    var squares = 0.0;
    var shown = 0.0;
    for (var y = corner.y; y < end.y; y++) {
        for (var x = corner.x; x < end.x; x++) {
            let index = index_of(vec2u(x, y));
            let whole = sums[index];
            let first = after[index];
            let error = 0.5 * (displayed(2.0 * first / resolve.samples) - displayed(2.0 * (whole - first) / resolve.samples));
            squares += dot(error.rgb, error.rgb) / 3.0 + 0.25 * error.a * error.a;
            shown += f32(any(whole != vec4f(0.0)));
            after[index] = whole;
        }
    }
    if squares <= resolve.tolerance * resolve.tolerance * max(shown, MIN_PIXELS) {
        atomicStore(&tiles[tile_of(corner, resolve.size)], u32(resolve.samples));
    } else {
        atomicAdd(&tiles[arrayLength(&tiles) - 1u], 1u);
    }
}
