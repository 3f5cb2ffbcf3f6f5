//! Our sample ring: a solitaire in a six-prong basket, on a tapered shank with bead-set shoulders.
//!
//! It is drawn in millimetres, with its head toward +Y and the finger along Z, and placed in metres
//! as glTF asks.

mod loft;

use crate::{
    material::{Gem, METALS, Metal},
    scene::{Mesh, Part, Prop, Scene, Stone},
    shape::Shape,
};
use glam::{DAffine3, DVec2, DVec3};
use std::{
    f64::consts::{PI, TAU},
    sync::Arc,
};

pub const NAME: &str = "ring";

const FINGER_RADIUS: f64 = 8.25;
const CENTRE_RADIUS: f64 = 3.7;
const GIRDLE_HEIGHT: f64 = 14.0;
const PRONGS: u32 = 6;
const SIDE_STONES_A_SHOULDER: usize = 7;
/// The first side stone's angle from the head, in radians.
const FIRST_SIDE_STONE: f64 = 0.3;

/// Builds the ring. Every stone is a copy of `stone`, which must be 2 wide with its girdle at y = 0.
pub fn scene(stone: Shape) -> Scene {
    let (gold, white) = (&METALS[0], &METALS[1]);
    let mut builder = RingBuilder(Scene {
        shapes: vec![Arc::new(stone)],
        unit_mm: Some(RingBuilder::METRES_PER_MM.recip()),
        ..Scene::default()
    });
    let at_head = DAffine3::from_translation(DVec3::Y * GIRDLE_HEIGHT);
    builder.set("centre stone", [at_head * scaled(CENTRE_RADIUS)]);
    let seats = seats();
    builder.set(
        "side stones",
        on_both_shoulders(seats.iter().map(|&angle| on_shank(angle, 0.0, 0.06) * scaled(side_radius(angle)))),
    );

    builder.add("shank", gold, shank(), [DAffine3::IDENTITY]);
    builder.add(
        "beads",
        gold,
        loft::wire([1, 16], |place| (DVec3::Y * 0.5 * place, 1.0)),
        on_both_shoulders(beads(&seats)),
    );
    let around = (0..PRONGS).map(|prong| DAffine3::from_rotation_y(TAU * (f64::from(prong) + 0.5) / f64::from(PRONGS)));
    builder.add("prongs", white, prong(), around);
    builder.add("gallery", white, rail(3.05, GIRDLE_HEIGHT - 1.45, 0.3), [DAffine3::IDENTITY]);
    builder.add("base", white, rail(1.2, FINGER_RADIUS + 2.0, 0.45), [DAffine3::IDENTITY]);
    builder.0
}

/// The shank's half width and thickness, at an angle from the head. It is fullest at the shoulders,
/// and narrows toward the head and toward the palm.
fn section(angle: f64) -> DVec2 {
    let near_head = (1.0 + angle.cos()) / 2.0;
    let pinch = (-(angle.sin() / 0.22).powi(2)).exp() * near_head;
    DVec2::new(0.95 + 0.42 * near_head * near_head - 0.2 * pinch, 1.45 + 0.75 * near_head.powi(3))
}

fn shank() -> Mesh {
    loft::hoop([144, 32], |angle, around| {
        // A superellipse, flat on top where stones sit and rounder in the palm.
        let power = 0.72 - 0.27 * (1.0 + angle.cos()) / 2.0;
        let [across, out] = [-around.sin(), around.cos()].map(|side| side.abs().powf(power).copysign(side));
        let DVec2 { x: half_width, y: thickness } = section(angle);
        DVec3::new(0.0, FINGER_RADIUS + thickness * (1.0 + out) / 2.0, -half_width * across).rotate_z(-angle)
    })
}

fn side_radius(angle: f64) -> f64 {
    section(angle.max(0.45)).x - 0.42
}

/// The angles of one shoulder's stones, which all but touch.
fn seats() -> Vec<f64> {
    let next =
        |&angle: &f64| Some(angle + (2.0 * side_radius(angle + 0.08) + 0.08) / (FINGER_RADIUS + section(angle).y));
    std::iter::successors(Some(FIRST_SIDE_STONE), next).take(SIDE_STONES_A_SHOULDER).collect()
}

