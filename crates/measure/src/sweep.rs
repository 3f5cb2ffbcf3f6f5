//! Tries a stone at every pair of crown and pavilion angles, by tangent-ratio scaling.

use super::scope::{Quantity, Scope, Specimen};
use anyhow::{Context, Result, ensure};
use gemcube_model::{
    Shape, choice,
    cut::{Proportions, Scaling},
    options::Cut,
};
use glam::{DVec2, Vec4};
use serde::Serialize;
use std::ops::RangeInclusive;

/// How far a sweep goes by default on each side of the stone's own crown and pavilion angles.
const REACH_DEGREES: [f64; 2] = [10.0, 5.0];

choice! {
    /// What a sweep maximises.
    pub enum Objective {
        /// COS brightness, less what the viewer's head blocks
        #[default]
        Brightness,
        /// The light returned under an even upper hemisphere
        Iso,
        /// The light returned under an upper hemisphere weighted by the cosine from the zenith
        Cos,
        /// Light Return's red share
        Direct,
        /// All but Light Return's leakage
        Returned,
    }
}

impl Objective {
    fn quantity(self) -> Quantity {
        if matches!(self, Self::Direct | Self::Returned) { Quantity::LightReturn } else { Quantity::Brightness }
    }

    fn score(self, reading: Vec4) -> f32 {
        match self {
            Self::Brightness => reading.y - reading.z,
            Self::Iso => reading.x,
            Self::Cos | Self::Direct => reading.y,
            Self::Returned => 100.0 - reading.w,
        }
    }
}

pub struct Plan {
    pub objective: Objective,
    /// The number of angles along each axis; at least 2.
    pub steps: usize,
    pub crown: Option<RangeInclusive<f64>>,
    pub pavilion: Option<RangeInclusive<f64>>,
    /// The tilt about the stone's length.
    pub tilt_degrees: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct AnglePair {
    pub crown_angle: f64,
    pub pavilion_angle: f64,
    /// The objective's value, in per cent.
    pub score: f32,
}

impl std::fmt::Display for AnglePair {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.1}% at crown {:.2}°, pavilion {:.2}°", self.score, self.crown_angle, self.pavilion_angle)
    }
}

#[derive(Debug, Serialize)]
pub struct Sweep {
    pub objective: Objective,
    pub tilt_degrees: f64,
    /// The stone's own angles and score.
    pub own: AnglePair,
    pub best: AnglePair,
    /// Whether the best pair is on the grid's edge, so that a wider sweep might find better.
    pub best_is_at_the_edge: bool,
    pub steps: usize,
    /// The whole grid, with the pavilion angle changing fastest.
    #[serde(skip)]
    pub trials: Vec<AnglePair>,
}

impl Sweep {
    /// Runs the sweep. `progress` counts each pair of angles, and the stone's own pair.
    pub fn run(scope: &Scope, shape: &Shape, plan: &Plan, progress: &mut dyn FnMut(usize)) -> Result<Self> {
        ensure!(shape.corner_normals.is_none(), "it is curved, so it has no angles to sweep");
        let now = Proportions::of(shape);
        let own_crown = now.crown_angle.context("it has no crown facets, so there is no crown angle to sweep")?;
        let own_pavilion = now.pavilion_angle.context("it has no pavilion facets, so there is no angle to sweep")?;
        let crowns = angles(plan.crown.clone(), own_crown, REACH_DEGREES[0], plan.steps);
        let pavilions = angles(plan.pavilion.clone(), own_pavilion, REACH_DEGREES[1], plan.steps);
        let grid = crowns.iter().flat_map(|&crown| pavilions.iter().map(move |&pavilion| (crown, pavilion)));
        let pairs: Vec<(f64, f64)> = [(own_crown, own_pavilion)].into_iter().chain(grid).collect();

        let specimen = |number: usize| {
            let (crown, pavilion) = pairs[number];
            let shape = Scaling::to_angles(&now, Some(crown), Some(pavilion)).shape(shape)?.into();
            Ok(Specimen { shape, tilt: DVec2::X * plan.tilt_degrees })
        };
        let readings =
            pollster::block_on(scope.read(plan.objective.quantity(), Scope::COARSE, pairs.len(), specimen, progress))?;
        let trial = |(&(crown_angle, pavilion_angle), reading)| AnglePair {
            crown_angle,
            pavilion_angle,
            score: plan.objective.score(reading),
        };
        let mut trials: Vec<AnglePair> = pairs.iter().zip(readings).map(trial).collect();
        let own = trials.remove(0);
        let best = (0..trials.len()).max_by(|&a, &b| trials[a].score.total_cmp(&trials[b].score)).unwrap_or(0);
        let best_is_at_the_edge =
            [best / plan.steps, best % plan.steps].iter().any(|&at| at == 0 || at + 1 == plan.steps);
        let &Plan { objective, tilt_degrees, steps, .. } = plan;
        Ok(Self { objective, tilt_degrees, own, best: trials[best], best_is_at_the_edge, steps, trials })
    }
}

/// The angles along one axis, in whole hundredths of a degree so that a result can be typed in again.
fn angles(range: Option<RangeInclusive<f64>>, own: f64, reach: f64, steps: usize) -> Vec<f64> {
    let middle = own.round().clamp(Cut::ANGLES.start() + reach, Cut::ANGLES.end() - reach);
    let (first, last) = range.map_or((middle - reach, middle + reach), RangeInclusive::into_inner);
    (0..steps)
        .map(|step| (100.0 * (first + (last - first) * step as f64 / (steps - 1) as f64)).round() / 100.0)
        .collect()
}
