//! Pictures and animations.

pub mod animation;
pub mod passes;
pub mod picture;
pub mod radiance;
pub mod video;
