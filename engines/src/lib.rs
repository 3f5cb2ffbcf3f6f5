//! gemcube's shaders and bakes for other engines: alone, as a web page, or as a kit for Unity or for any engine.
//!
//! This crate is a layer of `gemcube`, and only what `gemcube` re-exports is stable.

pub mod generic;
pub mod kit;
pub mod shaders;
mod textures;
pub mod unity;
pub mod web;
