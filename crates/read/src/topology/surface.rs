//! Measures of loose triangles, whichever way they are wound.

use glam::DVec3;
use std::f64::consts::PI;

pub(crate) fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

/// The triangles' total area, and their area-weighted centroid.
pub(crate) fn area_and_middle(triangles: impl Iterator<Item = [DVec3; 3]>) -> (f64, DVec3) {
    let (mut area, mut moment) = (0.0, DVec3::ZERO);
    triangles.for_each(|corners| {
        let part = area_vector(corners).length();
        area += part;
        moment += part * corners.iter().sum::<DVec3>() / 3.0;
    });
    (area, moment / area)
}

/// A triangle's solid angle from the origin, as a fraction of the whole sphere (Van Oosterom and Strackee).
pub(crate) fn coverage([a, b, c]: [DVec3; 3]) -> f64 {
    let [la, lb, lc] = [a, b, c].map(DVec3::length);
    a.dot(b.cross(c)).abs().atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb) / (2.0 * PI)
}
