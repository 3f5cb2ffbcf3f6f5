//! The one set of shaders that every front end and every export runs, and the records that they read.
//!
//! A shader is its files joined, under a header of constants: what a [`Variant`] switches off is compiled out.
//! This crate is a layer of `gemcube`, and only what that re-exports is kept stable.

pub mod layout;
mod material;
pub mod sources;
#[cfg(test)]
mod tests;
mod variant;

pub use material::{Conditions, inclusion_rows};
pub use variant::{Switch, TableForm, Variant, tracer_bit};
