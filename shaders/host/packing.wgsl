// The G-buffer's encoding. A texel is four words:
//   x  the instance's index plus one (0 for a miss), and in the top 8 bits a prop's metallic
//   y  the square root of a prop's base colour, and its roughness
//   z  the normal
//   w  the depth

const INSTANCE_BITS = 24u;

// Octahedral, after Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors".
fn pack_normal(normal: vec3f) -> u32 {
    let square = normal.xy / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    let wrapped = (1.0 - abs(square.yx)) * select(vec2f(-1.0), vec2f(1.0), square >= vec2f(0.0));
    return pack2x16snorm(select(square, wrapped, normal.z < 0.0));
}

fn unpack_normal(packed: u32) -> vec3f {
    let square = unpack2x16snorm(packed);
    let height = 1.0 - abs(square.x) - abs(square.y);
    let fold = max(-height, 0.0);
    return normalize(vec3f(square + select(vec2f(fold), vec2f(-fold), square >= vec2f(0.0)), height));
}

// WebGL 2 has no `pack4x8unorm`.
fn pack_bytes(unorms: vec4f) -> u32 {
    let bytes = vec4u(saturate(unorms) * 255.0 + 0.5) << vec4u(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

fn unpack_bytes(packed: u32) -> vec4f {
    return vec4f((vec4u(packed) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}
