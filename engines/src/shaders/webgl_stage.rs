//! One whole stage of a WebGL 2 program: an entry point as a library, under declarations and a `main` of our own.
//!
//! naga's `main` would pass the outputs through a struct, and keep each uniform in a block. Ours has plain variables,
//! and no `flat` varying, which is very slow on iPhones. It flips y, so that rows count from the top as in wgpu.

use super::{
    Language,
    library::{Library, PREFIX, parse},
};
use anyhow::{Context, Result, bail};
use naga::{AddressSpace, Binding, BuiltIn, Handle, Module, ScalarKind, ShaderStage, Type, TypeInner};
use std::fmt::Write;

const PREAMBLE: &str = "#version 300 es\nprecision highp float;\nprecision highp int;\n";
/// WebGL 2 numbers each draw's instances from 0.
const FIRST_INSTANCE: &str = "uniform uint first_instance;\n";
/// Converts from wgpu's clip space, whose depth runs from 0 to 1, and flips y.
const TO_CLIP_SPACE: &str = "    gl_Position.yz = vec2(-gl_Position.y, gl_Position.z * 2.0 - gl_Position.w);\n";

/// Translates an entry point to GLSL ES 3.00. A uniform is named by its variable and its members, as in `view_m_size`,
/// and a texture by its own name after the prefix.
pub fn webgl_stage(source: &str, entry_point: &str) -> Result<String> {
    let module = parse(source)?;
    let entry = module.entry_points.iter().find(|entry| entry.name == entry_point);
    let entry = entry.with_context(|| format!("the shader has no entry point `{entry_point}`"))?;
    let is_vertex = entry.stage == ShaderStage::Vertex;
    let (mut declarations, mut arguments, mut after) = (String::new(), Vec::new(), String::new());

    let mut variable = |(binding, ty, _): Bound, is_input: bool| -> Result<String> {
        let location = match binding {
            Binding::Location { location, .. } => location,
            Binding::BuiltIn(BuiltIn::Position { .. }) if is_input => return Ok("gl_FragCoord".into()),
            Binding::BuiltIn(BuiltIn::Position { .. }) => return Ok("gl_Position".into()),
            Binding::BuiltIn(BuiltIn::VertexIndex) => return Ok("uint(gl_VertexID)".into()),
            Binding::BuiltIn(BuiltIn::InstanceIndex) => {
                declarations += FIRST_INSTANCE;
                return Ok("uint(gl_InstanceID) + first_instance".into());
            }
            Binding::BuiltIn(other) => bail!("WebGL 2 has no {other:?}"),
        };
        let (layout, role) = match (is_vertex, is_input) {
            (true, true) => (format!("layout(location = {location}) "), "attribute"),
            (false, false) => (format!("layout(location = {location}) "), "target"),
            _ => (String::new(), "varying"),
        };
        let way = if is_input { "in" } else { "out" };
        writeln!(declarations, "{layout}{way} {} {role}{location};", type_name(&module, ty)?)?;
        Ok(format!("{role}{location}"))
    };
    for argument in &entry.function.arguments {
        for input in bindings(&module, (&argument.name, argument.ty, &argument.binding)) {
            arguments.push(variable(input, true)?);
        }
    }
    let result = entry.function.result.as_ref().context("the entry point returns nothing")?;
    let (mut before, mut assigned) = (String::new(), String::new());
    for (number, output) in bindings(&module, (&None, result.ty, &result.binding)).into_iter().enumerate() {
        let (kind, target) = (type_name(&module, output.1)?, variable(output, false)?);
        if result.binding.is_some() {
            assigned = format!("{target} = ");
        } else {
            // The members of a struct come back through `inout` arguments.
            writeln!(before, "    {kind} result{number} = {kind}(0);")?;
            writeln!(after, "    {target} = result{number};")?;
            arguments.push(format!("result{number}"));
        }
    }

    let uniforms = module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::Uniform);
    let uniforms: Vec<String> = uniforms.filter_map(|(_, global)| global.name.clone()).collect();
    let library = Library::of_module(module.clone(), &[entry_point])?.without_structs()?;
    for (_, global) in library.module.global_variables.iter() {
        let name = global.name.as_deref().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or_default();
        if uniforms.iter().any(|whole| name.split(super::split_structs::MEMBER_SEPARATOR).next() == Some(whole)) {
            writeln!(declarations, "uniform {} {name};", type_name(&library.module, global.ty)?)?;
            writeln!(before, "    {PREFIX}{name} = {name};")?;
        }
    }
    let (functions, clip) = (library.write(Language::Glsl)?, if is_vertex { TO_CLIP_SPACE } else { "" });
    let call = format!("    {assigned}{PREFIX}{entry_point}({});\n", arguments.join(", "));
    Ok(format!("{PREAMBLE}{functions}{declarations}\nvoid main() {{\n{before}{call}{after}{clip}}}\n"))
}

/// An input or an output of an entry point, with its type and its name.
type Bound = (Binding, Handle<Type>, Option<String>);

/// An argument or a result itself or, if it is a struct, its members.
pub(super) fn bindings(
    module: &Module,
    (name, ty, own): (&Option<String>, Handle<Type>, &Option<Binding>),
) -> Vec<Bound> {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().flat_map(|member| bindings(module, (&member.name, member.ty, &member.binding))).collect()
        }
        _ => own.iter().map(|binding| (binding.clone(), ty, name.clone())).collect(),
    }
}

fn type_name(module: &Module, ty: Handle<Type>) -> Result<String> {
    let names = |kind| match kind {
        ScalarKind::Sint => ("int", "i"),
        ScalarKind::Uint => ("uint", "u"),
        _ => ("float", ""),
    };
    Ok(match module.types[ty].inner {
        TypeInner::Scalar(scalar) => names(scalar.kind).0.into(),
        TypeInner::Vector { size, scalar } => format!("{}vec{}", names(scalar.kind).1, size as u8),
        TypeInner::Matrix { columns, rows, .. } => format!("mat{}x{}", columns as u8, rows as u8),
        ref other => bail!("a uniform or a varying cannot be {other:?}"),
    })
}
