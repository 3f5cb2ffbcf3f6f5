// Mesh-to-world transforms and G-buffer encoding, shared by the hardware and software rasterisers.

// The three rows of an affine transform.
alias Transform = mat3x4f;

fn transform_point(transform: Transform, position: vec3f) -> vec4f {
    return vec4f(vec4f(position, 1.0) * transform, 1.0);
}

fn stone_normal(transform: Transform, normal: vec3f) -> vec3f {
    return normal * mat3x3f(transform[0].xyz, transform[1].xyz, transform[2].xyz);
}

// The cofactor matrix transforms a normal under any scale. `face_forward` fixes the sign for each pixel.
fn prop_normal(transform: Transform, normal: vec3f) -> vec3f {
    let x = transform[0].xyz;
    let y = transform[1].xyz;
    let z = transform[2].xyz;
    return normalize(normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)));
}

// Flips `normal` to the side of `facing`, the geometric normal toward the eye, or falls back on `facing`. Models may
// have wrong windings and missing normals.
fn face_forward(facing: vec3f, normal: vec3f) -> vec3f {
    let agreement = dot(facing, normal);
    return select(facing, sign(agreement) * normal, abs(agreement) > 0.0);
}

// `number` is the instance's index plus one.
fn stone_texel(number: u32, normal: vec3f, depth: f32) -> vec4u {
    return vec4u(number, 0u, pack_normal(normal), bitcast<u32>(depth));
}

fn prop_texel(number: u32, colour: vec3f, metallic: f32, roughness: f32, normal: vec3f, depth: f32) -> vec4u {
    let above = u32(round(255.0 * saturate(metallic))) << INSTANCE_BITS;
    return vec4u(number | above, pack_bytes(vec4f(sqrt(colour), roughness)), pack_normal(normal), bitcast<u32>(depth));
}
