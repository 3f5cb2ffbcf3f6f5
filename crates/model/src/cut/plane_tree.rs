//! Finds the plane that a point is highest above, without trying them all.

use glam::{DVec3, DVec4};

const LEAF_PLANES: usize = 8;

/// A k-d tree node with a bounding box around some planes, each taken as a point in four dimensions.
pub(super) struct PlaneTree {
    low: DVec4,
    high: DVec4,
    below: Below,
}

enum Below {
    Planes(Vec<DVec4>),
    Halves(Box<[PlaneTree; 2]>),
}

impl PlaneTree {
    /// `scale` is a typical plane's distance from the origin, which makes w comparable with the normals.
    pub fn new(planes: &mut [DVec4], scale: f64) -> Self {
        let low = planes.iter().copied().fold(DVec4::INFINITY, DVec4::min);
        let high = planes.iter().copied().fold(DVec4::NEG_INFINITY, DVec4::max);
        if planes.len() <= LEAF_PLANES {
            return Self { low, high, below: Below::Planes(planes.into()) };
        }
        let (axis, half) = (((high - low) / DVec3::ONE.extend(scale)).max_position(), planes.len() / 2);
        planes.select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis]));
        let halves = <[_; 2]>::from(planes.split_at_mut(half)).map(|planes| Self::new(planes, scale));
        Self { low, high, below: Below::Halves(halves.into()) }
    }

    /// The plane that `point` is highest above, if that height exceeds `min_height`.
    pub fn highest_under(&self, point: DVec3, min_height: f64) -> Option<DVec4> {
        let mut best = (min_height, None);
        self.search(point.extend(-1.0), &mut best);
        best.1
    }

    fn max_height(&self, point: DVec4) -> f64 {
        (self.low * point).max(self.high * point).element_sum()
    }

    fn search(&self, point: DVec4, best: &mut (f64, Option<DVec4>)) {
        match &self.below {
            Below::Planes(planes) => {
                for &plane in planes {
                    if plane.dot(point) > best.0 {
                        *best = (plane.dot(point), Some(plane));
                    }
                }
            }
            Below::Halves(halves) => {
                let heights = halves.each_ref().map(|half| half.max_height(point));
                for half in if heights[0] > heights[1] { [0, 1] } else { [1, 0] } {
                    if heights[half] > best.0 {
                        halves[half].search(point, best);
                    }
                }
            }
        }
    }
}
