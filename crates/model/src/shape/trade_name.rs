//! What the trade calls a stone's cut, from its outline and its facets.

use super::{Axes, Shape};
use crate::cut::Proportions;
use glam::{DVec2, DVec3};

/// A stone with fewer facets is a crystal or a game's gem, and is called "fancy".
const MIN_FACETS: usize = 13;
/// The least diagonal reach (x + y, in the unit outline) of square corners. A rectangle has 2, and an ellipse 1.41.
const SQUARE_CORNERS: f64 = 1.93;

impl Shape {
    /// The trade's name for the stone's cut, such as "oval". A built-in cut or a design keeps its own name.
    pub fn trade_name(&self) -> &str {
        let Axes { length, width, depth, .. } = self.axes;
        if self.half_spaces.is_some() {
            return &self.name;
        } else if self.corner_normals.is_some() {
            return if depth > 0.9 * length { "bead" } else { "cabochon" };
        } else if self.mesh.planes().len() < MIN_FACETS {
            return "fancy";
        } else if Proportions::of(self).pavilion_angle.is_none() {
            return "rose";
        }
        let (outline, ratio) = (self.outline(), length.max(width) / length.min(width));
        let reach = |way: DVec2| outline.iter().map(|point| point.dot(way)).fold(0.0, f64::max);
        let diagonals = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(DVec2::from);
        let mut corners = diagonals.map(reach);
        corners.sort_by(f64::total_cmp);
        let (corner, taper) = (corners.iter().sum::<f64>() / 4.0, corners[3] - corners[0]);
        // Only a straight side that ends in a cut corner reaches the maximum midway between the side and the diagonal.
        let between = [DVec2::new(1.0, 0.414), DVec2::new(0.414, 1.0)].map(reach).into_iter().fold(0.0, f64::max);
        let has_cut_corners = corner > 1.5 && between > 0.988 * (1.0 + 0.414 * (corner - 1.0));
        let (is_stepped, is_long) = (self.pavilion_directions() <= 8, ratio > 1.12);
        let is_trapeze = taper > 0.12 && corners[3] > SQUARE_CORNERS && corners[0] > 1.5;
        match corner {
            _ if is_trapeze && is_stepped => "tapered baguette",
            _ if is_trapeze => "tapered princess",
            _ if taper > 0.12 && self.has_cleft() => "heart",
            _ if taper > 0.12 && ratio < 1.2 => "trillion",
            _ if taper > 0.12 => "pear",
            SQUARE_CORNERS.. if is_stepped && is_long => "baguette",
            SQUARE_CORNERS.. if is_stepped => "carré",
            SQUARE_CORNERS.. => "princess",
            _ if has_cut_corners && is_stepped && is_long => "emerald",
            _ if has_cut_corners && is_stepped => "asscher",
            _ if has_cut_corners => "radiant",
            1.5.. => "cushion",
            ..1.37 if ratio > 1.3 => "marquise",
            _ if ratio > 1.05 => "oval",
            _ => "round",
        }
    }

    /// The stone's vertices seen face up, stretched to fill the square from −1 to 1.
    fn outline(&self) -> Vec<DVec2> {
        let Axes { up, along, .. } = self.axes;
        let seen = |point: DVec3| DVec2::new(point.dot(along), point.dot(along.cross(up)));
        let points = || self.mesh.positions().iter().map(|point| seen(point.as_dvec3()));
        let (low, high) = (points().fold(DVec2::MAX, DVec2::min), points().fold(DVec2::MIN, DVec2::max));
        points().map(|point| 2.0 * (point - low) / (high - low) - 1.0).collect()
    }

    /// How many distinct directions the pavilion's facets face, in plan.
    fn pavilion_directions(&self) -> usize {
        let (up, mut ways) = (self.axes.up.as_vec3(), Vec::<glam::Vec3>::new());
        for facet in super::upright::facets(&self.mesh).iter().filter(|facet| facet.area > 2e-3) {
            let way = facet.normal.reject_from(up).normalize_or_zero();
            if (-0.99..-0.1).contains(&facet.normal.dot(up)) && ways.iter().all(|known| known.dot(way) < 0.9997) {
                ways.push(way);
            }
        }
        ways.len()
    }

    fn has_cleft(&self) -> bool {
        let points = self.mesh.positions().iter().step_by(self.mesh.positions().len().div_ceil(500));
        let mut facets = super::upright::facets(&self.mesh).into_iter().filter(|facet| facet.area > 1e-3);
        facets.any(|facet| points.clone().any(|point| point.dot(facet.normal) > facet.distance + 0.08))
    }
}
