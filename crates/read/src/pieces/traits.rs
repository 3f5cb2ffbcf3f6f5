//! What is measured of a piece, for the clues to its kind.

use crate::classify::{names::Words, rules::WATCH_GLASS};
use crate::topology::surface::area_vector;
use gemcube_model::{
    Hanging, Scene,
    options::{PieceKind, Units},
    points::{extent, quantile, span},
    size::Hole,
};
use std::collections::BTreeSet;
use std::ops::Range;

/// A wire or a chain has less than this ratio of its area's square root to its length. A thin ring has 0.7.
const MAX_SLENDERNESS: f64 = 0.42;
/// A centre stone is at least this share of the bore.
const MIN_CENTRE_STONE: f64 = 0.2;
/// A prong stands out of its gallery by this many of the hole's radii.
const MIN_PRONG: f64 = 0.25;
/// A watch's glass is at least this share of the watch's length, strap included.
const MIN_GLASS: f64 = 0.08;

/// The kinds that words in the names speak for.
pub(super) struct Names {
    pub of_file: Vec<PieceKind>,
    pub of_parts: BTreeSet<PieceKind>,
}

pub(super) struct Traits {
    pub names: Names,
    pub has_props: bool,
    /// Whether the file has two pieces, which are alike.
    pub is_twin: bool,
    /// Whether the piece is many small solids in a row.
    pub is_chain: bool,
    is_slender: bool,
    hole: Option<Hole>,
    /// The hole, if it is round, and the stones do not face along it as a circle pendant's do.
    pub hoop: Option<Hole>,
    pub has_centre_stone: bool,
    /// The share of the piece's length over which its stones are spread.
    pub stones_spread: Option<f64>,
    pub is_empty_setting: bool,
    pub has_watch_glass: bool,
    pub hanging: Option<Hanging>,
    length: f64,
    /// The unit that the user or the file states.
    unit_mm: Option<f64>,
}

impl Names {
    pub fn of(piece: &Scene, file_name: &str) -> Self {
        let parts = piece.stones.iter().map(|stone| stone.part).chain(piece.subject_props().map(|prop| prop.part));
        let names: BTreeSet<&str> = parts.map(|part| piece.parts[part].name.as_str()).collect();
        let of_parts = names.into_iter().flat_map(|name| Words::of(name).piece_kinds()).collect();
        Self { of_file: Words::of(file_name).piece_kinds(), of_parts }
    }
}

impl Traits {
    pub fn of(piece: &Scene, names: Names, is_twin: bool, is_chain: bool) -> Self {
        let has_props = piece.subject_props().next().is_some();
        let (length, hole) = (extent(piece.points()), Hole::of(piece));
        let tables = piece.stones.iter().filter(|stone| !piece.is_opaque_as_modelled(stone)).map(|stone| {
            let axes = piece.shapes[stone.shape].axes;
            (stone.world_from_shape.transform_vector3(axes.up).normalize(), (axes.length * stone.scale()).powi(4))
        });
        let (facing, votes) =
            tables.fold((glam::DVec3::ZERO, 0.0), |sum, (up, vote)| (sum.0 + up * vote, sum.1 + vote));
        let hoop = hole.filter(|hole| hole.is_round && facing.dot(hole.axis).abs() <= 0.8 * votes);
        let is_centre_stone = |hoop: Hole| piece.centre_stone_length() > Some(MIN_CENTRE_STONE * 2.0 * hoop.radius);
        let has_centre_stone = hoop.is_some_and(is_centre_stone) && !is_chain;
        let is_empty_setting = piece.stones.is_empty() && hoop.is_some_and(|hoop| has_prongs(piece, &hoop));
        let area: f64 =
            piece.prop_triangles().chain(piece.stone_triangles()).map(|own| area_vector(own).length()).sum();
        let places = piece.stones.iter().map(|stone| piece.world_from_unit(stone).translation);
        let glass = piece.subject_props().filter(|prop| piece.parts[prop.part].rule == WATCH_GLASS);
        Self {
            names,
            has_props,
            is_twin,
            is_chain,
            is_slender: has_props && area.sqrt() < MAX_SLENDERNESS * length,
            hole,
            hoop,
            has_centre_stone,
            stones_spread: (!piece.stones.is_empty()).then(|| extent(places) / length),
            is_empty_setting,
            has_watch_glass: extent(piece.triangles_of(glass).flatten()) > MIN_GLASS * length,
            hanging: (has_props && (hoop.is_none() || is_empty_setting)).then(|| Hanging::of(piece)).flatten(),
            length,
            unit_mm: piece.scale.map(|scale| scale.mm_per_unit).or(piece.unit_mm),
        }
    }

    /// Whether a name speaks for a cufflink or a pin, which are built as earrings are.
    pub fn is_named_other(&self) -> bool {
        self.names.of_file.contains(&PieceKind::Other) || self.names.of_parts.contains(&PieceKind::Other)
    }

    /// Whether the piece is a chain, or a wire that is as thin.
    pub fn is_line(&self) -> bool {
        let is_ear_wire = self.hanging.as_ref().is_some_and(|own| own.has_post || own.has_hook);
        self.is_chain || self.is_slender && !is_ear_wire
    }

    /// Whether a length is in a range, in the stated unit or else in millimetres or metres.
    fn measures(&self, length: f64, mm: &Range<f64>) -> bool {
        let units = self.unit_mm.map_or([Units::Mm, Units::M].map(Units::mm), |stated| [stated; 2]);
        units.iter().any(|unit| mm.contains(&(length * unit)))
    }

    pub fn length_is(&self, mm: Range<f64>) -> bool {
        self.hole.is_none() && self.measures(self.length, &mm)
    }

    pub fn bore_is(&self, mm: Range<f64>) -> bool {
        self.hole.is_some_and(|hole| self.measures(2.0 * hole.radius, &mm))
    }

    /// Whether the bore would be in a range in centimetres or inches, or at a tenth of the stated unit.
    pub fn bore_may_be(&self, mm: Range<f64>) -> bool {
        let units = self.unit_mm.map_or([Units::Cm, Units::In].map(Units::mm), |stated| [stated / 10.0; 2]);
        self.hole.is_some_and(|hole| units.iter().any(|unit| mm.contains(&(2.0 * hole.radius * unit))))
    }
}

/// Whether three or more prongs stand along the hole, spread all around it.
fn has_prongs(piece: &Scene, hole: &Hole) -> bool {
    const SECTORS: usize = 32;
    let mut sectors = vec![Vec::new(); SECTORS];
    piece.samples().into_iter().for_each(|point| sectors[hole.sector(point, SECTORS)].push(point));
    [hole.axis, -hole.axis].into_iter().any(|axis| {
        let tops: Vec<f64> = sectors.iter().map(|points| span(points.iter().copied(), axis)[1]).collect();
        let gallery = quantile(tops.clone(), 0.3).unwrap_or_default();
        let prongs = tops
            .iter()
            .zip(0..)
            .fold(0u32, |all, (top, at)| all | u32::from(top - gallery > MIN_PRONG * hole.radius) << at);
        // Three prongs leave gaps of ten sectors.
        (prongs & !prongs.rotate_left(1)).count_ones() >= 3 && (0..32).all(|turn| prongs.rotate_left(turn) & 0xfff != 0)
    })
}
