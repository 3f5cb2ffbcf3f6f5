//! Finds the upright planes in which a stone is its own mirror image.

use super::upright::{Facet, facets};
use gemcube_bake::GemMesh;
use glam::Vec3;

/// How many of the largest sloping facets are tested for a mirror image.
const TRIED: usize = 64;
/// How far a facet's image may lie from a facet, in radians and in radii.
const SLACK: f32 = 0.03;

pub(super) struct Mirrors {
    up: Vec3,
    sloping: Vec<Facet>,
}

impl Mirrors {
    pub fn new(mesh: &GemMesh, up: Vec3) -> Self {
        let slopes = |facet: &Facet| (0.1..0.999).contains(&facet.normal.dot(up).abs());
        Self { up, sloping: facets(mesh).into_iter().filter(slopes).take(4 * TRIED).collect() }
    }

    /// Whether the plane through the centre with this normal is a mirror plane.
    pub fn has(&self, normal: Vec3) -> bool {
        let has_image = |facet: &&Facet| {
            let image = facet.normal.reflect(normal);
            let is_image =
                |other: &Facet| other.normal.distance(image) + (other.distance - facet.distance).abs() < SLACK;
            self.sloping.iter().any(is_image)
        };
        let largest = || self.sloping.iter().take(TRIED);
        let area = |facet: &Facet| facet.area;
        largest().filter(has_image).map(area).sum::<f32>() > 0.9 * largest().map(area).sum::<f32>()
    }

    /// The mirror planes' normals. A mirror maps the largest facet to itself, or to one that is as large and as steep.
    pub fn normals(&self) -> Vec<Vec3> {
        let Some(first) = self.sloping.first() else { return Vec::new() };
        let is_alike =
            |other: &&Facet| other.area > 0.8 * first.area && (other.normal - first.normal).dot(self.up).abs() < SLACK;
        let between = self.sloping[1..].iter().take(TRIED).filter(is_alike).map(|other| other.normal - first.normal);
        let tried = [self.up.cross(first.normal)].into_iter().chain(between);
        let level = tried.filter_map(|normal| normal.reject_from_normalized(self.up).try_normalize());
        level.filter(|&normal| self.has(normal)).collect()
    }
}
