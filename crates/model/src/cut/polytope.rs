//! From half-spaces to a mesh: each plane's face is a large square, clipped until no corner is above another plane.

use super::{plane::height_above, plane_tree::PlaneTree};
use crate::shape::HalfSpaces;
use anyhow::{Context, Result, bail};
use gemcube_bake::GemMesh;
use glam::{DVec3, DVec4};

/// The square's half width, as a multiple of the median plane's distance.
const SQUARE: f64 = 1e3;
/// A point this near to a plane lies on the plane, as a multiple of the median plane's distance.
const ON_PLANE: f64 = 1e-9;
/// The sweep direction: along no axis or diagonal, so that few normals have the same sort key.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);

pub struct Polytope<'a> {
    solid: &'a HalfSpaces,
    scale: f64,
    tree: PlaneTree,
}

impl<'a> Polytope<'a> {
    pub fn new(solid: &'a HalfSpaces) -> Self {
        let mut distances: Vec<f64> = solid.planes.iter().map(|plane| plane.w.abs()).filter(|&w| w > 0.0).collect();
        distances.sort_by(f64::total_cmp);
        let scale = distances.get(distances.len() / 2).copied().unwrap_or(1.0);
        let mut planes: Vec<DVec4> =
            solid.planes.iter().copied().chain(solid.mirrored_in_x.then_some(DVec4::NEG_X)).collect();
        Self { solid, scale, tree: PlaneTree::new(&mut planes, scale) }
    }

    /// Each plane's corners, counter-clockwise from outside. A plane that repeats an earlier one, or
    /// misses the stone, has none. A mirrored solid's faces end at x = 0.
    pub fn faces(&self) -> Vec<Vec<DVec3>> {
        let planes = &self.solid.planes;
        let place = |number: usize| planes[number].truncate().dot(SWEEP);
        let mut swept: Vec<usize> = (0..planes.len()).collect();
        swept.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        let is_new = |number: usize| {
            let near = &swept[swept.partition_point(|&other| place(other) < place(number) - 2.0 * ON_PLANE)..];
            let mut near = near.iter().take_while(|&&other| place(other) < place(number) + 2.0 * ON_PLANE);
            !near.any(|&other| other < number && self.are_one(planes[other], planes[number]))
        };
        (0..planes.len()).map(|number| if is_new(number) { self.section(planes[number]) } else { Vec::new() }).collect()
    }

    /// The polygon in which `plane` cuts the solid. The plane need not be one of the solid's own.
    pub fn section(&self, plane: DVec4) -> Vec<DVec3> {
        let normal = plane.truncate();
        let (right, up) = normal.any_orthonormal_pair();
        let square = [right + up, up - right, -right - up, right - up];
        // Each corner, and whether it is known to be in the solid.
        let mut face = square.map(|corner| (normal * plane.w + corner * SQUARE * self.scale, false)).to_vec();
        while let Some(at) = face.iter().position(|(_, is_known)| !is_known) {
            face[at].1 = true;
            let above = self.tree.highest_under(face[at].0, ON_PLANE * self.scale);
            if let Some(other) = above.filter(|&other| !self.are_one(other, plane)) {
                face = self.clipped(&face, other);
            }
        }
        let face: Vec<DVec3> = face.into_iter().map(|(corner, _)| corner).collect();
        if area(&face) > ON_PLANE * self.scale * self.scale { face } else { Vec::new() }
    }

    pub fn mesh(&self) -> Result<GemMesh> {
        let mut faces = self.faces();
        self.refuse_open(&faces)?;
        if self.solid.mirrored_in_x {
            let mirrored = |face: &Vec<DVec3>| face.iter().rev().map(|corner| corner.with_x(-corner.x)).collect();
            faces.extend(faces.iter().map(mirrored).collect::<Vec<_>>());
        }
        let (mut positions, mut triangles) = (Vec::new(), Vec::new());
        for face in faces {
            let first = positions.len() as u32;
            triangles.extend((2..face.len() as u32).map(|corner| [first, first + corner - 1, first + corner]));
            positions.extend(face);
        }
        // Weld first: corners that faces share are not a defect, so they should not count as repairs.
        let (positions, triangles) =
            gemcube_bake::internal::weld(&positions, &triangles, 100.0 * ON_PLANE * self.scale);
        GemMesh::new(&positions, &triangles).ok().context("it encloses nothing: its facets cut the whole stone away")
    }

    fn refuse_open(&self, faces: &[Vec<DVec3>]) -> Result<()> {
        let Some(far) = faces.iter().flatten().find(|corner| corner.length() > 0.5 * SQUARE * self.scale) else {
            return Ok(());
        };
        let is_open = |toward: DVec3| self.solid.planes.iter().all(|plane| plane.truncate().dot(toward) < 1e-3);
        let side = match (is_open(DVec3::Y), is_open(DVec3::NEG_Y)) {
            (true, true) => "above and below, with no crown and no pavilion".into(),
            (true, false) => "above, with no crown or table".into(),
            (false, true) => "below, with no pavilion or culet".into(),
            (false, false) => {
                let degrees = far.x.atan2(-far.z).to_degrees().rem_euclid(360.0);
                format!("at the side, {degrees:.0}° clockwise from the design's +Y, seen from above")
            }
        };
        bail!("it encloses nothing: it is open {side}")
    }

    fn are_one(&self, a: DVec4, b: DVec4) -> bool {
        a.truncate().abs_diff_eq(b.truncate(), ON_PLANE) && (a.w - b.w).abs() < ON_PLANE * self.scale
    }

    /// The part of a convex polygon behind a plane.
    fn clipped(&self, polygon: &[(DVec3, bool)], plane: DVec4) -> Vec<(DVec3, bool)> {
        let near = ON_PLANE * self.scale;
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&(corner, is_known), &(next, _)) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (here, there) = (height_above(plane, corner), height_above(plane, next));
            if here <= near {
                kept.push((corner, is_known));
            }
            if here.min(there) < -near && here.max(there) > near {
                kept.push((corner.lerp(next, here / (here - there)), false));
            }
        }
        kept
    }
}

/// The area of a convex polygon.
pub fn area(face: &[DVec3]) -> f64 {
    face.windows(2).map(|edge| (edge[0] - face[0]).cross(edge[1] - face[0]).length() / 2.0).sum()
}
