//! Removes the code that a variant's constants switch off. A driver would drop it too, but only after it has inlined
//! every call in it, which is most of the time that a shader takes to compile.

use std::collections::HashMap;
use wgpu::naga::{
    self, Arena, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Statement, UnaryOperator,
};

/// The source as a module without its dead branches, or `None` if it does not parse.
pub fn pruned(source: &str) -> Option<Module> {
    let mut module = naga::front::wgsl::parse_str(source).ok()?;
    let Module { functions, entry_points, constants, global_expressions, .. } = &mut module;
    let switch = |(handle, constant): (_, &naga::Constant)| match global_expressions[constant.init] {
        Expression::Literal(Literal::Bool(is_on)) => Some((handle, is_on)),
        _ => None,
    };
    let switches = constants.iter().filter_map(switch).collect();
    let entries = entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let Function { body, expressions, local_variables, named_expressions, .. } = function;
        Pruner { switches: &switches, expressions, local_variables, temporaries: HashMap::new() }.prune(body);
        // A name would keep an expression of a removed branch alive.
        named_expressions.clear();
    }
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    Some(module)
}

struct Pruner<'a> {
    switches: &'a HashMap<Handle<naga::Constant>, bool>,
    expressions: &'a Arena<Expression>,
    local_variables: &'a Arena<LocalVariable>,
    /// naga stores the result of `&&` and `||` in a nameless variable, just before it is read. This is its value, if
    /// all the stores that are left agree on one.
    temporaries: HashMap<Handle<LocalVariable>, Option<bool>>,
}

impl Pruner<'_> {
    fn prune(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            match &mut statement {
                Statement::If { condition, accept, reject } => match self.known(*condition) {
                    Some(is_true) => {
                        let taken = if is_true { accept } else { reject };
                        self.prune(taken);
                        block.append(taken);
                        if block.last().is_some_and(Statement::is_terminator) {
                            return;
                        }
                        continue;
                    }
                    None => [accept, reject].into_iter().for_each(|branch| self.prune(branch)),
                },
                Statement::Block(inner) => self.prune(inner),
                Statement::Loop { body, .. } => self.prune(body),
                Statement::Store { pointer, value } => {
                    if let Some(temporary) = self.temporary(*pointer) {
                        let value = self.known(*value);
                        let earlier = self.temporaries.entry(temporary).or_insert(value);
                        *earlier = value.filter(|_| *earlier == value);
                    }
                }
                _ => {}
            }
            block.push(statement, span);
        }
    }

    fn known(&self, expression: Handle<Expression>) -> Option<bool> {
        match self.expressions[expression] {
            Expression::Literal(Literal::Bool(value)) => Some(value),
            Expression::Constant(constant) => self.switches.get(&constant).copied(),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => self.known(expr).map(|value| !value),
            Expression::Load { pointer } => *self.temporaries.get(&self.temporary(pointer)?)?,
            _ => None,
        }
    }

    fn temporary(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        let Expression::LocalVariable(variable) = self.expressions[pointer] else { return None };
        self.local_variables[variable].name.is_none().then_some(variable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_model::options::{Mode, Tracer};
    use gemcube_shaders::{TableForm, Variant, sources, tracer_bit};

    #[test]
    fn pruning_keeps_what_a_variant_can_reach_and_no_more() {
        let source = "const ON = true; const OFF = false; var<private> x: bool;
        fn kept_a() {} fn kept_b() {} fn kept_c() {} fn kept_d() {} fn kept_e() {} fn dead() {}
        @compute @workgroup_size(1) fn main() {
            if OFF && x { dead(); } else if x && (OFF || !ON) { dead(); } else { kept_a(); }
            loop { if x || ON { kept_b(); } else { dead(); } if ON && x { kept_c(); } else { break; } }
            var own = OFF;
            loop { if own { kept_d(); break; } own = ON; }
            if !(OFF && x) { kept_e(); return; }
            dead();
        }";
        let module = pruned(source).unwrap();
        let names = module.functions.iter().map(|(_, function)| function.name.as_deref().unwrap());
        assert_eq!(names.collect::<Vec<_>>(), ["kept_a", "kept_b", "kept_c", "kept_d", "kept_e"]);

        let baked =
            pruned(&sources::trace_pass(Variant::new(tracer_bit(Tracer::Baked), Mode::Beauty), TableForm::Buffers));
        let has = |name| {
            baked.iter().flat_map(|module| module.functions.iter()).any(|own| own.1.name.as_deref() == Some(name))
        };
        assert_eq!(["baked_hit_from", "sdf_hit", "exact_hit", "refract_wave"].map(has), [true, false, false, false]);
    }
}
