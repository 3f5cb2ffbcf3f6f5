//! Opens models, faceting designs and environments, and finds the stones in a model. It needs no GPU.
//!
//! This crate is a layer of `gemcube`, and only the items that `gemcube` re-exports are kept stable.
//!
//! A model passes through `formats`, `topology`, `colours`, `classify`, `assemble` and `pieces`. Each uses only those before it.

mod assemble;
mod changes;
mod classify;
mod colours;
pub mod design;
mod disk;
pub mod engraving;
pub mod environment;
pub mod file;
mod folder;
mod formats;
mod guard;
mod limits;
mod model;
mod pieces;
mod rounding;
mod subject;
#[cfg(test)]
mod tests;
mod topology;

pub use classify::names::{metal_in_name, names_a_metal};
pub use formats::{
    meshes::{Mesh, MeshMaterial, Meshes},
    texture::open_picture,
};
pub use guard::is_reading;
pub use rounding::round_edges;
pub use subject::Subject;
pub use topology::shells::shells;
