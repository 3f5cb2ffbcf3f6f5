//! Finds how a subject should stand from its shape alone, since files share no axis or unit.
//!
//! A ring is metal around a hole: it stands with its head up and the hole toward the front.
//! Anything else lies with its stones' tables up, and a pendant with its bail at the back.

use crate::{
    options::{Framing, Stance, View},
    points::{principal_axes, surface_samples},
    scene::Scene,
};
use glam::{DVec2, DVec3};

const GRID: usize = 48;
/// A finger hole's radius is at least this share of the subject's width.
const MIN_HOLE: f64 = 0.14;
/// A stone narrower than this share of the hole's radius is an accent, and need not be on the head.
const MIN_CENTRE_STONE: f64 = 0.35;

/// How far a lying ring's head may tip it up.
const MAX_TIP_DEGREES: i32 = 25;
/// How far a leaning ring is rolled about its hole, and then tipped back.
const LEAN_DEGREES: [f64; 2] = [26.0, 14.0];

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub up: DVec3,
    pub front: DVec3,
    /// A ring's finger hole: a point on its axis, and its radius.
    pub bore: Option<(DVec3, f64)>,
    kind: SubjectKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum SubjectKind {
    Ring(Stance),
    Stones,
    Other,
}

impl Pose {
    pub fn of(scene: &Scene) -> Self {
        ring(scene).or_else(|| stones(scene)).unwrap_or(Self {
            up: DVec3::Y,
            front: DVec3::Z,
            bore: None,
            kind: SubjectKind::Other,
        })
    }

    /// The pose for a stance. Only a ring can also lean or lie.
    pub fn resting(scene: &Scene, stance: Stance) -> Self {
        let standing = Self::of(scene);
        let (up, front) = match (standing.kind, stance) {
            (SubjectKind::Ring(_), Stance::Lie) => standing.lying(scene),
            (SubjectKind::Ring(_), Stance::Lean) => standing.leaning(),
            _ => return standing,
        };
        Self { up, front, kind: SubjectKind::Ring(stance), ..standing }
    }

    fn leaning(&self) -> (DVec3, DVec3) {
        let [roll, tip] = LEAN_DEGREES.map(f64::to_radians);
        let up = self.up.rotate_axis(self.front, -roll);
        let right = up.cross(self.front);
        (up.rotate_axis(right, tip), self.front.rotate_axis(right, tip))
    }

    /// On its side, a ring is tipped up by its head to where its centroid is lowest.
    fn lying(&self, scene: &Scene) -> (DVec3, DVec3) {
        let Self { up, front, .. } = *self;
        let all = surface_samples(|| scene.prop_triangles().chain(scene.stone_triangles()));
        let metal = surface_samples(|| scene.prop_triangles());
        let middle = metal.iter().sum::<DVec3>() / metal.len() as f64;
        let leant = |way: DVec3, degrees: i32| way.rotate_axis(up.cross(front), f64::from(degrees).to_radians());
        let height = |down: DVec3| all.iter().map(|&point| (point - middle).dot(down)).fold(0.0, f64::max);
        let heights = (-MAX_TIP_DEGREES..=MAX_TIP_DEGREES).map(|degrees| (height(leant(front, degrees)), degrees));
        let lean = heights.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |lowest| lowest.1);
        (leant(-front, lean), leant(up, lean))
    }

    /// The direction toward the eye, and the one that is up in the picture. No gem changes them, so that a piece's
    /// variants can stand side by side.
    pub fn view(&self, framing: &Framing) -> (DVec3, DVec3) {
        let (azimuth, elevation) = match (framing.first_view(), self.kind) {
            (View::Top, _) => (0.0, 90.0),
            (View::Front, _) => (0.0, 0.0),
            (View::Side, _) => (90.0, 0.0),
            (View::Bridal, _) => (0.0, 62.0),
            (_, SubjectKind::Ring(Stance::Lie)) => (24.0, 26.0),
            (_, SubjectKind::Ring(Stance::Lean)) => (-38.0, 36.0),
            (View::Head, SubjectKind::Ring(_)) => (32.0, 56.0),
            (_, SubjectKind::Ring(_)) => (32.0, 44.0),
            // Tilted further, the whole table of a stone of low index would be a window.
            (_, SubjectKind::Stones) => (14.0, 69.0),
            (_, SubjectKind::Other) => (32.0, 26.0),
        };
        let level = self.front.rotate_axis(self.up, framing.azimuth.unwrap_or(azimuth).to_radians());
        match framing.elevation.unwrap_or(elevation) {
            steep if steep.abs() == 90.0 => (self.up * steep.signum(), -level * steep.signum()),
            elevation => (level * elevation.to_radians().cos() + self.up * elevation.to_radians().sin(), self.up),
        }
    }
}

