//! The files that gemcube writes.

pub mod animation;
pub mod comparison;
pub mod cubemap;
pub mod gltf;
pub mod handedness;
pub mod kit;
pub mod manifest;
pub mod output;
pub mod picture;
pub mod preview;
pub mod shaders;
pub mod sheet;
pub mod three;
pub mod unity;
