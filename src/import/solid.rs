//! Solids: the separate pieces of a model, however the file cut them into meshes and primitives.

use super::patch::{self, Patch};
use super::source::{Placement, Primitive, Source};
use super::{limits, seams};
use anyhow::Result;
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::f64::consts::PI;

/// It lives in the space of its first patch's mesh, and stands wherever that mesh does.
pub(super) struct Solid {
    /// The one with the most triangles is first.
    pub patches: Vec<Patch>,
}

/// What one pass over a solid's triangles tells, whichever way they are wound.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub area: f64,
    pub is_flat: bool,
    /// From its middle one sees its surface once in every direction: it is closed, and neither a ring nor a cup.
    pub is_compact: bool,
}

pub(super) fn find(source: &mut Source) -> Result<Vec<Solid>> {
    let split = source.primitives.par_iter().enumerate().flat_map_iter(|(i, primitive)| patch::split(i, primitive));
    let patches: Vec<Patch> = split.collect();
    limits::SOLIDS.check(patches.len() as u64)?;
    let (solid_of, count) = seams::join(source, &patches).numbered();
    let mut solids: Vec<Solid> = (0..count).map(|_| Solid { patches: Vec::new() }).collect();
    for (patch, solid) in patches.into_iter().zip(solid_of) {
        solids[solid as usize].patches.push(Patch { rim: Vec::new(), ..patch });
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

    fn corners<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = [DVec3; 3]> {
        self.placed(source).flat_map(|(patch, primitive, to_solid)| {
            patch.triangles.iter().map(move |&i| primitive.corners(i).map(|p| to_solid.transform_point3(p)))
        })
    }

    /// Its vertices and triangles, as the file has them but for a stretch.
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

    /// The coarsest grid that its positions were rounded to.
    pub fn grid_step(&self, source: &Source) -> f64 {
        let steps = self.placed(source).map(|(_, primitive, to_solid)| primitive.grid_step * to_solid.x_axis.length());
        steps.fold(0.0, f64::max)
    }

    /// Whether the file's normals vary across most of its surface, if it has normals.
    pub fn is_shaded_smooth(&self, source: &Source) -> Option<bool> {
        let (mut smooth, mut all) = (0.0, 0.0);
        for (patch, primitive, _) in self.placed(source).filter(|(_, primitive, _)| !primitive.normals.is_empty()) {
            for &triangle in &patch.triangles {
                let [a, b, c] = primitive.corners(triangle);
                let area = (b - a).cross(c - a).length();
                let [l, m, n] =
                    primitive.triangles[triangle as usize].map(|i| primitive.normals[i as usize].normalize_or_zero());
                all += area;
                smooth += if l.distance(m).max(l.distance(n)) > 0.005 { area } else { 0.0 };
            }
        }
        (all > 0.0).then_some(smooth > 0.3 * all)
    }

    pub fn outline(&self, source: &Source) -> Outline {
        let (mut area, mut moment) = (0.0, DVec3::ZERO);
        for [a, b, c] in self.corners(source) {
            let part = (b - a).cross(c - a).length() / 2.0;
            area += part;
            moment += part * (a + b + c) / 3.0;
        }
        let middle = moment / area;
        let (mut volume, mut solid_angle) = (0.0, 0.0);
        for corners in self.corners(source) {
            let [a, b, c] = corners.map(|corner| corner - middle);
            let (triple, [la, lb, lc]) = (a.dot(b.cross(c)).abs(), [a, b, c].map(DVec3::length));
            volume += triple / 6.0;
            // Van Oosterom and Strackee.
            solid_angle += 2.0 * triple.atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
        }
        let has_depth = volume > 1e-3 * area.powf(1.5);
        Outline { area, is_flat: !has_depth, is_compact: has_depth && (0.7..1.3).contains(&(solid_angle / (4.0 * PI))) }
    }
}
