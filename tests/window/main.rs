//! The real window, on an X server of its own, driven by keys and mouse. Most tests wait until the screen
//! holds the very pixels that `gemcube render` writes for the same settings.
#![cfg(all(feature = "viewer", target_os = "linux"))]

#[path = "../common/mod.rs"]
mod common;
mod counter;
mod dropping;
mod files;
mod handling;
mod order;
mod panel;
mod refusals;
mod screen;
mod viewer;
mod views;
