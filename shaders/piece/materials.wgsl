// The materials that a ray finds, in `piece_rows`. `piece/rows.rs` lays them out.

@group(3) @binding(2) var prop_colours: texture_2d_array<f32>;

// The rows of what only some props have: alpha, a pattern, and the maps and layers of `detail.wgsl`.
const EXTRA_ROWS = 7u;
// The alpha factor of a prop that is not see-through.
const OPAQUE = 1e9;
// Metal that is seen as white is no lighter than this, which sets a small stone off from its seat.
const NEUTRAL_GREY = 0.73;

// Two rows: base colour and roughness; then metallic, specular, the texture's layer or -1, and an entry of the draw
// order. In material n, that entry is the scene's prop that is drawn as prop instance n.
fn material_row(prop: u32, row: u32) -> vec4f {
    return piece_row(piece.first_material + 2u * prop + row);
}

fn extra_row(prop: u32, row: u32) -> vec4f {
    return piece_row(piece.first_extra + EXTRA_ROWS * prop + row);
}

// A texel of one layer of the array, or white for the layer -1.
fn texel_of(layer: f32, uv: vec2f) -> vec4f {
    if !TEXTURES || layer < 0.0 {
        return vec4f(1.0);
    }
    return textureSampleLevel(prop_colours, linear_sampler, fract(uv), u32(layer), 0.0);
}

fn surface_of(hit: SurfaceHit) -> Surface {
    let colour = material_row(hit.number, 0u);
    let rest = material_row(hit.number, 1u);
    var base_colour = colour.rgb * texel_of(rest.z, hit.uv).rgb;
    if NEUTRAL_STONES {
        base_colour = mix(base_colour, vec3f(min(base_colour.g, NEUTRAL_GREY)), neutrality * step(0.5, rest.x) * view.neutral_stones);
    }
    return Surface(base_colour, rest.x, colour.a, rest.y);
}

// A watch's glass shows its gold hands as they are.
fn neutrality_through(number: u32) -> f32 {
    return f32(!probe_of(number).is_pane);
}

fn is_see_through(prop: u32) -> bool {
    return SEE_THROUGH && extra_row(prop, 0u).x < OPAQUE;
}

// The probability that a ray stops at this hit.
fn opacity_of(hit: SurfaceHit) -> f32 {
    let factor_and_cutoff = extra_row(hit.number, 0u);
    let alpha = factor_and_cutoff.x * max(texel_of(material_row(hit.number, 1u).z, hit.uv).a, 1.0 / OPAQUE);
    return select(f32(alpha >= factor_and_cutoff.y), min(alpha, 1.0), factor_and_cutoff.y < 0.0);
}

fn specular_of_instance(instance: u32) -> f32 {
    return material_row(u32(material_row(instance - piece.stone_count, 1u).w), 1u).y;
}

// The colour that a stone transmits along a typical path, and in w its index of refraction.
fn neighbour_of(number: u32) -> vec4f {
    return piece_row(piece.first_stone + 2u * number + 1u);
}
