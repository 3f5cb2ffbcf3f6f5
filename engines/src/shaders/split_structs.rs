//! Scalar replacement of aggregates, over naga's IR: each member of a struct becomes a variable of its own.
//!
//! Adreno 600 GPUs keep a struct's members in 16 bits whatever their precision (KhronosGroup/WebGL issue 3351).
//! A function that returned a struct instead writes the members through pointers, appended to its arguments.

use anyhow::{Result, bail, ensure};
use naga::{
    AddressSpace, Block, Expression, Function, FunctionArgument, GlobalVariable, Handle, ImageQuery, LocalVariable,
    Module, Range, SampleLevel, Span, Statement, Type, TypeInner, UniqueArena,
};
use std::collections::HashMap;

/// Separates a variable's name from its member's.
pub const MEMBER_SEPARATOR: &str = "_m_";

/// A value of any type, with each struct taken apart.
#[derive(Clone)]
pub enum Split<T> {
    Leaf(T),
    Members(Vec<Split<T>>),
}

impl<T: Clone> Split<T> {
    /// Makes a `T` from the name and the type of each member that is not itself a struct.
    pub fn new(
        types: &UniqueArena<Type>,
        (name, ty): (&str, Handle<Type>),
        leaf: &mut impl FnMut(String, Handle<Type>) -> T,
    ) -> Self {
        let TypeInner::Struct { members, .. } = &types[ty].inner else { return Self::Leaf(leaf(name.into(), ty)) };
        let named = |member: &naga::StructMember| {
            format!("{name}{MEMBER_SEPARATOR}{}", member.name.as_deref().unwrap_or("field"))
        };
        Self::Members(members.iter().map(|member| Self::new(types, (&named(member), member.ty), leaf)).collect())
    }

    fn map<U>(&self, change: &mut impl FnMut(T) -> U) -> Split<U> {
        match self {
            Self::Leaf(leaf) => Split::Leaf(change(leaf.clone())),
            Self::Members(members) => Split::Members(members.iter().map(|member| member.map(change)).collect()),
        }
    }

    pub fn leaves(&self) -> Vec<T> {
        match self {
            Self::Leaf(leaf) => vec![leaf.clone()],
            Self::Members(members) => members.iter().flat_map(Self::leaves).collect(),
        }
    }
}

type Value = Split<Handle<Expression>>;
type Globals = HashMap<Handle<GlobalVariable>, Split<Handle<GlobalVariable>>>;

/// The module's buffers must be private variables, and its entry points take and return nothing.
/// The old types and globals are left for compaction to remove.
pub fn split_structs(module: &mut Module) -> Result<()> {
    let mut globals = Globals::new();
    for (handle, global) in module.global_variables.clone().iter().filter(|(_, own)| is_struct(&module.types, own.ty)) {
        let mut add = |name, ty| {
            module.global_variables.append(GlobalVariable { name: Some(name), ty, ..global.clone() }, Span::UNDEFINED)
        };
        globals.insert(
            handle,
            Split::new(&module.types, (global.name.as_deref().unwrap_or("global"), global.ty), &mut add),
        );
    }
    let results: Vec<_> = module.functions.iter().map(|(_, own)| own.result.as_ref().map(|result| result.ty)).collect();
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    for function in functions.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function)) {
        *function = Rewriter::rewritten(function, &mut module.types, &globals, &results)?;
    }
    Ok(())
}

fn is_struct(types: &UniqueArena<Type>, ty: Handle<Type>) -> bool {
    matches!(types[ty].inner, TypeInner::Struct { .. })
}

/// Builds the new form of one function.
#[derive(Default)]
struct Rewriter {
    new: Function,
    /// For each old expression: its replacement, and the new expressions to emit in its place.
    values: Vec<(Value, Vec<Handle<Expression>>)>,
    /// For each call that returned a struct, by its old result: pointers to the variables that receive the members.
    receivers: HashMap<Handle<Expression>, Vec<Handle<Expression>>>,
    /// The pointers through which this function returns a struct.
    outputs: Option<Vec<Handle<Expression>>>,
}

