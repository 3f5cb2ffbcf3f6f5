// What the passes over a traced film share, and the two simplest. All write sums as the film holds them, as if every
// tile had all the samples.

@group(0) @binding(1) var<storage> sums: array<vec4f>;
@group(0) @binding(2) var<storage> guide_sums: array<vec4u>;
@group(0) @binding(3) var<storage> clean_sums: array<vec4f>;
// The last word counts the tiles that are still sampled.
@group(0) @binding(4) var<storage, read_write> tiles: array<atomic<u32>>;
@group(0) @binding(5) var<storage> before: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> after: array<vec4f>;

fn index_of(pixel: vec2u) -> u32 {
    return pixel.y * resolve.size.x + pixel.x;
}

fn samples_at(pixel: vec2u) -> f32 {
    let stopped_at = atomicLoad(&tiles[tile_of(pixel, resolve.size)]);
    return select(f32(stopped_at), resolve.samples, stopped_at == 0u);
}

@compute @workgroup_size(8, 8)
fn raw(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < resolve.size) {
        after[index_of(id.xy)] = sums[index_of(id.xy)] * (resolve.samples / samples_at(id.xy));
    }
}

@compute @workgroup_size(8, 8)
fn fade(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < resolve.size) {
        let index = index_of(id.xy);
        after[index] = resolve.other_weight * before[index] + resolve.own_weight * after[index];
    }
}
