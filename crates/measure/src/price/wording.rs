//! The names of metals, stones and grades, as a customer reads them.

use super::rate::Rate;
use crate::quote::StoneRow;
use gemcube_core::Settings;
use gemcube_model::wording::as_title;
use gemcube_model::{
    Species,
    options::{Clarity, ColourGrade, Fluorescence, Grade, PieceKind},
};

/// The gems whose colour is graded from D to Z.
const WHITE_GEMS: [&str; 2] = ["diamond", "moissanite"];

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub fn pieces_in_words(kind: PieceKind, count: usize) -> String {
    match kind {
        PieceKind::Earrings => counted(count, "earring"),
        PieceKind::Watch if count > 1 => format!("{count} watches"),
        PieceKind::Stone => counted(count, "loose stone"),
        PieceKind::Other => counted(count, "piece"),
        kind => counted(count, &kind.to_string()),
    }
}

/// The size of a parcel's stones, or the range of their lengths.
pub(super) fn sizes_in_words(parcel: &[&StoneRow]) -> String {
    if parcel.iter().all(|row| row.ordered_size() == parcel[0].ordered_size()) {
        return format!("{} mm", parcel[0].ordered_size());
    }
    let lengths = || parcel.iter().map(|row| row.length_mm);
    let [least, most] =
        [lengths().fold(f64::MAX, f64::min), lengths().fold(0.0, f64::max)].map(|mm| format!("{mm:.1}"));
    if least == most { format!("{most} mm long") } else { format!("{least} to {most} mm") }
}

pub(super) fn stones_in_words(row: &StoneRow, count: usize) -> String {
    let gem = row.colour.map_or_else(|| row.gem.clone(), |colour| format!("{colour} {}", row.gem));
    let cut = match row.cut.as_str() {
        _ if row.is_pearl => String::new(),
        cut @ ("bead" | "cabochon" | "briolette") => format!(" {cut}"),
        "old-european" => ", old European cut".into(),
        // A design's cut bears its file's name.
        cut if row.is_design && !gemcube_read::Subject::names().contains(&cut) => ", custom cut".into(),
        cut => format!(", {cut} cut"),
    };
    let count = if count > 1 { format!("{count} × ") } else { String::new() };
    format!("{count}{}{cut}", as_title(&gem))
}

/// The grades that a quote promises. A grade that is at its default was perhaps never chosen, and is stated only if
/// the price depends on it.
pub(super) fn grades(row: &StoneRow, Settings { materials, cut, .. }: &Settings, rate: Option<&Rate>) -> String {
    if let Some(of_stock) = rate.and_then(|rate| rate.grade.clone()) {
        return of_stock;
    }
    let is_clear = Species::named(&row.gem).is_none_or(|gem| gem.opaque.is_none());
    let is_white = WHITE_GEMS.contains(&row.gem.as_str());
    let (colour, clarity, glow) = (materials.colour_grade, materials.clarity, materials.fluorescence);
    let has_colour = is_white && colour != ColourGrade::D || rate.is_some_and(|rate| rate.colour.is_some());
    let has_clarity = is_clear && clarity != Clarity::Fl || rate.is_some_and(|rate| rate.clarity.is_some());
    let of_make = |(grade, what): (Grade, &str)| (is_clear && grade != Grade::Excellent, format!("{grade} {what}"));
    let make = [(cut.cut_grade, "cut"), (materials.polish, "polish"), (cut.symmetry, "symmetry")].map(of_make);
    let glow_in_words = if glow == Fluorescence::None { "no".into() } else { glow.to_string() };
    let all = [
        (has_colour, format!("colour {}", colour.to_string().to_uppercase())),
        (has_clarity, format!("clarity {}", clarity.to_string().to_uppercase())),
    ];
    let glow = (is_white && glow != Fluorescence::default(), format!("{glow_in_words} fluorescence"));
    all.into_iter()
        .chain(make)
        .chain([glow])
        .filter(|own| own.0)
        .map(|own| own.1.replace('-', " "))
        .collect::<Vec<_>>()
        .join(", ")
}
