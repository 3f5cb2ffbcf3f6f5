//! Reflection: reads a record's bytes by its WGSL struct, so that a new field reaches every engine automatically.

use super::{library::parse, webgl_stage::bindings};
use anyhow::{Context, Result};
use gemcube_shaders::{TableForm, Variant, layout::Optics, sources};
use naga::{Binding, Expression, Handle, Literal, Scalar, ScalarKind, Type, TypeInner};
use serde_json::{Number, Value, json};
use std::collections::BTreeMap;

pub struct Layouts {
    /// Each struct's scalars, vectors and matrices, with nested structs flattened.
    structs: BTreeMap<String, Vec<Leaf>>,
    /// The constants that are whole numbers.
    constants: BTreeMap<String, i64>,
    /// The location of each of a prop's vertex attributes.
    pub attributes: BTreeMap<String, u32>,
}

struct Leaf {
    path: Vec<String>,
    offset: u32,
    scalar: Scalar,
    /// A vector has one column, and a scalar one row too.
    columns: u32,
    rows: u32,
}

impl Leaf {
    fn words<'a>(&self, bytes: &'a [u8]) -> impl Iterator<Item = u32> + use<'a> {
        let &Self { offset, columns, rows, .. } = self;
        let places = (0..columns * rows).map(move |i| offset + 4 * (i / rows * rows.next_power_of_two() + i % rows));
        places.map(|place| bytemuck::pod_read_unaligned(&bytes[place as usize..][..4]))
    }

    fn number(&self, word: u32) -> f64 {
        match self.scalar.kind {
            // Through text, so that 2.417 does not become 2.4170000553131104.
            ScalarKind::Float => f32::from_bits(word).to_string().parse().unwrap_or(f64::NAN),
            ScalarKind::Sint => word.cast_signed().into(),
            _ => word.into(),
        }
    }
}

impl Layouts {
    pub fn new() -> Result<Self> {
        let shading =
            sources::shade_pass(Variant::default().with(gemcube_shaders::Switch::Probes, true), TableForm::Textures);
        let (mut structs, mut constants, mut attributes) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let of_engines = sources::ENGINE_ROWS.into();
        for source in [shading, sources::web_post_pass(), sources::raster_pass(false, true), of_engines] {
            let module = parse(&source)?;
            let named = module.types.iter().filter_map(|(handle, kind)| Some((kind.name.clone()?, handle)));
            structs.extend(named.map(|(name, handle)| (name, leaves_of(&module, handle, &[], 0))));
            constants.extend(module.constants.iter().filter_map(|(_, constant)| {
                let Expression::Literal(Literal::U32(value)) = module.global_expressions[constant.init] else {
                    return None;
                };
                Some((constant.name.clone()?, value.into()))
            }));
            let vertex = module.entry_points.iter().find(|entry| entry.name == "prop_vertex");
            for argument in vertex.iter().flat_map(|entry| &entry.function.arguments) {
                let inputs = bindings(&module, (&argument.name, argument.ty, &argument.binding));
                attributes.extend(inputs.into_iter().filter_map(|(binding, _, name)| match binding {
                    Binding::Location { location, .. } => Some((name?, location)),
                    Binding::BuiltIn(_) => None,
                }));
            }
        }
        Ok(Self { structs, constants, attributes })
    }

    pub fn constant(&self, name: &str) -> Result<i64> {
        self.constants.get(name).copied().with_context(|| format!("the shaders have no constant {name}"))
    }

    fn leaves(&self, name: &str) -> Result<&[Leaf]> {
        self.structs.get(name).map(Vec::as_slice).with_context(|| format!("the shaders have no struct {name}"))
    }

    /// A record's bytes as JSON. Structs become objects, and vectors and a matrix's columns become arrays.
    pub fn read(&self, name: &str, bytes: &[u8]) -> Result<Value> {
        let mut record = json!({});
        for leaf in self.leaves(name)? {
            let number = |word| {
                if leaf.scalar.kind == ScalarKind::Float {
                    json!(leaf.number(word))
                } else {
                    json!(leaf.number(word) as i64)
                }
            };
            let mut numbers: Vec<Value> = leaf.words(bytes).map(number).collect();
            *leaf.path.iter().fold(&mut record, |inner, step| &mut inner[step]) = match (leaf.columns, leaf.rows) {
                (1, 1) => numbers.remove(0),
                (1, _) => numbers.into(),
                (_, rows) => numbers.chunks(rows as usize).collect(),
            };
        }
        Ok(record)
    }

