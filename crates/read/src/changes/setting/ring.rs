//! The ring under a seat, whose shoulders slide around the finger to make room for a wider stone.

use super::{Seat, neighbours::Role};
use crate::changes::{
    finger::{Finger, bin},
    resize::over_plain_metal,
    respacing::{BINS, Bin, Respacing},
};
use gemcube_model::Scene;
use glam::{DAffine3, DVec3, Vec3Swizzles};
use std::f64::consts::TAU;

/// The least height above the bore that no change to the head reaches.
pub(super) const LINING: f64 = 0.3;

pub(super) struct Ring {
    finger: Finger,
    finger_from_seat: DAffine3,
    seat_from_finger: DAffine3,
    /// The height above the bore up to which metal is shank, and not head.
    pub shank: f64,
}

impl Ring {
    pub fn of(piece: &Scene, seat_from_world: DAffine3) -> Option<Self> {
        let finger = Finger::of(piece, seat_from_world.x_axis.length())?;
        let finger_from_seat = finger.from_world * seat_from_world.inverse();
        // A low head needs room to bend between its stone and the shank.
        let room = 0.5 * (finger.height(finger_from_seat.translation) - 1.2);
        let shank = finger.thickness(piece).min(room).max(LINING);
        Some(Self { finger, finger_from_seat, seat_from_finger: finger_from_seat.inverse(), shank })
    }

    pub fn height(&self, point: DVec3) -> f64 {
        self.finger.height(self.finger_from_seat.transform_point3(point))
    }

    /// The direction away from the finger.
    pub fn outward(&self, point: DVec3) -> DVec3 {
        self.seat_from_finger
            .transform_vector3(self.finger_from_seat.transform_point3(point).with_z(0.0))
            .normalize_or_zero()
    }

    /// The bins that keep each shoulder as far from the girdle as it was, or `None` if the shank has no plain metal to give.
    pub fn shoulders(&self, seat: &Seat) -> Option<Respacing> {
        let centre = self.finger_from_seat.translation;
        (self.outward(DVec3::ZERO).y > 0.8).then_some(())?;
        let onward = self.seat_from_finger.transform_vector3(centre.cross(DVec3::Z)).xz().normalize();
        let (middle, radius) = (bin(centre) + BINS as f64, centre.truncate().length());
        let pin = |side: f64| {
            let [old, new] = [&seat.old, &seat.new]
                .map(|own| side * (own.girdle.reach(onward * side) / radius).min(0.8).asin() / TAU * BINS as f64);
            ((middle + old).round() as usize, (middle + old).round() + new - old)
        };
        let pins = [pin(-1.0), pin(1.0)];
        let set = self.finger.set_bins(seat.neighbours.iter().filter(|own| own.role == Role::Shank).map(|own| own.rim));
        let mut bins: Vec<Bin> = set.iter().map(|height| Bin { length: 1.0, is_set: height.is_some() }).collect();
        (pins[0].0..pins[1].0).for_each(|bin| bins[bin % BINS].is_set = false);
        over_plain_metal(&bins, &pins).filter(|_| pins[0].0 < pins[1].0)
    }

    pub fn slid(&self, point: DVec3, bins: &Respacing) -> DVec3 {
        let slid = self.finger.slid(self.finger_from_seat.transform_point3(point), self.finger.radius, bins);
        self.seat_from_finger.transform_point3(slid)
    }
}
