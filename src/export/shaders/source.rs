//! Edits to our own WGSL, which ends each function with a brace on a line of its own.

use anyhow::{Context, Result, anyhow};
use std::ops::Range;

pub struct Wgsl(pub String);

pub trait WgslName {
    /// The name in `fn name(…)`.
    fn name(&self) -> &str;
}

impl WgslName for str {
    fn name(&self) -> &str {
        self.split_once("fn ").and_then(|(_, rest)| rest.split('(').next()).unwrap_or(self)
    }
}

/// From a function's opening parenthesis to the end of its body. naga's output has the same form.
pub fn after_name(code: &str, opening: &str) -> Result<Range<usize>> {
    let start = code.find(opening).with_context(|| format!("the shader has no `{opening}`"))? + opening.len() - 1;
    let length = code[start..].find("\n}").with_context(|| format!("`{opening}` has no end"))?;
    Ok(start..start + length + 2)
}

impl Wgsl {
    /// Puts these declarations in the place of the function that they define.
    pub fn replacing(mut self, declarations: &str) -> Result<Self> {
        let opening = format!("\nfn {}(", declarations.name());
        let Range { start, end } = after_name(&self.0, &opening)?;
        self.0.replace_range(start + 2 - opening.len()..end, declarations);
        Ok(self)
    }

    /// Makes plain functions of the entry points.
    pub fn without_stages(self) -> Self {
        let marks = ["@vertex", "@fragment", "@location(0)", "@builtin(vertex_index)", "@builtin(instance_index)"];
        Self(marks.iter().fold(self.0, |source, mark| source.replace(mark, "")))
    }

    /// Statements that call a function with zeros, so that it counts as used.
    pub fn call_to(&self, name: &str) -> Result<String> {
        let rest = &self.0[after_name(&self.0, &format!("\nfn {name}("))?];
        let parameters = rest[1..].split(')').next().unwrap_or_default();
        let zeros: Vec<String> =
            parameters.split(',').filter_map(|one| one.split_once(':')).map(|(_, kind)| format!("{kind}()")).collect();
        Ok(format!("{name}({});", zeros.join(",")))
    }

    pub fn parse(&self) -> Result<naga::Module> {
        naga::front::wgsl::parse_str(&self.0).map_err(|fault| anyhow!(fault.emit_to_string(&self.0)))
    }
}
