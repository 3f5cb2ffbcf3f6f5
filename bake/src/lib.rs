//! Bakes a gem mesh into an object-space cubemap.

mod error;
mod mesh;

pub use error::Error;
pub use mesh::{GemMesh, MAX_TRIANGLES, Repairs, weld};

/// The version of the bake format that this crate writes.
pub const FORMAT_VERSION: u32 = 1;
