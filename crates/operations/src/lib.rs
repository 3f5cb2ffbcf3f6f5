//! Whole jobs: opening, rendering to a file, analysing, quoting, baking and exporting. Each exists once, here, and
//! gives a value with its notes. The command, the viewer, the studio and Python depend on this crate and on none below
//! it.
//!
//! `gemcube` re-exports all of this crate.
#![warn(missing_docs)]

mod batch;
mod choosing;
pub mod files;
mod jobs;
pub mod listings;
pub mod live;
mod serving;
mod session;
mod task;

pub use batch::{Batch, Inputs, job_thread};
pub use choosing::{idle_notes, settings_for, uses};
pub use gemcube_core::public::*;
pub use gemcube_model::wording;
pub use jobs::*;
pub use serving::Server;
pub use session::{Session, is_caught};
pub use task::{Done, Operation};
