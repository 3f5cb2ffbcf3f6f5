//! A model as a program holds it: meshes in memory.

use super::{
    material,
    source::{self, Primitive, Source, SourceMesh},
};
use crate::{file::printable, limits};
use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use gemcube_model::{Absorption, FileCamera, Gem, Metal, Surface, error};
use glam::{DAffine3, DMat4, Vec3};
use serde::{Deserialize, Deserializer, de::Error};

/// Meshes in glTF's space: right-handed, +Y up. Their stones are found as a file's are.
///
/// In JSON, a mesh's arrays are the base64 of their 32-bit little-endian numbers, and a matrix is column-major.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Meshes {
    /// The meshes.
    pub meshes: Vec<Mesh>,
    /// The length of one unit in millimetres, or `None` to have it guessed.
    pub unit_mm: Option<f64>,
    /// Notes on what was left out of the meshes, to go with the scene's.
    pub notes: Vec<String>,
    pub(crate) cameras: Vec<Lens>,
}

/// Triangles, and each place where they stand.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mesh {
    /// The mesh's name, which may tell a gem or a metal.
    pub name: String,
    /// The vertices.
    #[serde(deserialize_with = "array")]
    pub positions: Vec<Vec3>,
    /// One for each vertex, or none.
    #[serde(deserialize_with = "array")]
    pub normals: Vec<Vec3>,
    /// Indices into `positions`.
    #[serde(deserialize_with = "array")]
    pub triangles: Vec<[u32; 3]>,
    /// The mesh's materials. With none, its shape and its name tell what it is.
    pub materials: Vec<MeshMaterial>,
    /// For each triangle, an index into `materials`. With none, all have the first.
    #[serde(deserialize_with = "array")]
    pub triangle_materials: Vec<u32>,
    /// Each instance's name and transform. With none, the mesh stands once, where it is.
    pub instances: Vec<(String, DMat4)>,
}

/// What a mesh is made of: a built-in gem or metal, glass, or an opaque surface. The default tells only by its name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MeshMaterial {
    /// The material's name.
    pub name: String,
    /// A built-in gem or metal, which then decides all.
    pub built_in: Option<String>,
    /// The linear base colour. On glass, it is about the colour that the stone shows.
    pub colour: Option<Vec3>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// The opacity, if it is less than 1.
    pub alpha: Option<f32>,
    /// The refractive index, which makes the material glass.
    pub ior: Option<f32>,
    /// Glass's Beer–Lambert coefficients, per unit of length.
    pub absorption: Option<Vec3>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Lens {
    name: String,
    placed: DMat4,
    fov_degrees: f64,
}

fn array<'de, D: Deserializer<'de>, T: bytemuck::Pod>(from: D) -> Result<Vec<T>, D::Error> {
    let bytes = BASE64_STANDARD.decode(String::deserialize(from)?).map_err(D::Error::custom)?;
    let is_whole = bytes.len().is_multiple_of(size_of::<T>());
    is_whole.then(|| bytemuck::pod_collect_to_vec(&bytes)).ok_or_else(|| D::Error::custom("an array ends inside a row"))
}

impl Meshes {
    pub(crate) fn source(self) -> Result<Source> {
        ensure!(self.unit_mm.is_none_or(|mm| mm.is_normal() && mm > 0.0), "its unit is not a positive length");
        limits::TRIANGLES.check(self.meshes.iter().map(|mesh| mesh.triangles.len() as u64).sum())?;
        limits::PLACEMENTS.check(self.meshes.iter().map(|mesh| mesh.instances.len() as u64).sum())?;
        let camera = |lens: &Lens| {
            FileCamera::placed(&printable(&lens.name), DAffine3::from_mat4(lens.placed), lens.fov_degrees)
        };
        let cameras = self.cameras.iter().filter_map(camera).collect();
        let mut source = Source { unit_mm: self.unit_mm, cameras, ..Source::default() };
        self.notes.iter().for_each(|note| source.note(printable(note)));
        let mut known = Vec::new();
        for (number, mesh) in self.meshes.into_iter().enumerate() {
            let name = printable(&mesh.name);
            mesh.add_to(&mut source, &mut known).with_context(|| format!("mesh {number} ({name:?})"))?;
        }
        Ok(source)
    }
}

