//! The text and the numbers that all design formats share.

use crate::file;
use anyhow::{Context, Result, ensure};
use std::ops::RangeInclusive;

pub(super) const IORS: RangeInclusive<f64> = 1.0..=5.0;
/// Designs are about 1 in radius, or in millimetres.
pub(super) const MAX_DISTANCE: f64 = 1e6;

/// Parses a number and checks its range. `what` names the number in an error.
pub(super) fn number(text: &str, what: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let shown: String = file::printable(text).chars().take(24).collect();
    let hint = if text.contains(',') { ": write decimals with a point, and no commas between numbers" } else { "" };
    let value: f64 = text.trim().parse().ok().with_context(|| format!("{what} `{shown}` is not a number{hint}"))?;
    ensure!(range.contains(&value), "{what} {shown} is not between {} and {}", range.start(), range.end());
    Ok(value)
}
