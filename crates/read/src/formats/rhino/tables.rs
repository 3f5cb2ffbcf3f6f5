//! A Rhino file's unit, layers and materials. Display colours are never read.

use super::chunks::{Chunk, Class, Uuid};
use crate::classify::names::Words;
use crate::formats::material::{Material, from_srgb};
use anyhow::Result;
use gemcube_model::options::Srgb;
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const DEEPEST_LAYER: usize = 64;
/// The highest index that is believed. Moissanite's is 2.65; plug-ins write more to make Rhino's viewport sparkle.
const MAX_IOR: f64 = 2.7;
const PHYSICALLY_BASED: u32 = 0x5694_e1ac;
/// The type of a heading that has a flag before each field.
const FLAGGED_HEADING: u32 = 0x4000_8002;
const CUSTOM_UNIT: u32 = 11;
/// Rhino's numbers for the units that a jewel may be drawn in, and their lengths in millimetres.
#[rustfmt::skip]
const UNITS_MM: [(u32, f64); 11] =
    [(1, 1e-3), (2, 1.0), (3, 10.0), (4, 1e3), (5, 1e6), (6, 25.4e-6), (7, 25.4e-3), (8, 25.4), (9, 304.8), (14, 100.0), (19, 914.4)];

#[derive(Clone, Default)]
pub(super) struct Layer {
    /// The path through its parent layers, in Rhino's `a::b` form.
    pub path: Arc<str>,
    /// The innermost name on that path that is a gem's.
    pub gem: Option<String>,
    /// Whether the layer or any of its parents is hidden.
    pub is_hidden: bool,
    pub material: i32,
}

#[derive(Default)]
struct StoredLayer {
    index: i32,
    id: Uuid,
    parent: Uuid,
    name: String,
    is_visible: bool,
    material: i32,
}

pub(super) fn unit_mm(mut units: Chunk) -> Result<Option<f64>> {
    let [_, unit] = units.read::<[u32; 2]>()?;
    if unit != CUSTOM_UNIT {
        return Ok(UNITS_MM.iter().find(|known| known.0 == unit).map(|known| known.1));
    }
    units.skip(32)?;
    Ok(Some(1e3 * units.read::<f64>()?).filter(|mm| (1e-9..1e9).contains(mm)))
}

/// The layers, by their indices.
pub(super) fn layers(records: Vec<Class>) -> Result<FxHashMap<i32, Layer>> {
    let stored = records.into_iter().map(|record| stored_layer(record.data)).collect::<Result<Vec<_>>>()?;
    let by_id: FxHashMap<Uuid, &StoredLayer> = stored.iter().map(|layer| (layer.id, layer)).collect();
    let resolved = |own: &StoredLayer| {
        let above = |layer: &&StoredLayer| by_id.get(&layer.parent).copied().filter(|_| layer.parent != [0; 16]);
        let line: Vec<&StoredLayer> = std::iter::successors(Some(own), above).take(DEEPEST_LAYER).collect();
        Layer {
            path: line.iter().rev().map(|layer| &*layer.name).collect::<Vec<_>>().join("::").into(),
            gem: line.iter().map(|layer| &layer.name).find(|name| Words::of(name).gem().is_some()).cloned(),
            is_hidden: line.iter().any(|layer| !layer.is_visible),
            material: own.material,
        }
    };
    Ok(stored.iter().map(|layer| (layer.index, resolved(layer))).collect())
}

fn stored_layer(mut data: Chunk) -> Result<StoredLayer> {
    let (_, minor) = data.version()?;
    let [mode, index, _, material] = data.read::<[i32; 4]>()?;
    data.skip(28)?;
    let name = data.text()?;
    let is_visible = (minor < 1 || data.flag()?) && mode != 1;
    let mut layer = StoredLayer { index, name, is_visible, material, ..StoredLayer::default() };
    if minor >= 6 {
        data.skip(17)?;
        [layer.id, layer.parent] = data.read()?;
    }
    Ok(layer)
}

/// The identifier, index and name that a material or a block starts with, since Rhino 6.
pub(super) fn heading(data: &mut Chunk) -> Result<(Uuid, i32, String)> {
    fn field<T: Default>(data: &mut Chunk, read: impl FnOnce(&mut Chunk) -> Result<T>) -> Result<T> {
        if data.read::<u8>()? == 1 { read(data) } else { Ok(T::default()) }
    }
    let data = &mut data.versioned()?.0;
    if data.code != FLAGGED_HEADING {
        // One number has a bit for each field that follows.
        let fields = data.read::<u32>()?;
        let id = if fields & 1 != 0 { data.read()? } else { Uuid::default() };
        data.skip(if fields & 2 != 0 { 16 } else { 0 })?;
        let index = if fields & 4 != 0 { data.read()? } else { 0 };
        return Ok((id, index, if fields & 8 != 0 { data.text()? } else { String::new() }));
    }
    field(data, |data| data.skip(12))?;
    let id = field(data, |data| data.read())?;
    field(data, |data| data.skip(4))?;
    Ok((id, field(data, |data| data.read())?, field(data, |data| data.text())?))
}

pub(super) fn linear([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Srgb([red, green, blue]).linear()
}

/// A material, and its index.
pub(super) fn material(mut record: Class) -> Result<(i32, Material)> {
    // Before Rhino 6 a version comes first, where there is now a chunk.
    let is_older = record.data.peek() != Some(0);
    record.data.skip(is_older.into())?;
    let mut data = record.data.versioned()?.0;
    let (_, index, name) = if is_older { (data.read()?, data.read()?, data.text()?) } else { heading(&mut data)? };
    data.skip(16)?;
    let [_, diffuse, _, _, reflection, transparent] = data.read::<[[u8; 4]; 6]>()?.map(linear);
    let [mut ior, reflectivity, _, transparency] = data.read::<[f64; 4]>()?;
    let mut material = Material::coloured(&name, diffuse);
    if let Some(mut attached) = record.attached(PHYSICALLY_BASED) {
        let mut data = attached.versioned()?.0;
        material = Material::coloured(&name, from_srgb(Vec4::from(data.read::<[f32; 4]>()?).truncate()));
        data.skip(36)?;
        let [metallic, _, _, roughness, .., own_ior, opacity] = data.read::<[f64; 12]>()?;
        material.set_finish(metallic, roughness);
        material.set_opacity(opacity as f32);
        ior = own_ior;
    } else if transparency > 0.0 {
        material.set_opacity(1.0 - transparency as f32);
        material.set_filter(transparent);
    } else if reflectivity > 0.5 {
        material.set_reflection(reflection);
    }
    material.ior = (material.see_through && ior <= MAX_IOR).then_some(ior as f32);
    Ok((index, material))
}
