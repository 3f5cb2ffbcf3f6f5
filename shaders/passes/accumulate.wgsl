// Adds one sample to the film, from a compute or a fragment shader.
//
// The pass supplies `fn sample_at(pixel: vec2u) -> vec4f`: radiance and coverage.

// Sums of radiance and coverage. Half floats could not average thousands of samples.
@group(2) @binding(1) var<storage, read_write> film: array<vec4f>;

fn add_to_film(pixel: vec2u, light: vec4f) {
    var sum = without_nan(light);
    let index = pixel.y * view.size.x + pixel.x;
    if view.sample > 0u {
        if all(sum == vec4f()) {
            return;
        }
        sum += film[index];
    }
    film[index] = sum;
}

fn accumulate(pixel: vec2u) {
    add_to_film(pixel, sample_at(pixel));
}

@compute @workgroup_size(8, 8)
fn compute(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < view.size) {
        accumulate(id.xy);
    }
}

@fragment
fn fragment(@builtin(position) place: vec4f) {
    accumulate(vec2u(place.xy));
}
