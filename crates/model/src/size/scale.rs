//! How long a scene's unit is. glTF says metres, but real files do not keep to that, so a unit that is
//! not stated is guessed.

use super::{Bore, finger::FINGERS_MM, weight};
use crate::{
    options::{Materials, Units},
    points::corners,
    scene::Scene,
    stone_optics,
    view::Pose,
    wording::setting,
};
use std::ops::Range;

/// The units to try, most common first.
const UNITS: [Units; 4] = [Units::Mm, Units::M, Units::Cm, Units::In];
/// The bores that suggest centimetres or inches: a narrower range, since those rarer units need better evidence.
const USUAL_FINGERS_MM: Range<f64> = 14.0..22.0;
const BANGLES_MM: Range<f64> = 45.0..80.0;
/// US size 7.
const USUAL_BORE_MM: f64 = 17.32;
/// Plausible sizes of a piece. One that would be smaller is likelier a model that was made 1 or 2 units wide.
const PIECES_MM: Range<f64> = 3.0..250.0;
const LOOSE_STONES_MM: Range<f64> = 3.0..40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub mm_per_unit: f64,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The file or the user states the unit.
    Stated,
    GuessedFromBore,
    GuessedFromSize,
    AssumedBore,
    AssumedWeight,
    /// The scene has no stone and no bore, and its size suits no unit.
    AssumedSize,
}

impl Scale {
    pub fn stated(mm_per_unit: f64) -> Self {
        Self { mm_per_unit, basis: Basis::Stated }
    }

    pub fn of(scene: &Scene, materials: &Materials) -> Self {
        if let Some(scale) = scene.scale.or(scene.unit_mm.map(Self::stated)) {
            return scale;
        }
        let guess = |length: f64, units: &[Units], plausible: Range<f64>, basis| {
            let unit = units.iter().find(|unit| plausible.contains(&(length * unit.mm())))?;
            Some(Self { mm_per_unit: unit.mm(), basis })
        };
        if let Some(across) = Bore::of(scene, &Pose::of(scene)).map(|bore| 2.0 * bore.radius) {
            return guess(across, &UNITS[..2], FINGERS_MM, Basis::GuessedFromBore)
                .or_else(|| guess(across, &UNITS[2..], USUAL_FINGERS_MM, Basis::GuessedFromBore))
                .or_else(|| guess(across, &UNITS[..2], BANGLES_MM, Basis::GuessedFromBore))
                .unwrap_or(Self { mm_per_unit: USUAL_BORE_MM / across, basis: Basis::AssumedBore });
        }
        let (low, high) = corners(scene.points());
        let largest = scene.largest_stone(|_| true).map(|number| (number, &scene.stones[number]));
        let extent = (high - low).max_element();
        let guessed = match largest {
            // A cut or a design has no size of its own.
            Some((_, stone)) if scene.shapes[stone.shape].half_spaces.is_some() => None,
            Some((_, stone)) if scene.metal_props().next().is_none() => {
                let length = scene.shapes[stone.shape].axes.length * stone.scale();
                guess(length, &[Units::Mm], LOOSE_STONES_MM, Basis::GuessedFromSize)
                    .or_else(|| guess(length, &[Units::M], 0.5..LOOSE_STONES_MM.end, Basis::GuessedFromSize))
            }
            _ => guess(extent, &UNITS[..2], PIECES_MM, Basis::GuessedFromSize),
        };
        guessed.unwrap_or_else(|| match largest {
            Some((number, stone)) => {
                let volume = scene.shapes[stone.shape].mesh.volume() * stone.scale().powi(3);
                let carats = weight::carats(volume, stone_optics(scene, materials)[number].weighed_as);
                Self { mm_per_unit: carats.recip().cbrt(), basis: Basis::AssumedWeight }
            }
            None => Self { mm_per_unit: 20.0 / extent, basis: Basis::AssumedSize },
        })
    }

    /// Whether no unit fitted, so that the sizes are only an example.
    pub fn is_assumed(&self) -> bool {
        matches!(self.basis, Basis::AssumedBore | Basis::AssumedWeight | Basis::AssumedSize)
    }

    /// A note that tells the user how the unit was guessed, or `None` if the unit is stated.
    pub fn note(&self) -> Option<String> {
        let unit = UNITS.into_iter().find(|unit| unit.mm() == self.mm_per_unit).unwrap_or_default();
        let flag = setting("units");
        Some(match self.basis {
            Basis::Stated => return None,
            Basis::GuessedFromBore => format!("the unit is guessed to be {unit}, from the bore. If not, give {flag}"),
            Basis::GuessedFromSize => format!("the unit is guessed to be {unit}, from the size. If not, give {flag}"),
            Basis::AssumedBore => format!("the bore suits no unit, so it is assumed to be US size 7. Give {flag}"),
            Basis::AssumedWeight => {
                format!(
                    "the largest stone is assumed to weigh 1 ct. Give {flag}, or {} centre=CT",
                    setting("part-carat")
                )
            }
            Basis::AssumedSize => format!("its size suits no unit, so it is assumed to be 20 mm long. Give {flag}"),
        })
    }
}
