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
mod ring;

use super::respacing::BINS;
use blend::{Blend, Share};
use body::Body;
use clearance::{Clearance, Probe};
use gemcube_model::{
    Scene, Stone,
    points::{covering, smoothstep},
};
use glam::{DAffine3, DVec3, Vec3Swizzles};
use halo::{Halo, Retiling};
use head_move::HeadMove;
use neighbours::{Neighbour, Role};
use rayon::prelude::*;
use ring::Ring;
use rustc_hash::FxHashSet;

const USUAL_WIDTH: f64 = 6.5;
/// How far from the girdle's middle a head may reach, and how closely its metal is probed.
const REACH: f64 = 15.0;
const PROBE_SPACING: f64 = 0.12;
/// Metal within this of a stone holds it.
const GRIP: f64 = 0.55;
/// The most that metal may enter a stone beyond what it did.
const MAX_EXCESS: f64 = 0.04;
const SECTORS: usize = 24;

/// A stone in its setting, and the stone that takes its place.
struct Seat<'a> {
    scene: &'a Scene,
    number: usize,
    new_stone: &'a Stone,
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
    let blend = seat.ring.as_ref().map(|ring| seat.blend(ring));
    let retiling = halo.as_ref().and_then(|halo| Some((halo.count(), halo.retiled(&seat)?)));
    if let Some((count, retiling)) = retiling
        && let Ok(mut reset) = seat.remade(blend.as_ref(), Some(&retiling))
    {
        let now = if retiling.is_growing { count + retiling.changes() } else { count - retiling.changes() };
        reset.notes.extend(
            (now != count).then(|| format!("the halo has {now} stones in place of {count}, to keep their spacing")),
        );
        return Ok(reset);
    }
    let mut reset = seat.remade(blend.as_ref(), None)?;
    reset.notes.extend(halo.map(|halo| format!("the halo keeps its {} stones, at another spacing", halo.count())));
    Ok(reset)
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
        Self {
            old: Body::of(scene, stone, from_world),
            new: Body::of(scene, new_stone, from_world),
            ring: Ring::of(&piece, from_world),
            metal: points.filter(is_new).collect(),
            scene,
            number,
            new_stone,
            from_world,
            neighbours,
        }
    }

    fn blend(&self, ring: &Ring) -> Blend {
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
        Blend::new(REACH, self.metal.iter().copied().chain(of_stones), share_at)
    }

    /// For each bin of the old girdle, whether a prong or one of the head's stones stands there.
    fn held_bins(&self) -> Vec<bool> {
        let prongs = self.metal.iter().filter(|point| (0.05..0.6).contains(&point.y)).map(|&point| (point, 0.9));
        let stones = self.neighbours.iter().filter(|own| own.role == Role::Head).flat_map(|own| {
            let corner = |step: usize| self.from_world.transform_point3(own.rim[step]);
            covering([corner(0), corner(4), corner(8)], PROBE_SPACING).map(|point| (point, 2.0))
        });
        let mut is_held = vec![false; BINS];
        for (point, within) in prongs.chain(stones) {
            let place = self.old.girdle.locate(point.xz());
            let bins = place.around as usize + BINS - 4..=place.around as usize + BINS + 4;
            bins.filter(|_| place.out < within).for_each(|bin| is_held[bin % BINS] = true);
        }
        is_held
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

    fn remade(&self, blend: Option<&Blend>, retiling: Option<&Retiling>) -> Result<Reset, &'static str> {
        let bins = retiling
            .map_or_else(|| self.old.girdle.with_prongs(&self.held_bins(), &self.new.girdle), |own| own.bins.clone());
        let (shoulders, allowed) = (self.ring.as_ref().and_then(|ring| ring.shoulders(self)), self.allowed_depths());
        let mut lift = if self.ring.is_some() { (self.new.pavilion - self.old.pavilion).max(0.0) } else { 0.0 };
        for _ in 0..4 {
            let head = HeadMove { seat: self, bins: &bins, shoulders: shoulders.as_ref(), blend, lift };
            let probe = |(&point, &allowed_depth): (&DVec3, &f64)| {
                let (point, freedom) = head.of_metal(point);
                Probe { point, freedom, allowed_depth }
            };
            let (clearance, excess) =
                Clearance::new(&self.new, self.metal.par_iter().zip(&allowed).map(probe).collect());
            if excess < MAX_EXCESS {
                return head.apply(&clearance, retiling);
            }
            // The shank cannot give way, so a wider pavilion must stand higher above it.
            lift += 1.5 * excess + 0.1;
        }
        Err("the metal cannot be bent clear of it")
    }
}
