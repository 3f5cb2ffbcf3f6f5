//! The live viewer.
//!
//! The window edits one `Settings`, which include the camera, so a saved order is exactly what was on screen. The
//! `loader` turns settings into shots on a thread of its own. The `viewport` adds samples until the picture is
//! complete, and then nothing runs. The viewer runs in a `window`, or in the studio's page: `host` holds all that
//! differs between the two.
//!
//! This crate is a layer of `gemcube`, and only what `gemcube` re-exports is kept stable.

mod actions;
mod app;
mod choices;
mod document;
mod history;
mod host;
mod keys;
mod loader;
mod notices;
mod painter;
mod panel;
mod prompt;
mod questions;
mod viewport;
#[cfg(not(target_arch = "wasm32"))]
mod window;

#[cfg(not(target_arch = "wasm32"))]
pub use window::shell::run;
pub use {
    app::{App, Launch, Start},
    document::Work,
    painter::Painter,
    panel::{set_style, suit_fingers},
};
