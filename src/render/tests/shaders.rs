//! The WGSL itself. No GPU is needed.

use crate::{
    render::{
        layout::LAYOUTS,
        shader::{self, Variant, tracer_bit},
    },
    settings::Tracer,
};
use strum::VariantArray;
use wgpu::naga;

/// With WebGPU's default capabilities only.
fn validated(source: &str) -> naga::Module {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|fault| panic!("{}", fault.emit_to_string(source)));
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|fault| panic!("{}", fault.emit_to_string(source)));
    module
}

#[test]
fn every_pass_is_valid_with_every_tracer() {
    for (&tracer, tables_in_textures) in Tracer::VARIANTS.iter().zip([true, false].into_iter().cycle()) {
        let variant =
            Variant { tracers: tracer_bit(tracer), lone_stone: tracer == Tracer::Baked, ..Variant::default() };
        assert_eq!(validated(&variant.shade_pass(tables_in_textures)).entry_points.len(), 3);
    }
    assert!(!validated(&shader::surfaces_pass()).entry_points.is_empty());
}

#[test]
fn rust_structs_have_the_names_and_offsets_of_their_wgsl_twins() {
    let modules = [validated(&Variant::default().shade_pass(false)), validated(&shader::develop_pass())];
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

#[cfg(feature = "cli")]
#[test]
fn the_light_loop_and_the_walks_translate_to_glsl_es_300() {
    use naga::back::glsl;
    const HOST: &str = "
        @group(0) @binding(0) var texels: texture_cube<f32>;
        @group(0) @binding(1) var texel_sampler: sampler;
        @group(0) @binding(2) var entries: texture_2d<f32>;
        fn baked_texel(direction: vec3f) -> vec4f { return textureSampleLevel(texels, texel_sampler, direction, 0.0); }
        fn environment(direction: vec3f) -> vec3f { return baked_texel(direction).rgb; }
        fn facet_cell(direction: vec3f) -> u32 { return u32(baked_texel(direction).x); }
        fn facet_entry(number: u32) -> vec4f { return textureLoad(entries, vec2u(number, 0u), 0); }
        fn inclusion_row(number: u32) -> vec4f { return facet_entry(number); }
        fn cleft_normal() -> vec3f { return vec3f(0.0); }
        @fragment fn main(@location(0) point: vec3f) -> @location(0) vec4f {
            var optics: Optics;
            return vec4f(stone_radiance(point, point, point, optics), 1.0);
        }";
    for (tracer, walk) in shader::WALKS {
        let next_hit = format!(
            "fn next_hit(origin: vec3f, direction: vec3f) -> Hit {{ return {tracer}_hit(origin, direction); }}"
        );
        let module =
            validated(&[&Variant::default().header(), shader::PORTABLE_LIGHT_LOOP, walk, &next_hit, HOST].concat());
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
            .validate(&module)
            .unwrap();
        let options =
            glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
        let stage = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Fragment,
            entry_point: "main".into(),
            multiview: None,
        };
        let mut glsl = String::new();
        glsl::Writer::new(&mut glsl, &module, &info, &options, &stage, Default::default()).unwrap().write().unwrap();
        assert!(
            glsl.starts_with("#version 300 es")
                && glsl.contains(&format!("{tracer}_hit("))
                && !glsl.contains("textureGather")
        );
    }
}