impl Rewriter {
    /// `results` holds the old result type of each of the module's functions.
    fn rewritten(
        old: &Function,
        types: &mut UniqueArena<Type>,
        globals: &Globals,
        results: &[Option<Handle<Type>>],
    ) -> Result<Function> {
        let mut this = Self::default();
        this.new.name.clone_from(&old.name);
        let arguments: Vec<Value> = (old.arguments.iter())
            .map(|argument| {
                let name = argument.name.as_deref().unwrap_or("argument");
                match types[argument.ty].inner {
                    TypeInner::Pointer { base, .. } => this.add_arguments(types, (name, base), true),
                    _ => this.add_arguments(types, (name, argument.ty), false),
                }
            })
            .collect();
        match &old.result {
            Some(result) if is_struct(types, result.ty) => {
                this.outputs = Some(this.add_arguments(types, ("result", result.ty), true).leaves());
            }
            result => this.new.result.clone_from(result),
        }
        let locals: Vec<_> = (old.local_variables.iter())
            .map(|(_, local)| this.add_locals(types, (local.name.as_deref().unwrap_or("local"), local.ty)))
            .collect();

        for (handle, expression) in old.expressions.iter() {
            let first = this.new.expressions.len();
            let value = match *expression {
                Expression::FunctionArgument(index) => arguments[index as usize].clone(),
                Expression::LocalVariable(local) => this.each(&locals[local.index()], Expression::LocalVariable),
                Expression::GlobalVariable(global) if globals.contains_key(&global) => {
                    this.each(&globals[&global], Expression::GlobalVariable)
                }
                Expression::ZeroValue(ty) => {
                    this.each(&Split::new(types, ("", ty), &mut |_, ty| ty), Expression::ZeroValue)
                }
                Expression::Load { pointer } => this.load(&this.value(pointer)),
                Expression::Compose { ty, ref components } if is_struct(types, ty) => {
                    Split::Members(components.iter().map(|&component| this.value(component)).collect())
                }
                Expression::AccessIndex { base, index } if let Split::Members(members) = this.value(base) => {
                    members[index as usize].clone()
                }
                Expression::CallResult(called)
                    if let Some(ty) = results[called.index()].filter(|&ty| is_struct(types, ty)) =>
                {
                    let received = this.add_locals(types, ("returned", ty));
                    let pointers = this.each(&received, Expression::LocalVariable);
                    this.receivers.insert(handle, pointers.leaves());
                    this.load(&pointers)
                }
                _ => Split::Leaf(this.add(this.with_new_operands(expression.clone())?)),
            };
            let made = this.new.expressions.iter().skip(first).filter(|(_, made)| !made.needs_pre_emit());
            let made = made.map(|(handle, _)| handle).collect();
            this.values.push((value, made));
        }

        for ((_, local), leaves) in old.local_variables.iter().zip(&locals) {
            let starts = local.init.iter().flat_map(|&init| this.value(init).leaves()).collect::<Vec<_>>();
            leaves
                .leaves()
                .into_iter()
                .zip(starts)
                .for_each(|(leaf, init)| this.new.local_variables[leaf].init = Some(init));
        }
        for (&handle, name) in &old.named_expressions {
            if let (Split::Leaf(leaf), made) = &this.values[handle.index()]
                && made.contains(leaf)
            {
                this.new.named_expressions.insert(*leaf, name.clone());
            }
        }
        this.new.body = this.block(&old.body)?;
        Ok(this.new)
    }

    fn add(&mut self, expression: Expression) -> Handle<Expression> {
        self.new.expressions.append(expression, Span::UNDEFINED)
    }

    fn each<T: Clone>(&mut self, split: &Split<T>, expression: impl Fn(T) -> Expression) -> Value {
        split.map(&mut |leaf| self.add(expression(leaf)))
    }

    fn load(&mut self, pointers: &Value) -> Value {
        self.each(pointers, |pointer| Expression::Load { pointer })
    }

    fn add_arguments(
        &mut self,
        types: &mut UniqueArena<Type>,
        whole: (&str, Handle<Type>),
        are_pointers: bool,
    ) -> Value {
        Split::new(types, whole, &mut |name, ty| (name, ty)).map(&mut |(name, mut ty)| {
            if are_pointers {
                let inner = TypeInner::Pointer { base: ty, space: AddressSpace::Function };
                ty = types.insert(Type { name: None, inner }, Span::UNDEFINED);
            }
            self.new.arguments.push(FunctionArgument { name: Some(name), ty, binding: None });
            self.add(Expression::FunctionArgument(self.new.arguments.len() as u32 - 1))
        })
    }

    fn add_locals(&mut self, types: &UniqueArena<Type>, whole: (&str, Handle<Type>)) -> Split<Handle<LocalVariable>> {
        Split::new(types, whole, &mut |name, ty| {
            self.new.local_variables.append(LocalVariable { name: Some(name), ty, init: None }, Span::UNDEFINED)
        })
    }

    fn value(&self, old: Handle<Expression>) -> Value {
        self.values[old.index()].0.clone()
    }

    fn leaf(&self, old: Handle<Expression>) -> Result<Handle<Expression>> {
        let Split::Leaf(leaf) = self.value(old) else { bail!("a struct is used whole, as in an array") };
        Ok(leaf)
    }

