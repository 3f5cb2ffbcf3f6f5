//! Diamond's angles leak light in a gem of lower index. This module searches for better angles by ray tracing.

use super::{Design, Proportions, Scaling, critical_angle};
use anyhow::Result;
use glam::{DVec2, DVec3, DVec4};
use rayon::prelude::*;

/// From this index up, the catalogue's own angles do well.
pub const MIN_BRILLIANT_IOR: f32 = 2.0;
/// The changes that are tried, in degrees from the cut's own angles.
const CROWN_CHANGES: [f64; 5] = [0.0, -3.0, -6.0, -9.0, 3.0];
const PAVILION_CHANGES: [f64; 11] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, -1.0, -2.0];
/// The lowest crown angle. A flatter crown would return more light, but would not look like a cut stone.
const FLATTEST_CROWN: f64 = 20.0;
/// One more pavilion is tried, whose flattest main is this many degrees above the critical angle. The best angle often
/// lies there, between two whole degrees.
const ABOVE_CRITICAL: f64 = 0.15;
const RAYS: u32 = 600;
const BOUNCES: usize = 8;
/// Half of the rays look straight down, and the others are tilted by this angle.
const TILT_DEGREES: f64 = 10.0;
/// Light counts as returned between these angles to the line of sight: past the viewer's head, and not from the side.
const LIT_DEGREES: [f64; 2] = [10.0, 80.0];

impl Design {
    /// Scales the crown and the pavilion to return the most light at this refractive index.
    pub fn suited_to(self, ior: f32) -> Result<Self> {
        let shape = self.shape()?;
        let own = Proportions::of(&shape);
        let Some((crown, pavilion)) = own.crown_angle.zip(own.pavilion_angle) else { return Ok(self) };
        let (centre, radius) = (shape.mesh.centre(), shape.mesh.radius());
        let scaled = |changes: &(f64, f64)| {
            Scaling::to_angles(&own, Some(crown + changes.0), Some(pavilion + changes.1)).design(self.clone())
        };
        let tangent = |degrees: f64| degrees.to_radians().tan();
        let stretch = own.flattest_main.map(|main| tangent(critical_angle(ior) + ABOVE_CRITICAL) / tangent(main));
        let closing = stretch.map(|stretch| (stretch * tangent(pavilion)).atan().to_degrees() - pavilion);
        let pavilions = || PAVILION_CHANGES.into_iter().chain(closing.filter(|change| (-2.0..10.0).contains(change)));
        let tried: Vec<(f64, f64)> = CROWN_CHANGES
            .iter()
            .filter(|&&change| change >= 0.0 || crown + change > FLATTEST_CROWN)
            .flat_map(|&crown| pavilions().map(move |pavilion| (crown, pavilion)))
            .collect();
        let score = |changes| {
            let planes = scaled(changes).lapped_and_sawn().0.half_spaces().planes;
            (0..RAYS).filter(|&ray| returns_light(&planes, ior.into(), ray_at(ray, centre, radius))).count()
        };
        let best =
            tried.par_iter().enumerate().min_by_key(|&(number, changes)| (std::cmp::Reverse(score(changes)), number));
        Ok(best.map_or_else(|| self.clone(), |(_, changes)| scaled(changes)))
    }
}

/// The origin and direction of one test ray. The rays cover the stone evenly, in a golden-angle spiral.
fn ray_at(number: u32, centre: DVec3, radius: f64) -> [DVec3; 2] {
    let count = f64::from(number);
    let across = DVec2::from_angle(2.399_963 * count) * radius * ((count + 0.5) / f64::from(RAYS)).sqrt();
    let tilt = TILT_DEGREES.to_radians() * f64::from(number % 2);
    let direction = DVec3::NEG_Y.rotate_x(tilt).rotate_y(count);
    [centre + DVec3::new(across.x, 0.0, across.y) - 3.0 * radius * direction, direction]
}

fn returns_light(planes: &[DVec4], ior: f64, [origin, incoming]: [DVec3; 2]) -> bool {
    let intersect = |from: DVec3, way: DVec3, side: f64| {
        let facing = planes.iter().filter(|plane| side * plane.truncate().dot(way) > 1e-9);
        let hits = facing.map(|plane| (-plane.dot(from.extend(-1.0)) / plane.truncate().dot(way), plane.truncate()));
        hits.min_by(|a, b| (side * a.0).total_cmp(&(side * b.0)))
    };
    let Some((distance, normal)) = intersect(origin, incoming, -1.0) else { return false };
    let (mut point, mut way) = (origin + distance * incoming, incoming.refract(normal, ior.recip()));
    if planes.iter().any(|plane| plane.dot(point.extend(-1.0)) > 1e-6) {
        return false;
    }
    for _ in 0..BOUNCES {
        let Some((distance, normal)) = intersect(point, way, 1.0) else { return false };
        point += distance * way;
        let leaving = way.refract(-normal, ior);
        if leaving != DVec3::ZERO {
            let degrees = leaving.angle_between(-incoming).to_degrees();
            return normal.y > 0.1 && (LIT_DEGREES[0]..LIT_DEGREES[1]).contains(&degrees);
        }
        way = way.reflect(normal);
    }
    false
}
#[test]
fn an_oval_has_no_main_below_the_critical_angle_of_its_gem() {
    let oval = super::CATALOGUE.iter().find(|cut| cut.name == "oval").unwrap();
    for ior in [1.544, 1.58, 1.62, 1.768] {
        let shape = oval.design_for(&Default::default(), Some(ior)).unwrap().shape().unwrap();
        assert!(Proportions::of(&shape).flattest_main.unwrap() > critical_angle(ior), "{ior}");
    }
}
