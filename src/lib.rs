//! A real-time gemstone renderer.

pub mod scene;