struct PlacedStone {
    place: DVec3,
    up: DVec3,
    /// Toward the bottom of the stone's face-up picture.
    front: DVec3,
    area: f64,
    /// Whether the stone is a thin pane, such as a watch's glass, whose two faces are alike.
    is_pane: bool,
}

/// A model's own pearl has no table, and so no say in the pose.
fn placed_stones(scene: &Scene) -> impl Iterator<Item = PlacedStone> {
    scene.stones.iter().filter(|stone| !scene.is_opaque_as_modelled(stone)).map(|stone| {
        let (shape, placed) = (&scene.shapes[stone.shape], stone.world_from_shape);
        let up = placed.transform_vector3(shape.axes.up);
        PlacedStone {
            place: scene.world_from_unit(stone).translation,
            up: up.normalize(),
            front: placed.transform_vector3(shape.axes.front),
            area: shape.axes.length * shape.axes.width * up.length_squared(),
            is_pane: shape.axes.depth < 0.1 * shape.axes.width,
        }
    })
}

fn stones(scene: &Scene) -> Option<Pose> {
    let largest = placed_stones(scene).max_by(|a, b| a.area.total_cmp(&b.area))?;
    let (sum, area) =
        placed_stones(scene).fold((DVec3::ZERO, 0.0), |(sum, all), one| (sum + one.up * one.area, all + one.area));
    let up = if sum.length() > 0.5 * area { sum.normalize() } else { largest.up };
    let up = if largest.is_pane && metal_lies_toward(scene, largest.place, up) { -up } else { up };
    let front = hanging(scene, up, largest.area).unwrap_or(largest.front.reject_from(up));
    Some(Pose { up, front: front.normalize_or(up.any_orthonormal_vector()), bore: None, kind: SubjectKind::Stones })
}

fn metal_lies_toward(scene: &Scene, from: DVec3, way: DVec3) -> bool {
    surface_samples(|| scene.prop_triangles()).iter().map(|&point| (point - from).dot(way)).sum::<f64>() > 0.0
}

/// The way that a pendant or a drop hangs: from its bail, post or chain toward its stones.
fn hanging(scene: &Scene, up: DVec3, largest_area: f64) -> Option<DVec3> {
    let metal = surface_samples(|| scene.prop_triangles());
    let middle = metal.iter().sum::<DVec3>() / metal.len() as f64;
    let offset = weighted_mean(placed_stones(scene).map(|one| (one.place - middle, one.area.powi(2)))).reject_from(up);
    let (down, stone) = (offset.try_normalize()?, largest_area.sqrt());
    let reach = |way: DVec3| metal.iter().map(|&point| (point - middle - offset).dot(way)).fold(0.0, f64::max);
    // A bail barely shifts the centroid of a closed setting, but it does stick out on one side.
    let stands_out = offset.length() > 0.03 * stone && reach(-down) - reach(down) > 0.3 * stone;
    let is_lopsided = offset.length() > (0.15 * stone).max(0.02 * (reach(-down) + reach(down)));
    (stands_out || is_lopsided).then(|| snapped(down).reject_from(up))
}

