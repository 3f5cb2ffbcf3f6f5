//! Parts, and how they are selected by number, by name or by size.

use super::Scene;
use crate::{error, wording};
use anyhow::Result;

/// The selector for the largest stone, and any that are nearly as large.
pub const CENTRE: &str = "centre";
/// The American spelling of [`CENTRE`].
pub const CENTER: &str = "center";
/// The selector for every stone that is not a centre stone.
pub const SIDES: &str = "sides";
/// The selector for a ring's setting. [`BAND`] selects the rest of the ring's metal.
pub const HEAD: &str = "head";
pub const BAND: &str = "band";
/// The [`Part::rule`] of an engraving's blackening.
pub const ENGRAVED: &str = "engraved";
/// A centre stone has at least this share of the largest one's area.
pub const NEARLY_AS_LARGE: f64 = 0.85;

/// A piece of the model. Its number is its index, and does not depend on any override.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    /// Why the part is, or is not, a stone.
    pub reason: String,
    /// The name of the rule that classified the part: `given` if it is built in, and `overruled` if the user decided.
    pub rule: &'static str,
    /// If the part was classified as stones: the area of one stone, in any unit that the whole scene shares.
    pub stone_area: Option<f64>,
}

/// The parts of a ring's metal.
#[derive(Clone, Debug, Default)]
pub struct HeadAndBand {
    pub head: Vec<usize>,
    pub band: Vec<usize>,
    /// Each part that was split off to separate the head from the band, paired with the part that it came from.
    pub cut_from: Vec<(usize, usize)>,
}

pub fn is_head_or_band(selector: &str) -> bool {
    [HEAD, BAND].iter().any(|word| word.eq_ignore_ascii_case(selector.trim()))
}

/// The first and last number of a selector such as `3` or `3-8`.
pub fn part_numbers(selector: &str) -> Option<(usize, usize)> {
    let (first, last) = selector.split_once('-').unwrap_or((selector, selector));
    first.trim().parse().ok().zip(last.trim().parse().ok())
}

pub(super) fn matching(scene: &Scene, selector: &str) -> Vec<usize> {
    let selector = selector.trim().to_lowercase();
    let mut parts = by_name(&scene.parts, &selector);
    if let Some(piece) = scene.piece_matching(&selector).filter(|_| parts.is_empty()) {
        let stones = scene.stones.iter().map(|stone| (stone.piece, stone.part));
        let props = scene.subject_props().filter(|prop| !scene.is_blackening(prop)).map(|prop| (prop.piece, prop.part));
        parts = stones.chain(props).filter(|own| own.0 == piece).map(|own| own.1).collect();
        parts.sort_unstable();
        parts.dedup();
    }
    match (&scene.head_and_band, selector.as_str()) {
        (Some(ring), HEAD) if !ring.head.is_empty() => parts.clone_from(&ring.head),
        (Some(ring), BAND) if parts.is_empty() => parts.clone_from(&ring.band),
        (Some(_), BAND) | (None, _) => {}
        (Some(ring), _) => {
            let pieces: Vec<usize> =
                ring.cut_from.iter().filter(|cut| parts.contains(&cut.1)).map(|cut| cut.0).collect();
            parts.extend(pieces);
        }
    }
    parts
}

fn by_name(parts: &[Part], selector: &str) -> Vec<usize> {
    if let Some((first, last)) = part_numbers(selector)
        && first <= last
        && last < parts.len()
    {
        return (first..=last).collect();
    }
    let is_meant = |part: &Part| {
        let name = part.name.to_lowercase();
        name == selector || selector.strip_suffix('*').is_some_and(|start| name.starts_with(start))
    };
    let named: Vec<usize> = (0..parts.len()).filter(|&part| is_meant(&parts[part])).collect();
    if named.is_empty() { stones_by_size(parts, selector).unwrap_or(named) } else { named }
}

fn stones_by_size(parts: &[Part], word: &str) -> Option<Vec<usize>> {
    let wants_centre = [CENTRE, CENTER, SIDES].contains(&word).then_some(word != SIDES)?;
    let areas = || parts.iter().enumerate().filter_map(|(number, part)| Some((number, part.stone_area?)));
    let least = NEARLY_AS_LARGE * areas().map(|(_, area)| area).fold(0.0, f64::max);
    Some(areas().filter(|&(_, area)| (area >= least) == wants_centre).map(|(number, _)| number).collect())
}

pub(super) fn select(scene: &Scene, selector: &str) -> Result<Vec<usize>> {
    let (selected, parts) = (matching(scene, selector), &scene.parts);
    let is_settled = scene.head_and_band.is_some() && is_head_or_band(selector);
    // A solitaire has no side stones, but a preset that names `sides` must still apply to it.
    if !selected.is_empty() || is_settled || stones_by_size(parts, &selector.trim().to_lowercase()).is_some() {
        return Ok(selected);
    }
    if is_head_or_band(selector) {
        return Err(error!(NotFound, "{selector:?} is a ring's metal: its stones are `centre` and `sides`"));
    }
    let mut names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
    names.dedup();
    let more =
        if names.len() > 6 { format!(", and more that {} has", wording::list_of_parts()) } else { String::new() };
    names.truncate(6);
    let last = parts.len().saturating_sub(1);
    Err(error!(
        NotFound,
        "no part is called {selector:?}: give a number from 0 to {last}, centre, sides, head, band, or one of {names:?}{more}"
    ))
}
