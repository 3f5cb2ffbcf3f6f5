// What the denoiser knows of a pixel besides its radiance. Sums over the first samples are kept, as half floats.

struct Guide {
    // A prop's normal, or the way that a stone's exits head.
    heading: vec3f,
    // A prop's base colour, or the throughput of a stone's blocked exits.
    albedo: vec3f,
    is_stone: f32,
}

// More samples than this would not add up in a half float.
const GUIDE_SAMPLES = 32u;

fn pack_guide(guide: Guide) -> vec4u {
    let halves = array(guide.heading.xy, vec2f(guide.heading.z, guide.is_stone), guide.albedo.xy, vec2f(guide.albedo.z, 0.0));
    return vec4u(pack2x16float(halves[0]), pack2x16float(halves[1]), pack2x16float(halves[2]), pack2x16float(halves[3]));
}

fn unpack_guide(packed: vec4u) -> Guide {
    let first = vec4f(unpack2x16float(packed.x), unpack2x16float(packed.y));
    let second = vec4f(unpack2x16float(packed.z), unpack2x16float(packed.w));
    return Guide(first.xyz, second.xyz, first.w);
}
