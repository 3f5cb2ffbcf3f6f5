//! How a stone's light holds up as it tilts away from the viewer, under a light that stays put.

use super::{
    light_return::Shares,
    scope::{Quantity, Scope, Specimen},
};
use anyhow::Result;
use gemcube_model::Shape;
use glam::DVec2;
use std::sync::Arc;

/// The number of steps from face up to the greatest tilt.
const STEPS: usize = 12;

/// A stone's light at one tilt. All but the tilt are in per cent of the stone's pixels.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Tilted {
    /// The axis that the stone turns about: its `length` or its `width`.
    pub about: &'static str,
    pub degrees: f64,
    #[serde(flatten)]
    pub shares: Shares,
    /// The light returned under an even upper hemisphere.
    pub iso: f32,
    /// The light returned under an upper hemisphere weighted by the cosine from the zenith.
    pub cos: f32,
    /// The part of the stone where the eye sees straight through.
    pub window: f32,
    /// The part of `iso` that the viewer's head would block.
    pub head_shadow: f32,
}

impl Tilted {
    /// How many steps [`Self::curves`] reports to its `progress`.
    pub const WORK: usize = 3 * 2 * (STEPS + 1);

    /// Measures from face up to `max_degrees`: first about the length, and then about the width.
    pub fn curves(
        scope: &Scope,
        shape: &Arc<Shape>,
        max_degrees: f64,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Vec<Self>> {
        let degrees = |step: usize| max_degrees * step as f64 / STEPS as f64;
        let axes = [("length", DVec2::X), ("width", DVec2::Y)];
        let tilts: Vec<_> =
            axes.into_iter().flat_map(|axis| (0..=STEPS).map(move |step| (axis, degrees(step)))).collect();
        let specimen = |number: usize| Ok(Specimen { shape: shape.clone(), tilt: tilts[number].0.1 * tilts[number].1 });
        let mut read =
            |quantity| pollster::block_on(scope.read(quantity, Scope::COARSE, tilts.len(), specimen, progress));
        let (shares, brightness, window) =
            (read(Quantity::LightReturn)?, read(Quantity::Brightness)?, read(Quantity::Window)?);
        let tilted = |(number, &((about, _), degrees)): (usize, &_)| {
            let [iso, cos, head_shadow, _]: [f32; 4] = brightness[number].into();
            Self { about, degrees, shares: shares[number].into(), iso, cos, window: window[number].x, head_shadow }
        };
        Ok(tilts.iter().enumerate().map(tilted).collect())
    }
}
