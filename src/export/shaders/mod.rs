//! Our WGSL, for other engines. Nothing here is a second copy: naga translates what we run.

mod record;
mod source;
mod translate;

pub use record::{Layouts, leaves};
pub use source::{Wgsl, WgslName};
pub use translate::Language;

use crate::{
    render::{
        Shot,
        shader::{PORTABLE_LIGHT_LOOP, Variant, WALKS},
    },
    settings::Tracer,
};
use anyhow::{Context, Result};
use glam::Vec4;
use serde_json::Value;

const ENVIRONMENT: &str = "fn environment(direction: vec3f) -> vec3f";
const INCLUSION: &str = "fn inclusion_row(number: u32) -> vec4f";
const TEXEL: &str = "fn baked_texel(direction: vec3f) -> vec4f";
const FACETS: [&str; 3] =
    ["fn facet_cell(direction: vec3f) -> u32", "fn facet_entry(number: u32) -> vec4f", "fn cleft_normal() -> vec3f"];

/// The walk that leaves with the light loop when the user asks for this tracer.
pub fn walk_for(tracer: Tracer) -> Result<(Tracer, &'static str)> {
    let wanted = if tracer == Tracer::Auto { Tracer::Baked } else { tracer };
    let walk = WALKS.into_iter().find(|walk| walk.0 == wanted);
    walk.with_context(|| format!("`{tracer}` needs more than a bake: export --tracer baked, distance or cheap"))
}

/// The light loop and one walk, with no bindings. `saved_optics` in it returns the first stone's optics.
///
/// The file holds the rows of these inclusions. Given none, it asks its host for them.
pub fn light_loop(shot: &Shot, tracer: Tracer, language: Language, inclusions: Option<&[Vec4]>) -> Result<String> {
    let (tracer, walk) = walk_for(tracer)?;
    let stone = shot.stone_records_in_radiance().into_iter().next().context("it has no stone")?;
    let mut optics = Layouts::of(shot)?.read("Stone", &stone)?["optics"].take();
    (optics["first_inclusion"], optics["inclusions_end"]) = (0.into(), inclusions.map_or(0, <[_]>::len).into());
    // Any bake may be used with the file, so it has to allow for a cleft.
    let header = Variant { clefts: true, ..shot.variant() }.header();
    let next_hit = format!(
        "fn next_hit(origin: vec3f, direction: vec3f) -> Hit {{\n    return {tracer}_hit(origin, direction);\n}}\n"
    );
    let inclusion_row = inclusions.map(saved_inclusions).unwrap_or_default();
    let wgsl = Wgsl([&header, PORTABLE_LIGHT_LOOP, walk, &next_hit, &inclusion_row, &saved_optics(&optics)].join("\n"));

    let mut supplied = [&[ENVIRONMENT][..], if tracer == Tracer::Baked { &FACETS[..] } else { &[TEXEL] }].concat();
    supplied.extend(inclusions.is_none().then_some(INCLUSION));
    let (code, prefix) = match language {
        Language::Wgsl => (wgsl.0, ""),
        _ => (language.library(wgsl, &["stone_radiance", "saved_optics"], &supplied)?, translate::PREFIX),
    };
    let names: Vec<String> = supplied.iter().map(|function| format!("{prefix}{}", function.name())).collect();
    Ok(format!(
        "// The light loop of gemcube {}, with the `{tracer}` walk. It is generated: export it again to change it.\n\
         // Define {}.\n\
         // Then call {prefix}stone_radiance(entry, incoming, normal, {prefix}saved_optics()), with every vector\n\
         // in the stone's unit space: (point - centre) / radius.\n\n{code}",
        env!("CARGO_PKG_VERSION"),
        names.join(", "),
    ))
}

fn saved_optics(optics: &Value) -> String {
    let assignment = |(path, numbers): (String, Vec<serde_json::Number>)| match &numbers[..] {
        [number] => format!("    optics{path} = {number};\n"),
        _ => {
            let parts: Vec<String> = numbers.iter().map(ToString::to_string).collect();
            format!("    optics{path} = vec{}({});\n", parts.len(), parts.join(", "))
        }
    };
    let assignments: String = leaves(optics).into_iter().map(assignment).collect();
    format!("fn saved_optics() -> Optics {{\n    var optics: Optics;\n{assignments}    return optics;\n}}\n")
}

/// A switch, since glslang rejects the way in which naga writes a constant array in HLSL.
fn saved_inclusions(rows: &[Vec4]) -> String {
    let case = |(number, row): (usize, &Vec4)| {
        format!("        case {number}u {{ row = vec4f({:?}, {:?}, {:?}, {:?}); }}\n", row.x, row.y, row.z, row.w)
    };
    let cases: String = rows.iter().enumerate().map(case).collect();
    format!(
        "{INCLUSION} {{\n    var row: vec4f;\n    switch number {{\n{cases}        default {{}}\n    }}\n    return row;\n}}\n"
    )
}
