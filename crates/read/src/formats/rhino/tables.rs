//! A Rhino file's layers, materials and blocks, and what they make of an object. Display colours are never read.

use super::blocks::Blocks;
use crate::classify::names::Words;
use crate::file::printable;
use crate::formats::material::Material;
use anyhow::{Context, Result};
use cadmpeg_ir::CadIr;
use gemcube_model::options::Srgb;
use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, de::DeserializeOwned};

/// Values of `material_source`. With any other, an object's material comes from its layer.
const FROM_OBJECT: u8 = 1;
const FROM_PARENT: u8 = 3;
const DEEPEST_LAYER: usize = 64;
/// The highest index that is believed. Moissanite's is 2.65; plug-ins write more to make Rhino's viewport sparkle.
const MAX_IOR: f32 = 2.7;

#[derive(Deserialize)]
struct Layer {
    archive_index: i32,
    source_uuid: Option<String>,
    parent_uuid: Option<String>,
    name: String,
    visible: bool,
    material_index: i32,
}

#[derive(Deserialize)]
struct Attributes {
    source_uuid: String,
    name: String,
    layer_index: i32,
    material_index: i32,
    material_source: u8,
}

#[derive(Deserialize)]
struct RhinoMaterial {
    archive_index: Option<i32>,
    name: String,
    /// A colour in hexadecimal, as is `transparent`.
    diffuse: String,
    transparent: String,
    index_of_refraction: f32,
    transparency: f32,
    physically_based: Option<PhysicallyBased>,
}

#[derive(Deserialize)]
struct PhysicallyBased {
    base_color: [f32; 4],
    metallic: f64,
    roughness: f64,
    opacity: f32,
    opacity_ior: f32,
}

pub(super) struct Tables {
    pub unit_mm: Option<f64>,
    layers: Vec<Layer>,
    materials: Vec<RhinoMaterial>,
    objects: FxHashMap<String, Attributes>,
    pub blocks: Blocks,
}

pub(super) struct Described {
    pub name: String,
    /// The innermost block that holds the object.
    pub block: String,
    /// The object's layer, as a path through its parent layers in Rhino's `a::b` form.
    pub layer: String,
    /// The index of the object's material in [`Tables::materials`].
    pub material: usize,
    pub is_visible: bool,
}

pub(super) fn table<T: DeserializeOwned>(document: &CadIr, name: &str) -> Result<Vec<T>> {
    let rows = document.native.namespace("rhino").map(|tables| tables.arena_as(name)).transpose();
    Ok(rows.with_context(|| format!("its table of {name} is damaged"))?.unwrap_or_default())
}

impl Tables {
    pub fn new(document: &CadIr) -> Result<Self> {
        let objects: Vec<Attributes> = table(document, "object_presentation")?;
        let mut settings = document.source.iter().flat_map(|source| &source.attributes);
        let unit = settings.find(|(key, _)| key.as_str() == "millimeters_per_unit");
        Ok(Self {
            unit_mm: unit.and_then(|(_, unit)| unit.parse().ok()),
            layers: table(document, "layers")?,
            materials: table(document, "materials")?,
            objects: objects.into_iter().map(|object| (object.source_uuid.clone(), object)).collect(),
            blocks: Blocks::new(document)?,
        })
    }

    /// The file's materials, followed by a default one for objects that have none.
    pub fn materials(&self) -> Vec<Material> {
        self.materials.iter().map(convert).chain([Material::default()]).collect()
    }

    pub fn describe(&self, id: &str, instances: &[String]) -> Described {
        let ids = std::iter::once(id).chain(instances.iter().rev().map(|id| &**id));
        // The attributes of the object itself, then of each instance out to the top-level one.
        let chain: Vec<&Attributes> = ids.filter_map(|id| self.objects.get(id)).collect();
        let material_owner = chain.iter().find(|object| object.material_source != FROM_PARENT).or(chain.last());
        let index = material_owner.and_then(|object| match object.material_source {
            FROM_OBJECT => Some(object.material_index),
            _ => self.layers_of(object).next().map(|layer| layer.material_index),
        });
        let material = self.materials.iter().position(|own| index.is_some() && own.archive_index == index);
        // Prefer the innermost layer: a block may hold a setting and its stone, each on its own. Skip layer 0, where
        // most blocks keep their members.
        let layered = chain.iter().find(|object| object.layer_index != 0).or(chain.last());
        let mut path: Vec<&str> = layered.iter().flat_map(|own| self.layers_of(own)).map(|own| &*own.name).collect();
        // Let an instance's layer name the gem: one block of a stone may be placed on `Rubies` and on `Sapphires`.
        let names_gem = |name: &&str| Words::of(name).gem().is_some();
        if !path.iter().any(names_gem) {
            path.extend(chain.iter().flat_map(|own| self.layers_of(own)).map(|own| &*own.name).find(names_gem));
        }
        path.reverse();
        Described {
            name: chain.iter().map(|object| printable(&object.name)).find(|name| !name.is_empty()).unwrap_or_default(),
            block: instances.last().and_then(|id| self.blocks.name_of(id)).unwrap_or_default(),
            layer: printable(&path.join("::")),
            material: material.unwrap_or(self.materials.len()),
            is_visible: chain.iter().flat_map(|object| self.layers_of(object)).all(|layer| layer.visible),
        }
    }

    /// An object's own layer, then that layer's ancestors.
    fn layers_of(&self, object: &Attributes) -> impl Iterator<Item = &Layer> {
        let own = self.layers.iter().find(|layer| layer.archive_index == object.layer_index);
        let above = |layer: &&Layer| {
            let parent = layer.parent_uuid.as_ref()?;
            self.layers.iter().find(|other| other.source_uuid.as_ref() == Some(parent))
        };
        std::iter::successors(own, above).take(DEEPEST_LAYER)
    }
}

pub(super) fn linear([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Srgb([red, green, blue]).linear()
}

fn convert(rhino: &RhinoMaterial) -> Material {
    let colour = |hex: &str| u32::from_str_radix(hex, 16).map_or(Vec3::ONE, |bits| linear(bits.to_be_bytes()));
    let mut material = Material::coloured(&rhino.name, colour(&rhino.diffuse));
    let (mut opacity, mut ior) = (1.0 - rhino.transparency, rhino.index_of_refraction);
    if let Some(physical) = &rhino.physically_based {
        material = Material::coloured(
            &rhino.name,
            crate::formats::material::from_srgb(Vec3::from_slice(&physical.base_color)),
        );
        material.set_finish(physical.metallic, physical.roughness);
        (opacity, ior) = (physical.opacity, physical.opacity_ior);
    } else if opacity < 1.0 {
        material.set_filter(colour(&rhino.transparent));
    }
    material.set_opacity(opacity);
    material.ior = Some(ior).filter(|&ior| material.see_through && ior <= MAX_IOR);
    material
}
