//! Sorts a scene's solids into separate pieces: those that lie apart, and rings that are stacked without touching.

use crate::topology::{clip::clipped, disjoint_sets::DisjointSets, shells::shells};
use gemcube_model::{
    Prop, Scene,
    points::{corners, extent, mean, quantile, tagged_samples},
    size::Hole,
};
use glam::{DVec2, DVec3, I64Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The gap that parts two pieces, and the one that parts twins, as shares of the scene's size.
const WIDE_GAP: f64 = 0.04;
const NARROW_GAP: f64 = 0.01;
/// A group with less than this share of the largest one's surface belongs to its nearest neighbour.
const MIN_SHARE: f64 = 0.1;
const MAX_PIECES: usize = 32;
/// Twins' surfaces differ by at most this share.
const TWIN_SLACK: f64 = 0.03;
/// Stacked rings are at least this many of their radii apart. Nearer ones are soldered.
const MIN_STACK_GAP: f64 = 0.002;
/// Rays across a ring's radius, to find which solids touch.
const RAYS_PER_RADIUS: f64 = 40.0;
/// A chain has this many solids or more, and none that is longer than this share of it.
const MIN_LINKS: usize = 12;
const LONGEST_LINK: f64 = 0.4;
/// A scene of more is taken for one piece.
const MAX_TRIANGLES: usize = 10_000_000;

pub(super) struct Found {
    pub count: usize,
    /// Whether there are two pieces, which are alike.
    pub are_twins: bool,
    pub are_chains: Vec<bool>,
}

/// The shells of the subject's props, and then its stones, numbered in one run.
struct Solids<'a> {
    scene: &'a Scene,
    /// Each vertex's shell, for each mesh.
    shell_of: Vec<Vec<u32>>,
    /// The first solid of each prop.
    first_of: Vec<usize>,
    first_stone: usize,
    /// Each solid's box.
    boxes: Vec<(DVec3, DVec3)>,
    samples: Vec<(DVec3, usize)>,
}

/// A set of solids, as its number for each solid.
type Grouping = Vec<u32>;

/// Gives each stone and prop its piece, and splits a prop that is in several.
pub(super) fn into_pieces(scene: &mut Scene) -> Found {
    let of_props = scene.subject_props().map(|prop| scene.meshes[prop.mesh].triangles.len());
    let triangles = of_props.chain(scene.stones.iter().map(|stone| scene.shapes[stone.shape].mesh.triangles().len()));
    let has_pearls = scene.stones.iter().any(|stone| scene.is_opaque_as_modelled(stone));
    if triangles.sum::<usize>() > MAX_TRIANGLES || scene.subject_props().next().is_none() && !has_pearls {
        return Found { count: 1, are_twins: false, are_chains: vec![is_chain(&boxes_of_props(scene))] };
    }
    let solids = Solids::of(scene);
    let (piece_of, found) = solids.pieces();
    let Solids { shell_of, first_of, first_stone, .. } = solids;
    scene.stones.iter_mut().zip(&piece_of[first_stone..]).for_each(|(stone, &piece)| stone.piece = piece);
    for number in (0..scene.props.len()).filter(|_| found.count > 1) {
        let prop = scene.props[number].clone();
        let shells = shell_of[prop.mesh].iter().filter(|_| !prop.is_backdrop);
        let of_vertex: Vec<usize> = shells.map(|&shell| piece_of[first_of[number] + shell as usize]).collect();
        let own: Vec<usize> = (0..found.count).filter(|piece| of_vertex.contains(piece)).collect();
        for (place, &piece) in own.iter().enumerate() {
            let mut share = Prop { piece, ..prop.clone() };
            if own.len() > 1 {
                let inside: Vec<f64> = of_vertex.iter().map(|&own| f64::from(own == piece)).collect();
                share.mesh = scene.meshes.len();
                scene.meshes.push(Arc::new(clipped(&scene.meshes[prop.mesh], &inside, 1.0)));
            }
            if place == 0 { scene.props[number] = share } else { scene.props.push(share) }
        }
    }
    scene.drop_unused_meshes();
    found
}

