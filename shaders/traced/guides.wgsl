// What the denoiser knows of a pixel besides its radiance. Sums over the first samples are kept, in fixed point.

struct Guide {
    // A prop's normal, or the way that a stone's exits head.
    heading: vec3f,
    // A prop's base colour, or the throughput of a stone's blocked exits.
    albedo: vec3f,
    is_stone: f32,
}

// The most samples in a sum. Each term is from -1 to 1.
const GUIDE_SAMPLES = 32u;

// Four numbers from -1 to 1. Some Vulkan drivers cannot pack half floats.
fn pack_four(numbers: vec4f) -> vec2u {
    return vec2u(pack2x16snorm(numbers.xy), pack2x16snorm(numbers.zw));
}

fn unpack_four(packed: vec2u) -> vec4f {
    return vec4f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y));
}

fn pack_guide(guide: Guide) -> vec4u {
    let scale = 1.0 / f32(GUIDE_SAMPLES);
    return vec4u(pack_four(scale * vec4f(guide.heading, guide.is_stone)), pack_four(scale * vec4f(guide.albedo, 0.0)));
}

fn unpack_guide(packed: vec4u) -> Guide {
    let first = f32(GUIDE_SAMPLES) * unpack_four(packed.xy);
    return Guide(first.xyz, f32(GUIDE_SAMPLES) * unpack_four(packed.zw).xyz, first.w);
}
