//! The process and its terminal: what is printed, and how the process ends.

#[cfg(all(windows, feature = "viewer"))]
pub mod explorer;
pub mod say;
pub mod signals;
