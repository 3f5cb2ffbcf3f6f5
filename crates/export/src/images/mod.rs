//! Pictures and animations.

pub mod animation;
pub mod picture;
pub mod video;
