//! Finds a ring's head and its band, so that each can have its own metal. Metal that is both is cut in two.

use super::finger::Finger;
use crate::topology::{clip::clipped, shells::shells};
use gemcube_model::{
    BAND, HEAD, HeadAndBand, Mesh, Part, Prop, Scene,
    points::{corners, surface_samples},
};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The head's half width where no stone gives one, as on a signet. This and the lengths below are in bore radii.
const USUAL_HALF_WIDTH: f64 = 0.6;
const MIN_CENTRE_STONE: f64 = 0.35;
/// The width that the claws add on each side of the head.
const CLAWS: f64 = 0.14;
/// Metal above a gap wider than this is not the shank.
const MIN_GAP: f64 = 0.06;
/// A separate solid that rises no higher than this above the shank is a bead.
const BEAD: f64 = 0.1;
const SECTOR_RADIANS: f64 = 0.07;

/// The space above the shank and between the shoulders. The bore has a radius of 1, and the head is toward +Y.
struct Head {
    bore_from_world: DAffine3,
    half_width: f64,
    /// The shank's outer radius.
    floor: f64,
    /// The shank's extent along the finger, measured on the palm's side.
    shank: std::ops::Range<f64>,
}

pub(crate) fn part_head_from_band(scene: &mut Scene) {
    let metal: Vec<usize> = {
        let mut parts: Vec<usize> = scene.metal_props().map(|prop| prop.part).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    };
    let named: Vec<usize> = scene.parts_matching(HEAD).into_iter().filter(|part| metal.contains(part)).collect();
    let (mut found, mut has_a_ring) = (HeadAndBand { head: named.clone(), ..HeadAndBand::default() }, false);
    for piece in 0..scene.pieces.len().max(1) {
        let is_named = scene.props.iter().any(|prop| prop.piece == piece && named.contains(&prop.part));
        if let Some(head) = (!is_named).then(|| Head::of(&scene.piece(piece))).flatten() {
            has_a_ring = true;
            divide(scene, (piece, &head), &mut found);
        }
    }
    if found.head.is_empty() && !has_a_ring {
        let is_named = !scene.parts_matching(BAND).is_empty();
        scene
            .notes
            .push(format!("it is no ring, so it has no `{HEAD}`{}", if is_named { "" } else { " and no `band`" }));
        return scene.head_and_band = Some(found);
    }
    if found.head.is_empty() {
        scene.notes.push(format!("nothing rises above the ring's band, so it has no `{HEAD}`"));
    }
    found.band = metal.into_iter().filter(|part| !found.head.contains(part)).collect();
    scene.head_and_band = Some(found);
}

impl Head {
    fn of(scene: &Scene) -> Option<Self> {
        let Finger { from_world, radius } = Finger::of(scene, 1.0)?;
        let bore_from_world = DAffine3::from_scale(DVec3::splat(radius.recip())) * from_world;
        // Each stone's position, half length, and the cosine between its table's normal and the ring's up.
        let stone = |stone: &gemcube_model::Stone| {
            let axes = scene.shapes[stone.shape].axes;
            let place = bore_from_world.transform_point3(scene.world_from_unit(stone).translation);
            let up = (from_world * stone.world_from_shape).transform_vector3(axes.up).normalize().y;
            (place, axes.length * stone.scale() / (2.0 * radius), up)
        };
        let centre = scene.largest_stone(|_| true).map(|number| stone(&scene.stones[number]));
        let centre = centre.filter(|&(place, half, _)| 2.0 * half > MIN_CENTRE_STONE && place.y > 0.9);
        // A halo and large side stones belong to the head.
        let half_width = centre.map_or(USUAL_HALF_WIDTH, |(middle, own, _)| {
            let stones = scene.stones.iter().map(stone);
            let beside =
                stones.filter(|&(place, half, up)| up > 0.75 && (place.y > middle.y - 0.6 * own || half > 0.5 * own));
            beside.map(|(place, half, _)| place.x.abs() + half).fold(own, f64::max) + CLAWS
        });

        let samples = surface_samples(|| scene.triangles_of(scene.metal_props()));
        let samples: Vec<DVec3> = samples.into_iter().map(|point| bore_from_world.transform_point3(point)).collect();
        let (low, high) = corners(samples.iter().copied().filter(|point| point.y < 0.0));
        let mut sectors = FxHashMap::<i32, Vec<f64>>::default();
        for point in samples {
            let sector = (point.x.atan2(point.y).abs() / SECTOR_RADIANS) as i32;
            sectors.entry(sector).or_default().push(point.truncate().length());
        }
        let mut shank_top = |sector: i32| {
            let radii = sectors.get_mut(&sector)?;
            radii.sort_by(f64::total_cmp);
            radii.chunk_by(|low, high| high - low < MIN_GAP).next()?.last().copied()
        };
        let shoulder = (half_width.min(1.1).atan2(1.0) / SECTOR_RADIANS) as i32;
        let mut tops: Vec<f64> = (1..=shoulder + 1).filter_map(&mut shank_top).collect();
        tops.sort_by(f64::total_cmp);
        let floor = tops.get(tops.len() / 3)?.max(shank_top(shoulder + 1).unwrap_or(0.0)) + 0.025;
        // Keep the floor below the centre stone, or high shoulders would put the claws in the band.
        let floor = centre.map_or(floor, |(place, half, _)| floor.min(place.y - 0.15 * half));
        Some(Self { bore_from_world, half_width, floor, shank: low.z - BEAD..high.z + BEAD })
    }

