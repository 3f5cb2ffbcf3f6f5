//! Remakes a setting for another stone.
//!
//! The head goes through a map that takes the old girdle to the new one and keeps every distance from it, and is lifted
//! so that the culet stays where it was. The shank only slides around the finger. A `blend` joins the two, and a last
//! push keeps the metal out of the stone. Lengths are in a space with the girdle's middle at the origin and the table
//! toward +Y, scaled so that the old stone is `USUAL_WIDTH` wide: millimetres, for a stone of a carat.

mod blend;
mod body;
mod clearance;
mod girdle;
mod halo;
mod head_move;
mod neighbours;
mod patch;
mod plan;
mod retiling;
mod ring;

use blend::{Blend, Share};
use body::Body;
use gemcube_model::{
    Scene, Stone,
    points::{covering, smoothstep},
};
use glam::{DAffine3, DVec3, Vec3Swizzles};
use halo::Halo;
use head_move::HeadMove;
use neighbours::{Neighbour, Role};
use plan::Plan;
use rayon::prelude::*;
use retiling::Retiling;
use ring::Ring;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

const USUAL_WIDTH: f64 = 6.5;
/// How far from the girdle's middle a head may reach, and how closely its metal is probed.
const REACH: f64 = 15.0;
const PROBE_SPACING: f64 = 0.12;
/// Metal within this of a stone holds it.
const GRIP: f64 = 0.55;
/// How level a blend is, as it looks best and as it folds least.
const LEVELNESS: [f32; 2] = [6.0, 100.0];
/// The blend and the added lift of each try. A higher head has longer struts, which bend less.
const TRIES: [(usize, f64); 6] = [(0, 0.0), (1, 0.0), (0, 0.4), (1, 0.8), (1, 1.3), (1, 2.0)];
const SECTORS: usize = 24;

/// A stone in its setting, and the stone that takes its place.
struct Seat<'a> {
    scene: &'a Scene,
    number: usize,
    new_stone: &'a Stone,
    /// Whether the two stones have one outline, and differ only in size.
    keeps_its_cut: bool,
    from_world: DAffine3,
    old: Body,
    new: Body,
    ring: Option<Ring>,
    /// Points all over the metal that is within reach.
    metal: Vec<DVec3>,
    neighbours: Vec<Neighbour>,
}

/// A scene with its new stone set.
pub(super) struct Reset {
    pub scene: Scene,
    /// The number that each of its stones had. One that a halo has doubled had none.
    pub origins: Vec<Option<usize>>,
    /// What else has changed in the order, for the customer.
    pub notes: Vec<String>,
    /// What the setting still lacks, for the customer.
    pub lack: Option<&'static str>,
}

/// Puts `new` in the place of a stone whose girdle's frame is `seat`, and remakes the setting. An error says why not.
pub(super) fn reset(scene: &Scene, number: usize, new: &Stone, seat: DAffine3) -> Result<Reset, &'static str> {
    let mut seat = Seat::of(scene, number, new, seat);
    let halo = Halo::find(&seat);
    neighbours::assign_roles(&mut seat, halo.as_ref());
    let blends = LEVELNESS.map(|levelness| {
        LazyCell::new({
            let seat = &seat;
            move || seat.ring.as_ref().map(|ring| seat.blend(ring, levelness))
        })
    });
    let (shoulders, allowed) = (seat.ring.as_ref().and_then(|ring| ring.shoulders(&seat)), seat.allowed_depths());
    // Only a shank stands in a deeper culet's way.
    let least_lift = seat.ring.as_ref().map_or(0.0, |_| (seat.new.pavilion - seat.old.pavilion).max(0.0));
    let remade = |plan: &Plan, retiling: Option<&Retiling>| {
        let mut outcome = Err("the metal around it would have to bend too far");
        for &(blend, more) in &TRIES[..if seat.ring.is_some() { TRIES.len() } else { 1 }] {
            let (shoulders, blend) = (shoulders.as_ref(), blends[blend].as_ref());
            let head = HeadMove { seat: &seat, plan, shoulders, blend, lift: least_lift + more };
            outcome = head.clearance(&allowed).map_or(outcome, |clearance| head.apply(&clearance, retiling));
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    };
    let Some(halo) = &halo else { return remade(&Plan::for_prongs(&seat), None) };
    let retiled = Retiling::of(&seat, halo).and_then(|retiling| {
        let (mut reset, before, after) = (remade(&retiling.plan, Some(&retiling)).ok()?, halo.count(), retiling.count);
        reset.notes.extend(
            (after != before)
                .then(|| format!("the halo has {after} stones in place of {before}, to keep their spacing")),
        );
        Some(reset)
    });
    retiled.map_or_else(|| remade(&halo.grown(&seat), None), Ok)
}

