//! The files that gemcube writes.

pub mod animation;
pub mod asc;
pub mod comparison;
pub mod cubemap;
pub mod curves;
mod diagram;
pub mod gltf;
pub mod handedness;
pub mod heat_map;
pub mod kit;
pub mod manifest;
pub mod output;
pub mod picture;
pub mod preview;
pub mod report;
pub mod shaders;
pub mod sheet;
pub mod three;
pub mod unity;
