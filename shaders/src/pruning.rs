//! Removes the code that a variant's constants switch off. A driver would drop it too, but only after it has inlined
//! every call in it, which is most of the time that a shader takes to compile.

use naga::{Arena, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Statement, UnaryOperator};
use std::collections::HashMap;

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
