//! Assembles each shader from its WGSL files.

use crate::variant::{Switch, TableForm, Variant, constants};
use gemcube_model::{
    Absorption, Phenomenon,
    environment::HEAD_SHADOW_DEGREES,
    options::{ToneMap, Tracer},
    showpiece,
};

macro_rules! wgsl {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../", $file, ".wgsl")), "\n"),*) };
}

const LIGHT_LOOP: &str = wgsl!("optics", "effects", "birefringence", "footprint", "behind", "light");
const TRACERS: &str =
    wgsl!("tracers/cheap", "tracers/distance", "tracers/baked", "tracers/sdf", "tracers/bvh", "tracers/exact");
const HOST: &str = wgsl!("light_return", "host/stones", "host/view", "host/environment");
const OWN_BINDINGS: &str = wgsl!("host/cube_array", "host/stone_buffer", "host/view_binding");
const WEB_BINDINGS: &str = wgsl!("host/flat_cubes", "web/records", "host/view_binding");
const DENOISER: &str = wgsl!("traced/guides", "traced/resolve_record", "traced/denoiser");
const PROPS: &str = wgsl!("bsdf", "host/props");
const RAYS: &str = wgsl!("piece/rays", "piece/materials", "piece/probe");
/// For a host with no integrator, whose stones see the room alone.
const STONES_ALONE: &str = wgsl!("host/no_surroundings", "host/always_split");
const ONTO_FILM: &str = wgsl!("passes/fullscreen", "passes/accumulate");
pub const ENGINE_ROWS: &str = wgsl!("host/engine_rows");
const NOISE: &str = wgsl!("noise");
const POST: &str = wgsl!("passes/fullscreen", "backdrop_place", "passes/post", "passes/glints");

/// Everything up to `shade_stone`, with no entry point. `bindings` must define `baked_texel`, and also `stone_at` and
/// `view` unless the pass does.
fn hosted_light_loop(variant: Variant, form: TableForm, bindings: &str) -> String {
    let [full, none] = HEAD_SHADOW_DEGREES;
    let constants = format!(
        "const HEAD_RADIANS = radians(vec2f({full:?}, {none:?}));\nconst TABLE_WIDTH = {}u;\nconst BVH_STACK = {}u;\n\
         const LEAST_HALF_SIZE = {}u;\nconst FACE_UP_PATH = {:?};\n",
        TableForm::WIDTH,
        gemcube_bake::internal::Bvh::MAX_PENDING,
        gemcube_bake::internal::Bvh::LEAST_HALF_SIZE,
        Absorption::FACE_UP_PATH
    );
    let tables = match form {
        TableForm::Buffers => wgsl!("host/buffers"),
        TableForm::Textures => wgsl!("host/textures", "tracers/cells"),
    };
    let stones = if variant.has(Switch::LoneStone) { wgsl!("host/lone_stone") } else { wgsl!("host/any_stone") };
    let milky = if variant.has(Switch::Scattering) { milky() } else { wgsl!("milky/none").into() };
    [&variant.header(), &constants, LIGHT_LOOP, NOISE, tables, bindings, stones, TRACERS, HOST, &milky].concat()
}

fn milky() -> String {
    constants("PHENOMENON", |phenomenon: Phenomenon| phenomenon as u32) + wgsl!("milky/milky", "milky/phenomena")
}

fn tone() -> String {
    constants("TONE_MAP", |tone_map: ToneMap| tone_map as u32) + wgsl!("tone")
}

fn patterns() -> String {
    constants("PATTERN", |pattern: gemcube_model::Pattern| pattern as u32) + wgsl!("detail", "patterns")
}

/// What both rasterisers share.
fn rasterising() -> String {
    patterns() + NOISE + wgsl!("host/view", "host/view_binding", "host/packing", "host/transform", "passes/prop_maps")
}

pub fn raster_pass(in_ground: bool, is_detailed: bool) -> String {
    format!("const IN_GROUND = {in_ground};\nconst DETAILED = {is_detailed};\n")
        + &rasterising()
        + wgsl!("passes/raster")
}

pub fn software_raster_pass() -> String {
    rasterising() + wgsl!("passes/software_raster")
}

