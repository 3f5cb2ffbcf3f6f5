// Patterns, maps and layers at a ray's hit, as the G-buffer pass gives them to a primary hit.

// Replaces the path's plain surface and its normal. `u` are two uniform random numbers.
fn vary_surface(u: vec2f) {
    let prop = path.hit.number;
    let alpha_pattern_and_detail = extra_row(prop, 0u);
    let eye = -path.direction;
    var look = Detailed(path.surface.base_colour, path.hit.normal, path.surface.metallic, path.surface.roughness);
    if DETAILS && alpha_pattern_and_detail.w > 0.0 {
        let layers = extra_row(prop, 3u);
        let a = extra_row(prop, 4u);
        let b = extra_row(prop, 5u);
        let c = extra_row(prop, 6u);
        let gradients = uv_gradients(path.hit.row);
        let uv = path.hit.uv;
        let maps = Maps(texel_of(layers.x, uv).xyz, texel_of(layers.y, uv).xyz, texel_of(layers.z, uv).r, gradients[0], gradients[1]);
        look = detailed(Detail(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z), maps, look.colour, look.normal, eye, u);
    }
    if PATTERNS {
        let sphere = extra_row(prop, 1u);
        let in_sphere = (path.point - sphere.xyz) / max(sphere.w, 1e-20);
        look = patterned(u32(alpha_pattern_and_detail.z), look, in_sphere, extra_row(prop, 2u).xyz);
    }
    path.surface = Surface(look.colour, look.metallic, look.roughness, path.surface.specular);
    path.hit.normal = normalize(look.normal);
}
