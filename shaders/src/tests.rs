//! Checks the WGSL with naga. No GPU is needed.

use crate::{
    Switch, TableForm, Variant,
    layout::LAYOUTS,
    sources::{self, Encoding},
    tracer_bit,
};
use gemcube_model::options::{Mode, Tracer};
use naga::valid::Capabilities;
use std::path::Path;
use strum::VariantArray;

/// Validates with WebGPU's default capabilities, plus 64-bit atomics for the software rasteriser alone.
fn validated(source: &str) -> naga::Module {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut allowed = Capabilities::default();
    allowed.set(
        Capabilities::SHADER_INT64 | Capabilities::SHADER_INT64_ATOMIC_ALL_OPS,
        source == sources::software_raster_pass(),
    );
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), allowed);
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}

/// Every tracer, mode and switch, in both forms of table.
fn variants() -> impl Iterator<Item = (Variant, TableForm)> {
    let all_on =
        |variant: Variant| Switch::VARIANTS.iter().fold(variant, |variant, &switch| variant.with(switch, true));
    let plain = Tracer::VARIANTS
        .iter()
        .zip(Mode::VARIANTS.iter().cycle())
        .map(|(&tracer, &mode)| Variant::new(tracer_bit(tracer), mode));
    let variants = plain.chain([all_on(Variant::new(u32::MAX, Mode::Beauty))]);
    variants.flat_map(|variant| TableForm::VARIANTS.iter().map(move |&form| (variant, form)))
}

/// Each source, and how many entry points it has.
fn every_shader() -> Vec<(String, usize)> {
    let mut shaders = vec![
        (sources::raster_pass(false, false), 5),
        (sources::raster_pass(true, true), 5),
        (sources::showpiece_pass(), 3),
        (sources::software_raster_pass(), 4),
        (sources::post_pass(), 10),
        (sources::web_post_pass(), 6),
        (sources::screen_pass(), 2),
        (sources::resolve_pass(), 5),
        (sources::temporal_pass(), 1),
        (sources::web_shade_pass(Variant::default()) + SOME_RECORDS, 1),
        (sources::web_trace_pass(Variant::default()) + SOME_RECORDS, 1),
        (sources::web_probes_pass(Variant::default()) + SOME_RECORDS, 1),
        (sources::web_denoise_pass(), 3),
        (sources::engine_shading(Variant::default()) + SOME_RECORDS + SOME_ENGINE, 0),
        (sources::kit_shading(Variant::default()) + SOME_ENGINE, 0),
        (sources::kit_tone(2.0, Default::default()), 0),
    ];
    for ((variant, form), &encoding) in variants().zip(Encoding::VARIANTS.iter().cycle()) {
        shaders.extend([(sources::shade_pass(variant, form), 9), (sources::forward_pass(variant, form, encoding), 2)]);
        shaders.extend([(sources::trace_pass(variant, form), 6), (sources::probes_pass(variant, form), 1)]);
    }
    shaders.extend(
        sources::PassKind::VARIANTS.iter().map(|&kind| (sources::retouching_pass(kind, TableForm::Buffers), 3)),
    );
    let portable =
        Tracer::VARIANTS.iter().filter_map(|&tracer| sources::portable_light_loop(Variant::default(), tracer));
    shaders.extend(portable.map(|light_loop| (light_loop + SOME_HOST, 0)));
    shaders
}

const SOME_RECORDS: &str = "
    const STONE_ROWS = 1u;
    const VIEW_ROWS = 1u;
    fn unpack_stone(row: u32) -> Stone { return Stone(); }
    fn unpack_view(row: u32) -> View { return View(); }";

const SOME_ENGINE: &str = "
    fn record_row(number: u32) -> vec4f { return vec4f(); }
    fn scene_at(place: vec2f) -> vec4f { return vec4f(); }
    fn table_texel(x: i32, y: i32) -> vec4f { return vec4f(); }
    fn light_at(position: vec3f, direction: vec3f, spread: f32) -> vec3f { return direction; }
    fn unpack_optics(row: u32) -> Optics { return Optics(); }";

const SOME_HOST: &str = "
    fn baked_texel(direction: vec3f) -> vec4f { return direction.xyzz; }
    fn environment(direction: vec3f) -> vec3f { return direction; }
    fn facet_cell(direction: vec3f) -> u32 { return 0u; }
    fn facet_entry(number: u32) -> vec4f { return vec4f(); }
    fn inclusion_row(number: u32) -> vec4f { return vec4f(); }
    fn cleft_normal() -> vec3f { return vec3f(); }";

#[test]
fn every_shader_is_valid() {
    for (source, entry_points) in every_shader() {
        assert_eq!(validated(&source).entry_points.len(), entry_points);
    }
}

#[test]
fn every_shader_translates_for_metal_and_direct3d() {
    use naga::back::{hlsl, msl};
    for (source, entry_points) in every_shader() {
        let module = validated(&source);
        let info = naga::valid::Validator::new(Default::default(), Capabilities::all()).validate(&module).unwrap();
        let options = msl::Options { lang_version: (2, 4), ..Default::default() };
        let (_, in_metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        let mut code = String::new();
        let in_direct3d =
            hlsl::Writer::new(&mut code, &Default::default(), &Default::default()).write(&module, &info, None).unwrap();
        let written = [
            in_metal.entry_point_names.iter().flatten().count(),
            in_direct3d.entry_point_names.iter().flatten().count(),
        ];
        assert_eq!(written, [entry_points; 2], "{:?} {:?}", in_metal.entry_point_names, in_direct3d.entry_point_names);
    }
}

#[test]
fn every_file_is_in_a_shader_that_is_validated() {
    let (root, shaders) = (Path::new(env!("CARGO_MANIFEST_DIR")), every_shader());
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let paths = entries(root).flat_map(|path| entries(&path).chain([path]).collect::<Vec<_>>());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "wgsl")).collect();
    assert!(files.len() > 30);
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(shaders.iter().any(|(source, _)| source.contains(&text)), "{}", file.display());
    }
}

#[test]
fn rust_structs_have_the_names_and_offsets_of_their_wgsl_twins() {
    let forward = sources::forward_pass(Variant::default(), TableForm::Buffers, Encoding::Linear);
    let trace = sources::trace_pass(Variant::default(), TableForm::Buffers);
    let modules = [
        forward,
        trace,
        sources::raster_pass(false, true),
        sources::resolve_pass(),
        sources::temporal_pass(),
        sources::software_raster_pass(),
        sources::post_pass(),
        sources::showpiece_pass(),
    ]
    .map(|source| validated(&source));
    for &(name, size, fields) in LAYOUTS {
        let twin =
            modules.iter().flat_map(|module| module.types.iter()).find(|(_, kind)| kind.name.as_deref() == Some(name));
        let Some(naga::TypeInner::Struct { members, span }) = twin.map(|(_, kind)| &kind.inner) else {
            panic!("no struct {name}")
        };
        let members: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        let fields: Vec<_> = fields.iter().copied().filter(|(field, _)| !field.starts_with('_')).collect();
        assert_eq!((members, *span as usize), (fields, size), "{name}");
    }
}
