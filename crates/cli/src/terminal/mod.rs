//! The process and its terminal: what is printed, and how it ends.

#[cfg(all(windows, feature = "viewer"))]
pub mod explorer;
pub mod say;
pub mod signals;
