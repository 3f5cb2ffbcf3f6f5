// From a mesh to the world and to a texel of the surface buffer, for either rasteriser.

// Rows of a transform.
alias Transform = mat3x4f;

fn transform_point(transform: Transform, position: vec3f) -> vec4f {
    return vec4f(vec4f(position, 1.0) * transform, 1.0);
}

fn stone_normal(transform: Transform, normal: vec3f) -> vec3f {
    return normal * mat3x3f(transform[0].xyz, transform[1].xyz, transform[2].xyz);
}

// The cofactors turn a normal under any scale. Its sign is settled for each pixel.
fn prop_normal(transform: Transform, normal: vec3f) -> vec3f {
    let x = transform[0].xyz;
    let y = transform[1].xyz;
    let z = transform[2].xyz;
    return normalize(normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)));
}

// Files have wrong windings and missing normals, so the triangle itself says which way faces the eye.
fn face_forward(facing: vec3f, normal: vec3f) -> vec3f {
    let agreement = dot(facing, normal);
    return select(facing, sign(agreement) * normal, abs(agreement) > 0.0);
}

// `number` is the instance's, plus one.
fn stone_texel(number: u32, normal: vec3f, depth: f32) -> vec4u {
    return vec4u(number, 0u, pack_normal(normal), bitcast<u32>(depth));
}

fn prop_texel(number: u32, colour: vec3f, metallic: f32, roughness: f32, normal: vec3f, depth: f32) -> vec4u {
    let above = u32(round(255.0 * saturate(metallic))) << INSTANCE_BITS;
    return vec4u(number | above, pack_bytes(vec4f(sqrt(colour), roughness)), pack_normal(normal), bitcast<u32>(depth));
}