    /// A stone's material, by the names of its fields.
    pub fn material(&self, optics: &Optics) -> Result<Value> {
        self.read("Optics", bytemuck::bytes_of(optics))
    }

    /// A record's numbers end to end, as floats, and padded to whole rows of four.
    pub fn packed(&self, name: &str, bytes: &[u8]) -> Result<Vec<f32>> {
        let float = |leaf: &Leaf, word| {
            if leaf.scalar.kind == ScalarKind::Float { f32::from_bits(word) } else { leaf.number(word) as f32 }
        };
        let mut numbers: Vec<f32> =
            self.leaves(name)?.iter().flat_map(|leaf| leaf.words(bytes).map(move |word| float(leaf, word))).collect();
        numbers.resize(numbers.len().next_multiple_of(4), 0.0);
        Ok(numbers)
    }

    /// Each field's offset in the output of [`Self::packed`], by the field's unqualified name.
    pub fn places(&self, name: &str) -> Result<BTreeMap<&str, u32>> {
        let leaves = self.leaves(name)?;
        let starts =
            leaves.iter().scan(0, |next, leaf| Some(std::mem::replace(next, *next + leaf.columns * leaf.rows)));
        Ok(leaves.iter().filter_map(|leaf| leaf.path.last().map(String::as_str)).zip(starts).collect())
    }

    /// WGSL that unpacks the output of [`Self::packed`], reading it through the host's `record_row`.
    pub fn unpacker(&self, name: &str) -> Result<String> {
        let (mut next, mut assignments) = (0u32, String::new());
        for leaf @ &Leaf { columns, rows, .. } in self.leaves(name)? {
            let scalar = match leaf.scalar.kind {
                ScalarKind::Float => "f32",
                ScalarKind::Sint => "i32",
                _ => "u32",
            };
            let numbers: Vec<String> =
                (next..next + columns * rows).map(|at| format!("{scalar}(row{}[{}])", at / 4, at % 4)).collect();
            let constructor = match (columns, rows) {
                (1, 1) => String::new(),
                (1, _) => format!("vec{rows}"),
                _ => format!("mat{columns}x{rows}f"),
            };
            assignments += &format!("    record.{} = {constructor}({});\n", leaf.path.join("."), numbers.join(", "));
            next += columns * rows;
        }
        let (count, lower, upper) = (next.div_ceil(4), name.to_lowercase(), name.to_uppercase());
        let rows: String =
            (0..count).map(|row| format!("    let row{row} = record_row(first_row + {row}u);\n")).collect();
        Ok(format!(
            "const {upper}_ROWS = {count}u;\n\
             fn unpack_{lower}(first_row: u32) -> {name} {{\n{rows}    var record: {name};\n{assignments}    return record;\n}}\n"
        ))
    }
}

fn leaves_of(module: &naga::Module, kind: Handle<Type>, path: &[String], offset: u32) -> Vec<Leaf> {
    let leaf = |scalar, columns, rows| vec![Leaf { path: path.into(), offset, scalar, columns, rows }];
    match module.types[kind].inner {
        TypeInner::Scalar(scalar) => leaf(scalar, 1, 1),
        TypeInner::Vector { size, scalar } => leaf(scalar, 1, size as u32),
        TypeInner::Matrix { columns, rows, scalar } => leaf(scalar, columns as u32, rows as u32),
        TypeInner::Struct { ref members, .. } => (members.iter())
            .flat_map(|member| {
                leaves_of(module, member.ty, &[path, member.name.as_slice()].concat(), offset + member.offset)
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// Each scalar and vector in a record, with its access path, such as `.axes[2]`.
pub fn leaves(value: &Value) -> Vec<(String, Vec<Number>)> {
    let under =
        |step: String, inner| leaves(inner).into_iter().map(move |(path, leaf)| (format!("{step}{path}"), leaf));
    match value {
        Value::Number(number) => vec![(String::new(), vec![number.clone()])],
        Value::Array(parts) if parts.iter().all(Value::is_number) => {
            vec![(String::new(), parts.iter().filter_map(Value::as_number).cloned().collect())]
        }
        Value::Array(parts) => parts.iter().enumerate().flat_map(|(i, part)| under(format!("[{i}]"), part)).collect(),
        Value::Object(fields) => fields.iter().flat_map(|(name, field)| under(format!(".{name}"), field)).collect(),
        _ => Vec::new(),
    }
}
