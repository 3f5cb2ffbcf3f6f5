//! Finds how a subject should stand from its shape alone, since files share no axis or unit.
//!
//! A ring is metal around a hole: it stands with its head up and the hole toward the front.
//! Anything else lies with its stones' tables up.

use super::Scene;
use crate::settings::View;
use glam::{DMat3, DVec2, DVec3};

const SURFACE_SAMPLES: f64 = 20_000.0;
const GRID: usize = 48;
/// A finger hole's radius is at least this share of the subject's width.
const LEAST_HOLE: f64 = 0.14;

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub up: DVec3,
    pub front: DVec3,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Ring,
    Stones,
    Other,
}

impl Pose {
    pub fn of(scene: &Scene) -> Self {
        ring(scene).or_else(|| stones(scene)).unwrap_or(Self { up: DVec3::Y, front: DVec3::Z, kind: Kind::Other })
    }

    /// The direction toward the eye, and the one that is up in the picture.
    pub fn view(&self, view: View) -> (DVec3, DVec3) {
        let (azimuth, elevation): (f64, f64) = match (view, self.kind) {
            (View::Top, _) => return (self.up, -self.front),
            (View::Front, _) => (0.0, 0.0),
            (View::Side, _) => (90.0, 0.0),
            (View::Hero, Kind::Ring) => (34.0, 36.0),
            (View::Hero, Kind::Stones) => (14.0, 54.0),
            (View::Hero, Kind::Other) => (32.0, 26.0),
        };
        let level = self.front.rotate_axis(self.up, azimuth.to_radians());
        let (sin, cos) = elevation.to_radians().sin_cos();
        (level * cos + self.up * sin, self.up)
    }
}

/// Each stone's centre, table normal, long direction and face-up area.
fn tables(scene: &Scene) -> impl Iterator<Item = (DVec3, DVec3, DVec3, f64)> {
    scene.stones.iter().map(|stone| {
        let (axes, placed) = (scene.shapes[stone.shape].axes, stone.world_from_shape);
        let (up, along) = (placed.transform_vector3(axes.up), placed.transform_vector3(axes.along));
        let area = axes.length * axes.width * up.length_squared();
        (scene.world_from_unit(stone).translation, up.normalize(), along.normalize(), area)
    })
}

fn stones(scene: &Scene) -> Option<Pose> {
    let (_, largest_up, along, _) = tables(scene).max_by(|a, b| a.3.total_cmp(&b.3))?;
    let (sum, area) =
        tables(scene).fold((DVec3::ZERO, 0.0), |(sum, total), (_, up, _, area)| (sum + up * area, total + area));
    let up = if sum.length() > 0.5 * area { sum.normalize() } else { largest_up };
    Some(Pose { up, front: along.cross(up).normalize_or(up.any_orthonormal_vector()), kind: Kind::Stones })
}

fn ring(scene: &Scene) -> Option<Pose> {
    let samples = surface_samples(|| scene.prop_triangles());
    let middle = samples.iter().sum::<DVec3>() / samples.len() as f64;
    let holes =
        principal_axes(&samples, middle)?.into_iter().filter_map(|axis| Some((axis, hole(&samples, middle, axis)?)));
    let (front, (centre, radius)) = holes.max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    let outward = |point: DVec3| (point - centre).reject_from(front);
    // A bezel or a halo has a hole too, but a stone sits in it.
    if tables(scene).any(|(place, ..)| outward(place).length() < 0.7 * radius) {
        return None;
    }
    // Squared areas let the centre stone outvote the small ones around it.
    let (sum, total) = tables(scene).fold((DVec3::ZERO, 0.0), |(sum, total), (place, _, _, area)| {
        (sum + outward(place).normalize() * area * area, total + area * area)
    });
    let head = if sum.length() > 0.1 * total {
        sum
    } else {
        outward(middle) * (outward(middle).length() / radius - 0.03).max(0.0)
    };
    let up = head.try_normalize().or(DVec3::Y.reject_from(front).try_normalize()).unwrap_or(DVec3::X);
    // A nearly symmetric ring that was modelled on an axis should stand exactly on it.
    let (up, front) = (snapped(up), snapped(front));
    Some(Pose { up, front: front.reject_from(up).normalize(), kind: Kind::Ring })
}

fn snapped(direction: DVec3) -> DVec3 {
    let nearest = direction.abs().max_position();
    if direction[nearest].abs() > 0.997 { DVec3::AXES[nearest] * direction[nearest].signum() } else { direction }
}

/// Points spread evenly over triangles, however finely each part is meshed.
pub(super) fn surface_samples<I: Iterator<Item = [DVec3; 3]>>(triangles: impl Fn() -> I) -> Vec<DVec3> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length();
    let density = SURFACE_SAMPLES / triangles().map(area).sum::<f64>().max(f64::MIN_POSITIVE * SURFACE_SAMPLES);
    let (mut random, mut owed, mut samples) = (fastrand::Rng::with_seed(1), 0.0, Vec::new());
    for [a, b, c] in triangles() {
        owed += area([a, b, c]) * density;
        while owed >= 1.0 {
            owed -= 1.0;
            samples.push(a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()));
        }
    }
    samples
}

/// The eigenvectors of the samples' covariance, by orthogonal iteration.
pub(super) fn principal_axes(samples: &[DVec3], middle: DVec3) -> Option<[DVec3; 3]> {
    let outer = |d: DVec3| DMat3::from_cols(d * d.x, d * d.y, d * d.z);
    let covariance: DMat3 = samples.iter().map(|&point| outer(point - middle)).sum();
    let (mut first, mut second) = (DVec3::new(0.8, 0.5, 0.3), DVec3::new(-0.4, 0.3, 0.9));
    for _ in 0..200 {
        first = (covariance * first).try_normalize()?;
        second = (covariance * second).reject_from(first).try_normalize()?;
    }
    Some([first, second, first.cross(second)])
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
    let wide = empty.filter(|&(_, radius)| radius > LEAST_HOLE * GRID as f64);
    let (place, radius) = wide.filter(is_surrounded).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let place = low + (place + 0.5) * cell;
    Some((middle + right * place.x + up * place.y, radius * cell))
}
