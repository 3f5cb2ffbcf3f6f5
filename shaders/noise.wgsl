// Procedural noise in three dimensions.

// Hashes a cell to three numbers from 0 to 1 (Jarzynski and Olano's pcg3d).
fn pcg3d(cell: vec3f) -> vec3f {
    var bits = bitcast<vec3u>(vec3i(cell)) * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        bits.x += bits.y * bits.z;
        bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y;
        bits ^= bits >> vec3u(16u);
    }
    return vec3f(bits) / 4294967296.0;
}

// The nearest feature point of Worley noise.
fn worley_point(point: vec3f) -> vec3f {
    var nearest = vec4f(0.0, 0.0, 0.0, 99.0);
    for (var step = 0; step < 27; step++) {
        let cell = floor(point) + vec3f(vec3i(step, step / 3, step / 9) % 3 - 1);
        let seed = cell + pcg3d(cell);
        nearest = select(nearest, vec4f(seed, distance(seed, point)), distance(seed, point) < nearest.w);
    }
    return nearest.xyz;
}

// Three channels of smooth value noise, from 0 to 1.
fn value_noise(point: vec3f) -> vec3f {
    let along = smoothstep(vec3f(0.0), vec3f(1.0), fract(point));
    var sum = vec3f(0.0);
    for (var step = 0; step < 8; step++) {
        let corner = vec3f(vec3i(step, step / 2, step / 4) % 2);
        let weights = mix(1.0 - along, along, corner);
        sum += weights.x * weights.y * weights.z * pcg3d(floor(point) + corner);
    }
    return sum;
}
