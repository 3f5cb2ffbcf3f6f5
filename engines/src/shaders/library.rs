//! Turns a whole shader into a library of functions for another engine's shader, by passes over naga's IR.

use super::split_structs::split_structs;
use anyhow::{Context, Result, anyhow};
use naga::{
    AddressSpace, EntryPoint, Expression, Function, Module, Span, Statement, TypeInner,
    compact::{KeepUnused, compact},
    valid::{ModuleInfo, ValidationFlags, Validator},
};

/// Prefixed to exported names, since engines have their own `PI` and `fresnel`.
pub const PREFIX: &str = "gem_";
/// A dummy entry point that calls the wanted functions, so that compaction keeps them.
pub const ENTRY: &str = "keep_all";

/// A function that the host defines.
#[derive(Clone, Copy)]
pub struct HostFunction {
    pub name: &'static str,
    pub parameters: &'static str,
    pub result: &'static str,
}

/// Some functions and all that they use. Every name has a prefix, nothing has a binding, and uniforms are private
/// variables for the host to fill.
pub struct Library {
    pub(super) module: Module,
    /// The names of the host's functions. The IR has no function without a body, so each has a stub.
    pub(super) stubs: Vec<String>,
}

pub fn parse(source: &str) -> Result<Module> {
    naga::front::wgsl::parse_str(source).map_err(|error| anyhow!(error.emit_to_string(source)))
}

impl Library {
    /// Extracts the `wanted` functions from some WGSL. They may be entry points.
    pub fn new(source: &str, wanted: &[&str], supplied: &[HostFunction]) -> Result<Self> {
        let stub = |HostFunction { name, parameters, result }: &HostFunction| {
            format!("fn {name}({parameters}) -> {result} {{ return {result}(); }}\n")
        };
        let mut library = Self::of_module(parse(&(supplied.iter().map(stub).collect::<String>() + source))?, wanted)?;
        let is_kept = |name: &String| library.module.functions.iter().any(|(_, own)| own.name.as_ref() == Some(name));
        library.stubs = supplied.iter().map(|function| format!("{PREFIX}{}", function.name)).filter(is_kept).collect();
        Ok(library)
    }

    pub(super) fn of_module(mut module: Module, wanted: &[&str]) -> Result<Self> {
        demote_entry_points(&mut module);
        call_from_entry_point(&mut module, wanted)?;
        unbind(&mut module);
        compact(&mut module, KeepUnused::No);
        prefix_names(&mut module);
        Ok(Self { module, stubs: Vec::new() })
    }

    /// Splits structs into separate variables, to avoid a precision bug on phones: see `split_structs`.
    pub fn without_structs(mut self) -> Result<Self> {
        split_structs(&mut self.module)?;
        compact(&mut self.module, KeepUnused::No);
        Ok(self)
    }

    /// The names of the textures that the library reads.
    pub fn textures(&self) -> Vec<String> {
        let globals = self.module.global_variables.iter().map(|(_, global)| global);
        let textures = globals.filter(|global| matches!(self.module.types[global.ty].inner, TypeInner::Image { .. }));
        textures.filter_map(|global| global.name.clone()).collect()
    }

    /// Renames a texture or a sampler, for a host that has its own name for it. Give both names without the prefix.
    #[must_use]
    pub fn with_global_renamed(mut self, from: &str, to: &str) -> Self {
        let names = self.module.global_variables.iter_mut().filter_map(|(_, global)| global.name.as_mut());
        names.filter(|name| name.strip_prefix(PREFIX) == Some(from)).for_each(|name| *name = format!("{PREFIX}{to}"));
        self
    }
}

pub(super) fn validate(module: &Module) -> Result<ModuleInfo> {
    Ok(Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, Default::default()).validate(module)?)
}

fn demote_entry_points(module: &mut Module) {
    for EntryPoint { name, mut function, .. } in std::mem::take(&mut module.entry_points) {
        function.name = Some(name);
        function.arguments.iter_mut().for_each(|argument| argument.binding = None);
        function.result.iter_mut().for_each(|result| result.binding = None);
        module.functions.append(function, Span::UNDEFINED);
    }
}

fn call_from_entry_point(module: &mut Module, wanted: &[&str]) -> Result<()> {
    let mut caller = Function { name: Some(ENTRY.into()), ..Function::default() };
    for &name in wanted {
        let found = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name));
        let (function, called) = found.with_context(|| format!("the shader has no function `{name}`"))?;
        let mut add = |expression| caller.expressions.append(expression, Span::UNDEFINED);
        let arguments = called.arguments.iter().map(|argument| add(Expression::ZeroValue(argument.ty))).collect();
        let result = called.result.as_ref().map(|_| add(Expression::CallResult(function)));
        caller.body.push(Statement::Call { function, arguments, result }, Span::UNDEFINED);
    }
    // Parsing an empty entry point gives the right defaults for its other fields.
    let empty = parse(&format!("@fragment fn {ENTRY}() {{}}"))?.entry_points;
    module.entry_points.extend(empty.into_iter().map(|entry| EntryPoint { function: caller.clone(), ..entry }));
    Ok(())
}

/// Removes bindings, so that naga writes each texture under its own name, and makes uniforms private.
fn unbind(module: &mut Module) {
    for (_, global) in module.global_variables.iter_mut() {
        global.binding = None;
        if global.space == AddressSpace::Uniform {
            global.space = AddressSpace::Private;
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
