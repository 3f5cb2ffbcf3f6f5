//! The sizes that each kind of piece has, and the unit that gives a model such sizes.

use super::{Bore, finger::FINGERS_MM};
use crate::{
    options::{PieceKind, Units},
    scene::Scene,
    view::Pose,
};
use std::ops::Range;

/// The bores that suggest centimetres or inches: a narrower range, since those rarer units need better evidence.
pub const USUAL_FINGERS_MM: Range<f64> = 14.0..22.0;
pub const WRISTS_MM: Range<f64> = 45.0..100.0;
/// The largest stone's length, and the usual one.
const STONES_MM: (Range<f64>, f64) = (0.6..45.0, 4.0);
const USUAL_MELEE_MM: f64 = 1.8;
const USUAL_WIRE_MM: f64 = 1.1;
/// Beyond this sum of squared logarithms, measures that are each plausible are not so together.
const MAX_ODDNESS: f64 = 3.0;
/// The units that are guessed, and how unusual each is.
const UNITS: [(Units, f64); 4] = [(Units::Mm, 0.0), (Units::M, 0.0), (Units::Cm, 0.4), (Units::In, 1.2)];

/// A piece's measures, in its file's unit.
pub(super) struct Measures {
    pub kind: PieceKind,
    pub has_bore: bool,
    /// The bore, a loose stone's length, or else the piece's length.
    pub size: f64,
    pub stone: Option<f64>,
    /// Whether the largest stone is one of many of about its size.
    is_melee: bool,
    /// The thickness of a round wire that has the metal's volume and area.
    wire: Option<f64>,
}

impl Measures {
    pub fn of(scene: &Scene) -> Self {
        let (pose, kind, stone) = (Pose::of(scene), scene.kind(), scene.centre_stone_length());
        let bore = Bore::of(scene, &pose).map(|bore| 2.0 * bore.radius);
        let piece = scene.piece(0);
        let length = || {
            let (low, high) = pose.bounds(&piece);
            (high - low).max_element()
        };
        let size = bore.or(stone.filter(|_| kind == PieceKind::Stone)).unwrap_or_else(length);
        let wire = || {
            let volume = |prop: &crate::Prop| {
                piece.meshes[prop.mesh].volume() * prop.world_from_mesh.matrix3.determinant().abs()
            };
            let area = piece.triangles_of(piece.metal_props()).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0);
            Some(4.0 * piece.metal_props().map(volume).sum::<f64>() / area.sum::<f64>()).filter(|wire| wire.is_normal())
        };
        let is_as_large = |own: &&crate::Stone| Some(1.6 * scene.shapes[own.shape].axes.length * own.scale()) > stone;
        let is_melee = scene.stones.iter().filter(is_as_large).count() >= 8;
        Self { kind, has_bore: bore.is_some(), size, stone, is_melee, wire: if bore.is_some() { None } else { wire() } }
    }

    /// The sizes that the kind may have, and the usual one.
    pub fn sizes_mm(&self) -> (Range<f64>, f64) {
        match (self.kind, self.has_bore) {
            (PieceKind::Ring, true) => (FINGERS_MM, 17.32),
            (_, true) => (WRISTS_MM, 62.0),
            (PieceKind::Bracelet, _) => (45.0..260.0, 180.0),
            // A model for a picture often has only a few centimetres of chain.
            (PieceKind::Necklace, _) => (30.0..1000.0, 150.0),
            (PieceKind::Pendant, _) => (5.0..130.0, 22.0),
            (PieceKind::Earrings, _) => (3.0..130.0, 20.0),
            (PieceKind::Watch, _) => (20.0..300.0, 60.0),
            // One that would be smaller is likelier a model that was made 1 or 2 units wide.
            (PieceKind::Stone, _) => (3.0..40.0, 6.5),
            (PieceKind::Ring | PieceKind::Other, _) => (3.0..250.0, 20.0),
        }
    }

    pub fn suit(&self, mm_per_unit: f64) -> bool {
        let is_small_stone =
            self.kind == PieceKind::Stone && mm_per_unit >= 1e3 && (0.5..3.0).contains(&(self.size * mm_per_unit));
        let stone_suits = self.has_bore || self.stone.is_none_or(|stone| STONES_MM.0.contains(&(stone * mm_per_unit)));
        is_small_stone || stone_suits && self.sizes_mm().0.contains(&(self.size * mm_per_unit))
    }

    /// The unit under which size, stones and wire together are most usual. `others` are tried beside the common ones.
    pub fn likeliest_unit(&self, others: impl Iterator<Item = f64>) -> Option<f64> {
        // Nearly any model suits one of four units, so the rarer ones need a known kind and a second measure.
        let is_known =
            !matches!(self.kind, PieceKind::Stone | PieceKind::Other | PieceKind::Ring) && self.stone.is_some();
        let is_well_founded = |mm: f64| match (self.kind, self.has_bore) {
            (PieceKind::Ring, true) => USUAL_FINGERS_MM.contains(&(self.size * mm)),
            _ => self.has_bore || is_known,
        };
        let common = UNITS.into_iter().map(|(unit, rarity)| (unit.mm(), rarity));
        let tried =
            common.filter(|&(mm, rarity)| rarity == 0.0 || is_well_founded(mm)).chain(others.map(|mm| (mm, 0.4)));
        let oddness = |&(mm, rarity): &(f64, f64)| {
            let off = |length: Option<f64>, usual: f64| length.map_or(0.0, |length| (length * mm / usual).ln().powi(2));
            rarity
                + off(Some(self.size), self.sizes_mm().1)
                + 0.5
                    * (off(self.stone, if self.is_melee { USUAL_MELEE_MM } else { STONES_MM.1 })
                        + off(self.wire, USUAL_WIRE_MM))
        };
        let is_vague = self.has_bore || matches!(self.kind, PieceKind::Stone | PieceKind::Other | PieceKind::Ring);
        tried
            .filter(|unit| self.suit(unit.0) && (is_vague || oddness(unit) < MAX_ODDNESS))
            .min_by(|a, b| oddness(a).total_cmp(&oddness(b)))
            .map(|unit| unit.0)
    }
}
