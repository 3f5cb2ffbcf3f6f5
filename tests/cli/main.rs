//! The `gemcube` command, run as a user would.
#![cfg(feature = "cli")]

mod analyze;
mod bake;
mod batches;
mod bench;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod engines;
mod exports;
mod faceting;
mod games;
mod help;
mod inspect;
#[cfg(target_os = "linux")]
mod orders;
mod outputs;
mod overrides;
mod presets;
mod prices;
mod quote;
mod refusals;
mod render;
mod retouching;
mod serve;
mod shop;
#[cfg(feature = "flip")]
mod snapshots;
mod spreadsheets;
mod turntable;
mod views;
mod web;

use common::{Ran, TestDir};
