//! The device, helpers that create its resources, and the cache for them.

pub mod binding;
mod cache;
mod gpu;
mod pipeline_cache;
#[cfg(not(target_arch = "wasm32"))]
mod pruning;
mod resources;
mod route;

pub use cache::{Cache, Id};
pub use gpu::{Elapsed, Gpu, Work};
pub use resources::{attachment, dispatch, view_as};
pub use route::Route;
