// The classic approximation: one cubemap fetch along the ray's direction, ignoring the ray's origin.
//
// The host supplies `fn baked_texel(direction: vec3f) -> vec4f`, unfiltered.

// A sphere's mean chord is 4/3 of its radius.
const CHORD_PER_DISTANCE = 1.333;

fn cheap_hit(origin: vec3f, direction: vec3f) -> Hit {
    let texel = baked_texel(direction);
    return Hit(-texel.xyz, CHORD_PER_DISTANCE * texel.w);
}
