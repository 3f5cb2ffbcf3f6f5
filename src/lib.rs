//! A real-time gemstone renderer: a path tracer's picture from a few cubemap fetches.
//!
//! Open or build a [`Scene`], choose [`Settings`], and give both to a [`Renderer`]. It returns a
//! [`Picture`], or [`Stones`] to draw in your own wgpu pass.
//!
//! ```no_run
//! use gemcube::{Gem, Renderer, Scene, Settings, options::Size};
//!
//! let mut settings = Settings::default();
//! settings.sampling.size = Size::new(512, 512);
//! let (renderer, mut ring) = (Renderer::headless()?, Scene::open("ring", &settings)?);
//! for gem in Gem::all() {
//!     ring.set_gem(ring.select("centre")?[0], gem)?;
//!     // Only the first picture bakes and compiles.
//!     assert_eq!(renderer.render(&ring, &settings)?.rgba.len(), 4 * 512 * 512);
//! }
//! # Ok::<(), gemcube::Error>(())
//! ```
//!
//! A whole job, from files to files, is an operation that a `Session` runs: `Render`, `Analyze`, `Inspect`, `Baking`,
//! `Export` or `Compare`. The command is made of these.
//!
//! With `default-features = false` it brings no operations, window or command line.
#![warn(missing_docs)]

#[cfg(not(feature = "operations"))]
pub use gemcube_core::public::*;
#[cfg(feature = "operations")]
pub use gemcube_operations::*;
