// Caustics, by light tracing. A camera path rarely finds a small light through a stone, so photons start at the lights
// and are splatted onto the film.
//
// Photons carry exactly the paths that go from a light to a stone or to the subject's metal, and end with a diffuse
// bounce into the camera. Camera paths skip those, so nothing is counted twice.

// The fixed-point value of the environment's mean radiance.
const SPLAT_UNIT = 1024.0;
// The spread of refractive index within one channel, in units of half the red-to-blue difference.
const CHANNEL_WIDTH = 1.4;

// Whether a photon could land in this pixel.
fn receives_caustics(primary: PrimaryHit, pixel: vec2u) -> bool {
    if primary.is_empty {
        return GROUND && ground_shadow(primary.origin, primary.direction, vec2f(pixel)) > 0.0;
    }
    return primary.is_prop && primary.surface.metallic < 0.5;
}

fn splats_at(pixel: vec2u) -> vec3f {
    let first = 3u * (pixel.y * view.size.x + pixel.x);
    let sums = vec3u(atomicLoad(&tallies[first]), atomicLoad(&tallies[first + 1u]), atomicLoad(&tallies[first + 2u]));
    return vec3f(sums) * slice.mean_light / SPLAT_UNIT;
}

// Connects a photon's hit to the camera and, if the hit is visible, splats its diffuse reflection onto the film.
fn splat(point: vec3f, normal: vec3f, power: vec3f, is_ground: bool) {
    let clip = view.clip_from_world * vec4f(point, 1.0);
    // `pixel` is relative to this sample's jittered rays. Adding the jitter gives the place on the film.
    let pixel = on_film(clip);
    let place = pixel + slice.offset;
    let depth = dot(view.depth_plane, vec4f(point, 1.0));
    let ray = view.ray_direction * vec3f(pixel, 1.0);
    let to_eye = -normalize(ray);
    let cosine = dot(normal, to_eye);
    if clip.w <= 0.0 || any(place < vec2f(0.0)) || any(place >= vec2f(view.size)) || cosine <= 0.0 {
        return;
    }
    var colour = diffuse_weight(path.surface, cosine);
    if is_ground {
        // The ground is only a shadow on the background, so a caustic shows only within the shadow, and fades at its
        // rim.
        let background_colour = select(background(-to_eye), vec3f(1.0), view.draws_background == 0u);
        colour = background_colour * min(4.0 * ground_shadow(point + to_eye, -to_eye, pixel), view.shadow) / slice.mean_light;
    }
    if all(colour == vec3f(0.0)) || nearest_hit(point + piece.ray_offset * normal, to_eye, NO_STONE).distance < depth * length(ray) {
        return;
    }
    let width = pixel_width(depth);
    let radiance = power * colour * cosine * length(ray) / (PI * width * width);
    let fixed_point = vec3u(min(radiance * SPLAT_UNIT / slice.mean_light, vec3f(1e7)) + random_2d(4u).x);
    let first = 3u * (u32(place.y) * view.size.x + u32(place.x));
    for (var channel = 0u; channel < 3u; channel++) {
        if fixed_point[channel] > 0u {
            atomicAdd(&tallies[first + channel], fixed_point[channel]);
        }
    }
}

fn trace_photon(number: u32) {
    sampler_index = number;
    sampler_seed = pcg_hash(view.sample);
    // With two environments, every other photon comes from the props' environment.
    let for_props = slice.room_count == 2u && number % 2u == 1u;
    let light = sample_light(for_props);
    if light.pdf == 0.0 {
        return;
    }
    let disc = next_2d();
    let aside = piece.subject.w * sqrt(disc.y) * vec2f(cos(2.0 * PI * disc.x), sin(2.0 * PI * disc.x));
    let area = PI * piece.subject.w * piece.subject.w * f32(slice.room_count) / f32(slice.photons);
    let power = environment_radiance(light.direction, for_props) * area / light.pdf;
    let start = piece.subject.xyz + orthonormal_basis(light.direction) * vec3f(aside, 2.1);
    add_branch(Branch(start, -light.direction, vec3f(0.0), vec3f(1.0), 0u));
    is_photon = true;
    left_stone = NO_STONE;

    let wavelength_and_opacity = next_2d();
    let wavelength = 3.0 * wavelength_and_opacity.x;
    opacity_threshold = wavelength_and_opacity.y;
    index_shift = select(CHANNEL_WIDTH * (fract(wavelength) - 0.5), 0.0, SPECTRAL);
    loop {
        let ray = branch_at(0u);
        let has_ray = branch_count > 0u;
        let has_hit = follow_branches();
        let height = view.ground_from_world * vec4f(ray.origin, 1.0);
        let climb = view.ground_from_world * vec4f(ray.direction, 0.0);
        let is_ground = GROUND && has_ray && !has_hit && path.depth > 0u && climb.z < 0.0;
        if has_hit {
            arrive();
            let is_in_its_room = slice.room_count == 1u || (path.hit.kind == PROP || (SCATTERING && stone_at(path.hit.number).scattering > 0.0)) == for_props;
            if path.depth == 1u && !(is_in_its_room && casts_caustics()) {
                return;
            }
        } else {
            path.point = ray.origin - ray.direction * height.z / climb.z;
            path.hit.face = ground_plane().xyz;
            path.throughput = ray.throughput;
        }
        if is_ground || (has_hit && path.hit.kind == PROP && path.surface.metallic < 0.5) {
            splat(path.point, path.hit.face, power * path.throughput, is_ground);
        }
        if (EXIT_FIRE || CHANNEL_PATHS) && path.hit.kind == STONE && all(channel == vec3f(0.0)) {
            channel = vec3f(vec3i(i32(wavelength)) == vec3i(0, 1, 2));
            path.throughput *= 3.0 * channel;
        }
        if !has_hit || !survives_roulette() {
            return;
        }
        scatter();
    }
}
