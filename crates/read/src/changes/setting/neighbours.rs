//! The other stones of a piece: which belong to the head and which to the shank, and what becomes of those that crowd.

use super::{Seat, body::Body, halo::Halo};
use crate::changes::warp::{Rim, rims};
use gemcube_model::{Scene, points::mean};
use glam::{DAffine3, DVec3, Vec3Swizzles};

/// Stones may come this much closer than they were, or than touching.
const SQUEEZE: f64 = 0.96;
/// No stone is made smaller than this share of its width.
const MIN_SHRINK: f64 = 0.6;
/// Pavé within this of the head goes with the shoulder, which needs some length to bend in.
const SHOULDER: f64 = 2.5;
/// The steps in which small stones are sold, in millimetres.
const STOCK_MM: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It moves with the changed stone.
    Head,
    /// It slides with the shank.
    Shank,
    /// It goes where the metal around it goes.
    Between,
}

/// A stone, in the seat's space.
#[derive(Clone)]
pub(super) struct Neighbour {
    pub number: usize,
    pub rim: Rim,
    pub middle: DVec3,
    pub up: DVec3,
    /// Its half length and half width.
    pub radii: [DVec3; 2],
    pub role: Role,
}

impl Neighbour {
    /// The stones of a piece, in the scene's order.
    pub fn all(scene: &Scene, piece: usize, seat_from_world: DAffine3) -> Vec<Self> {
        let one = |(number, rim): (usize, Rim)| {
            let (stone, points) = (&scene.stones[number], rim.map(|point| seat_from_world.transform_point3(point)));
            let up = (seat_from_world * stone.world_from_shape)
                .transform_vector3(scene.shapes[stone.shape].axes.up)
                .normalize();
            let middle = mean(&points);
            let radii = [0, points.len() / 4].map(|step| points[step] - middle);
            Self { number, rim, middle, up, radii, role: Role::Between }
        };
        rims(scene).into_iter().enumerate().filter(|own| scene.stones[own.0].piece == piece).map(one).collect()
    }

    pub fn half_width(&self) -> f64 {
        self.radii[1].length().min(self.radii[0].length())
    }

    /// The distance from the stone's middle to its rim, in a direction.
    fn reach(&self, way: DVec3) -> f64 {
        let level = way.reject_from(self.up).normalize_or(self.radii[0].normalize());
        let [along, across] = self.radii.map(|radius| level.dot(radius) / radius.length_squared());
        along.hypot(across).recip()
    }

    /// About how far a point lies from the disc of the girdle.
    pub fn distance(&self, point: DVec3) -> f64 {
        let way = point - self.middle;
        (way.reject_from(self.up).length() - self.reach(way)).max(0.0).hypot(way.dot(self.up))
    }
}

pub(super) fn assign_roles(seat: &mut Seat, halo: Option<&Halo>) {
    let head_reach = halo.map_or(0.0, |halo| halo.out + halo.radius);
    let role = |(place, own): (usize, &Neighbour)| {
        let Some(ring) = &seat.ring else { return Role::Head };
        let outward = ring.outward(own.middle);
        let is_level =
            own.up.y > 0.9 && own.up.y > own.up.dot(outward) - 0.01 && own.middle.y > -0.6 * seat.old.pavilion;
        let place_by_girdle = seat.old.girdle.locate(own.middle.xz());
        let is_beside = place_by_girdle.out > 0.0 && own.up.dot(outward) > 0.8;
        let (is_small, is_in_shank) =
            (own.radii[0].length() < 1.0, ring.height(own.middle) < ring.shank + own.half_width());
        if is_level || halo.is_some_and(|halo| halo.has(place)) {
            Role::Head
        } else if is_small && place_by_girdle.out < head_reach + SHOULDER && !is_in_shank {
            Role::Between
        } else if is_beside || is_in_shank {
            Role::Shank
        } else {
            Role::Between
        }
    };
    let roles: Vec<Role> = seat.neighbours.iter().enumerate().map(role).collect();
    seat.neighbours.iter_mut().zip(roles).for_each(|(own, role)| own.role = role);
}

/// Gives the head's stones this growth, and makes those smaller that have come too close to each other. Each stone comes
/// with what it was before, if it was there. Returns whether any takes another size, or `None` if one would be much too small.
pub(super) fn resize(scene: &mut Scene, mut pairs: Vec<(Option<&Neighbour>, Neighbour)>, growth: f64) -> Option<bool> {
    let growth_of =
        |before: &Option<&Neighbour>| if before.is_some_and(|own| own.role == Role::Head) { growth } else { 1.0 };
    pairs.iter_mut().for_each(|(before, own)| own.radii = own.radii.map(|radius| radius * growth_of(before)));
    // The distance between two stones, over that at which they would touch.
    let room = |a: &Neighbour, b: &Neighbour| {
        a.middle.distance(b.middle) / (a.reach(b.middle - a.middle) + b.reach(a.middle - b.middle))
    };
    let (mm_per_unit, mut are_resized) = (scene.keep_scale().mm_per_unit, false);
    for (before, own) in &pairs {
        let others =
            pairs.iter().filter(|other| other.1.number != own.number && other.1.half_width() > 0.5 * own.half_width());
        let crowding = |(other_before, other): &(Option<&Neighbour>, Neighbour)| {
            let had = before.zip(*other_before).map_or(SQUEEZE, |(a, b)| room(a, b));
            // Stones on different levels may pass each other.
            let are_level = (other.middle - own.middle).dot(own.up).abs() < own.half_width().min(other.half_width());
            if are_level { room(own, other) / had.min(1.0) } else { 1.0 }
        };
        let share = others.map(crowding).fold(1.0, f64::min);
        if share < MIN_SHRINK {
            return None;
        }
        let factor = growth_of(before) * if share < SQUEEZE { share } else { 1.0 };
        let width_mm = own.rim[3].distance(own.rim[9]) * mm_per_unit;
        if (factor - 1.0).abs() * width_mm > STOCK_MM / 2.0 {
            let stock = (width_mm * factor / STOCK_MM).round().max(1.0) * STOCK_MM;
            let middle = DAffine3::from_translation(mean(&own.rim));
            let placed = &mut scene.stones[own.number].world_from_shape;
            *placed = middle * DAffine3::from_scale(DVec3::splat(stock / width_mm)) * middle.inverse() * *placed;
            are_resized = true;
        }
    }
    Some(are_resized)
}

/// How deep any other stone of its piece lies in a stone.
pub(super) fn deepest_neighbour(scene: &Scene, number: usize, seat_from_world: DAffine3) -> f64 {
    let body = Body::of(scene, &scene.stones[number], seat_from_world);
    let depth = |other: &gemcube_model::Stone| {
        let placed = seat_from_world * scene.world_from_unit(other);
        let is_near = body.depth(placed.translation) > -placed.x_axis.length();
        let points = scene.shapes[other.shape].mesh.positions().iter().filter(|_| is_near);
        points.map(|point| body.depth(placed.transform_point3(point.as_dvec3()))).fold(0.0, f64::max)
    };
    let others =
        scene.stones.iter().enumerate().filter(|own| own.0 != number && own.1.piece == scene.stones[number].piece);
    others.map(|own| depth(own.1)).fold(0.0, f64::max)
}
