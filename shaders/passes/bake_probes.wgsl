// Bakes a range of the probes' texels.

@group(2) @binding(0) var baked_probes: texture_storage_2d<rgba32uint, write>;
@group(2) @binding(1) var<uniform> first_texel: u32;

@compute @workgroup_size(64)
fn bake_probes(@builtin(global_invocation_id) id: vec3u) {
    let texel = first_texel + id.x;
    if texel / TABLE_WIDTH < textureDimensions(baked_probes).y {
        textureStore(baked_probes, vec2u(texel % TABLE_WIDTH, texel / TABLE_WIDTH), baked_probe_texel(texel));
    }
}
