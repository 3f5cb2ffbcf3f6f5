// Shades the surface buffer and adds one sample to the film, from a compute or a fragment shader.

@group(2) @binding(0) var surfaces: texture_2d<u32>;
// Sums of radiance and coverage. Half floats could not average thousands of samples.
@group(2) @binding(1) var<storage, read_write> film: array<vec4f>;

fn behind(origin: vec3f, direction: vec3f, pixel: vec2f) -> vec4f {
    var shadow = 0.0;
    if GROUND {
        shadow = ground_shadow(origin, direction, pixel);
    }
    if view.draws_background == 0u {
        return vec4f(0.0, 0.0, 0.0, shadow);
    }
    return vec4f(background(direction) * (1.0 - shadow), 0.0);
}

fn sample_at(pixel: vec2u) -> vec4f {
    let place = vec3f(vec2f(pixel), 1.0);
    let origin = view.ray_origin * place;
    let direction = view.ray_direction * place;
    if SHOWPIECE {
        return showpiece(view.showpiece_eye, normalize(direction), view.world_from_camera, view.axis_weights);
    }
    let texel = textureLoad(surfaces, pixel, 0);
    if texel.x == 0u {
        return behind(origin, direction, place.xy);
    }
    let point = origin + bitcast<f32>(texel.w) * direction;
    let normal = unpack_normal(texel.z);
    let index = texel.x % (1u << INSTANCE_BITS) - 1u;
    if PROPS && index >= view.stone_count {
        let material = unpack4x8unorm(texel.y);
        let surface = Surface(material.rgb * material.rgb, f32(texel.x >> INSTANCE_BITS) / 255.0, material.a);
        return vec4f(shade_prop(point, normalize(direction), normal, surface), 1.0);
    }
    return vec4f(shade_stone(index, point, normalize(direction), normal), 1.0);
}

fn expose(pixel: vec2u) {
    let raw = sample_at(pixel);
    // One NaN would spread through the bloom as a square. Its bits are compared, since compilers
    // may assume that floats are never NaN; negative values go the same way.
    var sum = select(vec4f(0.0), raw, bitcast<vec4u>(raw) < vec4u(0x7f800000u));
    let index = pixel.y * view.size.x + pixel.x;
    if view.sample > 0u {
        sum += film[index];
    }
    film[index] = sum;
}

@compute @workgroup_size(8, 8)
fn compute(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < view.size) {
        expose(id.xy);
    }
}

@fragment
fn fragment(@builtin(position) place: vec4f) {
    expose(vec2u(place.xy));
}
