//! A room is a function of direction in the camera's frame: +Z toward the viewer, +Y up.
//!
//! Places are in degrees: *polar* from the line of sight (0 at the viewer, 180 behind the subject)
//! and *clock* around it (0 to the right, 90 above).

use super::{splinters, tent::Tent};
use glam::{FloatExt, Vec2, Vec3};

#[derive(Debug)]
pub struct Room {
    pub name: &'static str,
    pub about: &'static str,
    pub kelvin: f32,
    pub is_ultraviolet: bool,
    /// Whether stones see splinters of light in place of the lamps.
    pub is_splintered: bool,
    /// Soft light from above, from the sides and from below.
    pub ambient: [[f32; 3]; 3],
    /// What lies behind the subject.
    pub backdrop: [f32; 3],
    /// The radiance of a rim light around the backdrop. Facets at grazing angles mirror it, which outlines the stone.
    pub rim: f32,
    pub ring: Ring,
    pub lamps: &'static [Lamp],
    pub spots: Spots,
    /// What lights the metal. With none, the room itself does, behind diffusers.
    pub tent: Option<Tent>,
}

/// A ring light of six segments around the line of sight.
#[derive(Debug)]
pub struct Ring {
    pub polar: [f32; 2],
    pub radiance: [f32; 3],
}

/// A soft box: brightest in the middle, with a short fade at its rim. With negative radiance it is a black card.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub polar: f32,
    pub clock: f32,
    /// The lamp's half size in degrees: around the line of sight, and toward the line of sight.
    pub half_size: [f32; 2],
    pub radiance: [f32; 3],
}

/// Small bright lights, which make the fire: each is narrower than the fan of a dispersed ray.
#[derive(Debug)]
pub struct Spots {
    pub count: u32,
    pub polar: [f32; 2],
    pub radius: f32,
    pub radiance: [f32; 3],
}

/// What a room is to light. Stones look best under hard lights and deep shadows, and polished metal
/// under broad, soft lights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Stones {
        head_shadow: bool,
        /// Coloured stones lose light at every bounce and mostly show what is near the viewer, so
        /// they get more front light.
        are_coloured: bool,
    },
    /// The room's tent, or else the same room behind diffusers: no spots, wide fades, a disc for the ring, and some fill.
    Metal,
}

/// The viewer's head blocks all light within the first angle, and none beyond the second.
pub const HEAD_SHADOW_DEGREES: [f32; 2] = [6.0, 10.5];

/// For coloured stones: the gain, and the fractions of light left by the viewer's head and by the black card above the
/// camera.
const COLOURED_GAIN: f32 = 1.15;
const LEFT_BY_HEAD: f32 = 0.25;
const LEFT_BY_CARD: f32 = 0.3;
/// The places of small, hot lamps for coloured stones. In each usual view, a few crown facets mirror one as pure white.
#[rustfmt::skip]
const FLASHES: [[f32; 2]; 9] = [
    [53.0, 4.0], [71.0, 43.0], [77.0, 62.0], [75.0, 129.0], [78.0, 143.0], [87.0, 145.0], [63.0, 153.0], [68.0, 160.0], [48.0, 338.0],
];
/// The background shows only what lies beyond this polar angle.
const BACKDROP_DEGREES: f32 = 168.0;
const PLEATS: f32 = 11.0;
/// Extra soft boxes for the metal. Their radiance is multiplied by the mean radiance of the room's spots.
const PANELS: [Lamp; 5] = [
    Lamp { polar: 58.0, clock: 100.0, half_size: [30.0, 15.0], radiance: [3.5; 3] },
    Lamp { polar: 62.0, clock: 185.0, half_size: [22.0, 14.0], radiance: [3.0; 3] },
    Lamp { polar: 62.0, clock: 0.0, half_size: [22.0, 14.0], radiance: [3.0; 3] },
    Lamp { polar: 115.0, clock: 135.0, half_size: [24.0, 15.0], radiance: [3.5; 3] },
    Lamp { polar: 115.0, clock: 40.0, half_size: [24.0, 15.0], radiance: [3.5; 3] },
];

