//! The files that gemcube writes.

pub mod animation;
pub mod comparison;
pub mod gltf;
pub mod manifest;
pub mod output;
pub mod picture;
pub mod preview;
pub mod sheet;
