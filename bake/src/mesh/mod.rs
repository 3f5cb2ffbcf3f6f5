//! A gem's triangles, repaired: welded, closed, facing outward and grouped into flat facets.

mod facets;
mod holes;
mod junctions;
mod weld;
mod winding;

use crate::{Error, MAX_TRIANGLES};
use glam::{DVec3, Vec3, Vec4};

pub use weld::weld;

/// Vertices closer than this fraction of the stone's extent are one vertex.
const WELD_TOLERANCE: f64 = 1e-5;
/// A triangle joins a facet if it lies this close to the facet's plane, in radii: a little above f32 noise.
const FACET_TOLERANCE: f32 = 1e-5;

/// What [`GemMesh::new`] had to mend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Repairs {
    /// Vertices that were merged into a neighbour, or that no triangle used.
    pub welded_vertices: usize,
    /// Triangles that collapsed or repeated another.
    pub dropped_triangles: usize,
    /// Triangles that faced inward.
    pub flipped_triangles: usize,
    /// Holes and cracks that were closed.
    pub filled_holes: usize,
}

/// A closed stone in *unit space*: the mesh's own axes, moved to its centre and scaled to radius 1.
///
/// Every tolerance is relative to the stone's size, so size and position never change a result.
#[derive(Clone, Debug)]
pub struct GemMesh {
    centre: DVec3,
    radius: f64,
    volume: f64,
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    planes: Vec<Vec4>,
    facet_of_triangle: Vec<u32>,
    repairs: Repairs,
    widest_crack: f64,
}

impl GemMesh {
    /// Repairs a mesh and groups its triangles into facets. The input may be unwelded, inside out or of mixed winding,
    /// and may have T-junctions or small holes.
    pub fn new(positions: &[DVec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        check(positions, triangles)?;
        let used = || triangles.iter().flatten().map(|&i| positions[i as usize]);
        let low = used().fold(DVec3::INFINITY, DVec3::min);
        let high = used().fold(DVec3::NEG_INFINITY, DVec3::max);
        let (middle, extent) = (low.midpoint(high), (high - low).max_element());
        if !extent.is_normal() {
            return Err(Error::Flat);
        }
        let scaled: Vec<DVec3> = positions.iter().map(|&p| (p - middle) / extent).collect();
        let (mut points, mut sound) = weld(&scaled, triangles, WELD_TOLERANCE);
        let mut repairs = Repairs {
            welded_vertices: positions.len() - points.len(),
            dropped_triangles: triangles.len() - sound.len(),
            ..Repairs::default()
        };
        let widest_crack = extent * junctions::stitch(&mut points, &mut sound);
        repairs.flipped_triangles = winding::face_outward(&points, &mut sound);
        repairs.filled_holes = holes::fill(&points, &mut sound);

        let (volume, centroid) = volume_and_centroid(&points, &sound);
        if volume < 1e-6 {
            return Err(Error::Flat);
        }
        let radius = points.iter().map(|p| p.distance(centroid)).fold(0.0, f64::max);
        let positions: Vec<Vec3> = points.iter().map(|&p| ((p - centroid) / radius).as_vec3()).collect();
        let (planes, facet_of_triangle) = facets::group(&positions, &sound, FACET_TOLERANCE);
        Ok(Self {
            centre: middle + centroid * extent,
            radius: radius * extent,
            volume: volume * extent.powi(3),
            positions,
            triangles: sound,
            planes,
            facet_of_triangle,
            repairs,
            widest_crack,
        })
    }

    /// The centre of mass, in the mesh's own space.
    pub fn centre(&self) -> DVec3 {
        self.centre
    }

    /// The distance from the centre to the farthest vertex, in the mesh's own units.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The volume, in the mesh's own units.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The vertices, in unit space.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The triangles, counter-clockwise from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Each facet's plane in unit space: the outward unit normal, then its distance from the centre.
    pub fn planes(&self) -> &[Vec4] {
        &self.planes
    }

    /// For each triangle, its index in [`Self::planes`].
    pub fn facet_of_triangle(&self) -> &[u32] {
        &self.facet_of_triangle
    }

    /// Each triangle's corners and its facet's plane, in unit space.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = ([Vec3; 3], Vec4)> + '_ {
        (self.triangles.iter().zip(&self.facet_of_triangle))
            .map(|(corners, &facet)| (corners.map(|i| self.positions[i as usize]), self.planes[facet as usize]))
    }

    /// Regroups the facets, letting a triangle lie `tolerance` radii off its facet's plane. Returns the counterparts of
    /// [`Self::planes`] and [`Self::facet_of_triangle`]. A looser tolerance recovers facets from quantised positions.
    pub fn facets_within(&self, tolerance: f32) -> (Vec<Vec4>, Vec<u32>) {
        facets::group(&self.positions, &self.triangles, tolerance)
    }

    /// The widest T-junction crack that was closed: how far rounding had moved a vertex off its edge, in the mesh's own
    /// units. Zero if positions were exact.
    pub fn widest_crack(&self) -> f64 {
        self.widest_crack
    }

    /// What [`Self::new`] had to mend.
    pub fn repairs(&self) -> Repairs {
        self.repairs
    }
}

fn check(positions: &[DVec3], triangles: &[[u32; 3]]) -> Result<(), Error> {
    if triangles.len() > MAX_TRIANGLES {
        return Err(Error::TooManyTriangles(triangles.len()));
    }
    for &index in triangles.iter().flatten() {
        let position =
            positions.get(index as usize).ok_or(Error::IndexOutOfRange { index, vertices: positions.len() })?;
        if !position.is_finite() {
            return Err(Error::NotFinite(index));
        }
    }
    Ok(())
}

/// Sums the tetrahedra that the triangles span with the origin.
fn volume_and_centroid(points: &[DVec3], triangles: &[[u32; 3]]) -> (f64, DVec3) {
    let (mut volume, mut moment) = (0.0, DVec3::ZERO);
    for triangle in triangles {
        let [a, b, c] = triangle.map(|i| points[i as usize]);
        let part = a.dot(b.cross(c)) / 6.0;
        volume += part;
        moment += part * (a + b + c) / 4.0;
    }
    (volume, moment / volume)
}

/// A triangle's three directed edges.
pub(crate) fn edges([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

/// For each triangle and each of its edges, the one other triangle on that edge, whichever way it
/// is wound. An edge with none, or with several, has no neighbour.
pub(crate) fn neighbours(triangles: &[[u32; 3]]) -> Vec<[Option<u32>; 3]> {
    let mut sides: Vec<((u32, u32), u32, usize)> = (triangles.iter().zip(0..))
        .flat_map(|(&triangle, number)| {
            edges(triangle).into_iter().enumerate().map(move |(side, (a, b))| ((a.min(b), a.max(b)), number, side))
        })
        .collect();
    sides.sort_unstable();
    let mut across = vec![[None; 3]; triangles.len()];
    for on_edge in sides.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, first, first_side), (_, second, second_side)] = on_edge {
            across[first as usize][first_side] = Some(second);
            across[second as usize][second_side] = Some(first);
        }
    }
    across
}