impl Mesh {
    /// `known` are the materials that the source has already. The rules for finding stones ask who shares one.
    fn add_to(self, source: &mut Source, known: &mut Vec<MeshMaterial>) -> Result<()> {
        let count = self.positions.len();
        ensure!(
            self.triangles.as_flattened().iter().all(|&index| (index as usize) < count),
            "an index is past its {count} vertices"
        );
        ensure!([0, count].contains(&self.normals.len()), "it needs one normal for each vertex, or none");
        ensure!(
            [0, self.triangles.len()].contains(&self.triangle_materials.len()),
            "it needs one material for each triangle, or none"
        );

        let mut numbers = Vec::new();
        for own in if self.materials.is_empty() { vec![MeshMaterial::default()] } else { self.materials } {
            numbers.push(known.iter().position(|other| *other == own).unwrap_or(known.len()));
            if numbers.last() == Some(&known.len()) {
                source.materials.push(own.as_stated()?);
                known.push(own);
            }
        }
        let of_triangle =
            |&own: &u32| numbers.get(own as usize).copied().context("a triangle's material is not in its list");
        let of_triangles = self.triangle_materials.iter().map(of_triangle).collect::<Result<Vec<_>>>()?;

        let (mesh, is_alone) = (source.meshes.len(), self.instances.is_empty());
        source.meshes.push(SourceMesh { name: printable(&self.name), placements: Vec::new() });
        for (name, placed) in self.instances.into_iter().chain(is_alone.then(Default::default)) {
            let (name, world_from_mesh) = (printable(&name).into(), DAffine3::from_mat4(placed));
            source.place(mesh, source::Placement { name, world_from_mesh, ..Default::default() })?;
        }
        let positions = self.positions.iter().map(|position| position.as_dvec3()).collect();
        let (material, normals, triangles) = (numbers[0], self.normals, self.triangles);
        let whole = Primitive { mesh, material, positions, normals, triangles, ..Primitive::default() };
        whole.check_positions()?;
        if of_triangles.is_empty() {
            source.primitives.push(whole);
        } else {
            source.primitives.extend(whole.split_by_material(&of_triangles));
        }
        Ok(())
    }
}

impl MeshMaterial {
    fn as_stated(&self) -> Result<material::Material> {
        const GLASS: Option<&str> = Some("a refractive index");
        if let Some(name) = &self.built_in {
            let gem = Gem::named(name);
            let (name, surface, refracts_by) = match (gem, Metal::named(name)) {
                (Some(gem), _) if gem.is_opaque() => (gem.name(), Surface::of_gem(&gem), None),
                (Some(gem), _) => (gem.name(), Surface::plain(Vec3::ONE, 0.0, 0.0), GLASS),
                (_, Some(metal)) => (Some(metal.name()), metal.into(), None),
                _ => return Err(error!(NotFound, "there is no gem or metal called {:?}", printable(name))),
            };
            let name = name.unwrap_or_default().into();
            return Ok(material::Material {
                name,
                surface,
                refracts_by,
                gem,
                is_given_opaque: gem.is_none(),
                defined: true,
                finish_stated: true,
                ..Default::default()
            });
        }
        let mut stated = material::Material::coloured(&self.name, self.colour.unwrap_or(Vec3::ONE));
        if self.colour.is_none() && self.ior.is_none() {
            return Ok(material::Material { name: stated.name, ..Default::default() });
        }
        stated.set_finish(self.metallic.into(), self.roughness.into());
        stated.set_opacity(self.alpha.unwrap_or(1.0));
        let is_sound = |per_unit: &Vec3| per_unit.is_finite() && per_unit.min_element() >= 0.0;
        (stated.ior, stated.refracts_by) = (self.ior.filter(|ior| ior.is_finite()), self.ior.and(GLASS));
        stated.absorption = self.absorption.filter(is_sound).map(Absorption::PerWorldLength);
        stated.is_given_opaque = stated.finish_stated && self.ior.is_none();
        Ok(stated)
    }
}
