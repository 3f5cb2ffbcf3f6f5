//! Our WGSL, for other engines. No shader is written twice: naga translates the source that the renderer runs.

mod library;
mod record;
mod split_structs;
mod webgl_stage;
mod write;

pub use library::{Library, PREFIX};
pub use record::{Layouts, leaves};
pub use split_structs::MEMBER_SEPARATOR;
pub use webgl_stage::webgl_stage;
pub use write::Language;

use anyhow::{Context, Result};
use gemcube_model::{options::Tracer, wording::setting};
use gemcube_render::Portable;
use gemcube_shaders::{Switch, Variant, inclusion_rows, layout::Optics, sources::portable_light_loop};
use glam::Vec4;
use library::HostFunction;
use serde_json::Value;

pub(crate) const fn host(name: &'static str, parameters: &'static str, result: &'static str) -> HostFunction {
    HostFunction { name, parameters, result }
}

const ENVIRONMENT: HostFunction = host("environment", "direction: vec3f", "vec3f");
pub const RECORD_ROW: HostFunction = host("record_row", "number: u32", "vec4f");
pub const SCENE_AT: HostFunction = host("scene_at", "place: vec2f", "vec4f");
const INCLUSION: HostFunction = host("inclusion_row", "number: u32", "vec4f");
const TEXEL: HostFunction = host("baked_texel", "direction: vec3f", "vec4f");
const FACETS: [HostFunction; 3] = [
    host("facet_cell", "direction: vec3f", "u32"),
    host("facet_entry", "number: u32", "vec4f"),
    host("cleft_normal", "", "vec3f"),
];

/// The tracer to export with the light loop when the user asks for `tracer`. It must need only a bake.
pub fn walk_for(tracer: Tracer) -> Result<Tracer> {
    let wanted = if tracer == Tracer::Auto { Tracer::Baked } else { tracer };
    let refusal =
        || format!("`{tracer}` needs more than a bake: export {} baked, distance or cheap", setting("tracer"));
    portable_light_loop(Variant::default(), wanted).map(|_| wanted).with_context(refusal)
}

/// Where a light loop finds the inclusions of its stones.
#[derive(Clone, Copy, PartialEq)]
pub enum Inclusions {
    /// The exported file embeds the first stone's inclusions.
    Embedded,
    /// The host defines `inclusion_row`.
    FromHost,
}

/// The light loop and one tracer, with no bindings. Its `gem_saved_optics` returns the first stone's material.
pub fn light_loop(portable: &Portable, tracer: Tracer, language: Language, inclusions: Inclusions) -> Result<String> {
    let (tracer, scene) = (walk_for(tracer)?, portable.shot.scene());
    let mut optics = *portable.materials().first().context("it has no stone")?;
    // Any bake may be used with the file, so it has to allow for a cleft.
    let mut source = portable_light_loop(portable.variant.with(Switch::Clefts, true), tracer).unwrap_or_default();
    let mut supplied = [&[ENVIRONMENT][..], if tracer == Tracer::Baked { &FACETS[..] } else { &[TEXEL] }].concat();
    if inclusions == Inclusions::Embedded {
        let rows = inclusion_rows(&scene.shapes[scene.stones[0].shape], portable.shot.look().materials.clarity);
        let own = &rows[optics.first_inclusion as usize..optics.inclusions_end as usize];
        source += &saved_inclusions(own);
        optics = Optics { first_inclusion: 0, inclusions_end: own.len() as u32, ..optics };
    } else {
        supplied.push(INCLUSION);
    }
    source += &saved_optics(&Layouts::new()?.material(&optics)?);

    let wanted = ["stone_radiance", "saved_optics", "cube_level", "on_print", "cube_texel"];
    let code =
        Library::new(&source, &wanted[..if tracer == Tracer::Baked { 5 } else { 4 }], &supplied)?.write(language)?;
    let names: Vec<String> = supplied.iter().map(|function| format!("{PREFIX}{}", function.name)).collect();
    Ok(format!(
        "// The light loop of gemcube {}, with the `{tracer}` walk. It is generated: export it again to change it.\n\
         // Define {}.\n\
         // Then call {PREFIX}stone_radiance(entry, incoming, normal, {PREFIX}saved_optics()), with every vector\n\
         // in the stone's unit space: (point - centre) / radius.\n\
         // {PREFIX}environment may read {PREFIX}exit_position, and {PREFIX}exit_spread in radians.\n\n{code}",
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

/// `inclusion_row` as a switch, since glslang rejects the way in which naga writes a constant array in HLSL.
fn saved_inclusions(rows: &[Vec4]) -> String {
    let case = |(number, row): (usize, &Vec4)| {
        format!("        case {number}u {{ row = vec4f({:?}, {:?}, {:?}, {:?}); }}\n", row.x, row.y, row.z, row.w)
    };
    let cases: String = rows.iter().enumerate().map(case).collect();
    format!(
        "fn inclusion_row(number: u32) -> vec4f {{\n    var row: vec4f;\n    switch number {{\n{cases}        default {{}}\n    }}\n    return row;\n}}\n"
    )
}
