//! Solids: the separate pieces of a model, however the file cut them into meshes and primitives.

use super::patch::{self, Patch};
use super::{inner_faces, seams};
use crate::formats::source::{Placement, Primitive, Source};
use crate::limits;
use anyhow::Result;
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Unit normals that are further apart differ by more than rounding: about 0.3°.
const MIN_NORMAL_DIFFERENCE: f32 = 0.005;
/// The least fraction of a smooth-shaded solid's area across which its normals vary.
const MIN_SMOOTH_SHARE: f64 = 0.3;

/// One connected piece. It is in the space of its first patch's mesh, and has that mesh's placements.
pub(crate) struct Solid {
    /// The patch with the most triangles is first.
    pub patches: Vec<Patch>,
}

pub(crate) fn find(source: &mut Source) -> Result<Vec<Solid>> {
    let split = source.primitives.par_iter().enumerate().flat_map_iter(|(i, primitive)| patch::split(i, primitive));
    let mut patches: Vec<Patch> = split.collect();
    limits::SOLIDS.check(patches.len() as u64)?;
    let (solid_of, count) = seams::join(source, &mut patches).numbered();
    let mut solids: Vec<Solid> = (0..count).map(|_| Solid { patches: Vec::new() }).collect();
    for (patch, solid) in patches.into_iter().zip(solid_of) {
        solids[solid as usize].patches.push(Patch { rim: Vec::new(), ..patch });
    }
    if solids.par_iter_mut().map(|solid| inner_faces::remove(source, solid)).reduce(|| false, |a, b| a | b) {
        source.note("faces that are hidden inside a solid are skipped");
    }
    for solid in &mut solids {
        solid.patches.sort_by_key(|patch| std::cmp::Reverse(patch.triangles.len()));
    }
    limits::SOLIDS.check(solids.iter().map(|solid| solid.placements(source).len() as u64).sum())?;
    Ok(solids)
}

impl Solid {
    pub fn primitive<'a>(&self, source: &'a Source) -> &'a Primitive {
        &source.primitives[self.patches[0].primitive]
    }

    pub fn material(&self) -> usize {
        self.patches[0].material
    }

    pub fn placements<'a>(&self, source: &'a Source) -> &'a [Placement] {
        &source.meshes[self.primitive(source).mesh].placements
    }

    pub fn triangle_count(&self) -> usize {
        self.patches.iter().map(|patch| patch.triangles.len()).sum()
    }

    /// Each patch with its primitive, and the transform from its mesh to the solid's.
    fn placed<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = (&'a Patch, &'a Primitive, DAffine3)> {
        let world_from_solid = self.placements(source)[0].world_from_mesh;
        self.patches.iter().map(move |patch| {
            let primitive = &source.primitives[patch.primitive];
            let world_from_mesh = source.meshes[primitive.mesh].placements[0].world_from_mesh;
            let moved = (world_from_mesh != world_from_solid).then(|| world_from_solid.inverse() * world_from_mesh);
            (patch, primitive, moved.unwrap_or_default())
        })
    }

    pub fn corners<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = [DVec3; 3]> {
        self.placed(source).flat_map(|(patch, primitive, to_solid)| {
            let placed = move |[a, b, c]: [DVec3; 3]| {
                [to_solid.transform_point3(a), to_solid.transform_point3(b), to_solid.transform_point3(c)]
            };
            patch.triangles.iter().map(move |&i| placed(primitive.corners(i)))
        })
    }

    /// The solid's vertices and triangles as the file has them, with `stretch` applied.
    pub fn mesh(&self, source: &Source, stretch: DMat3) -> (Vec<DVec3>, Vec<[u32; 3]>) {
        let (mut positions, mut triangles, mut renumbered) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (patch, primitive, to_solid) in self.placed(source) {
            triangles.extend(patch.triangles.iter().map(|&triangle| {
                primitive.triangles[triangle as usize].map(|vertex| {
                    *renumbered.entry((patch.primitive, vertex)).or_insert_with(|| {
                        positions.push(stretch * to_solid.transform_point3(primitive.positions[vertex as usize]));
                        positions.len() as u32 - 1
                    })
                })
            }));
        }
        (positions, triangles)
    }

    /// The coarsest grid that the solid's positions were rounded to, or the widest gap that was closed.
    pub fn grid_step(&self, source: &Source) -> f64 {
        let steps = self
            .placed(source)
            .map(|(patch, own, to_solid)| own.grid_step.max(patch.moved_by) * to_solid.x_axis.length());
        steps.fold(0.0, f64::max)
    }

    /// Whether the file's normals vary across much of the solid's surface. `None` if the file has no normals.
    pub fn is_shaded_smooth(&self, source: &Source) -> Option<bool> {
        let (mut smooth, mut all) = (0.0, 0.0);
        for (patch, primitive, _) in self.placed(source).filter(|(_, primitive, _)| !primitive.normals.is_empty()) {
            for &triangle in &patch.triangles {
                let [a, b, c] = primitive.corners(triangle);
                let area = (b - a).cross(c - a).length();
                let [l, m, n] =
                    primitive.triangles[triangle as usize].map(|i| primitive.normals[i as usize].normalize_or_zero());
                all += area;
                smooth += if l.distance(m).max(l.distance(n)) > MIN_NORMAL_DIFFERENCE { area } else { 0.0 };
            }
        }
        (all > 0.0).then_some(smooth > MIN_SMOOTH_SHARE * all)
    }
}