fn is_chain(boxes: &[(DVec3, DVec3)]) -> bool {
    let length = extent(boxes.iter().flat_map(|&(low, high)| [low, high]));
    boxes.len() >= MIN_LINKS && boxes.iter().all(|(low, high)| (high - low).max_element() < LONGEST_LINK * length)
}

fn boxes_of_props(scene: &Scene) -> Vec<(DVec3, DVec3)> {
    let placed = |prop: &Prop| {
        corners(
            scene.meshes[prop.mesh]
                .positions
                .iter()
                .map(|point| prop.world_from_mesh.transform_point3(point.as_dvec3())),
        )
    };
    scene.subject_props().map(placed).collect()
}

impl<'a> Solids<'a> {
    fn of(scene: &'a Scene) -> Self {
        let (shell_of, counts): (Vec<_>, Vec<usize>) = scene.meshes.par_iter().map(|mesh| shells(mesh)).unzip();
        let (mut first_of, mut first_stone) = (Vec::new(), 0);
        for prop in &scene.props {
            first_of.push(first_stone);
            first_stone += if prop.is_backdrop { 0 } else { counts[prop.mesh] };
        }
        let mut solids = Self { scene, shell_of, first_of, first_stone, boxes: Vec::new(), samples: Vec::new() };
        let mut boxes = vec![corners([]); first_stone + scene.stones.len()];
        let grow = |([a, b, c], solid): ([DVec3; 3], usize)| {
            boxes[solid] = (boxes[solid].0.min(a.min(b).min(c)), boxes[solid].1.max(a.max(b).max(c)));
        };
        let (samples, ()) = rayon::join(|| tagged_samples(|| solids.triangles()), || solids.triangles().for_each(grow));
        (solids.samples, solids.boxes) = (samples, boxes);
        solids
    }

    fn triangles(&self) -> impl Iterator<Item = ([DVec3; 3], usize)> {
        let scene = self.scene;
        let props = scene.props.iter().zip(&self.first_of).filter(|(prop, _)| !prop.is_backdrop);
        let of_props = props.flat_map(move |(prop, first)| {
            let solid = move |&[vertex, ..]: &[u32; 3]| first + self.shell_of[prop.mesh][vertex as usize] as usize;
            scene.triangles_of(std::iter::once(prop)).zip(scene.meshes[prop.mesh].triangles.iter().map(solid))
        });
        let stones = scene.stones.iter().zip(self.first_stone..);
        of_props.chain(stones.flat_map(|(stone, solid)| scene.triangles_of_stone(stone).map(move |own| (own, solid))))
    }

    /// Each solid's piece.
    fn pieces(&self) -> (Vec<usize>, Found) {
        let count = self.boxes.len();
        let size = extent(self.samples.iter().map(|sample| sample.0));
        let parted_by = |gap: f64| {
            let groups = self.grouped(gap);
            let main = self.main_groups(&groups);
            (groups, main)
        };
        let longest = self.boxes.iter().map(|(low, high)| (high - low).max_element()).fold(0.0, f64::max);
        let twins = Some(parted_by(NARROW_GAP * size))
            .filter(|(groups, main)| main.len() == 2 && self.are_alike(&self.assigned(groups, main)));
        let tray = || {
            (longest < 0.5 * size)
                .then(|| parted_by(WIDE_GAP * longest))
                .filter(|(groups, main)| self.are_rings_apart(groups, main))
        };
        let (groups, main) =
            twins.or_else(tray).or_else(|| self.stacked_rings(size)).unwrap_or_else(|| parted_by(WIDE_GAP * size));
        let mut piece_of =
            if (2..=MAX_PIECES).contains(&main.len()) { self.assigned(&groups, &main) } else { vec![0; count] };
        if let Some(largest) = self.scene.largest_stone(|_| true).map(|stone| piece_of[self.first_stone + stone]) {
            piece_of
                .iter_mut()
                .for_each(|own| *own = if *own == largest { 0 } else { *own + usize::from(*own < largest) });
        }
        let count = piece_of.iter().max().map_or(1, |last| last + 1);
        let boxes_of = |piece: usize| {
            self.boxes.iter().zip(&piece_of).filter(|own| *own.1 == piece).map(|own| *own.0).collect::<Vec<_>>()
        };
        let are_chains = (0..count).map(|piece| is_chain(&boxes_of(piece))).collect();
        let are_twins = count == 2 && self.are_alike(&piece_of);
        (piece_of, Found { count, are_twins, are_chains })
    }

