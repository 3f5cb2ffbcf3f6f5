//! The cubemap of facet numbers, and the walk that finds a ray's next facet in it.
//!
//! A cell that one facet covers holds that facet's number. A cell that an edge crosses holds the
//! number of a *split*: a plane through the centre and that edge, with a facet or a further split on
//! each side. So the facet under a direction is exact at any resolution.

mod build;
pub(crate) mod walk_in;

use crate::{Error, GemMesh, cube};
use glam::{Vec3, Vec4};

/// An entry whose w is above this is a split. A facet's w is a distance of at most one radius.
const SPLIT_ABOVE: f32 = 1.5;
/// A point this close to the facet under it is on the surface. The tolerance covers the seams between merged facets.
const ON_SURFACE: f32 = 2e-5;
/// Newton's method mostly needs two or three fetches; the rest are for bisection in concave regions.
const MAX_FETCHES: usize = 12;
/// The longest chord of a stone in unit space, and a little more.
const DIAMETER: f32 = 2.01;

/// A cubemap of which facet lies in each direction from the stone's centre, in unit space (centred, radius 1).
#[derive(Clone, Debug, PartialEq)]
pub struct FacetMap {
    size: u32,
    cells: Vec<u32>,
    entries: Vec<Vec4>,
    cleft: Vec3,
}

impl FacetMap {
    /// Maps a mesh, at a resolution that suits its facet count.
    pub fn new(mesh: &GemMesh) -> Self {
        Self::no_wider_than(mesh, 256)
    }

    /// Like [`Self::new`], with faces at most `widest` cells wide (but at least 8), to save memory. A smaller map is
    /// just as exact, and a little slower to walk.
    pub fn no_wider_than(mesh: &GemMesh, widest: u32) -> Self {
        let suitable = ((5.0 * (mesh.planes().len() as f32).sqrt()) as u32).next_power_of_two();
        let size = 1 << suitable.min(widest).max(8).ilog2();
        let (cells, entries) = build::build(mesh, size);
        let mut map = Self { size, cells, entries, cleft: Vec3::ZERO };
        map.cleft = crate::self_test::best_cleft(mesh, &map);
        map
    }

    /// Builds a map from stored data, checking what a shader relies on: every index is in range, and
    /// every chain of splits ends.
    pub(crate) fn from_parts(size: u32, cells: Vec<u32>, entries: Vec<Vec4>, cleft: Vec3) -> Result<Self, Error> {
        let mut depths: Vec<u32> = Vec::with_capacity(entries.len());
        for entry in &entries {
            let first = entry.w as usize;
            let below = if entry.w > SPLIT_ABOVE { depths.get(first..first.saturating_add(2)) } else { Some(&[][..]) };
            match below.map(|below| below.iter().max().map_or(0, |depth| depth + 1)) {
                Some(depth) if entry.is_finite() && depth <= build::MAX_DEPTH => depths.push(depth),
                _ => return Err(Error::Malformed(format!("facet entry {} is damaged", depths.len()))),
            }
        }
        let in_range = cells.iter().all(|&cell| (cell as usize) < entries.len());
        if !size.is_power_of_two()
            || size > 2048
            || cells.len() != cube::texel_count(size)
            || !in_range
            || !cleft.is_finite()
        {
            return Err(Error::Malformed("the facet cells do not fit their table".into()));
        }
        Ok(Self { size, cells, entries, cleft })
    }

    /// The width of a cube face, in cells.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// An index into [`Self::entries`] for each cell, in the order of [`cube`].
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// The facets and splits that cells point at.
    ///
    /// An entry with w ≤ 1.5 is a facet: its outward normal, then its distance from the centre. Any other entry is a
    /// split, a plane through the centre with the normal xyz: go on to entry w for a direction behind that plane, and
    /// to entry w + 1 for a direction in front.
    pub fn entries(&self) -> &[Vec4] {
        &self.entries
    }

    /// The normal of the plane that runs through the centre and along the stone's cleft (the notch of a heart), or
    /// zero if the map uses none.
    pub fn cleft(&self) -> Vec3 {
        self.cleft
    }

    /// The plane of the first facet that a ray from the centre hits in `direction`.
    pub fn facet_toward(&self, direction: Vec3) -> Vec4 {
        let mut entry = self.entries[self.cells[cube::texel(direction, self.size)] as usize];
        while entry.w > SPLIT_ABOVE {
            entry = self.entries[entry.w as usize + usize::from(entry.truncate().dot(direction) > 0.0)];
        }
        entry
    }

    /// Intersects a ray that starts inside the stone with the surface, in unit space. Returns the distance to the
    /// hit, and the facet's plane.
    pub fn exit(&self, origin: Vec3, direction: Vec3) -> (f32, Vec4) {
        self.exit_with_cleft(origin, direction, self.cleft)
    }

    /// Newton's method along the ray, bracketed by the last points known to be inside and outside.
    pub(crate) fn exit_with_cleft(&self, origin: Vec3, direction: Vec3, cleft: Vec3) -> (f32, Vec4) {
        let (mut inside, mut outside) = (-1e-4, DIAMETER);
        let guess = (0.55 - origin.dot(direction)).max(0.05);
        // Test first where the ray crosses the cleft's plane, so that the search does not jump the gap.
        let crossing = -cleft.dot(origin) / cleft.dot(direction);
        let mut distance = if crossing > 0.0 && crossing < outside { crossing } else { guess };
        let mut plane = Vec4::ZERO;
        for _ in 0..MAX_FETCHES {
            plane = self.facet_toward(origin + distance * direction);
            let (approach, gap) = (plane.truncate().dot(direction), plane.w - plane.truncate().dot(origin));
            let height = distance * approach - gap;
            if height.abs() < ON_SURFACE && approach > 0.0 {
                break;
            }
            *(if height > 0.0 { &mut outside } else { &mut inside }) = distance;
            let t_plane = gap / approach;
            let trusted = approach > 0.0 && t_plane > inside && t_plane < outside;
            distance = if trusted { t_plane } else { inside.midpoint(outside) };
        }
        (distance, plane)
    }
}
