//! How long a scene's unit is. glTF says metres, but real files do not keep to that, so a unit that is
//! not stated is guessed.

use super::{Bore, Hole, plausible::Measures, weight};
use crate::{
    error,
    options::{KnownSize, Materials, PieceKind, Units},
    scene::Scene,
    stone_optics,
    view::Pose,
    wording::setting,
};
use anyhow::Result;
use strum::VariantArray;

/// A file's own unit is not believed if it makes a stone longer than this: a diamond of 750 ct.
const LONGEST_STONE_MM: f64 = 60.0;
/// A closed bracelet or necklace that is said to be longer than this is measured around, as it is sold.
const LOOPS_MM: [(PieceKind, f64); 2] = [(PieceKind::Bracelet, 120.0), (PieceKind::Necklace, 330.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub mm_per_unit: f64,
    pub basis: Basis,
    /// The kind of piece that a guess rests on.
    kind: PieceKind,
    /// The unit that the file states, if it is not believed.
    doubted_mm: Option<f64>,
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
    /// The piece has no bore, and its size suits no unit.
    AssumedSize,
}

impl Scale {
    pub fn stated(mm_per_unit: f64) -> Self {
        Self { mm_per_unit, basis: Basis::Stated, kind: PieceKind::Other, doubted_mm: None }
    }

    /// The scale at which the scene's first piece has a known size.
    pub fn giving(scene: &Scene, known: KnownSize) -> Result<Self> {
        let pose = Pose::of(scene);
        let (mm, length, what) = match known {
            KnownSize::Bore(mm) => (mm, Bore::of(scene, &pose).map(|bore| 2.0 * bore.radius), "bore"),
            KnownSize::Centre(mm) => (mm, scene.centre_stone_length(), "stone"),
            KnownSize::Length(mm) => {
                let piece = scene.piece(0);
                let (low, high) = pose.bounds(&piece);
                let around = Hole::of(&piece)
                    .filter(|_| LOOPS_MM.iter().any(|&(kind, least)| kind == scene.kind() && mm > least));
                (mm, Some(around.map_or((high - low).max_element(), |hole| girth(&piece, &hole))), "length")
            }
        };
        let lack = || {
            error!(
                BadValue,
                "{} needs a {what}, and this piece has none: it is of the kind `{}`",
                setting("scale-to"),
                scene.kind()
            )
        };
        length.filter(|length| length.is_normal()).map(|length| Self::stated(mm / length)).ok_or_else(lack)
    }

    pub fn of(scene: &Scene, materials: &Materials) -> Self {
        if let Some(scale) = scene.scale {
            return scale;
        }
        let measures = Measures::of(scene);
        let Measures { kind, has_bore, size, stone, .. } = measures;
        let largest = scene.largest_stone(|_| true).map(|number| (number, &scene.stones[number]));
        // A cut or a design has no size of its own.
        let is_design =
            kind == PieceKind::Stone && largest.is_some_and(|own| scene.shapes[own.1.shape].half_spaces.is_some());
        // An exporter's wrong unit is mostly off by a power of ten.
        let near_stated = scene.unit_mm.into_iter().flat_map(|mm| [0.1, 0.01, 0.001].map(|factor| mm * factor));
        let guess = measures.likeliest_unit(near_stated).filter(|_| !is_design);
        if let Some(mm) = scene.unit_mm {
            let is_absurd = stone.is_some_and(|stone| stone * mm > LONGEST_STONE_MM);
            let is_vague = matches!(kind, PieceKind::Stone | PieceKind::Other) || kind == PieceKind::Ring && !has_bore;
            let sizes = measures.sizes_mm().0;
            let is_far_off = !is_vague && !(sizes.start / 3.0..sizes.end * 3.0).contains(&(size * mm));
            if !(is_absurd || is_far_off && guess.is_some()) {
                return Self::stated(mm);
            }
        }
        let (mm_per_unit, basis) = match (guess, largest) {
            (Some(mm), _) => (mm, if has_bore { Basis::GuessedFromBore } else { Basis::GuessedFromSize }),
            (None, Some((number, stone))) if !has_bore => {
                let volume = scene.shapes[stone.shape].mesh.volume() * stone.scale().powi(3);
                let carats = weight::carats(volume, stone_optics(scene, materials)[number].weighed_as);
                (carats.recip().cbrt(), Basis::AssumedWeight)
            }
            (None, _) => (measures.sizes_mm().1 / size, if has_bore { Basis::AssumedBore } else { Basis::AssumedSize }),
        };
        Self { mm_per_unit, basis, kind, doubted_mm: scene.unit_mm }
    }

    /// Whether no unit fitted, so that the sizes are only an example.
    pub fn is_assumed(&self) -> bool {
        matches!(self.basis, Basis::AssumedBore | Basis::AssumedWeight | Basis::AssumedSize)
    }

    /// A note that tells the user how the unit was guessed, or `None` if the unit is stated.
    pub fn note(&self) -> Option<String> {
        let named = |mm: f64| {
            let unit = Units::VARIANTS.iter().find(|unit| (unit.mm() / mm - 1.0).abs() < 1e-6);
            unit.map_or_else(|| format!("{} mm", mm as f32), Units::to_string)
        };
        let (unit, flags) = (named(self.mm_per_unit), format!("{} or {}", setting("units"), setting("scale-to")));
        let piece = match self.kind {
            PieceKind::Earrings => "an earring".into(),
            PieceKind::Other => "the piece".into(),
            kind => format!("a {kind}"),
        };
        let guess = match self.basis {
            Basis::Stated => return None,
            Basis::GuessedFromBore => {
                format!("the unit is guessed to be {unit}, from the bore of {piece}. If not, give {flags}")
            }
            Basis::GuessedFromSize => {
                format!("the unit is guessed to be {unit}, from the size of {piece}. If not, give {flags}")
            }
            Basis::AssumedBore if self.kind == PieceKind::Ring => {
                format!("the bore suits no unit, so it is assumed to be US size 7. Give {flags}")
            }
            Basis::AssumedWeight => {
                format!(
                    "the largest stone is assumed to weigh 1 ct. Give {flags}, or {} centre=CT",
                    setting("part-carat")
                )
            }
            Basis::AssumedBore | Basis::AssumedSize => {
                format!("its size suits no unit, so a usual one is assumed. Give {flags}")
            }
        };
        let doubt =
            self.doubted_mm.map(|mm| format!("the file's own unit, {}, gives a size that no jewel has; ", named(mm)));
        Some(doubt.unwrap_or_default() + &guess)
    }
}

impl Scene {
    /// The scene's scale, which then holds whatever is done to its pieces.
    pub fn keep_scale(&mut self) -> Scale {
        *self.scale.insert(Scale::of(self, &Materials::default()))
    }
}

/// The length of a line through the middle of what surrounds a hole.
fn girth(piece: &Scene, hole: &Hole) -> f64 {
    const SECTORS: usize = 32;
    let mut sectors = vec![Vec::new(); SECTORS];
    piece.samples().into_iter().for_each(|point| sectors[hole.sector(point, SECTORS)].push(point));
    let middles: Vec<_> = sectors.iter().filter(|own| !own.is_empty()).map(|own| crate::points::mean(own)).collect();
    middles.iter().zip(middles.iter().cycle().skip(1)).map(|(from, to)| from.distance(*to)).sum()
}
