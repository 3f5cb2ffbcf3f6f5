//! Which way a piece's stones face.

use crate::{
    Shape,
    points::{extent, mean, principal_axes, span, surface_samples},
    scene::Scene,
};
use glam::DVec3;

pub(super) struct PlacedStone {
    pub place: DVec3,
    pub up: DVec3,
    /// Toward the bottom of the stone's face-up picture.
    pub front: DVec3,
    pub area: f64,
}

/// A ball is at least this share as deep as it is long.
const MIN_BALL_DEPTH: f64 = 0.85;

/// The stones that face some way, with the gems that are drawn as props. A ball has no table, and so no say in the pose.
pub(super) fn placed(scene: &Scene) -> impl Iterator<Item = PlacedStone> {
    let is_ball =
        |shape: &Shape| shape.corner_normals.is_some() && shape.axes.depth > MIN_BALL_DEPTH * shape.axes.length;
    let stones = scene.stones.iter().filter(move |stone| !is_ball(&scene.shapes[stone.shape])).map(|stone| {
        let (shape, placed) = (&scene.shapes[stone.shape], stone.world_from_shape);
        let up = placed.transform_vector3(shape.axes.up);
        PlacedStone {
            place: scene.world_from_unit(stone).translation,
            up: up.normalize(),
            front: placed.transform_vector3(shape.axes.front),
            area: shape.axes.length * shape.axes.width * up.length_squared(),
        }
    });
    stones.chain(of_props(scene))
}

/// The largest gem among the props, which faces away from the metal. Clear stones say more, if there are any.
fn of_props(scene: &Scene) -> Option<PlacedStone> {
    let points = |prop| scene.triangles_of(std::iter::once(prop)).flatten();
    let gems = scene.props.iter().filter(|prop| prop.surface.is_gem() && scene.stones.is_empty());
    let gem = gems.max_by_key(|prop| extent(points(prop)).to_bits())?;
    let samples = surface_samples(|| scene.triangles_of(std::iter::once(gem)));
    let (place, metal) = (mean(&samples), surface_samples(|| scene.triangles_of(scene.metal_props())));
    let axes @ [_, front, normal] = principal_axes(&samples, place)?;
    let [length, width, depth] = axes.map(|axis| span(samples.iter().copied(), axis)).map(|[low, high]| high - low);
    let up = normal * (place - mean(&metal)).dot(normal).signum();
    (depth < MIN_BALL_DEPTH * length && up.is_finite()).then_some(PlacedStone {
        place,
        up,
        front,
        area: length * width,
    })
}

pub(super) fn largest(scene: &Scene) -> Option<PlacedStone> {
    placed(scene).max_by(|a, b| a.area.total_cmp(&b.area))
}

/// The stones' mean of some vector. Squared areas let the centre stone outvote the small ones around it.
pub(super) fn vote(scene: &Scene, way: impl Fn(&PlacedStone) -> DVec3) -> DVec3 {
    let add = |(sum, total), one: PlacedStone| (sum + way(&one) * one.area.powi(2), total + one.area.powi(2));
    let (sum, total) = placed(scene).fold((DVec3::ZERO, 0.0), add);
    if total > 0.0 { sum / total } else { DVec3::ZERO }
}

/// The direction that most of the tables face, if they agree.
pub(super) fn facing(scene: &Scene) -> Option<DVec3> {
    let (sum, area) =
        placed(scene).fold((DVec3::ZERO, 0.0), |(sum, all), one| (sum + one.up * one.area, all + one.area));
    (sum.length() > 0.5 * area).then(|| sum.normalize())
}

/// The direction from the metal toward the stones, across `facing`, if the metal sticks out on one side.
pub(super) fn away_from_metal(scene: &Scene, facing: DVec3) -> Option<DVec3> {
    let metal = surface_samples(|| scene.prop_triangles());
    let middle = mean(&metal);
    let offset = vote(scene, |one| one.place - middle).reject_from(facing);
    let (down, stone) = (offset.try_normalize()?, largest(scene)?.area.sqrt());
    let reach = |way: DVec3| metal.iter().map(|&point| (point - middle - offset).dot(way)).fold(0.0, f64::max);
    // A bail barely shifts the centroid of a closed setting, but it does stick out on one side.
    let stands_out = offset.length() > 0.03 * stone && reach(-down) - reach(down) > 0.3 * stone;
    let is_lopsided = offset.length() > (0.15 * stone).max(0.02 * (reach(-down) + reach(down)));
    (stands_out || is_lopsided).then(|| super::snapped(down).reject_from(facing))
}
