//! Writes a library as WGSL, GLSL, HLSL or Godot's language.
//!
//! naga writes only whole programs, with a body for every function. So what the host declares itself is cut from naga's
//! text: the stubs of its functions, GLSL's `#version` and `main`, and WGSL's textures. No other Rust code reads or
//! changes the text of a shader.

use super::library::{ENTRY, Library, validate};
use anyhow::{Context, Result};
use naga::{
    AddressSpace,
    back::{glsl, hlsl, wgsl},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
    /// ES 3.00, as in WebGL 2.
    Glsl,
    /// Shader model 5, as in Direct3D 11.
    Hlsl,
    /// Godot 4's, which is GLSL with no prototypes and no global variables.
    Godot,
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
}

impl Library {
    pub fn write(&self, language: Language) -> Result<String> {
        let mut code = match language {
            Language::Wgsl => self.wgsl()?,
            Language::Glsl => self.glsl()?,
            Language::Hlsl => self.hlsl()?,
            Language::Godot => self.glsl()?.replace("mat3x3", "mat3"),
        };
        self.stubs.iter().try_for_each(|name| leave_out_stub(language, &mut code, name))?;
        Ok(code)
    }

    fn functions_alone(&self) -> naga::Module {
        naga::Module { entry_points: Vec::new(), ..self.module.clone() }
    }

    fn wgsl(&self) -> Result<String> {
        let module = self.functions_alone();
        let code = wgsl::write_string(&module, &validate(&module)?, wgsl::WriterFlags::empty())?;
        let handles = module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::Handle);
        let declarations: Vec<_> =
            handles.filter_map(|(_, own)| Some(format!("var {}:", own.name.as_ref()?))).collect();
        let is_ours = |line: &&str| !declarations.iter().any(|declaration| line.starts_with(declaration));
        Ok(code.split_inclusive('\n').filter(is_ours).collect())
    }

    fn glsl(&self) -> Result<String> {
        let version = glsl::Version::Embedded { version: 300, is_webgl: true };
        let options = glsl::Options { version, ..Default::default() };
        let stage = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Fragment,
            entry_point: ENTRY.into(),
            multiview: None,
        };
        let (mut code, info) = (String::new(), validate(&self.module)?);
        glsl::Writer::new(&mut code, &self.module, &info, &options, &stage, Default::default())?.write()?;
        code.truncate(code.find("void main(").context("naga wrote no entry point")?);
        let is_preamble =
            |line: &&str| line.trim().is_empty() || line.starts_with("#version") || line.starts_with("precision");
        Ok(code.split_inclusive('\n').skip_while(is_preamble).collect())
    }

    fn hlsl(&self) -> Result<String> {
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V5_0,
            restrict_indexing: false,
            force_loop_bounding: false,
            ..Default::default()
        };
        let (mut code, module) = (String::new(), self.functions_alone());
        hlsl::Writer::new(&mut code, &options, &Default::default()).write(&module, &validate(&module)?, None)?;
        Ok(code)
    }
}

/// Cuts a stub down to a prototype, or removes it where there are none. naga writes a function before its callers, so the first
/// match is the definition.
fn leave_out_stub(language: Language, code: &mut String, name: &str) -> Result<()> {
    let after = |start: usize, mark: &str| Some(start + code[start..].find(mark)? + mark.len());
    let places = code.find(&format!(" {name}(")).and_then(|at| Some((at, after(at, ")")?, after(at, "\n}")?)));
    let (start, parameters_end, end) = places.with_context(|| format!("naga wrote no function `{name}`"))?;
    match language {
        Language::Wgsl => code.replace_range(start - "fn".len()..end, ""),
        Language::Godot => code.replace_range(code[..start].rfind('\n').map_or(0, |line| line + 1)..end, ""),
        _ => code.replace_range(parameters_end..end, ";"),
    }
    Ok(())
}
