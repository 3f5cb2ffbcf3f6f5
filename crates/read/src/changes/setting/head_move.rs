//! The move that takes a setting, and the stones around it, to a new stone.

use super::{
    Reset, Seat,
    blend::Blend,
    body::Body,
    clearance::{Clearance, Probe},
    neighbours::{self, Neighbour, Role, deepest_neighbour},
    plan::{Plan, gripped_bins, in_space},
    retiling::Retiling,
    ring::{LINING, Ring},
};
use crate::changes::{
    respacing::{BINS, Respacing},
    warp::Warp,
};
use gemcube_model::{Prop, Stone, points::smoothstep};
use glam::{DAffine3, DVec3, Vec3Swizzles};
use rayon::prelude::*;

/// The most that metal may enter a stone beyond what it did.
const MAX_EXCESS: f64 = 0.04;
/// The share of the probes at which space may seem folded. Differences across a sharp corner find a few where none is.
const MAX_FOLDED: f64 = 2e-4;

/// The move of a setting, before it is pushed clear of the stone. Its results are about the lifted girdle.
pub(super) struct HeadMove<'a> {
    pub seat: &'a Seat<'a>,
    pub plan: &'a Plan<'a>,
    pub shoulders: Option<&'a Respacing>,
    pub blend: Option<&'a Blend>,
    pub lift: f64,
}

