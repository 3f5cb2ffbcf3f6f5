//! A scene as binary glTF, with the Khronos material extensions.
//!
//! A stone's mesh is in its shape's space, where the bake is. Stones and props that repeat share
//! their data.

use crate::images::picture;
use anyhow::Result;
use gemcube_model::{
    Mesh, Scene, Shape, Stone, StoneOptics, Surface,
    options::Materials,
    prop_surfaces,
    size::{Basis, Scale},
    stone_optics,
};
use glam::{DAffine3, DMat4, DVec3, Vec3};
use serde_json::{Map, Value, json};
use std::collections::{BTreeSet, HashMap};

/// The difference in index from F to C, as a fraction of the difference between a display's red and blue.
const F_TO_C_PER_RED_TO_BLUE: f32 = 0.58 / 0.6;
const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// The scene as a `.glb`, with these material overrides. The file is in metres, unless the scene's size is only
/// assumed. The nodes carry that scale, so that each mesh stays in its bake's space.
pub fn glb(scene: &Scene, materials: &Materials) -> Result<Vec<u8>> {
    glb_naming_stones(scene, materials, &[])
}

/// As [`glb`], with these names for the stones' materials, in the stones' order.
pub fn glb_naming_stones(scene: &Scene, materials: &Materials, names: &[String]) -> Result<Vec<u8>> {
    let scale = Scale::of(scene, materials);
    let unit = if scale.is_assumed() { 1.0 } else { scale.mm_per_unit / 1e3 };
    let file_from_world = DAffine3::from_scale(DVec3::splat(unit));
    let mut file = File::default();
    let mut nodes = Vec::new();
    let shapes: Vec<Value> = scene.shapes.iter().map(|shape| file.primitive(&faceted(shape))).collect();
    for (stone, optics) in scene.stones.iter().zip(stone_optics(scene, materials)) {
        let mut material = if optics.gem.is_opaque() {
            prop_material(&Surface::of_gem(&optics.gem))
        } else {
            gem_material(scene, stone, optics, unit)
        };
        names.get(nodes.len()).into_iter().for_each(|name| material["name"] = name[..].into());
        let mesh = file.mesh(&scene.shapes[stone.shape].name, shapes[stone.shape].clone(), material);
        nodes.push(node(&scene.parts[stone.part].name, mesh, file_from_world * stone.world_from_shape));
    }

    let (mut primitives, mut textures) = (HashMap::new(), HashMap::new());
    for (prop, surface) in scene.props.iter().zip(prop_surfaces(scene, materials)) {
        let (name, mesh) = (&scene.parts[prop.part].name, &scene.meshes[prop.mesh]);
        let mut material = prop_material(&surface);
        if let Some(image) = surface.texture.as_ref().filter(|_| !mesh.uvs.is_empty()) {
            let key = std::sync::Arc::as_ptr(image);
            let texture = textures.get(&key).map_or_else(|| file.texture(image), |&known| Ok(known))?;
            textures.insert(key, texture);
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
        }
        let (primitive, placed) = if has_shear(prop.world_from_mesh) {
            (file.primitive(&transformed(mesh, prop.world_from_mesh)), DAffine3::IDENTITY)
        } else {
            (primitives.entry(prop.mesh).or_insert_with(|| file.primitive(mesh)).clone(), prop.world_from_mesh)
        };
        nodes.push(node(name, file.mesh(name, primitive, material), file_from_world * placed));
    }
    file.finish(nodes, scale.basis == Basis::Stated)
}

fn node(name: &str, mesh: usize, placed: DAffine3) -> Value {
    let mut node = json!({ "name": name, "mesh": mesh });
    if placed != DAffine3::IDENTITY {
        let (scale, rotation, translation) = DMat4::from(placed).to_scale_rotation_translation();
        (node["translation"], node["rotation"], node["scale"]) =
            (json!(translation), json!(rotation.normalize()), json!(scale));
    }
    node
}

