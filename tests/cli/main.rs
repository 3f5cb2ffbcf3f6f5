//! The `gemcube` command, run as a user would.
#![cfg(feature = "cli")]

mod bake;
mod bench;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod inspect;
mod presets;
mod refusals;
mod render;
mod turntable;

use common::{Desk, Ran};
