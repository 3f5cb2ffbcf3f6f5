//! How a scene is stood up and looked at.

mod camera;
mod ground;
mod pose;
mod turntable;

pub use camera::{Camera, framed_camera};
pub use ground::GroundShadow;
pub use pose::{Hanging, Pose};
pub use turntable::Turntable;
pub mod file_camera;
