//! A design on a machine: whole teeth of an index gear, and the symmetry that a cutter can count on.

use super::{Design, Gear, plane::facing};
use glam::{DVec3, DVec4};

/// The tolerance for equal facets, in teeth, radians and half widths.
const SAME: f64 = 1e-4;

/// A design's rotational and mirror symmetry, as in GemCad's `y` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    pub folds: u32,
    /// Whether the design is its own mirror image about index 0.
    pub is_mirrored: bool,
}

impl Design {
    /// Snaps each facet to the nearest tooth, turning it about its own middle. Facets of a tier that
    /// then coincide are merged.
    pub fn on_gear(mut self, teeth: u32) -> Self {
        let gear = Gear { teeth: f64::from(teeth).copysign(self.gear.teeth), offset: 0.0 };
        let mut faces = self.faces().into_iter();
        let mut most_turn = 0f64;
        for tier in &mut self.tiers {
            let mut snapped: Vec<DVec4> = Vec::new();
            for (plane, face) in tier.planes.iter().zip(faces.by_ref()).filter(|(_, face)| !face.is_empty()) {
                // A tie goes to the even tooth, so that a facet and its mirror image round alike.
                let index = gear.index(*plane);
                let whole = ((index / SAME).round() / SAME.recip()).round_ties_even();
                most_turn = most_turn.max(360.0 * (whole - index).abs() / f64::from(teeth));
                let level = gear.plane(90.0, 0.0, whole).truncate() * plane.x.hypot(plane.z);
                let turned = facing(level.with_y(plane.y), face.iter().sum::<DVec3>() / face.len() as f64);
                match snapped.iter_mut().find(|other| other.truncate().abs_diff_eq(turned.truncate(), 1e-9)) {
                    Some(other) => other.w = other.w.max(turned.w),
                    None => snapped.push(turned),
                }
            }
            tier.planes = snapped;
        }
        if most_turn > 0.01 {
            self.notes
                .push(format!("on {teeth} teeth, facets turn by up to {most_turn:.1}°, so some meets are not exact"));
            self.symmetry = None;
        }
        self.tiers.retain(|tier| !tier.planes.is_empty());
        Self { gear, ..self }
    }

    /// The symmetry that the design's file states, or else the highest that its facets have.
    pub fn stated_symmetry(&self) -> Symmetry {
        self.symmetry.unwrap_or_else(|| {
            let (teeth, planes) = (self.gear.teeth.abs(), self.clone().lapped_and_sawn().0.half_spaces().planes);
            let keeps = |change: &dyn Fn(DVec3) -> DVec3| {
                let image = |plane: &DVec4| change(plane.truncate()).extend(plane.w);
                planes.iter().map(image).all(|image| planes.iter().any(|other| other.abs_diff_eq(image, SAME)))
            };
            let zero = self.gear.plane(90.0, 0.0, 0.0).truncate();
            let has_folds = |&folds: &u32| {
                teeth % f64::from(folds) == 0.0
                    && keeps(&|normal| normal.rotate_y(std::f64::consts::TAU / f64::from(folds)))
            };
            Symmetry {
                folds: (2..=teeth as u32).rev().find(has_folds).unwrap_or(1),
                is_mirrored: keeps(&|normal| normal.reflect(zero.cross(DVec3::Y).normalize())),
            }
        })
    }
}
