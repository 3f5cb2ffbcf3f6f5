//! The one set of shaders that every front end and every export runs, and the records that they read.
//!
//! A shader is a concatenation of WGSL files under a header of constants, so whatever a [`Variant`] switches off is
//! compiled out.
//! This crate is a layer of `gemcube`, and only what `gemcube` re-exports is stable.

pub mod layout;
mod material;
pub mod sources;
#[cfg(test)]
mod tests;
mod variant;

pub use material::{Conditions, inclusion_rows};
pub use variant::{Switch, TableForm, Variant, tracer_bit};