fn toward(polar: f32, clock: f32) -> Vec3 {
    let (sin, cos) = polar.to_radians().sin_cos();
    (Vec2::from_angle(clock.to_radians()) * sin).extend(cos)
}

/// A pleated reflector behind the stone. Each facet that light passes straight through sees a different pleat, so the
/// facets do not merge into one pale window.
fn foil(direction: Vec3, polar: f32) -> f32 {
    let pleats = (PLEATS * direction.y.atan2(direction.x) + 0.12 * polar).sin();
    0.3 + 1.05 * smoothstep(-0.7, 0.9, pleats)
}

pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let part = f32::inverse_lerp(from, to, value).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

impl Room {
    pub(super) fn radiance(&self, purpose: Purpose) -> impl Fn(Vec3) -> Vec3 + Sync {
        let is_diffused = purpose == Purpose::Metal;
        let lamps: Vec<_> = self.lamps.iter().map(|lamp| lamp.radiance(is_diffused)).collect();
        let spots = self.spots.radiance();
        // A room that is bright already needs little fill.
        let fill = 0.15 * Vec3::from(self.ring.radiance).min(Vec3::ONE) * (1.0 - self.ambient[1][1]).powi(2);
        // In a room lit mostly by spots, diffusers in front of the spots become the metal's soft boxes.
        let diffused_spots = self.spots.mean() * f32::from(self.lamps.len() < PANELS.len() + 1);
        let panels: Vec<_> = PANELS.iter().map(|panel| panel.radiance(true)).collect();
        let splinters = self.is_splintered.then(splinters::radiance);
        let front_light = self.front_light();
        let flashes = FLASHES.map(|[polar, clock]| Lamp {
            polar,
            clock,
            half_size: [7.0, 4.5],
            radiance: (14.0 * front_light).into(),
        });
        let flashes = flashes.map(|lamp| lamp.radiance(false));
        move |direction| {
            let polar = direction.z.clamp(-1.0, 1.0).acos().to_degrees();
            if let Some(tent) = self.tent.as_ref().filter(|_| is_diffused) {
                return Vec3::splat(tent.radiance(direction, polar))
                    .lerp(self.backdrop.into(), smoothstep(163.0, BACKDROP_DEGREES, polar));
            } else if let Some(splinters) = &splinters {
                return if polar < BACKDROP_DEGREES { splinters(direction) } else { self.backdrop.into() };
            }
            let [above, beside, below] = self.ambient.map(Vec3::from);
            let ambient = beside.lerp(if direction.y > 0.0 { above } else { below }, direction.y * direction.y);
            let ambient = ambient.lerp(self.backdrop.into(), smoothstep(125.0, 175.0, polar));
            let ambient = ambient + self.rim * smoothstep(144.0, 152.0, polar) * smoothstep(164.0, 160.0, polar);
            let soft = (ambient + lamps.iter().map(|lamp| lamp(direction)).sum::<Vec3>()).max(Vec3::splat(0.002));
            let Purpose::Stones { head_shadow, are_coloured } = purpose else {
                let ring = Vec3::from(self.ring.radiance)
                    * smoothstep(self.ring.polar[1] + 8.0, self.ring.polar[0] - 6.0, polar);
                let even = soft + ring + fill * (1.0 + 0.5 * direction.y) * smoothstep(185.0, 120.0, polar);
                let boxes = panels.iter().map(|panel| panel(direction)).sum::<Vec3>();
                let even = even + diffused_spots * (1.6 * boxes + smoothstep(185.0, 120.0, polar));
                // A flat face mirrors only the few degrees around the viewer, and needs a gradient
                // there to look like metal.
                let ramp = (0.62 + 2.4 * direction.y + 1.4 * direction.x).clamp(0.25, 1.0);
                return even * 1f32.lerp(ramp, smoothstep(24.0, 10.0, polar));
            };
            let head =
                if head_shadow { smoothstep(HEAD_SHADOW_DEGREES[0], HEAD_SHADOW_DEGREES[1], polar) } else { 1.0 };
            let hard = soft + spots(direction) + self.ring.radiance(direction, polar);
            if !are_coloured {
                return hard * head;
            }
            let reflector =
                0.3 * front_light * smoothstep(60.0, 10.0, polar) * (0.8 + 0.7 * direction.y + 0.3 * direction.x);
            // A tilted table mirrors what is just above the camera. A black card there keeps glare off the table.
            let card = smoothstep(0.24, 0.14, direction.x.abs())
                * smoothstep(0.22, 0.3, direction.y)
                * smoothstep(64.0, 56.0, polar);
            let hard = hard
                * 1f32.lerp(foil(direction, polar), smoothstep(128.0, 140.0, polar) * smoothstep(170.0, 164.0, polar));
            let flashes = flashes.iter().map(|flash| flash(direction)).fold(Vec3::ZERO, Vec3::max);
            (hard * 1f32.lerp(COLOURED_GAIN, smoothstep(166.0, 158.0, polar)) + reflector + flashes)
                * LEFT_BY_HEAD.lerp(1.0, head)
                * 1f32.lerp(LEFT_BY_CARD, card)
        }
    }

