//! Finds the grid that a file quantised its positions to. Facets are flat only to within the grid's step.

use super::source::extent;
use glam::DVec3;

/// Fewer numbers than this may lie on a grid by chance, or by design.
const MIN_VALUES: usize = 30;
const MAX_TESTED: usize = 2048;
/// The steps worth finding, as fractions of the mesh's extent. A finer grid is harmless, and a coarser one
/// was the modeller's choice.
const STEPS: std::ops::Range<f64> = 1e-5..1.5e-3;

/// The grid step of positions from a text file, or 0. With fewer than three decimals, numbers are more
/// likely exact than rounded.
pub(super) fn decimal_step(positions: &[DVec3]) -> f64 {
    let is_on_grid = |&decimals: &i32| {
        positions
            .iter()
            .map(|&position| position * 10f64.powi(decimals))
            .all(|scaled| scaled.abs_diff_eq(scaled.round(), 1e-4))
    };
    (2..=8)
        .find(is_on_grid)
        .filter(|&decimals| decimals > 2 && positions.len() >= MIN_VALUES)
        .map_or(0.0, |decimals| 10f64.powi(-decimals))
}

/// The grid step of positions stored as integers that stand `unit` apart. The step may exceed `unit`, since quantisers
/// widen values of fewer bits to fill the integer type, by shifting or by scaling.
pub(super) fn integer_step(positions: &[DVec3], unit: f64) -> f64 {
    let tested = positions.iter().take(MAX_TESTED).flat_map(DVec3::to_array);
    let values = distinct(tested.map(|value| (value / unit).abs().round()));
    let fits = |step: &f64| values.iter().all(|value| (value - (value / step).round() * step).abs() < 1.0);
    let scaled = |shift: i32, bits: i32| (2f64.powi(bits) - 1.0) / (2f64.powi(bits - shift) - 1.0);
    let mut steps = (2..=8).rev().flat_map(|shift| [2f64.powi(shift), scaled(shift, 15), scaled(shift, 16)]);
    unit * steps.find(fits).filter(|_| values.len() >= MIN_VALUES / 2).unwrap_or(1.0)
}

/// The grid step of floats that were rounded before they were stored, or 0. Every gap between two such values
/// is a whole number of steps.
pub(super) fn hidden_step(positions: &[DVec3]) -> f64 {
    let (tested, extent) = (&positions[..positions.len().min(MAX_TESTED)], extent(positions));
    let along = |axis: usize| distinct(tested.iter().map(|position| position[axis]));
    let gaps = (0..3).flat_map(|axis| along(axis).windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>());
    let gaps: Vec<f64> = gaps.filter(|&gap| gap > 0.2 * STEPS.start * extent).collect();
    let mut gaps = distinct(gaps.into_iter());
    gaps.dedup_by(|a, b| *a - *b < 0.2 * STEPS.start * extent);
    // The short gaps come first, and refine the step until it is exact enough for the long ones.
    let refined = |first: f64| {
        gaps.iter().try_fold(first, |step, gap| {
            let count = (gap / step).round();
            ((gap / step - count).abs() < 0.05).then_some(gap / count)
        })
    };
    let Some(shortest) = gaps.first().filter(|_| gaps.len() >= MIN_VALUES / 3) else { return 0.0 };
    let guesses = (1..=16).map(|steps| shortest / f64::from(steps));
    guesses.filter(|step| STEPS.contains(&(step / extent))).find_map(refined).unwrap_or(0.0)
}

fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}
