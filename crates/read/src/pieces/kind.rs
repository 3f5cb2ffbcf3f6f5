//! The clues to what a piece is. The kind whose clues add up to the most wins.
//!
//! A new clue is a row of [`CLUES`], and one of the table in `docs/pieces.md`.

use super::traits::Traits;
use gemcube_model::{
    Piece,
    options::PieceKind::{self, Bracelet, Earrings, Necklace, Other, Pendant, Ring, Stone, Watch},
    size::{FINGERS_MM, USUAL_FINGERS_MM, WRISTS_MM},
};
use std::ops::Range;

/// A piece with no higher score is `other`.
const MIN_SCORE: i32 = 3;
/// A ring's wall is at least this share of its bore, and a bangle's mostly less.
const RING_WALL: f64 = 0.05;
const NECKS_MM: Range<f64> = 100.0..300.0;
const BRACELETS_MM: Range<f64> = 140.0..235.0;
const NECKLACES_MM: Range<f64> = 235.0..1000.0;
/// What a word in the file's name is worth, and one in a part's.
const FILE_NAME: i32 = 5;
const PART_NAME: i32 = 2;
/// A tie goes to the earlier kind.
const KINDS: [PieceKind; 8] = [Stone, Ring, Watch, Earrings, Necklace, Bracelet, Pendant, Other];

pub(super) struct Clue {
    pub name: &'static str,
    pub weights: &'static [(PieceKind, i32)],
    test: fn(&Traits) -> bool,
}

#[rustfmt::skip]
pub(super) static CLUES: &[Clue] = &[
    Clue { name: "no-metal", weights: &[(Stone, 20)], test: |it| !it.has_props && !it.is_chain },
    Clue { name: "hoop", weights: &[(Ring, 3), (Bracelet, 3)], test: |it| !it.is_chain && it.hoop.is_some_and(|hoop| !hoop.is_barred) },
    Clue { name: "thick-wall", weights: &[(Ring, 1)], test: |it| it.hoop.is_some_and(|hoop| hoop.wall >= RING_WALL) },
    Clue { name: "thin-wall", weights: &[(Bracelet, 1)], test: |it| it.hoop.is_some_and(|hoop| hoop.wall < RING_WALL) },
    Clue { name: "open-hoop", weights: &[(Bracelet, 3)], test: |it| !it.is_chain && !it.bore_is(FINGERS_MM) && it.hoop.is_some_and(|hoop| hoop.is_open) },
    Clue { name: "centre-stone", weights: &[(Ring, 3)], test: |it| it.has_centre_stone },
    Clue { name: "finger-size", weights: &[(Ring, 3)], test: |it| it.hoop.is_some() && it.bore_is(FINGERS_MM) },
    Clue { name: "finger-size-in-a-rare-unit", weights: &[(Ring, 1)], test: |it| it.hoop.is_some() && it.bore_may_be(USUAL_FINGERS_MM) },
    Clue { name: "wrist-size", weights: &[(Bracelet, 3)], test: |it| it.bore_is(WRISTS_MM) || it.is_line() && it.length_is(BRACELETS_MM) },
    Clue { name: "neck-size", weights: &[(Necklace, 3)], test: |it| it.bore_is(NECKS_MM) || it.is_line() && it.length_is(NECKLACES_MM) },
    Clue { name: "chain", weights: &[(Necklace, 4), (Bracelet, 3)], test: |it| it.is_line() },
    Clue { name: "stones-at-one-end", weights: &[(Necklace, 2)], test: |it| it.is_line() && it.stones_spread.is_some_and(|share| share < 0.4) },
    Clue { name: "stones-all-along", weights: &[(Bracelet, 2)], test: |it| it.is_line() && it.stones_spread.is_some_and(|share| share > 0.8) },
    Clue { name: "prongs-around-a-hole", weights: &[(Other, 5), (Pendant, 2)], test: |it| it.is_empty_setting },
    Clue { name: "eye", weights: &[(Pendant, 4)], test: |it| it.hanging.as_ref().is_some_and(|own| own.has_eye) },
    Clue { name: "hook", weights: &[(Earrings, 5)], test: |it| !it.is_chain && it.hanging.as_ref().is_some_and(|own| own.has_hook) },
    Clue { name: "post", weights: &[(Earrings, 5)], test: |it| !it.is_named_other() && it.hanging.as_ref().is_some_and(|own| own.has_post) },
    Clue { name: "twins", weights: &[(Earrings, 7)], test: |it| !it.is_named_other() && it.is_twin },
    Clue { name: "glass-over-a-dial", weights: &[(Watch, 12)], test: |it| it.has_watch_glass },
];

pub(super) fn judge(traits: &Traits) -> Piece {
    let by_shape = CLUES.iter().filter(|clue| (clue.test)(traits));
    let by_shape = by_shape.flat_map(|clue| clue.weights.iter().map(|&(kind, weight)| (clue.name, kind, weight)));
    let by_file = traits.names.of_file.iter().map(|&kind| ("named-file", kind, FILE_NAME));
    let by_parts = traits.names.of_parts.iter().map(|&kind| ("named-part", kind, PART_NAME));
    let votes: Vec<(&str, PieceKind, i32)> = by_shape.chain(by_file).chain(by_parts).collect();
    let of = |kind: PieceKind| votes.iter().filter(move |vote| vote.1 == kind);
    let score = |kind| of(kind).map(|vote| vote.2).sum::<i32>();
    let mut ranked = KINDS;
    ranked.sort_by_key(|&kind| -score(kind));
    let [kind, next, ..] = ranked;
    if score(kind) < MIN_SCORE {
        return Piece::default();
    }
    let is_close = score(next) >= MIN_SCORE && score(kind) - score(next) <= 1;
    Piece {
        kind,
        clues: of(kind).map(|vote| vote.0).collect(),
        close_call: is_close.then_some(next),
        ..Piece::default()
    }
}

#[test]
fn the_manual_has_every_clue_with_its_weights() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/pieces.md")).unwrap();
    for Clue { name, weights, .. } in CLUES {
        let weights: Vec<String> = weights.iter().map(|(kind, weight)| format!("{kind} {weight}")).collect();
        assert!(manual.contains(&format!("| `{name}` | {} |", weights.join(", "))), "{name}");
    }
}
