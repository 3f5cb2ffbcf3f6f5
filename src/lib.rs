//! A real-time gemstone renderer: a path tracer's picture from a few cubemap fetches.
//!
//! Open or build a [`Scene`], choose [`Settings`], and give both to a [`Renderer`]. It returns a
//! [`Picture`], or [`Stones`] to draw in your own wgpu pass.
//!
//! ```no_run
//! use gemcube::{Renderer, Scene, Settings};
//!
//! let settings = Settings::default().with("gem", "ruby")?.with("size", "512x512")?;
//! let picture = Renderer::headless()?.render(&Scene::open("round", &settings)?, &settings)?;
//! assert_eq!(picture.rgba.len(), 4 * 512 * 512);
//! # Ok::<(), gemcube::Error>(())
//! ```
//!
//! With `default-features = false` it brings no window, panel or command line.
#![warn(missing_docs)]
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports, reason = "only the commands use all of it"))]

mod analyze;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cut;
mod design;
mod embed;
mod environment;
#[cfg(feature = "cli")]
mod export;
mod import;
mod render;
mod ring;
mod scene;
mod settings;
mod showpiece;
mod subject;
#[cfg(test)]
mod testing;
#[cfg(feature = "viewer")]
mod viewer;

pub use embed::{Error, Picture, Renderer, Scene, Settings, Stones, Target};
pub use {gemcube_bake as bake, glam, wgpu};
