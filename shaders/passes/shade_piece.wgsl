// Shades the G-buffer with baked surroundings: a stone's exits march its visibility probe. A prop traces one ray
// through the BVHs, and a stone that this ray hits is shaded like a primary hit.

const THROUGH_STONE = 0.7;

// The fraction of the environment's light that reaches a diffuse prop past an occluder. The occluder is not shaded: all
// pixels share one sample's random numbers, so its image would stay on the prop as streaks.
fn transmittance_past(hit: SurfaceHit) -> vec3f {
    if PROPS && hit.kind == PROP {
        return SECOND_BOUNCE * material_of(hit).surface.base_colour;
    }
    return THROUGH_STONE * piece_row(piece.first_stone + 2u * hit.number + 1u).rgb;
}

fn sample_at(pixel: vec2u) -> vec4f {
    return sample_of(read_gbuffer(pixel), pixel);
}

fn sample_of(primary: PrimaryHit, pixel: vec2u) -> vec4f {
    if primary.is_empty {
        return miss_radiance(primary.origin, primary.direction, vec2f(pixel));
    }
    return over_background(primary, pixel, shaded(primary));
}

fn shaded(primary: PrimaryHit) -> vec4f {
    var point = primary.origin + primary.depth * primary.direction;
    var incoming = normalize(primary.direction);
    var normal = primary.normal;
    var number = primary.instance;
    var light = PropLight(vec3f(0.0), vec3f(0.0), vec3f(1.0), incoming);
    if primary.is_prop {
        light = prop_light(incoming, normal, primary.surface, specular_of_instance(number));
        var hit: SurfaceHit;
        if OCCLUSION && piece.probe_steps > 0u {
            // The larger ray offset also clears the triangles under an interpolated normal.
            point += (ray_offset_at(primary.depth) + 0.25 * RAY_OFFSET * piece.subject.w) * normal;
            hit = intersect(point, light.direction);
        }
        if hit.kind == MISS {
            return vec4f(light.unoccluded, 1.0);
        } else if primary.surface.metallic < 0.5 {
            return vec4f(mix(light.occluded, light.unoccluded, transmittance_past(hit)), 1.0);
        } else if hit.kind == PROP {
            return vec4f(light.occluded + light.throughput * radiance_from_room(hit, light.direction, 0.0), 1.0);
        }
        point += hit.distance * light.direction;
        incoming = light.direction;
        normal = hit.normal;
        number = hit.number;
    }
    probe = probe_of(number);
    return vec4f(light.occluded + light.throughput * shade_stone(number, point, incoming, normal), 1.0);
}
