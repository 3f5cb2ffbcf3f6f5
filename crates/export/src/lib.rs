//! The files that gemcube writes, except the kits for other engines.
//!
//! This crate is a layer of `gemcube`, and only the items that `gemcube` re-exports are kept stable.

pub mod archive;
pub mod bakes;
pub mod fonts;
pub mod images;
pub mod models;
pub mod output;
pub mod reports;
