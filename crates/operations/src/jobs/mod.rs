//! The operations, one to a file.

mod analyze;
mod bake;
mod bench;
mod caustic;
mod compare;
mod contents;
mod dimensions;
mod export;
mod inspect;
mod kit;
mod open;
mod order;
mod quote_files;
mod render;
mod saved_bakes;
mod still;
mod turntable;

pub use analyze::{Analysis, Analyze, Measure, Objective, Sweeping};
pub use bake::{BakeReport, BakedShape, Baking, CubeLayout, NegatedAxis};
pub use bench::{Bench, Timed};
pub use caustic::Caustic;
pub use compare::{Compare, Comparison};
pub use contents::Contents;
pub use export::{Export, Exported};
pub use gemcube_measure::{
    price::{Charge, Money, Price, PriceLine, Tax},
    quote::Quote,
};
pub use inspect::{Inspect, Inspection, PartSummary, parts, quote};
pub use kit::{Engine, Page};
pub(crate) use open::noted;
pub use open::{open, subject_of};
pub use order::{SaveOrder, SavedOrder};
pub use quote_files::QuotePages;
pub(crate) use quote_files::usual_views;
pub use render::{Render, Rendered, RenderedView};
pub use saved_bakes::BakeSource;
pub use turntable::Turntable;

/// Leaves a pair of earrings as it lies, where places in the file's own space matter, unless the user has asked otherwise.
fn keep_places(settings: &mut crate::Settings, do_matter: bool) {
    settings.reading.pair = settings.reading.pair.or(do_matter.then_some(false));
}
