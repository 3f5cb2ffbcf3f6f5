//! A photographer's tent for polished metal, which is lit apart from the stones.
//!
//! Metal shows only what it mirrors. Graduated scrims give it long gradients, and keep a flat face from being one tone.
//! Narrow black flags give it crisp lines. All run round the line of sight, so that they lie along a shank in any pose.

use super::room::smoothstep;
use glam::{FloatExt, Vec3};

#[derive(Debug)]
pub struct Tent {
    /// The radiance between the strips.
    pub walls: f32,
    /// The radiance that an outline mirrors, from the inside out: dark against a white page, and bright against black.
    pub outline: [f32; 2],
}

/// A band between two polar angles, as `room.rs` measures them.
struct Strip {
    polar: [f32; 2],
    clock: f32,
    /// How many degrees the strip runs to each side of `clock`.
    reach: f32,
    /// How many polar degrees it strays, a quarter turn from `clock`.
    slant: f32,
    /// At each of the two polar angles.
    radiance: [f32; 2],
}

const fn strip(polar: [f32; 2], clock: f32, reach: f32, slant: f32, radiance: [f32; 2]) -> Strip {
    Strip { polar, clock, reach, slant, radiance }
}

/// Toward the lamp that a cabochon is shown by: above the camera, and to its left.
pub(super) const KEY_LAMP: Vec3 = Vec3::new(-0.36, 0.42, 0.83);
/// A strip's edge fades over twice this many degrees.
const EDGE: f32 = 1.2;
/// The scrims, and in front of them three flags.
const STRIPS: [Strip; 11] = [
    strip([-1.0, 48.0], 115.0, 110.0, 0.0, [0.62, 1.6]),
    strip([-1.0, 62.0], 290.0, 80.0, 0.0, [0.45, 1.5]),
    strip([60.0, 114.0], 30.0, 70.0, -8.0, [1.55, 0.45]),
    strip([62.0, 122.0], 150.0, 60.0, 8.0, [1.55, 0.47]),
    strip([86.0, 118.0], 220.0, 50.0, 0.0, [1.5, 0.47]),
    strip([80.0, 130.0], 330.0, 45.0, 0.0, [0.45, 1.5]),
    strip([108.0, 138.0], 272.0, 45.0, 0.0, [0.4, 1.5]),
    strip([104.0, 140.0], 90.0, 50.0, 0.0, [0.45, 1.5]),
    strip([51.0, 62.0], 162.0, 68.0, 6.0, [0.01, 0.03]),
    strip([45.0, 56.0], 28.0, 60.0, 6.0, [0.01, 0.03]),
    strip([66.0, 77.0], 255.0, 85.0, -9.0, [0.04, 0.01]),
];

impl Tent {
    pub(super) fn radiance(&self, direction: Vec3, polar: f32) -> f32 {
        let clock = direction.y.atan2(direction.x).to_degrees();
        let outline = strip([139.0, 163.0], 90.0, 360.0, 3.0, self.outline);
        let walls = self.walls * (1.0 + 0.3 * direction.y - 0.12 * direction.x);
        STRIPS.iter().chain([&outline]).fold(walls, |behind, strip| strip.over(behind, polar, clock))
    }
}

impl Strip {
    fn over(&self, behind: f32, polar: f32, clock: f32) -> f32 {
        let ([inner, outer], aside) = (self.polar, (clock - self.clock + 180.0).rem_euclid(360.0) - 180.0);
        if aside.abs() > self.reach || (polar - polar.clamp(inner, outer)).abs() > self.slant.abs() + EDGE {
            return behind;
        }
        let polar = polar - self.slant * aside.to_radians().sin();
        let across = smoothstep(-EDGE, EDGE, polar - inner) * smoothstep(-EDGE, EDGE, outer - polar);
        let own = self.radiance[0].lerp(self.radiance[1], f32::inverse_lerp(inner, outer, polar).clamp(0.0, 1.0));
        behind.lerp(own, across * smoothstep(self.reach, 0.6 * self.reach, aside.abs()))
    }
}
