//! The built-in rooms.

use super::{
    room::{Lamp, Ring, Room, Spots},
    tent::Tent,
};

const fn grey(radiance: f32) -> [f32; 3] {
    [radiance; 3]
}

/// A little blue, as shops light their diamonds.
const fn cool(radiance: f32) -> [f32; 3] {
    [0.97 * radiance, radiance, 1.05 * radiance]
}

const fn lamp(polar: f32, clock: f32, half_size: [f32; 2], radiance: [f32; 3]) -> Lamp {
    Lamp { polar, clock, half_size, radiance }
}

const fn spots(count: u32, polar: [f32; 2], radius: f32, radiance: [f32; 3]) -> Spots {
    Spots { count, polar, radius, radiance }
}

const DARK_TENT: Tent = Tent { walls: 0.2, outline: [1.3, 0.5] };
const NO_RING: Ring = Ring { polar: [0.0; 2], radiance: grey(0.0) };

const STUDIO: Room = Room {
    name: "studio",
    about: "Soft boxes and spots over a dark sweep",
    kelvin: 6500.0,
    is_ultraviolet: false,
    is_splintered: false,
    ambient: [cool(0.18), cool(0.045), cool(0.025)],
    backdrop: [0.036, 0.037, 0.04],
    rim: 0.75,
    ring: Ring { polar: [15.0, 26.0], radiance: cool(1.4) },
    lamps: &[
        lamp(50.0, 124.0, [17.0, 16.0], cool(2.1)),
        lamp(50.0, 58.0, [16.0, 16.0], cool(1.8)),
        lamp(56.0, 184.0, [22.0, 15.0], cool(1.4)),
        lamp(58.0, 2.0, [20.0, 14.0], cool(1.3)),
        lamp(50.0, 272.0, [28.0, 12.0], cool(1.0)),
        lamp(108.0, 138.0, [17.0, 12.0], cool(1.7)),
        lamp(108.0, 42.0, [17.0, 12.0], cool(1.7)),
        lamp(112.0, 215.0, [26.0, 9.0], cool(1.3)),
        lamp(112.0, 325.0, [26.0, 9.0], cool(1.3)),
        lamp(138.0, 90.0, [21.0, 10.0], cool(1.7)),
        lamp(138.0, 170.0, [16.0, 9.0], cool(1.3)),
        lamp(138.0, 10.0, [16.0, 9.0], cool(1.3)),
    ],
    spots: spots(120, [12.0, 125.0], 1.0, grey(9.0)),
    tent: None,
};

