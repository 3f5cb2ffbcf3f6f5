//! A stone as its setting feels it: a convex body, in the seat's space.

use super::girdle::Girdle;
use gemcube_model::{Scene, Stone};
use glam::{DAffine3, DVec3, DVec4, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// A curved stone is bounded by no more planes than this.
const MAX_PLANES: usize = 400;

pub(super) struct Body {
    pub girdle: Girdle,
    /// How far the culet lies below the girdle.
    pub pavilion: f64,
    /// The solid n · p ≤ d, for every plane (n, d).
    pub planes: Vec<DVec4>,
}

impl Body {
    pub fn of(scene: &Scene, stone: &Stone, seat_from_world: DAffine3) -> Self {
        let (shape, placed) = (&scene.shapes[stone.shape], seat_from_world * scene.world_from_unit(stone));
        let points: Vec<DVec3> =
            shape.mesh.positions().iter().map(|point| placed.transform_point3(point.as_dvec3())).collect();
        let distinct = |fineness: f32| {
            let normals = shape.mesh.planes().iter().map(|plane| plane.truncate());
            normals.map(|normal| ((normal * fineness).round().as_ivec3(), normal)).collect::<FxHashMap<_, _>>()
        };
        let normals = [64.0, 16.0, 8.0]
            .into_iter()
            .map(distinct)
            .find(|own| own.len() <= MAX_PLANES)
            .unwrap_or_else(|| distinct(4.0));
        let touching =
            |normal: DVec3| normal.extend(points.iter().map(|point| point.dot(normal)).fold(f64::MIN, f64::max));
        let planes = normals.values().filter_map(|normal| placed.transform_vector3(normal.as_dvec3()).try_normalize());
        let plan: Vec<_> = points.iter().map(|point| point.xz()).collect();
        Self {
            girdle: Girdle::of(&plan, placed.transform_vector3(shape.axes.along).xz().normalize()),
            pavilion: touching(DVec3::NEG_Y).w,
            planes: planes.map(touching).collect(),
        }
    }

    /// How deep a point lies in the stone. Outside it is negative, and no further than the true distance.
    pub fn depth(&self, point: DVec3) -> f64 {
        self.planes.iter().map(|plane| plane.w - plane.truncate().dot(point)).fold(f64::MAX, f64::min)
    }
}
