//! A copy of one stone's length of a halo's metal, which is laid where the halo has gained a stone.

use super::{
    halo::Halo,
    plan::{Plan, in_space},
};
use crate::changes::respacing::BINS;
use crate::topology::clip::{cap, clipped};
use gemcube_model::Mesh;
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

/// How far a halo's metal reaches past its stones.
pub(super) const RAIL: f64 = 1.1;

pub(super) struct Patch<'a> {
    pub halo: &'a Halo,
    pub plan: &'a Plan<'a>,
    /// The bins of the old girdle that are copied, and those of the new one that they fill.
    pub source: [f64; 2],
    pub trough: [f64; 2],
}

impl Patch<'_> {
    /// What a mesh has of the patch, as closed solids. `in_head` is a point's share of the head's move.
    pub fn cut_from(&self, mesh: &Mesh, seat_from_mesh: DAffine3, in_head: impl Fn(DVec3) -> f64) -> Option<Mesh> {
        let (halo, [from, to], girdle) = (self.halo, self.source, self.plan.old);
        let upright = |inward: DVec2, around: f64, out: f64| (in_space(inward), in_space(girdle.point(around, out)));
        let cut = |mesh: &Mesh, inward: DVec3, depth: &dyn Fn(DVec3) -> f64| {
            let depths: Vec<f64> =
                mesh.positions.iter().map(|point| depth(seat_from_mesh.transform_point3(point.as_dvec3()))).collect();
            let mut kept = clipped(mesh, &depths, 1.0);
            cap(&mut kept, (seat_from_mesh.matrix3.transpose() * -inward).normalize().as_vec3());
            (!kept.triangles.is_empty()).then_some(kept)
        };
        let (middle, floor) = (from.midpoint(to), halo.level - 2.0 * halo.radius - RAIL);
        let sides = [
            upright(girdle.spoke(from).perp(), from, 0.0),
            upright(-girdle.spoke(to).perp(), to, 0.0),
            upright(girdle.spoke(middle), middle, -RAIL),
            upright(-girdle.spoke(middle), middle, halo.out + halo.radius + RAIL),
        ];
        let top = cut(mesh, DVec3::Y, &|point| point.y - floor)?;
        let wedge = sides
            .into_iter()
            .try_fold(top, |mesh, (inward, on_plane)| cut(&mesh, inward, &|point| (point - on_plane).dot(inward)))?;
        cut(&wedge, DVec3::Y, &|point| in_head(point) - 0.7)
    }

    pub fn mapped(&self, point: DVec3) -> DVec3 {
        let (place, [from, to]) = (self.plan.old.locate(point.xz()), self.source);
        let share = (place.around + BINS as f64 * ((from - place.around) / BINS as f64).round() - from) / (to - from);
        in_space(self.plan.placed(place, self.trough[0] + share * (self.trough[1] - self.trough[0]))).with_y(point.y)
    }
}
