//! Bakes a gem mesh into an object-space cubemap, through which a shader can bounce light.
//!
//! ```no_run
//! use gemcube_bake::{Baker, DEFAULT_RESOLUTION, GemMesh, glam::DVec3, wgpu};
//!
//! fn bake(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<u8>, gemcube_bake::Error> {
//!     let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
//!     let mesh = GemMesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
//!     let bake = Baker::new(device, queue).bake(&mesh, DEFAULT_RESOLUTION)?;
//!     Ok(bake.to_ktx2())
//! }
//! ```
//!
//! Only [`Baker`] needs a GPU. With `default-features = false` there is no wgpu, and the rest still mends meshes,
//! builds and walks facet maps, and reads and writes bakes.
#![warn(missing_docs)]

mod bake;
#[cfg(feature = "gpu")]
mod baker;
mod bvh;
pub mod cube;
mod error;
mod facet_map;
mod file;
mod mesh;
mod self_test;
#[cfg(feature = "gpu")]
mod transfer;
mod zstandard;

pub use bake::Bake;
pub use error::Error;
pub use facet_map::FacetMap;
pub use mesh::{GemMesh, Repairs};
#[cfg(feature = "gpu")]
pub use {baker::Baker, wgpu};
pub use {glam, half};

/// Helpers for gemcube's other crates. They are not part of the stable API, and may change in any release.
pub mod internal {
    #[cfg(feature = "gpu")]
    pub use crate::transfer::{filled_buffer, read_buffer, read_buffer_async, read_texture, read_texture_async, wait};
    pub use crate::{
        bvh::{BoxTree, Bvh},
        facet_map::walk_in::suits_walk_in,
        mesh::weld,
        zstandard::decompress,
    };
}

/// The version of the bake format that this crate writes.
pub const FORMAT_VERSION: u32 = 1;
/// The width of a cubemap face, in texels, that suits most stones.
pub const DEFAULT_RESOLUTION: u32 = 256;
/// The widths that a cubemap face may have.
pub const RESOLUTIONS: std::ops::RangeInclusive<u32> = 16..=2048;
/// The most triangles that one stone may have.
pub const MAX_TRIANGLES: usize = 1_000_000;
