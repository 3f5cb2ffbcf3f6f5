//! A live view: an orbit camera, a picture that refines while the camera rests, and changes made by pointing at parts.
//!
//! The viewer and the studio add only a window and controls. Unlike the rest of the crate, this module may change in
//! any release.

mod blit;
mod facts;
mod looks;
mod motion;
mod orbit;
pub mod parts;
mod path_traced;
mod progressive;
mod ray;
mod render_target;
mod resolution;
mod scene;

pub use blit::{Blit, BlitDraw, Layout};
pub use facts::Facts;
pub use gemcube_export::{
    bakes::preview::{CROSS, unfolded},
    fonts::{Font, for_missing_letters},
};
pub use gemcube_measure::{appraisal::shown_carats, ray::Hit};
pub use looks::{Look, looks};
pub use orbit::{Gesture, Orbit, Spin};
pub use progressive::{Picking, Progress, Progressive};
pub use ray::{RayCaster, RayPath};
pub use scene::{BakeSupply, LiveScene, PendingShots, Shots};