/// The integrator over the G-buffer, less what its surroundings supply.
fn integrator(variant: Variant, form: TableForm, bindings: &str) -> String {
    let backdrop = if variant.has(Switch::Backdrop) {
        wgsl!("backdrop_place", "host/backdrop")
    } else {
        wgsl!("host/no_backdrop")
    };
    let over_gbuffer =
        wgsl!("host/ground", "host/miss", "host/packing", "host/gbuffer", "piece/hit", "integrator/path");
    [&hosted_light_loop(variant, form, bindings), PROPS, backdrop, over_gbuffer].concat()
}

/// Up to `sample_at`, with `none` or `baked` surroundings.
fn real_time(variant: Variant, form: TableForm, bindings: &str) -> String {
    let rays = if variant.reads_piece() { RAYS } else { wgsl!("piece/no_rays") };
    let exits = if variant.has(Switch::Probes) { wgsl!("integrator/baked") } else { wgsl!("integrator/none") };
    let paths = wgsl!("host/always_split", "integrator/real_time", "passes/shade");
    [&integrator(variant, form, bindings), rays, exits, paths].concat()
}

pub fn shade_pass(variant: Variant, form: TableForm) -> String {
    real_time(variant, form, OWN_BINDINGS) + ONTO_FILM + wgsl!("passes/pixel_lists", "passes/sorted")
}

/// Up to `trace_pixel`, with `traced` surroundings.
fn path_traced(variant: Variant, form: TableForm, bindings: &str) -> String {
    let paths = wgsl!("piece/varied", "traced/sampler", "traced/light_sampling", "integrator/traced");
    let scattering =
        if variant.has(Switch::Scattering) { wgsl!("traced/scattering") } else { wgsl!("traced/no_scattering") };
    let pixel = wgsl!("traced/guides", "traced/pixel");
    [&integrator(variant, form, bindings), RAYS, &patterns(), paths, scattering, pixel].concat()
}

pub fn trace_pass(variant: Variant, form: TableForm) -> String {
    path_traced(variant, form, OWN_BINDINGS)
        + wgsl!("traced/caustics", "traced/paused_paths", "traced/tiles", "passes/pixel_lists", "passes/trace")
}

/// Up to `baked_probe_texel`. Of `variant`, only what rays can meet matters.
fn probe_baking(variant: Variant, form: TableForm, bindings: &str) -> String {
    // A probe holds uvs even while no prop has a texture, since it outlives a change of material.
    let variant = variant.with(Switch::Probes, true).with(Switch::Occlusion, true).with(Switch::Textures, true);
    let own = wgsl!("bsdf", "host/packing", "piece/hit", "piece/probe_baking");
    [&hosted_light_loop(variant, form, bindings), STONES_ALONE, RAYS, own].concat()
}

pub fn probes_pass(variant: Variant, form: TableForm) -> String {
    probe_baking(variant, form, OWN_BINDINGS) + wgsl!("passes/bake_probes")
}

/// What `retouching.wgsl` draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
pub enum PassKind {
    Mask,
    Shadow,
    Depth,
    Normals,
}

pub fn retouching_pass(kind: PassKind, form: TableForm) -> String {
    let variant = Variant::default().with(Switch::Mirror, true);
    let header = constants("PASS", |kind: PassKind| kind as u32) + &format!("const PASS = {}u;\n", kind as u32);
    let own = wgsl!("bsdf", "host/ground", "host/miss", "host/packing", "host/gbuffer", "passes/retouching");
    [&header, &hosted_light_loop(variant, form, OWN_BINDINGS), STONES_ALONE, own, ONTO_FILM].concat()
}

pub fn resolve_pass() -> String {
    [DENOISER, wgsl!("traced/tiles", "passes/resolve", "passes/convergence", "passes/denoise")].concat()
}

pub fn temporal_pass() -> String {
    wgsl!("host/view", "host/view_binding", "traced/guides", "passes/temporal").into()
}

pub fn showpiece_pass() -> String {
    let planes = showpiece::wedge().into_iter();
    let field = planes
        .map(|plane| format!("dot(vec4f({:?}, {:?}, {:?}, {:?}), p)", plane.x, plane.y, plane.z, -plane.w))
        .reduce(|all, plane| format!("max({all}, {plane})"))
        .unwrap_or_default();
    let axes = showpiece::crystal_axes().map(|axis| format!("{:?}, {:?}, {:?}", axis.x, axis.y, axis.z)).join(", ");
    format!("const SHOWPIECE_AXES = mat3x3f({axes});\nfn wedge_field(p: vec4f) -> f32 {{ return {field}; }}\n")
        + wgsl!("optics", "host/view", "host/view_binding", "passes/showpiece")
        + ONTO_FILM
}