    /// Joins the solids that come within about this distance.
    fn grouped(&self, cell: f64) -> Grouping {
        // A small solid may have no sample, and a long chain has many such.
        let is_small = |own: &(&(DVec3, DVec3), usize)| own.0.0.distance(own.0.1) < 4.0 * cell;
        let middles =
            self.boxes.iter().zip(0..).filter(is_small).map(|((low, high), solid)| (low.midpoint(*high), solid));
        let (mut sets, mut cells) = (DisjointSets::new(self.boxes.len()), FxHashMap::<I64Vec3, u32>::default());
        let origin = self.samples.first().map_or(DVec3::ZERO, |sample| sample.0);
        for (point, solid) in self.samples.iter().copied().chain(middles) {
            let at = ((point - origin) / cell).floor().clamp(DVec3::splat(-1e9), DVec3::splat(1e9)).as_i64vec3();
            sets.join(*cells.entry(at).or_insert(solid as u32), solid as u32);
        }
        for (&at, &solid) in &cells {
            let around = (0..13).map(|step| at + I64Vec3::new(step % 3, step / 3 % 3, step / 9) - 1);
            around.filter_map(|at| cells.get(&at)).for_each(|&other| sets.join(solid, other));
        }
        sets.numbered().0
    }

    /// The groups that have enough metal to be pieces, the largest first.
    fn main_groups(&self, groups: &Grouping) -> Vec<u32> {
        let mut sizes = FxHashMap::<u32, usize>::default();
        self.samples
            .iter()
            .filter(|own| own.1 < self.first_stone)
            .for_each(|own| *sizes.entry(groups[own.1]).or_default() += 1);
        let least = MIN_SHARE * sizes.values().max().copied().unwrap_or(0) as f64;
        let mut main: Vec<u32> = sizes.keys().copied().filter(|group| sizes[group] as f64 >= least).collect();
        main.sort_by_key(|group| (std::cmp::Reverse(sizes[group]), *group));
        main
    }

    /// Each solid's place in `main`: that of its own group, or else of the one nearest to its group.
    fn assigned(&self, groups: &Grouping, main: &[u32]) -> Vec<usize> {
        let place = |group: u32| main.iter().position(|&own| own == group);
        let landmarks =
            self.samples.iter().step_by(8).filter_map(|&(point, solid)| Some((point, place(groups[solid])?)));
        let (landmarks, mut members) = (landmarks.collect::<Vec<_>>(), FxHashMap::<u32, Vec<DVec3>>::default());
        groups
            .iter()
            .zip(&self.boxes)
            .for_each(|(&group, own)| members.entry(group).or_default().push(own.0.midpoint(own.1)));
        let nearest =
            |to: DVec3| landmarks.iter().min_by_key(|own| own.0.distance_squared(to).to_bits()).map_or(0, |own| own.1);
        let of_group = members.iter().map(|(&group, own)| (group, place(group).unwrap_or_else(|| nearest(mean(own)))));
        let of_group: FxHashMap<u32, usize> = of_group.collect();
        groups.iter().map(|group| of_group[group]).collect()
    }

    fn are_alike(&self, piece_of: &[usize]) -> bool {
        let second = self.samples.iter().filter(|sample| piece_of[sample.1] == 1).count();
        let stones = &piece_of[self.first_stone..];
        (2.0 * second as f64 / self.samples.len() as f64 - 1.0).abs() < TWIN_SLACK / 2.0
            && 2 * stones.iter().sum::<usize>() == stones.len()
    }