impl<'a> Seat<'a> {
    fn of(scene: &'a Scene, number: usize, new_stone: &'a Stone, seat: DAffine3) -> Self {
        let stone = &scene.stones[number];
        let (axes, piece) = (scene.shapes[stone.shape].axes, scene.piece(stone.piece));
        let from_world =
            DAffine3::from_scale(DVec3::splat(USUAL_WIDTH / (axes.length * axes.width).sqrt())) * seat.inverse();
        let triangles = piece.prop_triangles().map(|corners| corners.map(|corner| from_world.transform_point3(corner)));
        let is_within = |corners: &[DVec3; 3]| {
            let (low, high) = gemcube_model::points::corners(*corners);
            low.max_element() < REACH && high.min_element() > -REACH
        };
        let points =
            triangles.filter(is_within).flat_map(|corners| corners.into_iter().chain(covering(corners, PROBE_SPACING)));
        let mut seen = FxHashSet::default();
        let is_new = |point: &DVec3| {
            point.abs().max_element() < REACH && seen.insert((1.5 * point / PROBE_SPACING).floor().as_i16vec3())
        };
        let mut neighbours = Neighbour::all(scene, stone.piece, from_world);
        neighbours.retain(|own| own.number != number);
        let [old, new] = [stone, new_stone].map(|own| Body::of(scene, own, from_world));
        Self {
            keeps_its_cut: old.girdle.is_like(&new.girdle),
            old,
            new,
            ring: Ring::of(&piece, from_world),
            metal: points.filter(is_new).collect(),
            scene,
            number,
            new_stone,
            from_world,
            neighbours,
        }
    }

    fn blend(&self, ring: &Ring, levelness: f32) -> Blend {
        let holds = |role: Role, point: DVec3| {
            let is_near =
                |own: &&Neighbour| own.role == role && own.middle.distance(point) < own.radii[0].length() + GRIP;
            self.neighbours.iter().filter(is_near).map(|own| own.distance(point)).fold(GRIP, f64::min)
        };
        let share_at = |point: DVec3| {
            let from_stone = if point.y > -0.3 * self.old.pavilion { -self.old.depth(point) } else { GRIP };
            let (head, shank) = (from_stone.min(holds(Role::Head, point)), holds(Role::Shank, point));
            match ring.height(point) {
                _ if head < GRIP && head < shank => Share::Fixed(1.0),
                height if height < ring.shank || shank < GRIP || point.abs().max_element() > REACH - 1.0 => {
                    Share::Fixed(0.0)
                }
                height => Share::Free(smoothstep(ring.shank, ring.height(DVec3::ZERO), height) as f32),
            }
        };
        let between = self.neighbours.iter().filter(|own| own.role == Role::Between);
        let of_stones = between.flat_map(|own| own.rim).map(|point| self.from_world.transform_point3(point));
        Blend::new(REACH, levelness, self.metal.iter().copied().chain(of_stones), share_at)
    }

    /// For each probe of the metal, how deep it may lie in the new stone: as deep as the metal around it lay in the old.
    fn allowed_depths(&self) -> Vec<f64> {
        let group = |point: &DVec3| {
            let sector = (point.xz().to_angle() / std::f64::consts::TAU + 0.5) * SECTORS as f64;
            sector as usize % SECTORS + SECTORS * usize::from(point.y < -0.3 * self.old.pavilion)
        };
        let depths: Vec<f64> = self.metal.par_iter().map(|&point| self.old.depth(point)).collect();
        let mut deepest = [0f64; 2 * SECTORS];
        self.metal
            .iter()
            .zip(depths)
            .for_each(|(point, depth)| deepest[group(point)] = deepest[group(point)].max(depth));
        self.metal.iter().map(|point| deepest[group(point)]).collect()
    }
}
