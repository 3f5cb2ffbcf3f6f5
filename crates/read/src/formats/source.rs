//! What every format's reader returns: triangles, their materials and their placements.

use super::material::Material;
use crate::limits::{self, FARTHEST};
use anyhow::{Result, bail, ensure};
pub(crate) use gemcube_model::points::corners as bounds;
use gemcube_model::require;
use glam::{DAffine3, DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// (x, y, z) becomes (x, z, −y).
pub(super) const Y_UP_FROM_Z_UP: DAffine3 = DAffine3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y, DVec3::ZERO);

#[derive(Clone, Default)]
pub(crate) struct Source {
    /// The file's name, without its extension.
    pub name: String,
    /// The length of the file's unit in millimetres, if the file states one.
    pub unit_mm: Option<f64>,
    /// Whether the file has metal that could not be read.
    pub lacks_metal: bool,
    /// Whether the file had Z up, and so was turned.
    pub was_z_up: bool,
    /// The names of the file's material variants.
    pub variants: Vec<String>,
    pub cameras: Vec<gemcube_model::FileCamera>,
    pub meshes: Vec<SourceMesh>,
    pub primitives: Vec<Primitive>,
    pub materials: Vec<Material>,
    pub side_files: Vec<std::path::PathBuf>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct SourceMesh {
    pub name: String,
    pub placements: Vec<Placement>,
}

#[derive(Clone, Default)]
pub(crate) struct Placement {
    /// The node's name, which may be empty.
    pub name: Arc<str>,
    /// The parent node's name, if that name describes this node.
    pub parent_name: Arc<str>,
    /// The name of the node's layer or enclosing group, which may hold other things too.
    pub group: Arc<str>,
    pub world_from_mesh: DAffine3,
}

/// Triangles of one mesh with one material.
#[derive(Clone, Default)]
pub(crate) struct Primitive {
    pub mesh: usize,
    pub material: usize,
    pub positions: Vec<DVec3>,
    /// One for each position, or none.
    pub normals: Vec<Vec3>,
    /// One for each position, or none.
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
    /// The spacing of the grid that compression rounded the positions to, or 0.
    pub grid_step: f64,
    /// Linear colours that multiply the material's: one for each triangle, or none.
    pub colours: Vec<Vec3>,
    pub alternatives: Vec<Alternative>,
}

/// A primitive's material and UVs in some of the variants.
#[derive(Clone)]
pub(crate) struct Alternative {
    pub variants: Vec<usize>,
    pub material: usize,
    pub uvs: Vec<Vec2>,
}

impl Source {
    /// Adds a mesh with one placement, at the identity. Returns the mesh's index.
    pub fn add_mesh(&mut self, name: &str) -> usize {
        self.meshes.push(SourceMesh { name: name.into(), placements: vec![Placement::default()] });
        self.meshes.len() - 1
    }

    pub(super) fn place(&mut self, mesh: usize, placement: Placement) -> Result<()> {
        ensure!(placement.world_from_mesh.as_affine3().is_finite(), "a transform is NaN or not finite");
        if placement.world_from_mesh.matrix3.determinant().is_normal() {
            self.meshes[mesh].placements.push(placement);
        } else {
            self.note("meshes that are scaled to nothing are skipped");
        }
        Ok(())
    }

    pub fn in_variant(&self, variant: usize) -> Self {
        let mut source = self.clone();
        for primitive in &mut source.primitives {
            let mut alternatives = std::mem::take(&mut primitive.alternatives).into_iter();
            if let Some(alternative) = alternatives.find(|one| one.variants.contains(&variant)) {
                (primitive.material, primitive.uvs) = (alternative.material, alternative.uvs);
            }
        }
        source
    }

    /// Checks the limits that need the meshes both read and placed: world coordinates, and triangles drawn.
    pub fn check_size(&self) -> Result<()> {
        let (mut reaches, mut drawn) = (vec![DVec3::ZERO; self.meshes.len()], 0);
        for Primitive { mesh, positions, triangles, .. } in &self.primitives {
            reaches[*mesh] = positions.iter().fold(reaches[*mesh], |reach, position| reach.max(position.abs()));
            drawn += triangles.len() as u64 * self.meshes[*mesh].placements.len() as u64;
        }
        for (mesh, reach) in self.meshes.iter().zip(reaches) {
            for Placement { world_from_mesh, .. } in &mesh.placements {
                let far = (world_from_mesh.matrix3.abs() * reach + world_from_mesh.translation.abs()).max_element();
                require!(far <= FARTHEST, TooLarge, "a position of about {far:.0e} is past the limit of {FARTHEST:e}");
            }
        }
        limits::DRAWN_TRIANGLES.check(drawn)
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        // A broken file can have one complaint for each of its thousands of parts.
        if self.notes.len() < 100 && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Primitive {
    pub fn check_positions(&self) -> Result<()> {
        match self.positions.iter().find(|position| !position.as_vec3().is_finite()) {
            Some(position) => bail!("a position is NaN or not finite: {}", position.as_vec3()),
            None => Ok(()),
        }
    }

    /// Drops any attribute that only some faces have, as some exporters write normals, UVs or colours.
    pub(super) fn drop_partial_attributes(&mut self) {
        fn keep_whole<T>(values: &mut Vec<T>, count: usize) {
            values.truncate(if values.len() == count { count } else { 0 });
        }
        keep_whole(&mut self.normals, self.positions.len());
        keep_whole(&mut self.uvs, self.positions.len());
        keep_whole(&mut self.colours, self.triangles.len());
    }

    pub(super) fn colour_by_vertex(&mut self, colour: impl Fn(usize) -> Vec3) {
        let mean = |triangle: &[u32; 3]| triangle.iter().map(|&vertex| colour(vertex as usize) / 3.0).sum::<Vec3>();
        self.colours = self.triangles.iter().map(mean).collect();
    }

    /// Splits the primitive into one for each material. `materials` has the material of each triangle.
    pub(super) fn split_by_material(&self, materials: &[usize]) -> impl Iterator<Item = Self> + use<> {
        let (mut parts, mut renumbered) = (BTreeMap::new(), FxHashMap::default());
        for (number, (triangle, &material)) in self.triangles.iter().zip(materials).enumerate() {
            let empty = || Self { mesh: self.mesh, material, grid_step: self.grid_step, ..Self::default() };
            let part = parts.entry(material).or_insert_with(empty);
            let corners = triangle.map(|vertex| vertex as usize).map(|vertex| {
                *renumbered.entry((material, vertex)).or_insert_with(|| {
                    part.positions.push(self.positions[vertex]);
                    part.normals.extend(self.normals.get(vertex));
                    part.uvs.extend(self.uvs.get(vertex));
                    part.positions.len() as u32 - 1
                })
            });
            part.triangles.push(corners);
            part.colours.extend(self.colours.get(number));
        }
        parts.into_values()
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }
}

/// The longest side of the box around some points.
pub(crate) fn extent(points: &[DVec3]) -> f64 {
    let (low, high) = bounds(points.iter().copied());
    (high - low).max_element().max(0.0)
}

/// A position as a hash key. Adding zero turns −0 into 0.
pub(crate) fn exact_key(position: DVec3) -> [u64; 3] {
    (position + 0.0).to_array().map(|x| x.to_bits().rotate_right(29))
}