    /// Whether each main group is a ring with a place of its own, as on a tray. The links of a chain reach into each other.
    fn are_rings_apart(&self, groups: &Grouping, main: &[u32]) -> bool {
        let points = |&group: &u32| self.samples.iter().filter(|own| groups[own.1] == group).map(|own| own.0).collect();
        let each: Vec<Vec<DVec3>> = main.iter().take(MAX_PIECES + 1).map(points).collect();
        let boxes: Vec<_> = each.iter().map(|own| corners(own.iter().copied())).collect();
        let is_apart = |at: usize| {
            boxes[..at].iter().all(|(low, high)| low.cmpgt(boxes[at].1).any() || high.cmplt(boxes[at].0).any())
        };
        (2..=MAX_PIECES).contains(&main.len())
            && (0..main.len()).all(is_apart)
            && each.iter().all(|own| Hole::among(own, own).is_some_and(|hole| hole.is_round))
    }

    /// The groups of solids that touch, and those of them that are rings, if several stand along one finger.
    fn stacked_rings(&self, size: f64) -> Option<(Grouping, Vec<u32>)> {
        self.boxes[..self.first_stone].iter().filter(|(low, high)| (high - low).max_element() > 0.5 * size).nth(1)?;
        let hole = Hole::of(self.scene).filter(|hole| hole.is_round)?;
        let (groups, solid_groups) = self.touching(&hole);
        let mut shanks = FxHashMap::<u32, (u32, Vec<f64>)>::default();
        for &(point, solid) in self.samples.iter().filter(|sample| hole.across(sample.0).length() < 1.4) {
            let (sectors, places) = shanks.entry(groups[solid]).or_default();
            *sectors |= 1 << hole.sector(point, 16);
            places.push(point.dot(hole.axis));
        }
        let rings = shanks.into_iter().filter(|(group, own)| own.0.count_ones() >= 13 && solid_groups.contains(group));
        let middle = |(group, (_, places)): (u32, (u32, Vec<f64>))| {
            Some((quantile(places.clone(), 0.3)?, quantile(places, 0.7)?, group))
        };
        let mut rings: Vec<(f64, f64, u32)> = rings.filter_map(middle).collect();
        rings.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Hoops that lie within each other are one ring, such as a spinner.
        let are_stacked = rings.len() > 1 && rings.windows(2).all(|pair| pair[0].1 < pair[1].0);
        are_stacked.then(|| (groups, rings.into_iter().map(|ring| ring.2).collect()))
    }

    /// Joins the solids whose spans overlap on some ray along the hole. Also gives the groups that are more than sheets.
    fn touching(&self, hole: &Hole) -> (Grouping, Vec<u32>) {
        let mut spans = FxHashMap::<([i32; 2], usize), [f64; 2]>::default();
        for (corners, solid) in self.triangles() {
            let [a, b, c] = corners.map(|corner| hole.across(corner) * RAYS_PER_RADIUS + DVec2::new(0.137, 0.291));
            let depths = DVec3::from(corners.map(|corner| (corner - hole.centre).dot(hole.axis) / hole.radius));
            let (low, high) = (a.min(b).min(c).ceil().as_ivec2(), a.max(b).max(c).floor().as_ivec2());
            for ray in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| [x, y])) {
                let [a, b, c] = [a, b, c].map(|corner| corner - DVec2::from(ray.map(f64::from)));
                let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                    let depth = weights.dot(depths) / weights.element_sum();
                    let [near, far] = spans.entry((ray, solid)).or_insert([depth; 2]);
                    (*near, *far) = (near.min(depth), far.max(depth));
                }
            }
        }
        let mut spans: Vec<_> = spans.into_iter().collect();
        spans.sort_by(|a, b| a.0.0.cmp(&b.0.0).then(a.1[0].total_cmp(&b.1[0])));
        let mut sets = DisjointSets::new(self.boxes.len());
        for on_ray in spans.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (mut reach, mut last) = (f64::MIN, 0);
            for &((_, solid), [near, far]) in on_ray {
                if near < reach + MIN_STACK_GAP {
                    sets.join(last as u32, solid as u32);
                }
                (reach, last) = (reach.max(far), solid);
            }
        }
        let groups = sets.numbered().0;
        let mut thick: Vec<u32> =
            spans.iter().filter(|own| own.1[1] - own.1[0] > 0.04).map(|own| groups[own.0.1]).collect();
        thick.sort_unstable();
        thick.dedup();
        (groups, thick)
    }
}