impl HeadMove<'_> {
    /// A point's new place, if it takes this share of the head's move, and how freely it is pushed out, up and down.
    fn of(&self, point: DVec3, share: f64) -> (DVec3, DVec3) {
        let ring = &self.seat.ring;
        let slid = ring.as_ref().zip(self.shoulders).map_or(point, |(ring, bins)| ring.slid(point, bins))
            - DVec3::Y * self.lift;
        let with_head = || in_space(self.plan.mapped(point.xz())).with_y(point.y);
        let above_shank =
            ring.as_ref().map_or(1.0, |ring| smoothstep(ring.shank, ring.shank + 2.0, ring.height(point)));
        (
            if share > 0.0 { slid.lerp(with_head(), share) } else { slid },
            DVec3::new(share, share, above_shank.max(share)),
        )
    }

    fn share_of(&self, metal: DVec3) -> f64 {
        let share = |(ring, blend): (&Ring, &Blend)| blend.at(metal) * smoothstep(0.0, LINING, ring.height(metal));
        self.seat.ring.as_ref().zip(self.blend).map_or(1.0, share)
    }

    fn of_metal(&self, point: DVec3) -> (DVec3, DVec3) {
        self.of(point, self.share_of(point))
    }

    /// The pushes that keep the metal within its allowed depths in the stone, or `None` if it cannot be so bent.
    pub fn clearance(&self, allowed_depths: &[f64]) -> Option<Clearance> {
        let Seat { metal, new, from_world, .. } = self.seat;
        let probe = |(&point, &allowed_depth): (&DVec3, &f64)| {
            let (point, freedom) = self.of_metal(point);
            Probe { point, freedom, allowed_depth }
        };
        let (clearance, excess) = Clearance::new(new, metal.par_iter().zip(allowed_depths).map(probe).collect());
        let map = |point: DVec3| {
            let (point, freedom) = self.of_metal(point);
            clearance.pushed(new, point, freedom)
        };
        let (warp, tried) = (Warp { from_world: *from_world, map: &map }, metal.par_iter().step_by(3));
        let is_sound = excess < MAX_EXCESS
            && tried.clone().filter(|&&point| warp.folds_at(point)).count() as f64 <= MAX_FOLDED * tried.len() as f64;
        is_sound.then_some(clearance)
    }

    pub fn apply(&self, clearance: &Clearance, retiling: Option<&Retiling>) -> Result<Reset, &'static str> {
        let Seat { scene: before, from_world, number, .. } = *self.seat;
        let (mut scene, piece) = (before.clone(), before.stones[number].piece);
        let pushed = |(point, freedom)| clearance.pushed(&self.seat.new, point, freedom) + DVec3::Y * self.lift;
        let (stones, origins): (Vec<_>, Vec<_>) = self.stones(retiling, &pushed).into_iter().unzip();
        scene.stones = stones;
        let new_number = origins.iter().position(|origin| *origin == Some(number)).unwrap_or(number);
        let after = Neighbour::all(&scene, piece, from_world).into_iter().filter(|own| own.number != new_number);
        let origin =
            |own: &Neighbour| self.seat.neighbours.iter().find(|other| Some(other.number) == origins[own.number]);
        let pairs: Vec<_> = after.map(|own| (origin(&own), own)).collect();
        let are_resized =
            neighbours::resize(&mut scene, pairs, self.plan.growth).ok_or("the stones around it would have no room")?;
        if deepest_neighbour(&scene, new_number, from_world)
            > deepest_neighbour(before, number, from_world) + 2.0 * MAX_EXCESS
        {
            return Err("it would touch the stones beside it");
        }

        Warp { from_world, map: &|point| pushed(self.of_metal(point)) }.props(&mut scene, piece);
        let in_head = |point: DVec3| self.share_of(point);
        for patch in retiling.into_iter().flat_map(Retiling::patches) {
            let warp = Warp { from_world, map: &|point| pushed((patch.mapped(point), DVec3::ONE)) };
            for prop in before.subject_props().filter(|prop| prop.piece == piece) {
                let cut = patch.cut_from(&before.meshes[prop.mesh], from_world * prop.world_from_mesh, in_head);
                if let Some(mesh) = cut.and_then(|cut| warp.mesh(&cut, prop.world_from_mesh)) {
                    scene.props.push(Prop { mesh: scene.meshes.len(), ..prop.clone() });
                    scene.meshes.push(mesh.into());
                }
            }
        }

        let notes = Vec::from_iter(are_resized.then(|| "stones around the new one take another size, to fit".into()));
        Ok(Reset { lack: self.lack(), scene, origins, notes })
    }

    /// All the scene's stones in their new places, each with the number that it had. A doubled one had none.
    fn stones(
        &self,
        retiling: Option<&Retiling>,
        pushed: &(dyn Fn((DVec3, DVec3)) -> DVec3 + Sync),
    ) -> Vec<(Stone, Option<usize>)> {
        let Seat { scene, from_world, neighbours, .. } = self.seat;
        let lifted =
            |by: DAffine3| from_world.inverse() * DAffine3::from_translation(DVec3::Y * self.lift) * by * *from_world;
        let moves_of = |place: usize| {
            let map = |point: DVec3| match neighbours[place].role {
                Role::Head => pushed(self.of(point, 1.0)),
                Role::Shank => pushed(self.of(point, 0.0)),
                Role::Between => pushed(self.of_metal(point)),
            };
            let carried = || vec![Warp { from_world: *from_world, map: &map }.carrying(&neighbours[place].rim)];
            let in_halo = retiling.and_then(|retiling| retiling.moves(place));
            in_halo.map_or_else(carried, |all| all.into_iter().map(lifted).collect())
        };
        let mut stones = Vec::new();
        for (number, old) in scene.stones.iter().enumerate() {
            let (stone, moves) = match neighbours.binary_search_by_key(&number, |own| own.number) {
                Ok(place) => (old, moves_of(place)),
                Err(_) if number == self.seat.number => (self.seat.new_stone, vec![lifted(DAffine3::IDENTITY)]),
                Err(_) => (old, vec![DAffine3::IDENTITY]),
            };
            let origin = (moves.len() == 1).then_some(number);
            stones.extend(
                moves
                    .into_iter()
                    .map(|by| (Stone { world_from_shape: by * stone.world_from_shape, ..stone.clone() }, origin)),
            );
        }
        stones
    }

    /// A pointed stone chips unless metal covers its point, and no prong is added.
    fn lack(&self) -> Option<&'static str> {
        let (Seat { scene, new_stone, new, .. }, is_held) = (self.seat, gripped_bins(self.seat));
        let is_bare = |corner: &f64| !is_held[self.plan.bins.bins_at(*corner).rem_euclid(BINS as f64) as usize % BINS];
        let points = |body: &Body| {
            let turn = |bin: &f64| body.girdle.spoke(bin - 24.0).angle_to(body.girdle.spoke(bin + 24.0));
            let bins = || (0..BINS).map(|bin| bin as f64);
            bins()
                .filter(|bin| turn(bin) > 1.15 && turn(bin) >= turn(&(bin - 1.0)).max(turn(&(bin + 1.0))))
                .collect::<Vec<_>>()
        };
        match scene.shapes[new_stone.shape].trade_name() {
            name if name == scene.shapes[scene.stones[self.seat.number].shape].trade_name() => None,
            "heart" => Some("the setting runs straight across the heart's cleft, where a setter must shape it"),
            _ if points(new).iter().any(is_bare) && is_held.contains(&true) => {
                Some("no prong covers the new stone's point, which could chip: a setter should add one")
            }
            _ => None,
        }
    }
}