    /// The colour of the room's lamps, no brighter than white.
    fn front_light(&self) -> Vec3 {
        let lamps = self.lamps.iter().map(|lamp| Vec3::from(lamp.radiance));
        let brightest = lamps.fold(Vec3::from(self.ring.radiance), Vec3::max);
        brightest / brightest.max_element().max(1.0)
    }
}

impl Ring {
    fn radiance(&self, direction: Vec3, polar: f32) -> Vec3 {
        let [inner, outer] = self.polar;
        let band = smoothstep(inner - 1.0, inner + 1.0, polar) * smoothstep(outer + 1.0, outer - 1.0, polar);
        if band == 0.0 {
            return Vec3::ZERO;
        }
        let from_gap = (direction.y.atan2(direction.x).to_degrees().rem_euclid(60.0) - 30.0).abs();
        Vec3::from(self.radiance) * band * smoothstep(4.0, 8.0, from_gap) * (0.85 + 0.3 * direction.y)
    }
}

impl Lamp {
    fn radiance(self, is_diffused: bool) -> impl Fn(Vec3) -> Vec3 + Sync {
        let middle = toward(self.polar, self.clock);
        let around = toward(90.0, self.clock + 90.0);
        let (growth, fade, gain) = match (is_diffused, self.radiance[1] < 0.0) {
            (false, _) => (1.0, 0.035, 1.0),
            (true, false) => (1.15, 0.075, 1.45),
            (true, true) => (1.15, 0.2, 0.95),
        };
        let half_size = Vec2::from(self.half_size.map(|degrees| (growth * degrees).to_radians().tan()));
        let axes = [around / half_size.x, middle.cross(around) / half_size.y];
        move |direction| {
            let depth = direction.dot(middle);
            let place = Vec2::from(axes.map(|axis| axis.dot(direction).abs()));
            if place.max_element() >= depth {
                return Vec3::ZERO;
            }
            let place = place / depth;
            let rim = ((1.0 - place) * half_size).map(|inside| smoothstep(0.0, fade, inside)).element_product();
            Vec3::from(self.radiance) * gain * rim * (1.0 - 0.3 * place.length_squared())
        }
    }
}

impl Spots {
    /// The spots' mean radiance over all directions.
    fn mean(&self) -> Vec3 {
        Vec3::from(self.radiance) * self.count as f32 * self.radius.to_radians().powi(2) / 4.0
    }

    fn radiance(&self) -> impl Fn(Vec3) -> Vec3 + Sync {
        // A golden-angle spiral spreads the spots evenly, with no symmetry that a cut could echo.
        let [nearest, farthest] = self.polar.map(|degrees| degrees.to_radians().cos());
        let polar = |i: u32| nearest.lerp(farthest, (i as f32 + 0.5) / self.count as f32).acos().to_degrees();
        let places: Vec<Vec3> = (0..self.count).map(|i| toward(polar(i), 137.508 * i as f32 + 20.0)).collect();
        let radius = self.radius.to_radians();
        move |direction| {
            let near = places.iter().filter(|place| (place.z - direction.z).abs() < 1.4 * radius);
            let lit: f32 = near.map(|place| smoothstep(1.4 * radius, 0.6 * radius, place.distance(direction))).sum();
            Vec3::from(self.radiance) * lit
        }
    }
}
