//! Which way is up and which is the front of what is worn upright: a pendant, an earring, a necklace or a watch.

use super::{snapped, stones};
use crate::{
    points::{extent, mean, principal_axes, span, surface_samples},
    scene::Scene,
    size::Hole,
};
use glam::{DVec2, DVec3};

/// A post is this thin, as a share of the depth from the face to its tip.
const THICKEST_POST: f64 = 0.16;
/// The share of the length, at an end, that is searched for a hook or an eye, and then for a large eye.
const END: f64 = 0.3;
const LONG_END: f64 = 0.46;
/// A hook has less than this share of the surface, over `END`. A straight bar has 1.
const HEAVIEST_HOOK: f64 = 0.45;
/// A hook's wire bends through this share of the piece's length. A bail is smaller.
const NARROWEST_HOOK: f64 = 0.16;
const EYE_GRID: usize = 24;

/// A pendant or an earring.
pub struct Hanging {
    pub up: DVec3,
    pub front: DVec3,
    /// Whether a thin pin stands out of the back.
    pub has_post: bool,
    /// Whether the top is a long, open wire.
    pub has_hook: bool,
    /// Whether the top, and not the bottom, is a closed loop for a chain.
    pub has_eye: bool,
}

impl Hanging {
    pub fn of(scene: &Scene) -> Option<Self> {
        let samples = scene.samples();
        let (middle, by_stones) = (mean(&samples), stones::facing(scene));
        let axes = principal_axes(&samples, middle)?;
        let backs = by_stones.map_or_else(|| axes.iter().flat_map(|&axis| [axis, -axis]).collect(), |way| vec![-way]);
        let post = backs.into_iter().find_map(|back| Some((back, post(&samples, back)?)));
        let front = snapped(post.map(|post| -post.0).or(by_stones).unwrap_or(toward_viewer(axes[2])));
        let level = |way: DVec3| snapped(way).reject_from(front).normalize_or(upward(front));
        if let Some((_, pin)) = post {
            let offset = (pin - middle).reject_from(front);
            let is_drop = offset.length() > 0.12 * extent(samples.iter().map(|point| point.reject_from(front)));
            let up = if is_drop { level(offset.normalize()) } else { upward(front) };
            return Some(Self { up, front, has_post: true, has_hook: false, has_eye: false });
        }

        let from_stones = stones::away_from_metal(scene, front).map(|down| -down.normalize());
        let long = level(from_stones.unwrap_or(longest_across(&axes, front)));
        let only = |share: f64, test: &dyn Fn(&[DVec3]) -> bool| match [long, -long]
            .map(|way| test(&end(&samples, way, share)))
        {
            [true, false] => Some(long),
            [false, true] => Some(-long),
            _ => None,
        };
        let ([low, high], side) = (span(samples.iter().copied(), long), long.cross(front));
        let has_eye = |along: DVec3| move |end: &[DVec3]| encloses_a_gap(end, long, along.cross(long));
        let is_hook = |end: &[DVec3]| {
            let bend = extent(end.iter().map(|point| point.reject_from(long))) / (high - low);
            let is_light = (end.len() as f64) < HEAVIEST_HOOK * END * samples.len() as f64;
            is_light && bend > NARROWEST_HOOK && is_wire(end, long) && !has_eye(side)(end) && !has_eye(front)(end)
        };
        let hook = only(END, &is_hook);
        let eyes = [(END, side), (END, front), (LONG_END, side), (LONG_END, front)];
        let eye = eyes.into_iter().find_map(|(share, along)| only(share, &has_eye(along)));
        // A hoop's stones may be anywhere on it.
        let is_hoop = || Hole::of(scene).is_some_and(|hole| hole.is_round && hole.axis.dot(front).abs() < 0.5);
        let up = hook.or(eye).or_else(|| from_stones.filter(|_| !is_hoop()).map(level)).unwrap_or(upward(front));
        Some(Self { up, front, has_post: false, has_hook: hook.is_some(), has_eye: hook.is_none() && eye.is_some() })
    }
}

/// A necklace's up and front: its pendant, or else its heavier end, hangs below the rest.
pub(super) fn necklace(scene: &Scene) -> Option<(DVec3, DVec3)> {
    let samples = scene.samples();
    let middle = mean(&samples);
    let axes = principal_axes(&samples, middle)?;
    let [low, high] = span(samples.iter().map(|&point| point - middle), axes[0]);
    let pendant = stones::vote(scene, |one| one.place - middle);
    // All the metal of a strand of pearls is its clasp.
    let clasp = mean(&surface_samples(|| scene.triangles_of(scene.metal_props()))) - middle;
    let down = match scene.largest_stone(|_| true).map(|number| scene.world_from_unit(&scene.stones[number])) {
        _ if pendant.length() > 0.1 * (high - low) => pendant.normalize(),
        Some(pearl) if scene.stones.len() < 4 => (pearl.translation - middle).normalize_or(-axes[0]),
        _ if clasp.length() > 0.2 * (high - low) => -clasp.normalize(),
        _ if (high + low).abs() > 0.06 * (high - low) => axes[0] * -(high + low).signum(),
        _ => -upward(toward_viewer(axes[2])),
    };
    let front = stones::facing(scene).filter(|way| way.dot(down).abs() < 0.8).unwrap_or(toward_viewer(axes[2]));
    let front = snapped(front);
    // A pendant is seldom quite in the middle, but a chain's sides are alike.
    let long = longest_across(&axes, front).reject_from(front).normalize();
    let down = if long.dot(down).abs() > 0.9 { long * long.dot(down).signum() } else { down };
    Some((snapped(-down).reject_from(front).normalize_or(upward(front)), front))
}

