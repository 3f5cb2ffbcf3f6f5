//! Tests a facet map against exact ray casts, on light paths like those that a shader traces.

use crate::{FacetMap, GemMesh, bvh::Bvh, mesh};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

const PATHS: u64 = 2048;
const BOUNCES: usize = 7;
const DIAMOND_IOR: f32 = 2.417;
/// Normals within about 0.1° of each other give the same picture.
const SAME_NORMAL: f32 = 2e-3;
/// Edges folded inward by less than this (about 20°) are sloppy modelling, not a cleft.
const CLEFT_FOLD: f32 = 0.35;

/// A ray inside the stone (origin and direction), and the plane that an exact ray cast hits.
type Segment = (Vec3, Vec3, Vec4);

impl FacetMap {
    /// The lowest acceptable [`Self::share_of_paths_right`]. A map that scores less draws its stone visibly wrong.
    pub const MIN_SHARE_RIGHT: f32 = 0.985;

    /// The map's accuracy: the fraction, from 0 to 1, of seven-bounce paths through a diamond of this shape on which
    /// [`Self::exit`] hits the same facets as exact ray casts. The paths are seeded, so the figure is repeatable.
    pub fn share_of_paths_right(&self, mesh: &GemMesh) -> f32 {
        share_right(&true_paths(mesh), self, self.cleft())
    }
}

/// Chooses the cleft plane: of the planes through the centre and a deep concave edge, the one that corrects the most
/// paths. Returns its normal, or zero if none helps.
pub(crate) fn best_cleft(mesh: &GemMesh, map: &FacetMap) -> Vec3 {
    let faces: Vec<_> = mesh.faces().collect();
    let mut folds = Vec::new();
    for (number, (&(corners, plane), across)) in faces.iter().zip(mesh::neighbours(mesh.triangles())).enumerate() {
        for (side, other) in across.into_iter().enumerate() {
            let Some(other) = other.filter(|&other| other as usize > number) else { continue };
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            let (normal, other_normal) = (plane.truncate(), faces[other as usize].1.truncate());
            let fold = normal.distance(other_normal);
            if normal.cross(other_normal).dot(to - from) < 0.0 && fold > CLEFT_FOLD && from.distance(to) > 0.05 {
                folds.push((fold * from.distance(to), from.cross(to).normalize_or_zero()));
            }
        }
    }
    if folds.is_empty() {
        return Vec3::ZERO;
    }
    folds.sort_by(|a, b| b.0.total_cmp(&a.0));
    let paths = true_paths(mesh);
    let scored = folds.iter().take(4).map(|&(_, cleft)| (share_right(&paths, map, cleft), cleft));
    // A cleft plane costs a fetch on many rays, so it must beat having none by a margin.
    let without = (share_right(&paths, map, Vec3::ZERO) + 0.002, Vec3::ZERO);
    scored.fold(without, |best, other| if other.0 > best.0 { other } else { best }).1
}

fn share_right(paths: &[Vec<Segment>], map: &FacetMap, cleft: Vec3) -> f32 {
    let is_right = |&(origin, direction, plane): &Segment| {
        map.exit_with_cleft(origin, direction, cleft).1.distance(plane) < SAME_NORMAL
    };
    paths.par_iter().filter(|path| path.iter().all(is_right)).count() as f32 / paths.len().max(1) as f32
}

/// Reference paths, by exact ray casts, of light that falls evenly on the stone from all sides.
fn true_paths(mesh: &GemMesh) -> Vec<Vec<Segment>> {
    let bvh = Bvh::new(&mesh.faces().collect::<Vec<_>>());
    let path = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut origin, incoming, normal) = (0..64).find_map(|_| entry(&bvh, &mut random))?;
        let mut direction = incoming.refract(normal, 1.0 / DIAMOND_IOR);
        let segments = (0..BOUNCES).map_while(|_| {
            let (distance, plane) = bvh.exit(origin, direction)?;
            let segment = (origin, direction, plane);
            origin += distance * direction;
            direction = direction.reflect(plane.truncate()).normalize();
            Some(segment)
        });
        Some(segments.collect())
    };
    (0..PATHS).into_par_iter().filter_map(path).collect()
}

/// Samples a ray entering the stone: its point, direction and surface normal. The BVH finds only exits, so this takes
/// the exit of a random line and reverses the line.
fn entry(bvh: &Bvh, random: &mut fastrand::Rng) -> Option<(Vec3, Vec3, Vec3)> {
    let mut on_sphere = || {
        let (height, turn) = (2.0 * random.f32() - 1.0, std::f32::consts::TAU * random.f32());
        (glam::Vec2::from_angle(turn) * (1.0 - height * height).sqrt()).extend(height)
    };
    let start = on_sphere();
    let direction = (on_sphere() - start).try_normalize()?;
    let (distance, plane) = bvh.exit(start, direction)?;
    Some((start + distance * direction, -direction, plane.truncate()))
}
