//! GemCad's way to give a facet: an angle, a distance and an index on a gear.

use glam::{DVec3, DVec4};
use std::f64::consts::TAU;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gear {
    /// The number of teeth; negative if the indices run the other way round.
    pub teeth: f64,
    pub offset: f64,
}

impl Default for Gear {
    fn default() -> Self {
        Self { teeth: 96.0, offset: 0.0 }
    }
}

/// A line of cutting instructions: facets of one angle and distance.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    pub instruction: String,
    /// The angle from the girdle plane, in degrees. Negative on the pavilion, where a culet has −0.
    pub angle: f64,
    pub distance: f64,
    pub indices: Vec<f64>,
}

impl Gear {
    /// Converts from a design file's axes, where Z is up, to ours, where Y is up.
    pub fn from_z_up(vector: DVec3) -> DVec3 {
        DVec3::new(vector.x, vector.z, -vector.y)
    }

    pub fn plane(self, angle: f64, distance: f64, index: f64) -> DVec4 {
        let (sin, cos) = angle.abs().to_radians().sin_cos();
        let (x, y) = (TAU * (index - self.offset) / self.teeth).sin_cos();
        Self::from_z_up(DVec3::new(sin * x, sin * y, cos.copysign(angle))).extend(distance)
    }

    /// A facet's index on the gear: above 0 and up to the number of teeth, as faceters count.
    pub(super) fn index(self, plane: DVec4) -> f64 {
        let turns = if plane.x.hypot(plane.z) < 1e-9 { 0.0 } else { plane.x.atan2(-plane.z) / TAU };
        let index = (turns * self.teeth + self.offset).rem_euclid(self.teeth.abs());
        if index < 1e-7 { self.teeth.abs() } else { index }
    }
}
