//! A ring's own space, and sliding its shank around the finger.

use super::respacing::{BINS, Respacing};
use gemcube_model::{Pose, Scene, points::quantile, size::Bore};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use std::f64::consts::TAU;

/// The metal on each side of a stone that moves along with it, as a share of the bore's radius.
const BEADS: f64 = 0.04;

/// The space in which the bore's axis is Z and the head is toward +Y.
#[derive(Clone, Copy)]
pub(crate) struct Finger {
    pub from_world: DAffine3,
    /// The bore's radius.
    pub radius: f64,
}

impl Finger {
    /// The space of a piece that has a bore. Its lengths are the world's times `scale`.
    pub fn of(piece: &Scene, scale: f64) -> Option<Self> {
        let pose = Pose::of(piece);
        let (Bore { centre, radius, .. }, [right, up, front]) = (Bore::of(piece, &pose)?, pose.axes());
        let to_world = DAffine3::from_mat3_translation(DMat3::from_cols(right, up, front) / scale, centre);
        Some(Self { from_world: to_world.inverse(), radius: radius * scale })
    }

    /// How far a point of this space lies outside the bore.
    pub(super) fn height(&self, point: DVec3) -> f64 {
        point.truncate().length() - self.radius
    }

    /// The shank's usual thickness, on the palm's side.
    pub(super) fn thickness(&self, piece: &Scene) -> f64 {
        let samples = gemcube_model::points::surface_samples(|| piece.triangles_of(piece.metal_props()));
        let samples = samples.into_iter().map(|point| self.from_world.transform_point3(point));
        quantile(samples.filter(|point| point.y < 0.0).map(|point| self.height(point)).collect(), 0.9).unwrap_or(0.0)
    }

    /// For each bin around the finger, the greatest height of the girdles that are set there, if any is.
    pub(super) fn set_bins(
        &self,
        girdles: impl IntoIterator<Item = impl IntoIterator<Item = DVec3>>,
    ) -> Vec<Option<f64>> {
        let mut heights = vec![None; BINS];
        for girdle in girdles {
            let points: Vec<DVec3> = girdle.into_iter().map(|point| self.from_world.transform_point3(point)).collect();
            let middle = gemcube_model::points::mean(&points);
            let reach =
                points.iter().map(|point| point.truncate().angle_to(middle.truncate()).abs()).fold(0.0, f64::max);
            let (at, reach, height) = (bin(middle), (reach + BEADS) / TAU * BINS as f64, self.height(middle));
            for bin in (at - reach) as isize..=(at + reach) as isize {
                let own: &mut Option<f64> = &mut heights[bin.rem_euclid(BINS as isize) as usize];
                *own = Some(own.map_or(height, |own| own.max(height)));
            }
        }
        heights
    }

    /// Where a point goes when the bore takes another radius, and the bins around it other widths. Its height stays.
    pub(super) fn slid(&self, point: DVec3, radius: f64, bins: &Respacing) -> DVec3 {
        let way = DVec2::from_angle((bins.at(bin(point)) / BINS as f64 - 0.5) * TAU);
        (DVec2::new(way.y, way.x) * (radius + self.height(point))).extend(point.z)
    }
}

/// A point's place around the finger, in bins from the palm. The head is at half of them.
pub(super) fn bin(point: DVec3) -> f64 {
    (point.x.atan2(point.y) / TAU + 0.5) * BINS as f64
}
