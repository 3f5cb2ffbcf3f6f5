// One path traced sample of a pixel that shows the subject. The pass supplies
//   fn add_sample(pixel: vec2u, light: vec4f, clean: vec3f)   `clean` is the part of the light that has no noise
//   fn add_guide(pixel: vec2u, guide: Guide)

// A sample is split into slices, to keep each submission short. A slice takes every `group_step`th workgroup, so all
// slices cost about the same.
struct Slice {
    // This sample's subpixel offset.
    offset: vec2f,
    // Where the film lies in the whole picture.
    corner: vec2u,
    first_group: u32,
    group_step: u32,
    // The number of photons in the whole sample.
    photons: u32,
    // The number of environments: 2 if the props have their own, and otherwise 1.
    room_count: u32,
    mean_light: f32,
    // How many samples the film holds already.
    samples: u32,
    // 1 for a frame in motion, and otherwise 0. It has very few samples, so each square of four pixels shares one sequence.
    is_moving: u32,
    tail_bounces: i32,
    // For `paused_paths.wgsl`: how many paths can wait, and as 0 or 1, whether pixels start paths and whether paths may wait.
    slots: u32,
    starts_paths: u32,
    keeps_paths: u32,
}

@group(2) @binding(3) var<uniform> slice: Slice;

// A metal with a lower alpha than this is so sharp a mirror that what its ray meets can guide the denoiser.
const MIRROR_ALPHA = 0.02;

fn start_sampler(pixel: vec2u) {
    let place = pixel + slice.corner;
    let square = place >> vec2u(slice.is_moving);
    let within = place - (square << vec2u(slice.is_moving));
    sampler_index = (view.sample << (2u * slice.is_moving)) + 2u * within.y + within.x;
    sampler_seed = pcg_hash(square.x + pcg_hash(square.y));
}

fn trace_pixel(primary: PrimaryHit, pixel: vec2u) {
    var radiance = vec3f(0.0);
    var clean = vec3f(0.0);
    // The channels share one sampler seed, so their paths diverge only through dispersion.
    for (var channel_index = 0; channel_index < 3; channel_index++) {
        channel = vec3f(vec3i(channel_index) == vec3i(0, 1, 2)) * f32(CHANNEL_PATHS);
        start_sampler(pixel);
        start_path(primary);
        let found = follow_path();
        if !CHANNEL_PATHS || !has_crossed_stone {
            radiance = found;
            clean = first_vertex.radiance;
            break;
        }
        radiance += channel * found;
        clean += channel * first_vertex.radiance;
    }
    add_to_pixel(primary, pixel, radiance, clean);
}

// `clean` is what the first vertex found.
fn add_to_pixel(primary: PrimaryHit, pixel: vec2u, radiance: vec3f, clean: vec3f) {
    let is_mirror = primary.surface.metallic == 1.0 && alpha_of(primary.surface) < MIRROR_ALPHA;
    // Even a polished prop has noise: a few of its rays go far from the mirror's direction.
    let shown = over_background(primary, pixel, vec4f(radiance, 1.0));
    add_sample(pixel, shown, shown.rgb - primary.opacity * (radiance - clean * f32(!primary.is_prop)));
    if AOVS && slice.samples < GUIDE_SAMPLES {
        if primary.is_prop {
            add_guide(pixel, Guide(primary.normal, select(primary.surface.base_colour, first_vertex.blocked, is_mirror), 0.0));
        } else {
            add_guide(pixel, Guide(first_vertex.heading, first_vertex.blocked, 1.0));
        }
    }
}

// What `clean_sums` holds of one sample: the radiance that has no noise, and in w the square of the rest.
fn clean_and_noise(radiance: vec3f, clean: vec3f) -> vec4f {
    let kept = min(without_nan(vec4f(clean, 0.0)).rgb, radiance);
    let noisy = radiance - kept;
    return vec4f(kept, min(dot(noisy, noisy) / 3.0, 1e30));
}
