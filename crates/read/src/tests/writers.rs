//! Writes solids as glTF, OBJ and STL, and opens the result.

use super::solids::Solid;
use crate::model::Model;
use gemcube_model::{Scene, options::Recipe};
use glam::{DAffine3, DMat4};
use serde_json::{Value, json};
use std::fmt::Write;

pub const MESHOPT_RING: &[u8] = include_bytes!("../../../../tests/data/import/meshopt_ring.glb");
pub const DRACO_RING: &[u8] = include_bytes!("../../../../tests/data/import/draco_ring.glb");

/// Opens the first of some files in one folder.
pub fn open_among(files: &[(&str, &[u8])]) -> anyhow::Result<Model> {
    let folder = tempfile::tempdir()?;
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes)?;
    }
    open_path(&folder.path().join(files[0].0))
}

pub fn open_path(path: &std::path::Path) -> anyhow::Result<Model> {
    let crate::Subject::File(model) = crate::Subject::open(path)? else { panic!("it is no model") };
    Ok(*model)
}

pub fn open(name: &str, bytes: impl AsRef<[u8]>) -> anyhow::Result<Model> {
    open_among(&[(name, bytes.as_ref())])
}

#[track_caller]
pub fn scene(name: &str, bytes: impl AsRef<[u8]>) -> Scene {
    scene_with(name, bytes, &Recipe { keeps_facets: true, ..Recipe::default() })
}

#[track_caller]
pub fn scene_with(name: &str, bytes: impl AsRef<[u8]>, recipe: &Recipe) -> Scene {
    let mut scene = crate::Subject::File(open(name, bytes).unwrap().into()).scene(recipe).unwrap();
    if recipe.edge_radius_mm > 0.0 {
        crate::round_edges(&mut scene, recipe.edge_radius_mm);
    }
    scene
}

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), bin: Vec::new() }
    }

    pub fn of(solid: &Solid, material: Value) -> Self {
        let mut gltf = Self::new();
        gltf.part("", solid, material);
        gltf
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.bin.len()}]);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, elements: impl IntoIterator<Item = [f64; N]>) -> usize {
        let floats: Vec<f32> = elements.into_iter().flatten().map(|value| value as f32).collect();
        let (view, count) = (self.view(bytemuck::cast_slice(&floats)), floats.len() / N);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": format!("VEC{N}")}),
        )
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(bytemuck::cast_slice(indices));
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5125, "count": indices.len(), "type": "SCALAR"}),
        )
    }

    /// A null material is none.
    pub fn primitive(&mut self, solid: &Solid, material: Value) -> Value {
        let positions = self.floats(solid.positions.iter().map(|p| p.to_array()));
        let mut primitive =
            json!({"attributes": {"POSITION": positions}, "indices": self.indices(solid.triangles.as_flattened())});
        if !material.is_null() {
            let known = self.json["materials"].as_array().and_then(|all| all.iter().position(|own| *own == material));
            primitive["material"] = known.unwrap_or_else(|| self.push("materials", material)).into();
        }
        primitive
    }

    pub fn mesh(&mut self, solid: &Solid, material: Value) -> usize {
        let primitive = self.primitive(solid, material);
        self.push("meshes", json!({"primitives": [primitive]}))
    }

    pub fn place(&mut self, mesh: usize, world_from_mesh: DAffine3) -> usize {
        self.push("nodes", json!({"mesh": mesh, "matrix": DMat4::from(world_from_mesh).to_cols_array()}))
    }

    pub fn part(&mut self, name: &str, solid: &Solid, material: Value) -> &mut Self {
        let mesh = self.mesh(solid, material);
        self.push("nodes", json!({"name": name, "mesh": mesh}));
        self
    }

    pub fn first_primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let [version, whole, json, bin] = [2, 28 + text.len() + self.bin.len(), text.len(), self.bin.len()].map(word);
        [&b"glTF"[..], &version, &whole, &json, b"JSON", &text, &bin, b"BIN\0", &self.bin].concat()
    }

    pub fn from_glb(bytes: &[u8]) -> Self {
        let glb = gltf::Glb::from_slice(bytes).unwrap();
        Self { json: serde_json::from_slice(&glb.json).unwrap(), bin: glb.bin.unwrap().into() }
    }

    /// The JSON alone, with its buffer at a URI.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}")
    }

    #[track_caller]
    pub fn scene(&self) -> Scene {
        scene("model.glb", self.glb())
    }
}

pub fn clear() -> Value {
    json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})
}

/// With negative indices, so that several can follow each other.
pub fn obj(solid: &Solid) -> String {
    let mut text: String = solid.positions.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    for triangle in &solid.triangles {
        let [a, b, c] = triangle.map(|i| i64::from(i) - solid.positions.len() as i64);
        writeln!(text, "f {a} {b} {c}").unwrap();
    }
    text
}

pub fn text_stl(name: &str, solid: &Solid) -> String {
    let facet = |corners: [glam::DVec3; 3]| {
        let vertices = corners.map(|p| format!("  vertex {:e} {:e} {:e}\n", p.x, p.y, p.z)).concat();
        format!("facet normal 0 0 0\n outer loop\n{vertices} endloop\nendfacet\n")
    };
    format!("solid {name}\n{}endsolid\n", solid.corners().map(facet).collect::<String>())
}

pub fn binary_stl(header: &str, solid: &Solid) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend((solid.triangles.len() as u32).to_le_bytes());
    for corners in solid.corners() {
        bytes.extend([&[0; 12], bytemuck::bytes_of(&corners.map(|p| p.as_vec3())), &[0; 2]].concat());
    }
    bytes
}

pub fn png(colour: [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 2, image::Rgba(colour)).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Properties run on the same few cases every time.
pub fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases: 48, rng_seed, failure_persistence: None, ..Default::default() }
}
