//! Renders a scene to pixels, on a device that the caller gives. This crate opens no file and knows no window.
//!
//! A [`Context`] caches one device's resources, keyed by their inputs. A scene and a look (its materials, lighting and
//! tracing options) give a [`Shot`], which adds samples to a [`Film`]: it rasterises a G-buffer, then runs the light
//! loop once for each pixel. Post-processing turns a film into a picture.
//!
//! This crate is a layer of `gemcube`, and only what `gemcube` re-exports is stable.

mod context;
mod device;
mod passes;
mod piece;
mod scene;
mod shot;
mod tables;

pub use context::Context;
pub use device::{Elapsed, Gpu, Work};
pub use gemcube_shaders::TableForm;
pub use passes::{Bloom, Film, PICTURE_FORMAT};
pub use piece::{Probe, SavedProbes};
pub use scene::{Instance, ShapeBake};
pub use shot::{
    Cubemap, EnvironmentLoader, Forward, Portable, Progress, Shot, Spread, Target, Timing, needed_surroundings,
    why_untraceable,
};

/// What a web page needs to replay our passes.
pub mod page {
    pub use crate::{
        passes::{BLOOM_LEVELS, BLOOM_SIDE, DENOISER_SPACINGS, GLINT_PATCH, subpixel},
        piece::{LightTable, NEIGHBOUR_PATH, places as piece_places},
        scene::{OPAQUE, PropRecord, PropTree, Sides, detail_record, matrix_rows, shape_vertices},
        shot::{PageScene, PieceTables, Placement},
    };
}