fn ring(scene: &Scene) -> Option<Pose> {
    scene.props.first()?;
    let metal = surface_samples(|| scene.prop_triangles());
    let middle = metal.iter().sum::<DVec3>() / metal.len() as f64;
    // A bezel or a halo has a hole too, but its stone fills it.
    let all = surface_samples(|| scene.prop_triangles().chain(scene.stone_triangles()));
    let holes = principal_axes(&metal, middle)?.into_iter().filter_map(|axis| Some((axis, hole(&all, middle, axis)?)));
    let (front, (centre, radius)) = holes.max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    let outward = |point: DVec3| (point - centre).reject_from(front);
    // Squared areas let the centre stone outvote the small ones around it.
    let vote = |way: &dyn Fn(&PlacedStone) -> DVec3| {
        weighted_mean(placed_stones(scene).map(|one| (way(&one), one.area.powi(2))))
    };
    // The stones of a necklace or a hoop pendant all face along its hole.
    if vote(&|one| one.up).dot(front).abs() > 0.8 {
        return None;
    }
    // A stone far from the hole is on another ring, so it votes by its table's normal and not by its position.
    let by_stones = vote(&|one| {
        if outward(one.place).length() < 2.5 * radius { outward(one.place).normalize_or_zero() } else { one.up }
    });
    let by_stones = Some(by_stones.reject_from(front)).filter(|head| head.length() > 0.1);
    let has_centre_stone = placed_stones(scene).any(|one| one.area.sqrt() > MIN_CENTRE_STONE * radius);
    let head = match (by_stones, bulge(&all, outward, radius)) {
        (Some(stones), Some(bulge)) if !has_centre_stone && stones.angle_between(bulge) > 0.2 => Some(bulge),
        (stones, bulge) => stones.or(bulge),
    };
    let up = head.and_then(DVec3::try_normalize).or(DVec3::Y.reject_from(front).try_normalize()).unwrap_or(DVec3::X);
    // A nearly symmetric ring that was modelled on an axis should stand exactly on that axis.
    let (up, front) = (snapped(up), snapped(front));
    let (front, kind) = (front.reject_from(up).normalize(), SubjectKind::Ring(Stance::Stand));
    Some(Pose { up, front, bore: Some((centre, radius)), kind })
}

/// The direction in which a ring is heavier than elsewhere, as under a signet or a pearl.
fn bulge(samples: &[DVec3], outward: impl Fn(DVec3) -> DVec3, radius: f64) -> Option<DVec3> {
    let mean = samples.iter().map(|&point| outward(point)).sum::<DVec3>() / samples.len() as f64;
    // The hole's centre is known only roughly. That error skews the mean, but hardly affects the outermost points.
    let mut outermost: Vec<DVec3> =
        samples.iter().map(|&point| outward(point)).filter(|way| way.dot(mean) > 0.0).collect();
    outermost.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    (mean.length() > 0.06 * radius).then(|| outermost.iter().take(samples.len() / 8).sum())
}

fn weighted_mean(values: impl Iterator<Item = (DVec3, f64)>) -> DVec3 {
    let (sum, total) =
        values.fold((DVec3::ZERO, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
    if total > 0.0 { sum / total } else { DVec3::ZERO }
}

fn snapped(direction: DVec3) -> DVec3 {
    let nearest = direction.abs().max_position();
    if direction[nearest].abs() > 0.997 { DVec3::AXES[nearest] * direction[nearest].signum() } else { direction }
}

/// The centre and radius of the largest empty circle, seen along `axis`, that has metal nearly all around it.
fn hole(samples: &[DVec3], middle: DVec3, axis: DVec3) -> Option<(DVec3, f64)> {
    let (right, up) = axis.any_orthonormal_pair();
    let seen = || samples.iter().map(|&point| DVec2::new((point - middle).dot(right), (point - middle).dot(up)));
    let low = seen().fold(DVec2::INFINITY, DVec2::min);
    let cell = (seen().fold(DVec2::NEG_INFINITY, DVec2::max) - low).max_element() / (GRID as f64 - 0.01);
    let mut filled = [[false; GRID]; GRID];
    seen().map(|point| ((point - low) / cell).as_usizevec2()).for_each(|at| filled[at.y][at.x] = true);
    let cells =
        || (0..GRID * GRID).map(|i| (DVec2::new((i % GRID) as f64, (i / GRID) as f64), filled[i / GRID][i % GRID]));
    let metal: Vec<DVec2> = cells().filter_map(|(place, filled)| filled.then_some(place)).collect();

    let clearance =
        |place: DVec2| metal.iter().map(|other| other.distance_squared(place)).fold(f64::MAX, f64::min).sqrt();
    let is_surrounded = |&(place, radius): &(DVec2, f64)| {
        let near = metal.iter().filter(|other| other.distance(place) < 1.5 * radius);
        let sectors = near
            .fold(0u32, |sectors, &other| sectors | 1 << ((other - place).to_angle().to_degrees() / 22.5 + 8.0) as u32);
        sectors.count_ones() >= 13
    };
    let empty = cells().filter(|cell| !cell.1).map(|(place, _)| (place, clearance(place)));
    let wide = empty.filter(|&(_, radius)| radius > MIN_HOLE * GRID as f64);
    let (place, radius) = wide.filter(is_surrounded).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let place = low + (place + 0.5) * cell;
    Some((middle + right * place.x + up * place.y, radius * cell))
}