    /// How deep a point lies in the head's space: positive inside, and negative outside.
    fn depth(&self, point: DVec3) -> f64 {
        (point.truncate().length() - self.floor).min(self.half_width - point.x.abs()).min(point.y)
    }

    /// The depth of each vertex. A solid that does not go round the finger is kept whole: its depth is +∞ if it is in
    /// the head, and −∞ if not.
    fn depths(&self, mesh: &Mesh, world_from_mesh: DAffine3) -> Vec<f64> {
        let placed = self.bore_from_world * world_from_mesh;
        let points: Vec<DVec3> = mesh.positions.iter().map(|point| placed.transform_point3(point.as_dvec3())).collect();
        let (solid_of, count) = shells(mesh);
        // Each solid's box, and how far out it reaches.
        let mut solids = vec![(DVec3::INFINITY, DVec3::NEG_INFINITY, 0f64); count];
        for (&point, &solid) in points.iter().zip(&solid_of) {
            let (low, high, reach) = &mut solids[solid as usize];
            (*low, *high, *reach) = (low.min(point), high.max(point), reach.max(point.truncate().length()));
        }
        let depth = |(&point, &solid): (&DVec3, &u32)| match solids[solid as usize] {
            (low, ..) if low.y < 0.0 => self.depth(point),
            (low, high, _) if low.x.midpoint(high.x).abs() > self.half_width => f64::NEG_INFINITY,
            (low, high, reach) if reach > self.floor + BEAD || !self.shank.contains(&low.z.midpoint(high.z)) => {
                f64::INFINITY
            }
            (low, high, _) if low.x < 0.0 && high.x > 0.0 && high.x - low.x > BEAD => f64::INFINITY,
            _ => f64::NEG_INFINITY,
        };
        points.iter().zip(&solid_of).map(depth).collect()
    }
}

fn divide(scene: &mut Scene, (piece, head): (usize, &Head), found: &mut HeadAndBand) {
    let is_metal = scene.metal_test();
    let metal = scene.props.iter().enumerate().filter(|(_, prop)| is_metal(prop) && prop.piece == piece);
    let mut depths: Vec<(usize, Vec<f64>)> =
        metal.map(|(number, prop)| (number, head.depths(&scene.meshes[prop.mesh], prop.world_from_mesh))).collect();
    // If the head was modelled as its own solids, do not cut a shank that bulges a little.
    let highest = |wanted: fn(f64) -> bool| {
        let heights = depths.iter().flat_map(|(number, depths)| {
            let prop = &scene.props[*number];
            let own = scene.meshes[prop.mesh].positions.iter().zip(depths).filter(move |(_, depth)| wanted(**depth));
            own.map(|(point, _)| (head.bore_from_world * prop.world_from_mesh).transform_point3(point.as_dvec3()).y)
        });
        heights.fold(0.0, f64::max)
    };
    if highest(|depth| depth == f64::INFINITY) > highest(f64::is_finite) + BEAD {
        depths.iter_mut().flat_map(|own| &mut own.1).filter(|depth| depth.is_finite()).for_each(|depth| *depth = -1.0);
    }
    let has_band: Vec<usize> = (depths.iter().filter(|(_, depths)| depths.iter().any(|&depth| depth <= 0.0)))
        .map(|(number, _)| scene.props[*number].part)
        // A part that another piece shares may have band there.
        .chain(scene.props.iter().filter(|prop| prop.piece != piece).map(|prop| prop.part))
        .collect();

    for (number, depths) in depths.into_iter().filter(|(_, depths)| depths.iter().any(|&depth| depth > 0.0)) {
        let whole = scene.props[number].part;
        let part = match found.cut_from.iter().find(|cut| cut.1 == whole) {
            Some(&(part, _)) => part,
            None if has_band.contains(&whole) => {
                let reason = format!("it is the head of part {whole}");
                scene.parts.push(Part { name: HEAD.into(), reason, rule: "given", stone_area: None });
                found.cut_from.push((scene.parts.len() - 1, whole));
                scene.parts.len() - 1
            }
            None => whole,
        };
        found.head.push(part);
        if depths.iter().all(|&depth| depth > 0.0) {
            scene.props[number].part = part;
            continue;
        }
        let (prop, first) = (scene.props[number].clone(), scene.meshes.len());
        let halves = [-1.0, 1.0].map(|side| Arc::new(clipped(&scene.meshes[prop.mesh], &depths, side)));
        scene.meshes.extend(halves);
        scene.props[number].mesh = first;
        scene.props.push(Prop { part, mesh: first + 1, ..prop });
    }
    found.head.sort_unstable();
    found.head.dedup();
    scene.drop_unused_meshes();
}