    /// Remaps the operands of an expression that involves no struct.
    fn with_new_operands(&self, mut expression: Expression) -> Result<Expression> {
        use Expression as E;
        let operands: Vec<&mut Handle<Expression>> = match &mut expression {
            E::Literal(_) | E::Constant(_) | E::GlobalVariable(_) | E::CallResult(_) => Vec::new(),
            E::Compose { components, .. } => components.iter_mut().collect(),
            E::AccessIndex { base: only, .. }
            | E::Splat { value: only, .. }
            | E::Swizzle { vector: only, .. }
            | E::Unary { expr: only, .. }
            | E::Derivative { expr: only, .. }
            | E::Relational { argument: only, .. }
            | E::As { expr: only, .. } => vec![only],
            E::Access { base: left, index: right } | E::Binary { left, right, .. } => vec![left, right],
            E::Select { condition, accept, reject } => vec![condition, accept, reject],
            E::Math { arg, arg1, arg2, arg3, .. } => {
                [Some(arg), arg1.as_mut(), arg2.as_mut(), arg3.as_mut()].into_iter().flatten().collect()
            }
            E::ImageQuery { image, query: ImageQuery::Size { level } } => [image].into_iter().chain(level).collect(),
            E::ImageLoad { image, coordinate, array_index, sample, level } => {
                [image, coordinate].into_iter().chain(array_index).chain(sample).chain(level).collect()
            }
            E::ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
                let level = match level {
                    SampleLevel::Auto | SampleLevel::Zero => Vec::new(),
                    SampleLevel::Exact(level) | SampleLevel::Bias(level) => vec![level],
                    SampleLevel::Gradient { x, y } => vec![x, y],
                };
                [image, sampler, coordinate]
                    .into_iter()
                    .chain(array_index)
                    .chain(offset)
                    .chain(level)
                    .chain(depth_ref)
                    .collect()
            }
            other => bail!("WebGL 2 has no {other:?}"),
        };
        for operand in operands {
            *operand = self.leaf(*operand)?;
        }
        Ok(expression)
    }

    fn block(&self, old: &Block) -> Result<Block> {
        let mut statements = Vec::new();
        for statement in old {
            statements.extend(self.statements(statement)?);
        }
        Ok(Block::from_vec(statements))
    }

    fn statements(&self, old: &Statement) -> Result<Vec<Statement>> {
        let emits = |old: Handle<Expression>| {
            self.values[old.index()].1.iter().map(|&new| Statement::Emit(Range::new_from_bounds(new, new)))
        };
        let stores = |pointers: Vec<Handle<Expression>>, value: Handle<Expression>| {
            let values = self.value(value).leaves();
            ensure!(pointers.len() == values.len(), "a struct is stored whole, as in an array");
            Ok(pointers
                .into_iter()
                .zip(values)
                .map(|(pointer, value)| Statement::Store { pointer, value })
                .collect::<Vec<_>>())
        };
        let optional = |old: Option<Handle<Expression>>| old.map(|old| self.leaf(old)).transpose();
        Ok(match *old {
            Statement::Emit(ref range) => range.clone().flat_map(emits).collect(),
            Statement::Block(ref block) => vec![Statement::Block(self.block(block)?)],
            Statement::If { condition, ref accept, ref reject } => {
                vec![Statement::If {
                    condition: self.leaf(condition)?,
                    accept: self.block(accept)?,
                    reject: self.block(reject)?,
                }]
            }
            Statement::Switch { selector, ref cases } => {
                let case = |case: &naga::SwitchCase| Ok(naga::SwitchCase { body: self.block(&case.body)?, ..*case });
                vec![Statement::Switch {
                    selector: self.leaf(selector)?,
                    cases: cases.iter().map(case).collect::<Result<_>>()?,
                }]
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                vec![Statement::Loop {
                    body: self.block(body)?,
                    continuing: self.block(continuing)?,
                    break_if: optional(break_if)?,
                }]
            }
            Statement::Store { pointer, value } => stores(self.value(pointer).leaves(), value)?,
            Statement::Return { value: Some(value) } if let Some(outputs) = &self.outputs => {
                [stores(outputs.clone(), value)?, vec![Statement::Return { value: None }]].concat()
            }
            Statement::Return { value } => vec![Statement::Return { value: optional(value)? }],
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().flat_map(|&argument| self.value(argument).leaves());
                match result.and_then(|result| Some((result, self.receivers.get(&result)?))) {
                    Some((result, receivers)) => {
                        let arguments = arguments.chain(receivers.iter().copied()).collect();
                        [Statement::Call { function, arguments, result: None }]
                            .into_iter()
                            .chain(emits(result))
                            .collect()
                    }
                    None => {
                        vec![Statement::Call { function, arguments: arguments.collect(), result: optional(result)? }]
                    }
                }
            }
            Statement::Break | Statement::Continue | Statement::Kill => vec![old.clone()],
            ref other => bail!("WebGL 2 has no {other:?}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::shaders::{Language, Library};

    #[test]
    fn nested_structs_are_passed_returned_and_assigned_by_their_members() {
        let source = "struct In { a: f32, n: u32 }  struct Out { inner: In, b: vec2f }  var<private> kept: In;
            fn step(own: ptr<function, In>, c: f32) -> Out { let old = *own; *own = kept; return Out(old, vec2f(c, In(1.0, 2u).a)); }
            fn both() -> f32 { var x = In(3.0, 4u); let made = step(&x, 2.0); return made.b.x + made.inner.a + x.a; }";
        let code =
            Library::new(source, &["both"], &[]).unwrap().without_structs().unwrap().write(Language::Glsl).unwrap();
        let step = "void gem_step(inout float own_m_a, inout uint own_m_n, float c, inout float result_m_inner_m_a, \
            inout uint result_m_inner_m_n, inout vec2 result_m_b)";
        assert!(!code.contains("struct") && code.contains(step) && code.contains("float x_m_a = 3.0;"), "{code}");
    }
}
