//! gemcube's shaders and bakes for other engines: alone, as a web page, or as a kit for Unity.
//!
//! This crate is a layer of `gemcube`, and only what `gemcube` re-exports is stable.

pub mod kit;
pub mod shaders;
pub mod unity;
pub mod web;
