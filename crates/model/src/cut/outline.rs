//! The outlines of the brilliants. Each gives the half at x ≥ 0, from −Z to +Z, about the culet.

use glam::DVec2;
use std::f64::consts::PI;

#[derive(Clone, Copy, Debug)]
pub enum Outline {
    /// A power of 2 is an ellipse, and a higher one squarer.
    Superellipse { length: f64, power: f64 },
    /// A triangle that starts at a corner. Each side is 2 long, and bows out by `bulge`.
    Triangle { bulge: f64 },
    /// Cubic Bézier curves, end to end: a first point, then three more points for each curve.
    Curves(&'static [[f64; 2]]),
}

impl Outline {
    pub const CIRCLE: Self = Self::Superellipse { length: 1.0, power: 2.0 };

    /// The point of the half outline at parameter `place`, from 0 to 1.
    pub fn point(self, place: f64) -> DVec2 {
        match self {
            Self::Superellipse { length, power } => {
                let (sin, cos) = (PI * place).sin_cos();
                DVec2::new(sin, -cos * length) / (sin.abs().powf(power) + cos.abs().powf(power)).powf(power.recip())
            }
            Self::Triangle { bulge } => {
                let (side, along) = ((1.5 * place).floor(), 2.0 * (1.5 * place).fract() - 1.0);
                let outward = DVec2::NEG_Y.rotate_angle((60.0 + 120.0 * side).to_radians());
                outward * (3f64.sqrt().recip() + bulge * (1.0 - along * along)) + outward.perp() * along
            }
            Self::Curves(points) => {
                let count = (points.len() / 3) as f64;
                let curve = (place * count).floor().min(count - 1.0);
                let (t, u) = (place * count - curve, 1.0 + curve - place * count);
                let weights = [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t];
                points[3 * curve as usize..]
                    .iter()
                    .zip(weights)
                    .map(|(&point, weight)| DVec2::from(point) * weight)
                    .sum()
            }
        }
    }
}
