//! Decides which solids are stones, from materials, names and shape together.
//!
//! `features`, `form`, `peers` and `neighbours` measure. `judge` applies the `rules` that settle a solid
//! at once, and weighs
//! the `clues` for the rest.

mod backdrop;
pub mod clues;
mod curvature;
mod cut;
mod dome;
mod facets;
mod fancy_cut;
mod features;
pub mod form;
pub mod hints;
pub mod judge;
pub mod names;
mod neighbours;
mod outline;
mod peers;
pub mod rules;
mod stock;
mod tools;
pub mod verdict;