/// The beads that hold the side stones: a pair between each two stones, and a pair at each end.
fn beads(seats: &[f64]) -> impl Iterator<Item = DAffine3> {
    let between = seats.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    let ends = [seats[0] - 0.075, seats[seats.len() - 1] + 0.06];
    between.chain(ends).flat_map(|angle| {
        let radius = side_radius(angle);
        [-1.0, 1.0].map(|side| on_shank(angle, side * 0.72 * radius, -0.04) * scaled(0.31 * radius))
    })
}

/// A local frame on the shank's outer surface, with +Y pointing out of the metal.
fn on_shank(angle: f64, across: f64, lift: f64) -> DAffine3 {
    let radius = FINGER_RADIUS + section(angle).y;
    let slope = (section(angle + 1e-4).y - section(angle - 1e-4).y) / 2e-4 / radius;
    let place = DAffine3::from_translation(DVec3::new(0.0, radius + lift, across));
    DAffine3::from_rotation_z(-angle) * place * DAffine3::from_rotation_z(slope.atan())
}

fn on_both_shoulders(one: impl Iterator<Item = DAffine3>) -> impl Iterator<Item = DAffine3> {
    one.flat_map(|placed| [placed, DAffine3::from_rotation_y(PI) * placed])
}

/// One prong, which flares from the base, passes the girdle, and leans over the crown.
fn prong() -> Mesh {
    let (foot, tip) = (FINGER_RADIUS + 1.9, GIRDLE_HEIGHT + 0.48);
    let points = [[1.1, foot], [2.1, foot + 1.0], [3.5, GIRDLE_HEIGHT - 1.9], [4.45, GIRDLE_HEIGHT + 0.1], [3.3, tip]];
    loft::wire([28, 16], |place| {
        // Evaluate the Bézier curve by De Casteljau's algorithm.
        let mut curve = points.map(|point| DVec2::from(point).extend(0.0)).to_vec();
        while curve.len() > 1 {
            curve = curve.windows(2).map(|pair| pair[0].lerp(pair[1], place)).collect();
        }
        (curve[0], 0.46 - 0.1 * place.powi(4))
    })
}

/// A level ring of round wire.
fn rail(radius: f64, height: f64, wire: f64) -> Mesh {
    loft::hoop([56, 14], |angle, around| {
        DVec3::new(radius + wire * around.cos(), height + wire * around.sin(), 0.0).rotate_y(-angle)
    })
}

fn scaled(factor: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::splat(factor))
}

struct RingBuilder(Scene);

impl RingBuilder {
    const METRES_PER_MM: f64 = 1e-3;

    fn part(&mut self, name: &str, reason: &str) -> usize {
        self.0.parts.push(Part { name: name.into(), reason: reason.into(), rule: "given", stone_area: None });
        self.0.parts.len() - 1
    }

    fn set(&mut self, name: &str, places: impl IntoIterator<Item = DAffine3>) {
        let (part, material) = (self.part(name, "it is built in as one"), Gem::diamond());
        self.0.stones.extend(places.into_iter().map(|placed| {
            self.0.parts[part].stone_area = Some(placed.x_axis.length_squared());
            let world_from_shape = scaled(Self::METRES_PER_MM) * placed;
            Stone { part, piece: 0, shape: 0, world_from_shape, shape_from_mesh: DAffine3::IDENTITY, material }
        }));
    }

    fn add(&mut self, name: &str, metal: &Metal, mesh: Mesh, places: impl IntoIterator<Item = DAffine3>) {
        self.0.meshes.push(Arc::new(mesh));
        let (part, mesh) = (self.part(name, "it is built in as metal"), self.0.meshes.len() - 1);
        self.0.props.extend(places.into_iter().map(|placed| Prop {
            piece: 0,
            is_backdrop: false,
            part,
            mesh,
            world_from_mesh: scaled(Self::METRES_PER_MM) * placed,
            surface: (*metal).into(),
        }));
    }
}