pub fn post_pass() -> String {
    tone() + wgsl!("host/film_sums") + POST + wgsl!("passes/post_in_compute")
}

/// The colour encoding that the application's render target expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Encoding {
    Linear,
    /// Tone mapped, for a format that encodes sRGB by itself.
    ToneMapped,
    Srgb,
}

pub fn forward_pass(variant: Variant, form: TableForm, encoding: Encoding) -> String {
    let (tone_maps, encodes) = (encoding != Encoding::Linear, encoding == Encoding::Srgb);
    format!("const TONE_MAPS = {tone_maps};\nconst ENCODES_SRGB = {encodes};\n")
        + &hosted_light_loop(variant.for_one_sample(), form, OWN_BINDINGS)
        + &tone()
        + STONES_ALONE
        + wgsl!("passes/forward")
}

pub fn screen_pass() -> String {
    wgsl!("passes/fullscreen", "passes/screen").into()
}

/// [`shade_pass`] with WebGL 2's bindings. The caller appends `unpack_stone`.
pub fn web_shade_pass(variant: Variant) -> String {
    real_time(variant, TableForm::Textures, WEB_BINDINGS) + wgsl!("web/shade")
}

/// Likewise [`trace_pass`], less the photons, which need atomics.
pub fn web_trace_pass(variant: Variant) -> String {
    path_traced(variant.with(Switch::Photons, false), TableForm::Textures, WEB_BINDINGS) + wgsl!("web/trace")
}

/// Likewise [`probes_pass`].
pub fn web_probes_pass(variant: Variant) -> String {
    probe_baking(variant, TableForm::Textures, WEB_BINDINGS) + wgsl!("web/bake_probes")
}

pub fn web_denoise_pass() -> String {
    [DENOISER, wgsl!("web/denoise")].concat()
}

/// The shading of one stone or prop, with no entry point. The caller appends `unpack_stone` and `unpack_view`.
pub fn engine_shading(variant: Variant) -> String {
    let light_loop = hosted_light_loop(variant.for_one_sample(), TableForm::Textures, wgsl!("host/flat_cubes"));
    light_loop + wgsl!("host/always_split") + PROPS + ENGINE_ROWS + wgsl!("host/engine")
}

/// [`post_pass`] with WebGL 2's bindings.
pub fn web_post_pass() -> String {
    tone() + wgsl!("web/film_means") + POST
}

/// The light loop with one tracer and no bindings. It calls `environment` with directions in the stone's unit space.
/// `None` for a tracer that needs more than a bake.
pub fn portable_light_loop(variant: Variant, tracer: Tracer) -> Option<String> {
    Some(unbound_light_loop(variant, tracer)? + wgsl!("host/local_environment"))
}

/// The shader of the kit for any engine. The caller appends `unpack_optics`.
pub fn kit_shading(variant: Variant) -> String {
    unbound_light_loop(variant, Tracer::Baked).unwrap_or_default() + wgsl!("host/kit")
}

/// `display`, which turns radiance into sRGB.
pub fn kit_tone(exposure: f32, tone_map: ToneMap) -> String {
    let mapped = format!("tone_mapped({exposure:?} * radiance, {}u)", tone_map as u32);
    tone() + &format!("fn display(radiance: vec3f) -> vec3f {{ return srgb_from_linear({mapped}); }}\n")
}

fn unbound_light_loop(variant: Variant, tracer: Tracer) -> Option<String> {
    let walk = match tracer {
        Tracer::Cheap => wgsl!("tracers/cheap"),
        Tracer::Distance => wgsl!("tracers/distance"),
        Tracer::Baked => wgsl!("tracers/cube_texel", "tracers/cells", "tracers/baked"),
        _ => return None,
    };
    let next_hit =
        format!("fn next_hit(origin: vec3f, direction: vec3f) -> Hit {{ return {tracer}_hit(origin, direction); }}\n");
    Some([&variant.for_one_sample().header(), LIGHT_LOOP, STONES_ALONE, walk, &next_hit].concat())
}
