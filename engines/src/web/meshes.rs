//! A page's triangles, compressed. A mesh that several stages share is written once.

use super::{pack::Bundle, site::Site};
use anyhow::Result;
use gemcube_model::{Mesh, Scene, Shape};
use glam::Vec3;
use rustc_hash::FxBuildHasher;
use serde_json::{Map, Value, json};
use std::{
    collections::{BTreeSet, HashMap},
    hash::BuildHasher,
    sync::Arc,
};

/// A prop's positions are quantised to this fraction of its size: about a micrometre in a ring.
const POSITION_UNIT: f32 = 1.0 / 16_384.0;
/// About a tenth of a degree, which a polished band does not show.
const NORMAL_UNIT: f32 = 1.0 / 512.0;
const UV_UNIT: f32 = 1.0 / 8192.0;

/// After the first stage, a mesh of this many triangles gets a file of its own, so that another stage can take it alone.
const OWN_FILE_TRIANGLES: usize = 2000;
/// How many meshes of the same triangles are kept to compare with: the first, and the latest.
const MAX_TWINS: usize = 4;

/// The meshes that have been written.
#[derive(Default)]
pub struct Meshes {
    /// The address of the file that holds each, by the mesh's name.
    files: HashMap<String, String>,
    /// Props' meshes with their names, by a hash of their triangles.
    twins: HashMap<u64, Vec<(String, Arc<Mesh>)>>,
}

/// Where a stage finds its meshes.
pub struct StageMeshes {
    /// The names of the scene's shapes, and then of its props' meshes.
    pub names: Vec<String>,
    /// For each of the props' meshes, how far the written one must be moved.
    pub offsets: Vec<Vec3>,
    pub files: BTreeSet<String>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Shape(&'a Shape),
    Prop(&'a Mesh),
}

impl Source<'_> {
    fn packed(self, bundle: &mut Bundle) -> Value {
        match self {
            Self::Shape(shape) => of_shape(bundle, shape),
            Self::Prop(mesh) => of_prop(bundle, mesh),
        }
    }

    /// A hash of what would be written.
    fn name(self) -> String {
        let mut bundle = Bundle::default();
        let contents = self.packed(&mut bundle).to_string();
        format!("{:016x}", FxBuildHasher.hash_one((contents, bundle)))
    }
}

impl Meshes {
    /// Writes those of a scene's meshes that no earlier stage had.
    pub fn add(&mut self, site: &mut Site, scene: &Scene) -> Result<StageMeshes> {
        let sources = scene.shapes.iter().map(|shape| Source::Shape(shape));
        let mut names: Vec<String> = sources.clone().map(Source::name).collect();
        let (of_props, offsets): (Vec<_>, Vec<_>) = scene.meshes.iter().map(|mesh| self.find(mesh)).unzip();
        names.extend(of_props);

        let (is_first, mut seen) = (self.files.is_empty(), BTreeSet::new());
        let all = names.iter().zip(sources.chain(scene.meshes.iter().map(|mesh| Source::Prop(mesh))));
        let new = all.filter(|(name, _)| !self.files.contains_key(*name) && seen.insert(*name));
        let is_large =
            |source: &Source| matches!(source, Source::Prop(mesh) if mesh.triangles.len() >= OWN_FILE_TRIANGLES);
        let (large, small): (Vec<_>, Vec<_>) = new.partition(|(_, source)| !is_first && is_large(source));
        for group in large.chunks(1).chain([&small[..]]).filter(|group| !group.is_empty()) {
            let mut bundle = Bundle::default();
            let meshes: Map<_, _> =
                group.iter().map(|&(name, source)| (name.clone(), source.packed(&mut bundle))).collect();
            let address = site.add("model.bin", bundle.finish(&meshes.into())?);
            self.files.extend(group.iter().map(|&(name, _)| (name.clone(), address.clone())));
        }
        Ok(StageMeshes { files: names.iter().map(|name| self.files[name].clone()).collect(), names, offsets })
    }

