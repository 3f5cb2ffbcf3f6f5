// Post-processing in compute shaders, for a GPU with few units that run fragment shaders.

@group(1) @binding(0) var bloom_out: texture_storage_2d<rgba16float, write>;
// The pyramid level that `store_sum` adds to, of `bloom_out`'s size. A compute shader cannot blend, so upsampling
// writes to separate textures.
@group(1) @binding(1) var bloom_under: texture_2d<f32>;
@group(1) @binding(2) var picture_out: texture_storage_2d<rgba8unorm, write>;

fn uv_of(texel: vec2u, size: vec2u) -> vec2f {
    return (vec2f(texel) + 0.5) / vec2f(size);
}

@compute @workgroup_size(16, 8)
fn store_highlights(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < post.bloom_size) {
        textureStore(bloom_out, id.xy, highlights_at(id.xy));
    }
}

@compute @workgroup_size(16, 8)
fn store_blur(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(bloom_out);
    if all(id.xy < size) {
        textureStore(bloom_out, id.xy, blurred(uv_of(id.xy, size)));
    }
}

@compute @workgroup_size(16, 8)
fn store_sum(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(bloom_out);
    if all(id.xy < size) {
        textureStore(bloom_out, id.xy, textureLoad(bloom_under, id.xy, 0) + blurred(uv_of(id.xy, size)));
    }
}

@compute @workgroup_size(16, 8)
fn store_picture(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < post.size) {
        textureStore(picture_out, id.xy, picture_at(vec2f(id.xy) + 0.5, uv_of(id.xy, post.size)));
    }
}
