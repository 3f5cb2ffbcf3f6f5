//! Selects parts by number, by name or by size.

use super::{Part, Scene};
use anyhow::{Result, bail};

/// The largest stone, and any that are nearly as large.
pub const CENTRE: &str = "centre";
const CENTER: &str = "center";
/// All other stones.
const SIDES: &str = "sides";
/// A centre stone has at least this share of the largest one's area.
const NEARLY_AS_LARGE: f64 = 0.85;

/// The first and last number of a selector such as `3` or `3-8`.
pub fn part_numbers(selector: &str) -> Option<(usize, usize)> {
    let (first, last) = selector.split_once('-').unwrap_or((selector, selector));
    first.trim().parse().ok().zip(last.trim().parse().ok())
}

impl Scene {
    /// The parts that a selector means: a number, a range such as `3-8`, a name, the start of a name and `*`,
    /// or `centre` or `sides` where no part has that name. Letter case is ignored.
    pub fn parts_matching(&self, selector: &str) -> Vec<usize> {
        let selector = selector.trim().to_lowercase();
        if let Some((first, last)) = part_numbers(&selector)
            && first <= last
            && last < self.parts.len()
        {
            return (first..=last).collect();
        }
        let is_meant = |part: &Part| {
            let name = part.name.to_lowercase();
            name == selector || selector.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        };
        let named: Vec<usize> = (0..self.parts.len()).filter(|&part| is_meant(&self.parts[part])).collect();
        if named.is_empty() { self.stones_by_size(&selector).unwrap_or(named) } else { named }
    }

    fn stones_by_size(&self, word: &str) -> Option<Vec<usize>> {
        let wants_centre = [CENTRE, CENTER, SIDES].contains(&word).then_some(word != SIDES)?;
        let areas = || self.parts.iter().enumerate().filter_map(|(number, part)| Some((number, part.stone_area?)));
        let least = NEARLY_AS_LARGE * areas().map(|(_, area)| area).fold(0.0, f64::max);
        Some(areas().filter(|&(_, area)| (area >= least) == wants_centre).map(|(number, _)| number).collect())
    }

    /// Like [`Self::parts_matching`], but a selector that means no part is an error that lists some that do.
    pub fn select_parts(&self, selector: &str) -> Result<Vec<usize>> {
        let parts = self.parts_matching(selector);
        // A solitaire has no side stones, and the same look must still fit it.
        if parts.is_empty() && self.stones_by_size(&selector.trim().to_lowercase()).is_none() {
            let mut names: Vec<&str> = self.parts.iter().map(|part| part.name.as_str()).collect();
            names.dedup();
            let more = if names.len() > 6 { ", and more that `gemcube inspect` lists" } else { "" };
            names.truncate(6);
            let last = self.parts.len().saturating_sub(1);
            bail!(
                "no part is called {selector:?}: give a number from 0 to {last}, centre, sides, or one of {names:?}{more}"
            );
        }
        Ok(parts)
    }
}
