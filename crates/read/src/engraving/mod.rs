//! Text inside a ring, opposite the head. The letters are sunk into the metal, whose mesh stays closed, and blackened.

mod band;
mod blank;
mod glyph;
mod lettering;
mod script;

pub use blank::{Blank, Sizing};
pub use lettering::{Alphabet, MAX_LETTERS};

use crate::changes::Finger;
use crate::topology::{clip::clipped, sheet::Sheet};
use anyhow::Result;
use band::{Band, MAX_FALL, MAX_RADIUS};
use gemcube_model::{
    ENGRAVED, Mesh, Part, Prop, Scene, Surface, error, options::Engraving, points::smoothstep, require,
    wording::setting,
};
use glam::{DAffine3, DVec2, DVec3, Vec3};
use lettering::Lettering;
use rayon::prelude::*;
use std::{ops::Range, sync::Arc};

/// How far round the finger a text goes by default.
const USUAL_RADIANS: f64 = 2.6;
/// The share of the band's width that a text takes by default.
const BAND_SHARE: f64 = 0.8;
/// The most of the clear arc that a text takes.
const ARC_SHARE: f64 = 0.96;
/// The band's inside is measured on a grid of this many steps along the text, and across it.
const STEPS: [usize; 2] = [64, 8];
/// This and the next are in bore radii.
const LARGEST_CAPITAL: f64 = 0.19;
/// How far the blackening lies above the metal.
const LIFT: f64 = 0.002;
const DEPTH_MM: f64 = 0.08;
/// Smaller capitals are hard to read.
const LEGIBLE_MM: f64 = 0.6;
/// The longest edge that is left in a letter, in heights of a capital.
const FINENESS: f64 = 0.055;
/// The sheet's lengths are in this many heights of a capital.
const SHEET_UNIT: f64 = 0.05;

/// A text in its place. In bore space the bore has a radius of 1, the text runs toward +X with its top toward −Z, and the
/// head is up.
struct Inscription {
    lettering: Lettering,
    /// A capital's height, and the text's angle from the palm and place along the finger.
    height: f64,
    middle: DVec2,
    /// The radius of the band's inner face, on a grid over the text.
    reaches: Vec<Vec<f64>>,
}

/// The metal of a scene's first ring.
struct RingMetal {
    props: Vec<usize>,
    bore_from_world: DAffine3,
    radius_mm: f64,
}

impl RingMetal {
    fn of(scene: &Scene, mm_per_unit: f64) -> Option<Self> {
        let (piece, Finger { from_world, radius: radius_mm }) = (0..scene.pieces.len().max(1))
            .find_map(|number| Some((number, Finger::of(&scene.piece(number), mm_per_unit)?)))?;
        let is_metal = scene.metal_test();
        let is_its = |&prop: &usize| is_metal(&scene.props[prop]) && scene.props[prop].piece == piece;
        let bore_from_world = DAffine3::from_scale(DVec3::splat(radius_mm.recip())) * from_world;
        Some(Self { props: (0..scene.props.len()).filter(is_its).collect(), bore_from_world, radius_mm })
    }

    fn band(&self, scene: &Scene) -> Result<(Band, Face)> {
        let metal = scene.triangles_of(self.props.iter().map(|&prop| &scene.props[prop]));
        let band = Band::of(metal.map(|corners| corners.map(|corner| self.bore_from_world.transform_point3(corner))));
        let found = band.and_then(|band| Some((band.face()?, band)));
        let ((along, width), band) =
            found.ok_or_else(|| error!(BadValue, "cannot engrave: the ring has no band across from its head"))?;
        let arc = band.clear_arc(along, width);
        Ok((band, Face { along, width, arc }))
    }
}

/// The part of a band's inner face that can take a text: its middle and width along the finger, and its angles.
struct Face {
    along: f64,
    width: f64,
    arc: Range<f64>,
}

pub(crate) fn engrave(scene: &mut Scene, engraving: &Engraving) -> Result<()> {
    let (lettering, mm_per_unit) = (Lettering::new(&engraving.text, engraving.font)?, scene.keep_scale().mm_per_unit);
    let Some(ring) = RingMetal::of(scene, mm_per_unit) else {
        scene.notes.push(format!("{} is for a ring; it has no effect here", setting("engrave")));
        return Ok(());
    };
    let (band, RingMetal { props, bore_from_world, radius_mm }) = (ring.band(scene)?, ring);
    let inscription = Inscription::new(lettering, band, engraving.height_mm.map(|mm| mm / radius_mm), radius_mm)?;
    scene.notes.extend(inscription.notes(radius_mm));

    let part = scene.parts.len();
    scene.parts.push(Part {
        name: "engraving".into(),
        rule: ENGRAVED,
        reason: "it is engraved text".into(),
        stone_area: None,
    });
    for number in props {
        let prop = scene.props[number].clone();
        let cut =
            inscription.cut(&scene.meshes[prop.mesh], bore_from_world * prop.world_from_mesh, DEPTH_MM / radius_mm);
        let Some(meshes) = cut else { continue };
        scene.props[number].mesh = scene.meshes.len();
        scene.props.push(Prop { part, mesh: scene.meshes.len() + 1, surface: blackening(), ..prop });
        let meshes = meshes.map(Arc::new);
        scene.engraved.push([meshes[0].clone(), scene.meshes[prop.mesh].clone()]);
        scene.meshes.extend(meshes);
    }
    scene.drop_unused_meshes();
    Ok(())
}