/// Whether a transform shears, which a node's scale, rotation and translation cannot express.
fn has_shear(placed: DAffine3) -> bool {
    let [x, y, z] = [placed.x_axis, placed.y_axis, placed.z_axis].map(|axis| axis.normalize());
    ![x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < 1e-6)
}

fn transformed(mesh: &Mesh, placed: DAffine3) -> Mesh {
    let for_normals = placed.matrix3.inverse().transpose();
    let mirrors = placed.matrix3.determinant() < 0.0;
    Mesh {
        positions: mesh.positions.iter().map(|point| placed.transform_point3(point.as_dvec3()).as_vec3()).collect(),
        normals: mesh.normals.iter().map(|normal| (for_normals * normal.as_dvec3()).normalize().as_vec3()).collect(),
        uvs: mesh.uvs.clone(),
        triangles: mesh.triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] }).collect(),
    }
}

/// A shape's mesh. Each facet has its own vertices, so that other renderers shade it flat.
fn faceted(shape: &Shape) -> Mesh {
    let (stone, mut mesh, mut known) = (&shape.mesh, Mesh::default(), HashMap::new());
    for (number, (corners, &facet)) in stone.triangles().iter().zip(stone.facet_of_triangle()).enumerate() {
        let flat = [stone.planes()[facet as usize].truncate(); 3];
        let normals = shape.corner_normals.as_ref().map_or(flat, |normals| normals[number]);
        let triangle = [0, 1, 2].map(|corner| {
            *known.entry((corners[corner], normals[corner].to_array().map(f32::to_bits))).or_insert_with(|| {
                let unit = stone.positions()[corners[corner] as usize].as_dvec3();
                mesh.positions.push((stone.centre() + unit * stone.radius()).as_vec3());
                mesh.normals.push(normals[corner]);
                mesh.positions.len() as u32 - 1
            })
        });
        mesh.triangles.push(triangle);
    }
    mesh
}

fn gem_material(scene: &Scene, stone: &Stone, optics: StoneOptics, unit: f64) -> Value {
    let ior = optics.ior;
    let mut volume = json!({ "thicknessFactor": short(scene.shapes[stone.shape].axes.depth as f32) });
    if optics.absorption.max_element() > 0.0 {
        // Shorten the attenuation distance for a deep colour, which would otherwise round to black.
        let radii = (4.0 / optics.absorption.max_element()).min(1.0);
        volume["attenuationDistance"] =
            short(radii * (unit * scene.world_from_unit(stone).x_axis.length()) as f32).into();
        volume["attenuationColor"] = json!((-optics.absorption * radii).exp().to_array().map(short));
    }
    // The extension stores 20 / V, and the Abbe number V is (n − 1) / (n_F − n_C).
    let dispersion = 20.0 * F_TO_C_PER_RED_TO_BLUE * (ior.z - ior.x).max(0.0) / (ior.y - 1.0).max(1e-3);
    json!({
        "name": optics.gem.name().unwrap_or("stone"),
        "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0 },
        "extensions": {
            "KHR_materials_transmission": { "transmissionFactor": 1 },
            "KHR_materials_ior": { "ior": short(ior.y) },
            "KHR_materials_volume": volume,
            "KHR_materials_dispersion": { "dispersion": short(dispersion) },
        },
    })
}

fn prop_material(surface: &Surface) -> Value {
    // We draw both sides of a prop, since files have open shells and wrong windings.
    let mut material = json!({ "doubleSided": true, "pbrMetallicRoughness": {
        "baseColorFactor": surface.base_colour.extend(surface.opacity.map_or(1.0, |opacity| opacity.factor)).to_array().map(short),
        "metallicFactor": short(surface.metallic),
        "roughnessFactor": short(surface.roughness),
    } });
    // glTF cannot describe a pearl's lustre or an alloy, but gemcube recovers them from the name on reading. Any other
    // name is left out, since one such as `Diamond.001` would turn the prop into a stone.
    let metal = Some(surface.name.as_str()).filter(|name| gemcube_read::names_a_metal(name));
    if let Some(name) = surface.gem.map(|gem| gem.name).or(metal) {
        material["name"] = name.into();
    }
    match surface.opacity.map(|opacity| opacity.cutoff) {
        Some(Some(cutoff)) => (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), short(cutoff).into()),
        Some(None) => material["alphaMode"] = "BLEND".into(),
        None => {}
    }
    material
}

