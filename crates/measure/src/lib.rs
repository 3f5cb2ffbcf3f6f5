//! Measures of stones and of tracers.
//!
//! This crate is a layer of `gemcube`, and only the items that `gemcube` re-exports are kept stable.

pub mod appraisal;
pub mod bench;
pub mod compare;
pub mod drawing;
pub mod leak;
pub mod light_return;
pub mod price;
pub mod quote;
pub mod ray;
pub mod scope;
pub mod shadow;
pub mod surroundings;
pub mod sweep;
pub mod tilt;
