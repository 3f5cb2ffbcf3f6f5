//! A live view: an orbit camera, a picture that refines while the camera rests, changes made by pointing at parts, and
//! the order that those changes make.
//!
//! The viewer and the studio add only a window and controls. Unlike the rest of the crate, this module may change in
//! any release.

mod blit;
mod estimate;
mod facts;
pub mod families;
pub mod fingers;
mod folder;
mod inbox;
mod listing;
mod looks;
mod motion;
mod orbit;
mod order;
pub mod parts;
mod path_traced;
pub mod pieces;
mod progressive;
mod ray;
mod render_target;
mod resolution;
mod saving;
mod scene;
mod scope;
mod shop_page;

pub use blit::{Blit, BlitDraw, Layout};
pub use estimate::Estimate;
pub use facts::Facts;
pub use folder::Folder;
pub use gemcube_export::{
    bakes::preview::{CROSS, unfolded},
    fonts::{Font, for_missing_letters},
};
pub use gemcube_measure::{appraisal::shown_carats, ray::Hit};
pub use inbox::{Arrival, FileKind, Inbox, Waiting};
pub use looks::{Look, looks};
pub use orbit::{Gesture, Orbit, Spin};
pub use order::Order;
pub use progressive::{Picking, Progress, Progressive};
pub use ray::{RayCaster, RayPath};
pub use saving::{Product, Saving};
pub use scene::{BakeSupply, LiveScene, PendingShots, Shots};
pub use shop_page::ShopPage;
