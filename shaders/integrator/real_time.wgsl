// The paths of `none` and `baked`, which make no random choice for each pixel, and so have no noise. Only a prop that
// is seen directly branches, along its main lobe. Whatever comes next is the last vertex.

// The share of the room's light that reaches a matt prop past a stone, and past another prop of white.
const THROUGH_STONE = 0.7;
const PAST_PROP = 0.55;
// Constant ambient occlusion at a last vertex: the fraction of the environment that the piece leaves visible.
const AMBIENT_VISIBILITY = select(1.0, 0.85, PROPS);

var<private> only_branch: Branch;

fn take_branches() -> u32 {
    return 1u;
}

fn branch_at(number: u32) -> Branch {
    return only_branch;
}

fn is_matt() -> bool {
    return path.surface.metallic < 0.5;
}

fn branch_out() -> bool {
    if !PROPS || path.hit.kind != PROP {
        return false;
    }
    let bsdf = bsdf_at(path.surface, path.direction, path.hit.normal);
    let glossy = glossy_light(bsdf);
    let diffuse = diffuse_light(bsdf);
    let origin = path.point + path.ray_offset * path.hit.face;
    left_stone = NO_STONE;
    opacity_threshold = r2_point(view.sample).y;
    if is_matt() {
        path.radiance = glossy.radiance;
        only_branch = Branch(origin, diffuse.direction, diffuse.radiance, diffuse.radiance, 0u);
    } else {
        only_branch = Branch(origin, glossy.direction, glossy.radiance + diffuse.radiance, glossy.albedo + diffuse.albedo, 0u);
    }
    return true;
}

fn goes_on() -> bool {
    return false;
}

fn last_radiance() -> vec3f {
    if path.started_on_prop && is_matt() {
        // All pixels share one sample's direction, so an image of the occluder would stay on the prop as streaks.
        if path.hit.kind == PROP {
            return PAST_PROP * surface_of(path.hit).base_colour;
        }
        return THROUGH_STONE * neighbour_of(path.hit.number).rgb;
    } else if path.started_on_prop && (!PROBES || path.hit.kind == PROP) {
        return prop_in_room(path.hit, path.direction, 0.0, vec3f(0.0), 0.0);
    }
    if FOOTPRINTS {
        pixel_at_stone = pixel_width(dot(view.depth_plane, vec4f(path.point, 1.0)));
    }
    enter_stone(path.hit.number);
    return shade_stone(path.hit.number, path.point, path.direction, path.hit.normal);
}

// The radiance that a prop sends back along a ray when the room alone lights it, from one tap for each lobe. The
// reflection is blurred by a further solid angle, and blended toward `mean` by `scrambled`.
fn prop_in_room(hit: SurfaceHit, incoming: vec3f, blur: f32, mean: vec3f, scrambled: f32) -> vec3f {
    let surface = surface_of(hit);
    let cosine = abs(dot(incoming, hit.normal));
    let mirrored = blurred_environment(incoming + 2.0 * cosine * hit.normal, filter_angle(alpha_of(surface)) + blur);
    var light = AMBIENT_VISIBILITY * glossy_weight(surface, cosine, cosine) * mix(mirrored, mean, scrambled);
    if surface.metallic < 1.0 {
        light += diffuse_weight(surface, cosine) * blurred_environment(sample_diffuse(hit.normal, r2_point(view.sample)), 1.0);
    }
    return light;
}