/// A watch's up and front: its glass faces away from its case, its strap runs upward, and its crown is at three.
pub(super) fn watch(scene: &Scene) -> Option<(DVec3, DVec3)> {
    let samples = scene.samples();
    let glass = surface_samples(|| scene.triangles_of(scene.subject_props().filter(|prop| !prop.is_solid())));
    let (middle, face) = (mean(&samples), if glass.is_empty() { &samples } else { &glass });
    let (centre, axes) = (mean(face), principal_axes(&samples, middle)?);
    let normal = principal_axes(face, centre)?[2];
    let front =
        snapped(if glass.is_empty() { toward_viewer(normal) } else { normal * (centre - middle).dot(normal).signum() });

    let radius = face.iter().map(|&point| (point - centre).reject_from(front).length()).fold(0.0, f64::max);
    let case: Vec<DVec3> =
        samples.iter().map(|&point| point - centre).filter(|way| way.length() < 1.7 * radius).collect();
    let long = snapped(longest_across(&axes, front)).reject_from(front).normalize();
    let crown = |axis: DVec3| {
        let [low, high] = span(case.iter().copied(), axis);
        ((high + low).abs() > 0.06 * radius).then(|| axis * (high + low).signum())
    };
    let [low, high] = span(samples.iter().copied(), long);
    let has_strap = high - low > 3.0 * radius;
    let three = crown(long.cross(front)).or_else(|| crown(long).filter(|_| !has_strap));
    let unmarked = if has_strap { long * long.dot(upward(front)).signum() } else { upward(front) };
    Some((three.map_or(unmarked, |three| front.cross(three)), front))
}

/// The side of a flat piece that its file most likely shows: toward +Z, or up.
fn toward_viewer(normal: DVec3) -> DVec3 {
    normal * normal.dot(DVec3::new(0.5, 0.8, 1.0)).signum()
}

/// The file's own up for a piece that faces this way. One that lies on its back has its top away from the viewer.
fn upward(front: DVec3) -> DVec3 {
    (if front.y.abs() < 0.8 { DVec3::Y } else { DVec3::NEG_Z }).reject_from(front).normalize()
}

fn longest_across(axes: &[DVec3; 3], front: DVec3) -> DVec3 {
    if axes[0].dot(front).abs() < 0.7 { axes[0] } else { axes[1] }
}

/// The points in each of some slices across an axis, in order along it.
fn slices<const COUNT: usize>(samples: &[DVec3], axis: DVec3) -> [Vec<DVec3>; COUNT] {
    let ([low, high], mut slices) = (span(samples.iter().copied(), axis), [const { Vec::new() }; COUNT]);
    for &point in samples {
        slices[(((point.dot(axis) - low) / (high - low) * COUNT as f64) as usize).min(COUNT - 1)].push(point);
    }
    slices
}

/// A point on a thin pin that stands out toward `back`. A butterfly may cover a part of it.
fn post(samples: &[DVec3], back: DVec3) -> Option<DVec3> {
    let ([low, high], slices) = (span(samples.iter().copied(), back), slices::<12>(samples, back));
    let width = |slice: &Vec<DVec3>| extent(slice.iter().map(|point| point.reject_from(back))) / (high - low);
    let is_thin = |slice: &&Vec<DVec3>| !slice.is_empty() && width(slice) < THICKEST_POST;
    let pin: Vec<&Vec<DVec3>> = slices[3..].iter().filter(is_thin).collect();
    let has_head = slices[..4].iter().any(|slice| width(slice) > 1.5 * THICKEST_POST);
    (has_head && pin.len() >= 4).then(|| mean(pin[0]))
}

/// The points in the last share of the length.
fn end(samples: &[DVec3], way: DVec3, share: f64) -> Vec<DVec3> {
    let [low, high] = span(samples.iter().copied(), way);
    samples.iter().copied().filter(|point| point.dot(way) > high - share * (high - low)).collect()
}

/// The cells of a grid that some points cover, seen across two axes. A border of cells is left clear.
fn covered(points: &[DVec3], x: DVec3, y: DVec3) -> [[bool; EYE_GRID + 2]; EYE_GRID + 2] {
    let seen = || points.iter().map(|point| DVec2::new(point.dot(x), point.dot(y)));
    let low = seen().fold(DVec2::INFINITY, DVec2::min);
    let cell = (seen().fold(DVec2::NEG_INFINITY, DVec2::max) - low).max_element() / (EYE_GRID as f64 - 0.01);
    let mut grid = [[false; EYE_GRID + 2]; EYE_GRID + 2];
    seen().map(|point| ((point - low) / cell).as_usizevec2() + 1).for_each(|at| grid[at.y][at.x] = true);
    grid
}

/// Whether the points cover little of the square around them, from either side.
fn is_wire(end: &[DVec3], long: DVec3) -> bool {
    let (x, y) = long.any_orthonormal_pair();
    let share = |across| covered(end, long, across).as_flattened().iter().filter(|&&cell| cell).count();
    share(x).max(share(y)) < EYE_GRID * EYE_GRID * 3 / 10
}

/// Whether the points close around a gap, seen across two axes.
fn encloses_a_gap(points: &[DVec3], x: DVec3, y: DVec3) -> bool {
    let (mut grid, mut outside) = (covered(points, x, y), vec![[0usize; 2]]);
    while let Some([x, y]) = outside.pop() {
        if let Some(cell @ false) = grid.get_mut(y).and_then(|row| row.get_mut(x)) {
            *cell = true;
            outside.extend([[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]]);
        }
    }
    // Sparse points leave single cells clear, and a gap is wider.
    let is_clear = |rows: &[[bool; EYE_GRID + 2]], x: usize| rows.iter().all(|row| !row[x] && !row[x + 1]);
    grid.windows(3).any(|rows| (0..=EYE_GRID).any(|x| is_clear(rows, x)))
}
