//! Merges vertices that a file stores more than once.

use glam::{DVec3, I64Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// Merges vertices within `tolerance` of each other, then drops unused vertices and the triangles
/// that collapse or repeat. Indices must be in range.
pub fn weld(positions: &[DVec3], triangles: &[[u32; 3]], tolerance: f64) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let mut grid =
        Grid { tolerance, points: Vec::new(), earlier_in_cell: Vec::new(), last_in_cell: FxHashMap::default() };
    let mut welded = vec![None; positions.len()];
    let mut seen = FxHashSet::default();
    let mut kept = Vec::with_capacity(triangles.len());
    for triangle in triangles {
        let corners =
            triangle.map(|i| *welded[i as usize].get_or_insert_with(|| grid.find_or_add(positions[i as usize])));
        let mut sorted = corners;
        sorted.sort_unstable();
        if sorted[0] != sorted[1] && sorted[1] != sorted[2] && seen.insert(sorted) {
            kept.push(corners);
        }
    }
    (grid.points, kept)
}

struct Grid {
    tolerance: f64,
    points: Vec<DVec3>,
    earlier_in_cell: Vec<Option<u32>>,
    last_in_cell: FxHashMap<I64Vec3, u32>,
}

impl Grid {
    /// A point's grid cell. Cells are much wider than the tolerance, so that most searches visit only one.
    fn cell(&self, point: DVec3) -> I64Vec3 {
        (point / (16.0 * self.tolerance)).round().as_i64vec3()
    }

    fn find_or_add(&mut self, point: DVec3) -> u32 {
        let (low, high) = (self.cell(point - self.tolerance), self.cell(point + self.tolerance));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let last = self.last_in_cell.get(&I64Vec3::new(x, y, z)).copied();
                    let mut in_cell = std::iter::successors(last, |&i| self.earlier_in_cell[i as usize]);
                    if let Some(twin) = in_cell.find(|&i| self.points[i as usize].distance(point) <= self.tolerance) {
                        return twin;
                    }
                }
            }
        }
        let index = self.points.len() as u32;
        let earlier = self.last_in_cell.insert(self.cell(point), index);
        self.earlier_in_cell.push(earlier);
        self.points.push(point);
        index
    }
}
