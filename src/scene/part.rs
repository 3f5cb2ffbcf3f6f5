//! Selects parts by number or by name.

use super::{Part, Scene};
use anyhow::{Result, bail};

impl Scene {
    /// The parts that a selector means: a number, a range such as `3-8`, a name, or the start of a name and `*`.
    /// Letter case is ignored.
    pub fn parts_matching(&self, selector: &str) -> Vec<usize> {
        let selector = selector.trim().to_lowercase();
        let (first, last) = selector.split_once('-').unwrap_or((&selector, &selector));
        if let (Ok(first), Ok(last)) = (first.parse::<usize>(), last.parse::<usize>())
            && first <= last
            && last < self.parts.len()
        {
            return (first..=last).collect();
        }
        let is_meant = |part: &Part| {
            let name = part.name.to_lowercase();
            name == selector || selector.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        };
        (0..self.parts.len()).filter(|&part| is_meant(&self.parts[part])).collect()
    }

    /// Like [`Self::parts_matching`], but a selector that means no part is an error that lists some that do.
    pub fn select_parts(&self, selector: &str) -> Result<Vec<usize>> {
        let parts = self.parts_matching(selector);
        if parts.is_empty() {
            let mut names: Vec<&str> = self.parts.iter().map(|part| part.name.as_str()).collect();
            names.dedup();
            let more = if names.len() > 6 { ", and more that `gemcube inspect` lists" } else { "" };
            names.truncate(6);
            let last = self.parts.len().saturating_sub(1);
            bail!("no part is called {selector:?}: give a number from 0 to {last}, or one of {names:?}{more}");
        }
        Ok(parts)
    }
}