    /// The name of a mesh, or of an earlier one of which it is a moved copy, as a head is in another ring size.
    fn find(&mut self, mesh: &Arc<Mesh>) -> (String, Vec3) {
        let twins = self.twins.entry(FxBuildHasher.hash_one(&mesh.triangles)).or_default();
        if let Some(found) = twins.iter().find_map(|(name, twin)| Some((name.clone(), offset_from(twin, mesh)?))) {
            return found;
        }
        if twins.len() == MAX_TWINS {
            twins.remove(1);
        }
        let name = Source::Prop(mesh).name();
        twins.push((name.clone(), mesh.clone()));
        (name, Vec3::ZERO)
    }
}

/// The translation from one mesh to another, if they differ by nothing else that a page could show.
fn offset_from(from: &Mesh, to: &Mesh) -> Option<Vec3> {
    let (offset, unit) = (
        to.positions.first()? - from.positions.first()?,
        position_unit(&to.positions).min(position_unit(&from.positions)),
    );
    let are_near = |from: &[Vec3], to: &[Vec3], offset: Vec3, unit: f32| {
        from.len() == to.len() && from.iter().zip(to).all(|(from, to)| to.abs_diff_eq(from + offset, unit / 2.0))
    };
    let is_twin = (&from.triangles, &from.uvs) == (&to.triangles, &to.uvs)
        && are_near(&from.positions, &to.positions, offset, unit)
        && are_near(&from.normals, &to.normals, Vec3::ZERO, NORMAL_UNIT);
    is_twin.then_some(offset)
}

fn position_unit(positions: &[Vec3]) -> f32 {
    let sizes = positions.iter().map(|point| point.abs().max_element());
    2.0 * POSITION_UNIT * sizes.fold(f32::MIN_POSITIVE / POSITION_UNIT, f32::max)
}

/// A facet's normal has to be exact, since the light loop multiplies its error.
fn of_shape(bundle: &mut Bundle, shape: &Shape) -> Value {
    let (vertices, indices) = gemcube_render::page::shape_vertices(shape);
    let [positions, normals]: [Vec<Vec3>; 2] = [0, 1].map(|part| vertices.iter().map(|vertex| vertex[part]).collect());
    json!({
        "positions": bundle.delta_floats(&positions, 2f32.powi(-18)),
        "normals": bundle.delta_floats(&normals, 2f32.powi(-18)),
        "indices": bundle.delta_integers(&indices, 1),
        "sphere": shape.mesh.centre().extend(shape.mesh.radius()),
    })
}

/// Vertices are renumbered in order of first use, which keeps their deltas small.
pub fn of_prop(bundle: &mut Bundle, mesh: &Mesh) -> Value {
    let (mut order, mut numbers) = (Vec::new(), vec![None; mesh.positions.len()]);
    let number = |&vertex: &u32| {
        *numbers[vertex as usize].get_or_insert_with(|| {
            order.push(vertex as usize);
            order.len() as u32 - 1
        })
    };
    let indices: Vec<u32> = mesh.triangles.as_flattened().iter().map(number).collect();
    let positions: Vec<Vec3> = order.iter().map(|&vertex| mesh.positions[vertex]).collect();
    let normals: Vec<Vec3> = order.iter().map(|&vertex| mesh.normals[vertex].normalize_or_zero()).collect();
    let uvs: Vec<_> = order.iter().filter_map(|&vertex| mesh.uvs.get(vertex).copied()).collect();
    json!({
        "positions": bundle.delta_floats(&positions, position_unit(&positions)),
        "normals": bundle.delta_floats(&normals, NORMAL_UNIT),
        "uvs": (!uvs.is_empty()).then(|| bundle.delta_floats(&uvs, UV_UNIT)),
        "indices": bundle.delta_integers(&indices, 1),
    })
}