/// What fills the letters.
pub fn blackening() -> Surface {
    Surface::plain(Vec3::splat(0.02), 0.0, 0.8)
}

impl Inscription {
    fn new(lettering: Lettering, (band, face): (Band, Face), height: Option<f64>, radius_mm: f64) -> Result<Self> {
        let (size, Face { along, width, arc }) = (lettering.size.as_dvec2(), face);
        let room = |radians: f64, share: f64| {
            (radians.min(ARC_SHARE * (arc.end - arc.start)) / size.x).min(share * width / size.y)
        };
        let (usual, most) = (room(USUAL_RADIANS, BAND_SHARE), room(f64::MAX, 1.0));
        let height = height.unwrap_or(usual.min(LARGEST_CAPITAL));
        let most_mm = (10.0 * most * radius_mm).floor() / 10.0;
        require!(
            height <= most,
            BadValue,
            "the engraving does not fit inside the band at that size: its capitals can be {most_mm} mm high"
        );
        let half = 0.51 * size.x * height;
        let middle = DVec2::new(0f64.clamp(arc.start + half, arc.end - half), along);
        let steps = DVec2::from(STEPS.map(|steps| steps as f64));
        let at =
            |column: usize, row: usize| middle + (DVec2::new(column as f64, row as f64) / steps - 0.5) * size * height;
        let row = |row: usize| (0..=STEPS[0]).map(|column| band.reach(at(column, row)).unwrap_or(1.0)).collect();
        Ok(Self { reaches: (0..=STEPS[1]).into_par_iter().map(row).collect(), lettering, height, middle })
    }

    fn notes(&self, radius_mm: f64) -> impl Iterator<Item = String> {
        let (mm, borrowed) = (self.height * radius_mm, &self.lettering.borrowed);
        let small =
            (mm < LEGIBLE_MM).then(|| format!("the engraving's capitals are only {mm:.1} mm high, and hard to read"));
        small
            .into_iter()
            .chain((!borrowed.is_empty()).then(|| format!("the script has no {borrowed}, so plain letters stand in")))
    }

    /// A point's distance from the ink in heights of a capital, and how much it is on the inner face, from 0 to 1.
    fn probe(&self, point: DVec3) -> (f64, f64) {
        let on_band = (DVec2::new(point.x.atan2(-point.y), point.z) - self.middle) / self.height;
        let steps = DVec2::from(STEPS.map(|steps| steps as f64));
        let at = ((on_band / self.lettering.size.as_dvec2() + 0.5) * steps).clamp(DVec2::ZERO, steps - 1e-9);
        let between = |a: f64, b: f64, share: f64| a + (b - a) * share.fract();
        let [near, far] = [0, 1]
            .map(|up| &self.reaches[at.y as usize + up][at.x as usize..])
            .map(|row| between(row[0], row[1], at.x));
        let behind = point.truncate().length() - between(near, far, at.y);
        (
            self.lettering.distance(on_band.with_y(-on_band.y).as_vec2()).into(),
            smoothstep(1.5 * MAX_FALL, 0.3 * MAX_FALL, behind),
        )
    }

    /// The mesh with the letters sunk into it, and their blackening, or `None` if they miss it.
    fn cut(&self, mesh: &Mesh, bore_from_mesh: DAffine3, depth: f64) -> Option<[Mesh; 2]> {
        let unit = SHEET_UNIT * self.height;
        let mut sheet = Sheet::new(mesh, DAffine3::from_scale(DVec3::splat(unit.recip())) * bore_from_mesh);
        sheet.refine(14, |ends| {
            let [from, to] = ends.map(|end| end.as_dvec3() * unit);
            let (length, middle) = (from.distance(to) / self.height, from.midpoint(to));
            length > FINENESS && middle.truncate().length() < MAX_RADIUS && {
                let (distance, on_face) = self.probe(middle);
                distance.abs() < 0.7 * length && on_face > 0.0
            }
        });
        let (mut mesh, back) = (sheet.mesh, bore_from_mesh.inverse());
        let probe = |point: &Vec3| {
            let point = bore_from_mesh.transform_point3(point.as_dvec3());
            (back.transform_vector3(point.with_z(0.0).normalize_or_zero()).as_vec3(), self.probe(point))
        };
        let probes: Vec<_> = mesh.positions.par_iter().map(probe).collect();
        let shifted = |mesh: &mut Mesh, by: &dyn Fn(f64, f64) -> f64| {
            let each = mesh.positions.iter_mut().zip(&probes);
            each.for_each(|(point, &(outward, (distance, on_face)))| *point += outward * by(distance, on_face) as f32);
        };
        let mut lifted = mesh.clone();
        shifted(&mut lifted, &|_, _| -LIFT);
        let inked: Vec<f64> = probes.iter().map(|&(_, (distance, on_face))| (-distance).min(on_face - 0.5)).collect();
        let blackening = clipped(&lifted, &inked, 1.0);
        shifted(&mut mesh, &|distance, on_face| depth * on_face * (-distance / 0.025).clamp(0.0, 1.0));
        (!blackening.triangles.is_empty()).then_some([mesh, blackening])
    }
}
