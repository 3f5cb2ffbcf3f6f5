//! How the camera goes round the showpiece: following the cursor or, while the cursor rests, on a path of its own.

use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

/// The springs' natural frequency, per second. They are critically damped.
const OMEGA: f64 = 6.0;
const IDLE_AFTER_SECONDS: f64 = 4.0;
pub(super) const IDLE_PERIOD_SECONDS: f64 = 25.0;
/// The azimuth and elevation with the cursor in the middle of the window, and how far they swing at its edges.
const MIDDLE: DVec2 = DVec2::new(0.0, 32.0);
const CURSOR_SWING: DVec2 = DVec2::new(-170.0, 40.0);
/// The idle path's swing. It passes 120°, so that the camera rests a while on the second and third colours.
const IDLE_SWING: DVec2 = DVec2::new(132.0, 12.0);

/// The orbiting camera's state. Angles are an azimuth and an elevation, in degrees.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    pub(super) angles: DVec2,
    speed: DVec2,
    goal: DVec2,
    /// The time spent on the idle path. Negative while the camera still follows the cursor.
    idle_seconds: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { angles: MIDDLE, speed: DVec2::ZERO, goal: MIDDLE, idle_seconds: 0.0 }
    }
}

impl Orbit {
    /// Aims the orbit at a cursor that has moved. `cursor` runs from (−1, −1) at the top left to (1, 1).
    pub fn follow(&mut self, cursor: DVec2) {
        self.goal = MIDDLE + CURSOR_SWING * cursor.clamp(DVec2::NEG_ONE, DVec2::ONE);
        self.idle_seconds = -IDLE_AFTER_SECONDS;
    }

    /// Advances the spring. It is solved exactly, so a slow frame cannot make it overshoot.
    pub fn advance(&mut self, seconds: f64) {
        self.idle_seconds += seconds;
        if self.idle_seconds > 0.0 {
            let phase = TAU * self.idle_seconds / IDLE_PERIOD_SECONDS;
            self.goal = MIDDLE + IDLE_SWING * DVec2::new(phase.sin(), (2.0 * phase).sin());
        }
        let offset = self.angles - self.goal;
        let (drift, decay) = (self.speed + OMEGA * offset, (-OMEGA * seconds).exp());
        self.angles = self.goal + (offset + drift * seconds) * decay;
        self.speed = (self.speed - OMEGA * drift * seconds) * decay;
    }

    /// From the stone toward the camera. +Y is up.
    pub fn toward_eye(&self) -> DVec3 {
        direction(self.angles)
    }
}

pub(super) fn direction(angles: DVec2) -> DVec3 {
    DVec3::Z.rotate_x(-angles.y.to_radians()).rotate_y(angles.x.to_radians())
}
