// The sampler. Its numbers depend only on the pixel and the sample index, so a render is deterministic.
// Each pair of dimensions is a separately shuffled and scrambled Sobol sequence (Burley, "Practical Hash-based Owen
// Scrambling").

var<private> sampler_index: u32;
var<private> sampler_seed: u32;

// PCG's output function (Jarzynski and Olano, "Hash Functions for GPU Rendering").
fn pcg_hash(number: u32) -> u32 {
    let state = number * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// Owen scrambling of a bit-reversed number: whether a bit flips depends only on the bits below it.
fn owen_scramble(bits: u32, seed: u32) -> u32 {
    var mixed = bits + seed;
    mixed ^= mixed * 0x6c50b47cu;
    mixed ^= mixed * 0xb82f1e52u;
    mixed ^= mixed * 0xc7afe638u;
    return mixed ^ (mixed * 0x8d22f6e6u);
}

fn unit_floats(bits: vec2u) -> vec2f {
    return vec2f(bits >> vec2u(8u)) / 16777216.0;
}

// The next two dimensions, in [0, 1) and stratified over the samples.
fn next_2d() -> vec2f {
    sampler_seed = pcg_hash(sampler_seed);
    let index = reverseBits(owen_scramble(reverseBits(sampler_index), sampler_seed));
    // Sobol's second dimension: its generator matrix is Pascal's triangle, modulo 2.
    var second = index ^ ((index >> 1u) & 0x55555555u);
    second ^= (second >> 2u) & 0x33333333u;
    second ^= (second >> 4u) & 0x0f0f0f0fu;
    second ^= (second >> 8u) & 0x00ff00ffu;
    second ^= second >> 16u;
    return unit_floats(vec2u(reverseBits(owen_scramble(index, sampler_seed * 0x9e3779b9u)), reverseBits(owen_scramble(second, sampler_seed * 0x85ebca6bu))));
}

// Two unstratified random numbers that do not advance the sampler. `purpose` keeps different uses independent.
fn random_2d(purpose: u32) -> vec2f {
    let first = pcg_hash(pcg_hash(sampler_seed + purpose) + sampler_index);
    return unit_floats(vec2u(first, pcg_hash(first)));
}
