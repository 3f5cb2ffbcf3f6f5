//! Where the light that a stone shows comes from.

use super::scope::{Quantity, Scope, Specimen};
use anyhow::Result;
use gemcube_core::Renderer;
use gemcube_model::Shape;
use glam::{DVec2, Vec4};
use std::sync::Arc;

/// Each class's share of the stone's pixels, in per cent.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Shares {
    /// Light from 75° or more above the girdle plane, where the viewer's head is.
    pub contrast: f32,
    /// Light from 45° to 75° above the girdle plane.
    pub direct: f32,
    /// Light from 0° to 45° above the girdle plane.
    pub indirect: f32,
    /// Light from below the girdle plane, or none at all.
    pub leakage: f32,
}

impl Shares {
    /// Measures the shape face up on the GPU, and blocks until the result is back.
    pub fn face_up(renderer: &Renderer, shape: &Arc<Shape>, ior: f32) -> Result<Self> {
        pollster::block_on(Self::face_up_async(renderer, shape, ior))
    }

    pub async fn face_up_async(renderer: &Renderer, shape: &Arc<Shape>, ior: f32) -> Result<Self> {
        let specimen = |_| Ok(Specimen { shape: shape.clone(), tilt: DVec2::ZERO });
        Ok(Scope { renderer, ior }.read(Quantity::LightReturn, Scope::FINE, 1, specimen, &mut |_| {}).await?[0].into())
    }

    /// Each class's name, its colour on the map as CSS, and its share.
    pub fn classes(self) -> [(&'static str, &'static str, f32); 4] {
        [
            ("contrast", "#194be1", self.contrast),
            ("direct", "#e72121", self.direct),
            ("indirect", "#21bc3f", self.indirect),
            ("leakage", "#000000", self.leakage),
        ]
    }
}

impl From<Vec4> for Shares {
    fn from(reading: Vec4) -> Self {
        let [contrast, direct, indirect, leakage] = reading.into();
        Self { contrast, direct, indirect, leakage }
    }
}
