//! WGSL to a library of GLSL or HLSL functions, to paste into someone else's shader.
//!
//! naga writes whole shaders only. So each function that the host supplies gets a stub, and an
//! entry point calls the wanted ones; afterwards the stubs become prototypes and the entry point goes.

use super::source::{Wgsl, WgslName, after_name};
use anyhow::{Context, Result, bail};
use naga::{
    AddressSpace, ArraySize, Module, Type, TypeInner,
    back::{glsl, hlsl},
    valid::{ModuleInfo, ValidationFlags, Validator},
};
use std::num::NonZeroU32;

/// Engines have their own `PI` and `fresnel`.
pub const PREFIX: &str = "gem_";
const ENTRY: &str = "keep_all";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
    /// ES 3.00, as in WebGL 2.
    Glsl,
    /// Shader model 5, as in Direct3D 11.
    Hlsl,
}

impl Language {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "wgsl" => Some(Self::Wgsl),
            "glsl" => Some(Self::Glsl),
            "hlsl" => Some(Self::Hlsl),
            _ => None,
        }
    }

    /// The `wanted` functions and all that they use. `supplied` are the signatures of the host's
    /// functions. Buffers become plain variables, of one element, which the host fills.
    pub fn library(self, mut wgsl: Wgsl, wanted: &[&str], supplied: &[&str]) -> Result<String> {
        for signature in supplied {
            let result = signature.rsplit("-> ").next().unwrap_or_default();
            wgsl.0 += &format!("{signature} {{ return {result}(); }}\n");
        }
        let calls = wanted.iter().map(|name| wgsl.call_to(name)).collect::<Result<String>>()?;
        wgsl.0 += &format!("@fragment fn {ENTRY}() {{ {calls} }}");

        let mut module = wgsl.parse()?;
        module.entry_points.retain(|entry| entry.name == ENTRY);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        unbind_buffers(&mut module);
        prefix_names(&mut module);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let info = Validator::new(ValidationFlags::all(), Default::default()).validate(&module)?;
        let (mut code, entry) = match self {
            Self::Glsl => (write_glsl(&module, &info)?, "void main(".into()),
            Self::Hlsl => (write_hlsl(&module, &info)?, format!("void {ENTRY}(")),
            Self::Wgsl => bail!("WGSL needs no translation"),
        };
        code.truncate(code.find(&entry).context("naga wrote no entry point")?);
        for signature in supplied {
            let function = after_name(&code, &format!(" {PREFIX}{}(", signature.name()))?;
            let parameters = code[function.clone()].find(')').unwrap_or_default();
            code.replace_range(function.start + parameters + 1..function.end, ";");
        }
        Ok(code)
    }
}

fn unbind_buffers(module: &mut Module) {
    for (_, global) in module.global_variables.iter_mut().filter(|(_, global)| global.space != AddressSpace::Handle) {
        (global.space, global.binding) = (AddressSpace::Private, None);
        if let TypeInner::Array { base, size: ArraySize::Dynamic, stride } = module.types[global.ty].inner {
            let inner = TypeInner::Array { base, size: ArraySize::Constant(NonZeroU32::MIN), stride };
            global.ty = module.types.insert(Type { name: None, inner }, Default::default());
        }
    }
}

fn prefix_names(module: &mut Module) {
    let prefixed =
        |prefix: &str, name: &mut Option<String>| name.iter_mut().for_each(|name| name.insert_str(0, prefix));
    module.functions.iter_mut().for_each(|(_, function)| prefixed(PREFIX, &mut function.name));
    module.global_variables.iter_mut().for_each(|(_, global)| prefixed(PREFIX, &mut global.name));
    module.constants.iter_mut().for_each(|(_, constant)| prefixed("GEM_", &mut constant.name));
    let named = module.types.iter().filter(|(_, kind)| kind.name.is_some());
    for (handle, mut kind) in named.map(|(handle, kind)| (handle, kind.clone())).collect::<Vec<_>>() {
        prefixed("Gem", &mut kind.name);
        module.types.replace(handle, kind);
    }
}

/// With no `#version` or precision lines, and with textures under their own names.
fn write_glsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let version = glsl::Version::Embedded { version: 300, is_webgl: true };
    let options = glsl::Options { version, ..Default::default() };
    let stage =
        glsl::PipelineOptions { shader_stage: naga::ShaderStage::Fragment, entry_point: ENTRY.into(), multiview: None };
    let mut code = String::new();
    let reflection = glsl::Writer::new(&mut code, module, info, &options, &stage, Default::default())?.write()?;
    for (written, mapping) in reflection.texture_mapping {
        code = code.replace(&written, module.global_variables[mapping.texture].name.as_deref().unwrap_or(&written));
    }
    let is_preamble = |line: &&str| line.is_empty() || line.starts_with("#version") || line.starts_with("precision");
    Ok(code.lines().skip_while(is_preamble).flat_map(|line| [line, "\n"]).collect())
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_0,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut code = String::new();
    hlsl::Writer::new(&mut code, &options, &Default::default()).write(module, info, None)?;
    Ok(code)
}
