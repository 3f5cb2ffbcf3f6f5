// A web page bakes its own probes, which is quicker than downloading them.

@fragment
fn bake_probes(@builtin(position) place: vec4f) -> @location(0) vec4u {
    return baked_probe_texel(u32(place.y) * TABLE_WIDTH + u32(place.x));
}