/// Rounds to six significant digits, so that the JSON has 2.417 and not 2.4170000553131104.
fn short(value: f32) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value.into())
}

#[derive(Default)]
struct File {
    /// glTF's top-level arrays. The specification forbids empty ones.
    lists: Map<String, Value>,
    /// The indices of deduplicated entries, by their JSON text.
    known: HashMap<String, usize>,
    extensions: BTreeSet<String>,
    bin: Vec<u8>,
}

impl File {
    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_insert(json!([])).as_array_mut().expect("every entry is an array");
        list.push(entry);
        list.len() - 1
    }

    fn push_once(&mut self, list: &str, entry: Value) -> usize {
        let text = entry.to_string();
        let index = self.known.get(&text).copied().unwrap_or_else(|| self.push(list, entry));
        *self.known.entry(text).or_insert(index)
    }

    fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), self.bin.len().into(), bytes.len().into());
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(&mut self, data: &[T], target: u32, component: u32, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(bytemuck::cast_slice(data), json!({ "target": target })).into();
        (accessor["componentType"], accessor["count"]) = (component.into(), data.len().into());
        self.push("accessors", accessor)
    }

    fn primitive(&mut self, mesh: &Mesh) -> Value {
        let low = mesh.positions.iter().copied().fold(Vec3::INFINITY, Vec3::min);
        let high = mesh.positions.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
        let normals: Vec<Vec3> = mesh.normals.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
        let bounded = json!({ "type": "VEC3", "min": low, "max": high });
        let mut attributes = json!({
            "POSITION": self.accessor(&mesh.positions, VERTICES, FLOAT, bounded),
            "NORMAL": self.accessor(&normals, VERTICES, FLOAT, json!({ "type": "VEC3" })),
        });
        if !mesh.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.accessor(&mesh.uvs, VERTICES, FLOAT, json!({ "type": "VEC2" })).into();
        }
        let (indices, scalar) = (mesh.triangles.as_flattened(), json!({ "type": "SCALAR" }));
        let indices = if mesh.positions.len() < usize::from(u16::MAX) {
            let narrow: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
            self.accessor(&narrow, INDICES, UNSIGNED_SHORT, scalar)
        } else {
            self.accessor(indices, INDICES, UNSIGNED_INT, scalar)
        };
        json!({ "attributes": attributes, "indices": indices })
    }

    fn mesh(&mut self, name: &str, mut primitive: Value, material: Value) -> usize {
        self.extensions.extend(material["extensions"].as_object().into_iter().flat_map(Map::keys).cloned());
        primitive["material"] = self.push_once("materials", material).into();
        self.push_once("meshes", json!({ "name": name, "primitives": [primitive] }))
    }

    fn texture(&mut self, image: &image::RgbaImage) -> Result<usize> {
        let view = self.view(&picture::png(image)?, json!({}));
        let source = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        Ok(self.push("textures", json!({ "source": source })))
    }

    fn finish(mut self, nodes: Vec<Value>, is_unit_stated: bool) -> Result<Vec<u8>> {
        let roots: Vec<usize> = nodes.into_iter().map(|node| self.push("nodes", node)).collect();
        self.push("scenes", json!({ "nodes": roots }));
        self.push("buffers", json!({ "byteLength": self.bin.len() }));
        let mut document = Value::Object(self.lists);
        (document["asset"], document["scene"]) = (json!({ "version": "2.0", "generator": "gemcube" }), 0.into());
        if is_unit_stated {
            document["asset"]["extras"] = json!({ "gemcube": { "version": 1, "unit": "m" } });
        }
        if !self.extensions.is_empty() {
            document["extensionsUsed"] = json!(self.extensions);
        }
        // The writer works out the length.
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        Ok(gltf::Glb { header, json: serde_json::to_vec(&document)?.into(), bin: Some(self.bin.into()) }.to_vec()?)
    }
}