pub static ROOMS: &[Room] = &[
    Room { tent: Some(DARK_TENT), ..STUDIO },
    Room {
        name: "lightbox",
        about: "Soft boxes, black cards and a white tent, for catalogue pictures on white",
        ambient: [cool(0.5), cool(0.32), cool(0.4)],
        backdrop: grey(0.8),
        rim: 0.0,
        ring: Ring { polar: [15.0, 25.0], radiance: cool(1.5) },
        lamps: &[
            lamp(38.0, 52.0, [14.0, 12.0], cool(2.3)),
            lamp(38.0, 130.0, [14.0, 12.0], cool(2.5)),
            lamp(38.0, 222.0, [16.0, 12.0], cool(2.0)),
            lamp(38.0, 320.0, [16.0, 12.0], cool(2.0)),
            lamp(70.0, 42.0, [22.0, 15.0], cool(2.1)),
            lamp(70.0, 148.0, [22.0, 15.0], cool(2.1)),
            lamp(68.0, 272.0, [26.0, 13.0], cool(1.8)),
            lamp(112.0, 20.0, [24.0, 13.0], cool(1.2)),
            lamp(112.0, 160.0, [24.0, 13.0], cool(1.2)),
            // Black cards. The first, around the lens, draws a brilliant's arrows.
            lamp(0.0, 0.0, [13.5, 13.5], cool(-0.5)),
            lamp(38.0, 5.0, [9.0, 15.0], cool(-0.45)),
            lamp(38.0, 176.0, [9.0, 15.0], cool(-0.45)),
            lamp(38.0, 271.0, [9.0, 14.0], cool(-0.45)),
            lamp(66.0, 93.0, [12.0, 22.0], cool(-0.6)),
            lamp(70.0, 208.0, [17.0, 15.0], cool(-0.45)),
            lamp(70.0, 340.0, [17.0, 15.0], cool(-0.45)),
            lamp(104.0, 270.0, [34.0, 11.0], cool(-0.5)),
            lamp(108.0, 92.0, [24.0, 14.0], cool(-0.6)),
            lamp(140.0, 200.0, [16.0, 10.0], cool(-0.62)),
            lamp(140.0, 330.0, [16.0, 10.0], cool(-0.62)),
        ],
        spots: spots(40, [14.0, 100.0], 0.8, grey(6.0)),
        tent: Some(Tent { walls: 0.88, outline: [0.01, 0.08] }),
        ..STUDIO
    },
    Room {
        name: "showroom",
        about: "A jeweller's counter under many small halogen spots: the most fire",
        kelvin: 4300.0,
        ambient: [grey(0.32), [0.09, 0.08, 0.07], grey(0.04)],
        backdrop: [0.045, 0.05, 0.085],
        rim: 0.7,
        ring: Ring { polar: [18.0, 23.0], radiance: grey(0.9) },
        lamps: &[
            lamp(48.0, 90.0, [38.0, 6.0], grey(1.6)),
            lamp(62.0, 215.0, [22.0, 8.0], grey(0.9)),
            lamp(62.0, 325.0, [22.0, 8.0], grey(0.9)),
        ],
        spots: spots(260, [11.0, 120.0], 0.9, grey(16.0)),
        ..STUDIO
    },
    Room {
        name: "ring-light",
        about: "One ring around the lens, which shows a cut's symmetry",
        ambient: [grey(0.06), grey(0.05), grey(0.04)],
        backdrop: grey(0.008),
        rim: 0.3,
        ring: Ring { polar: [12.0, 42.0], radiance: grey(2.0) },
        lamps: &[],
        spots: spots(0, [0.0; 2], 1.0, grey(0.0)),
        ..STUDIO
    },
    Room {
        name: "office",
        about: "Cool ceiling panels and pale walls: a stone's plain, everyday look",
        kelvin: 5200.0,
        ambient: [[0.4, 0.43, 0.42], [0.11, 0.125, 0.12], grey(0.03)],
        backdrop: [0.2, 0.215, 0.21],
        rim: 0.15,
        ring: NO_RING,
        lamps: &[
            lamp(26.0, 90.0, [30.0, 4.0], [2.6, 2.9, 2.8]),
            lamp(50.0, 60.0, [14.0, 6.0], [2.6, 2.9, 2.8]),
            lamp(50.0, 125.0, [14.0, 6.0], [2.6, 2.9, 2.8]),
            lamp(82.0, 90.0, [32.0, 4.0], [2.6, 2.9, 2.8]),
            lamp(64.0, 195.0, [16.0, 14.0], [0.7, 0.85, 1.1]),
            lamp(52.0, 335.0, [26.0, 18.0], [0.6, 0.63, 0.6]),
        ],
        spots: spots(0, [0.0; 2], 1.0, grey(0.0)),
        ..STUDIO
    },
    Room {
        name: "window",
        about: "North light through one tall window, as a grader likes it",
        kelvin: 7500.0,
        ambient: [grey(0.26), [0.13, 0.12, 0.11], [0.07, 0.06, 0.05]],
        backdrop: [0.115, 0.1, 0.085],
        rim: 0.3,
        ring: NO_RING,
        lamps: &[
            lamp(28.0, 135.0, [26.0, 12.0], [2.3, 2.5, 2.9]),
            lamp(58.0, 112.0, [17.0, 14.0], [2.3, 2.5, 2.9]),
            lamp(58.0, 160.0, [17.0, 14.0], [1.8, 2.0, 2.3]),
            lamp(48.0, 330.0, [30.0, 20.0], grey(0.45)),
        ],
        spots: spots(14, [20.0, 100.0], 1.0, grey(5.0)),
        ..STUDIO
    },
    Room {
        name: "daylight",
        about: "Sun, white clouds and a blue sky, over sand",
        kelvin: 5800.0,
        ambient: [[0.2, 0.32, 0.62], [0.2, 0.25, 0.33], [0.2, 0.15, 0.09]],
        backdrop: [0.42, 0.34, 0.23],
        rim: 0.0,
        ring: NO_RING,
        lamps: &[
            lamp(34.0, 62.0, [2.2, 2.2], [260.0, 245.0, 215.0]),
            lamp(30.0, 160.0, [22.0, 10.0], [1.3, 1.15, 0.85]),
            lamp(62.0, 15.0, [18.0, 10.0], [1.2, 1.05, 0.8]),
            lamp(70.0, 115.0, [20.0, 8.0], [1.3, 1.15, 0.9]),
            // The viewer's own body, and a tree.
            lamp(34.0, 270.0, [24.0, 24.0], [-0.26, -0.29, -0.36]),
            lamp(75.0, 200.0, [18.0, 20.0], [-0.24, -0.27, -0.39]),
        ],
        spots: spots(20, [25.0, 110.0], 0.8, grey(10.0)),
        ..STUDIO
    },
    Room {
        name: "sunset",
        about: "A low orange sun under a violet sky",
        kelvin: 3600.0,
        ambient: [[0.12, 0.13, 0.42], [0.16, 0.075, 0.11], [0.04, 0.03, 0.04]],
        backdrop: [0.09, 0.05, 0.1],
        rim: 0.2,
        ring: NO_RING,
        lamps: &[
            lamp(42.0, 185.0, [3.0, 3.0], [90.0, 52.0, 20.0]),
            lamp(42.0, 180.0, [18.0, 30.0], [2.0, 0.95, 0.36]),
            lamp(36.0, 45.0, [26.0, 12.0], [1.2, 0.7, 0.75]),
            lamp(112.0, 20.0, [24.0, 14.0], [1.2, 0.6, 0.35]),
        ],
        spots: spots(40, [14.0, 110.0], 0.8, [10.0, 8.0, 6.0]),
        ..STUDIO
    },
    Room {
        name: "candlelight",
        about: "A few flames in the dark: slow, broad flashes",
        kelvin: 1900.0,
        ambient: [[0.1, 0.07, 0.04], [0.05, 0.033, 0.018], [0.1, 0.065, 0.035]],
        backdrop: [0.03, 0.02, 0.012],
        rim: 0.08,
        ring: NO_RING,
        lamps: &[lamp(36.0, 200.0, [20.0, 16.0], [0.95, 0.62, 0.3]), lamp(44.0, 20.0, [18.0, 14.0], [0.7, 0.46, 0.22])],
        spots: spots(46, [13.0, 95.0], 1.7, [20.0, 15.0, 9.0]),
        ..STUDIO
    },
    Room {
        name: "splinters",
        about: "Splinters of light all round, under which the `cheap` tracer sparkles",
        is_splintered: true,
        backdrop: [0.018, 0.019, 0.024],
        tent: Some(DARK_TENT),
        ..STUDIO
    },
    Room {
        name: "uv",
        about: "A long-wave ultraviolet lamp, the only room in which stones fluoresce",
        is_ultraviolet: true,
        ambient: [[0.03, 0.012, 0.09], [0.012, 0.005, 0.04], grey(0.002)],
        backdrop: [0.009, 0.004, 0.024],
        rim: 0.0,
        ring: NO_RING,
        lamps: &[lamp(38.0, 90.0, [40.0, 6.0], [0.7, 0.22, 2.2]), lamp(52.0, 270.0, [40.0, 5.0], [0.45, 0.14, 1.4])],
        spots: spots(24, [14.0, 110.0], 0.9, [2.0, 1.2, 5.0]),
        ..STUDIO
    },
];
