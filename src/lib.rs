//! A real-time gemstone renderer.

mod analyze;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cut;
mod design;
mod environment;
#[cfg(feature = "cli")]
mod export;
mod import;
mod render;
mod scene;
mod settings;
mod showpiece;
mod subject;
#[cfg(test)]
mod testing;
#[cfg(feature = "viewer")]
mod viewer;
