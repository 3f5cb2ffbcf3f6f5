// Bakes the stones' visibility probes, whose texels lie end to end. `probe.wgsl` has their format.

fn owner_of(texel: u32) -> u32 {
    var range = vec2u(0u, piece.stone_count);
    while range.y - range.x > 1u {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(range.x, middle), vec2u(middle, range.y), probe_of(middle).first_texel <= texel);
    }
    return range.x;
}

// Rays start where they leave the stone's surface, so the probe never records metal inside the stone.
fn bake_texel(root: u32, direction: vec3f) -> vec4u {
    let own_hit = nearest_triangle(root, vec3f(0.0), direction, false);
    let surface = select(own_hit.distance, 0.0, own_hit.row == 0u);
    let facet = select(table_row(root + own_hit.row).xyz, direction, own_hit.row == 0u);
    let world_direction = stone.world_from_unit * direction;
    var origin = above_stone(surface * direction, facet);
    var first: SurfaceHit;
    var span = vec2f(surface, FARTHEST);
    for (var layer = 0; layer < 2; layer++) {
        let hit = intersect(origin, world_direction);
        if hit.kind == MISS {
            break;
        }
        let t = span.x + hit.distance / stone.radius;
        if layer == 1 {
            span.y = select(1.2 * span.x, max(t, 1.2 * span.x), first.is_solid);
            break;
        }
        first = hit;
        if is_buried(hit, stone.radius) {
            span = vec2f(0.0, t);
            first.normal = stone.world_from_unit * -facet;
            break;
        } else if hit.kind == STONE {
            span = vec2f(t, t + stone_at(hit.number).radius / stone.radius);
            break;
        }
        span.x = t;
        origin += hit.distance * world_direction - piece.ray_offset * hit.face;
    }
    if first.kind == MISS {
        return vec4u();
    }
    let normal = pack_normal(first.normal * stone.world_from_unit);
    return vec4u(pack2x16unorm(span / (1.0 + span)), normal, (first.kind << KIND_BITS) + first.number, pack2x16unorm(fract(first.uv)));
}

fn baked_probe_texel(texel: u32) -> vec4u {
    let number = owner_of(texel);
    let probe = probe_of(number);
    let cell = vec2u((texel - probe.first_texel) % probe.side, (texel - probe.first_texel) / probe.side);
    if cell.y >= probe.side {
        return vec4u();
    }
    stone = stone_at(number);
    opacity_threshold = 0.5;
    return bake_texel(probe.root, normalize(oct_decode((vec2f(cell) + 0.5) / f32(probe.side))));
}
