//! The built-in rooms.

use super::room::{Lamp, Ring, Room, Spots};

const fn grey(radiance: f32) -> [f32; 3] {
    [radiance; 3]
}

const fn lamp(polar: f32, clock: f32, half_size: [f32; 2], radiance: [f32; 3]) -> Lamp {
    Lamp { polar, clock, half_size, radiance }
}

pub static ROOMS: &[Room] = &[Room {
    name: "studio",
    about: "Soft boxes and spots over a dark sweep",
    ambient: [grey(0.42), grey(0.14), grey(0.10)],
    backdrop: [0.035, 0.037, 0.043],
    ring: Ring { polar: [15.0, 27.0], radiance: grey(1.1) },
    lamps: &[
        lamp(55.0, 95.0, [36.0, 20.0], grey(1.9)),
        lamp(58.0, 178.0, [26.0, 15.0], [1.25, 1.3, 1.42]),
        lamp(62.0, 8.0, [24.0, 13.0], [1.35, 1.28, 1.2]),
        lamp(55.0, 275.0, [28.0, 12.0], grey(0.7)),
        lamp(108.0, 100.0, [34.0, 14.0], grey(2.2)),
        lamp(112.0, 200.0, [28.0, 9.0], grey(1.6)),
        lamp(112.0, 335.0, [28.0, 9.0], grey(1.6)),
        lamp(142.0, 90.0, [30.0, 7.0], grey(1.2)),
    ],
    spots: Spots { count: 70, polar: [12.0, 120.0], radius: 1.0, radiance: grey(9.0) },
}];
