//! The parts of a glTF's JSON that are read.

use anyhow::{Context, Result};
use gltf::json;
use serde::Deserialize;
use serde_json::Value;

/// The glTF document. Nodes are our own type, to keep f64. Materials stay untyped, since exporters bend their schema.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub asset: Value,
    pub extensions_required: Vec<String>,
    pub accessors: Vec<json::Accessor>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub images: Vec<json::Image>,
    pub meshes: Vec<json::Mesh>,
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub nodes: Vec<Node>,
    pub cameras: Vec<serde_json::Value>,
    pub scenes: Vec<Roots>,
    pub scene: usize,
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub camera: Option<usize>,
    pub skin: Option<usize>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Value,
}

/// A glTF scene.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Roots {
    pub nodes: Vec<usize>,
}

/// Some exporters write every number with a point: `544.0`, where the schema wants `544`.
pub(super) fn make_whole_numbers_integers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|value| value.fract() == 0.0 && (0.0..1e15).contains(value)) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// An element of one of the document's lists.
pub(super) fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).with_context(|| format!("{kind} {index} does not exist: the file has {}", list.len()))
}
