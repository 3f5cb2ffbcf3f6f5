//! A scene in one look, ready to draw: onto a film, into the application's render pass, or in another engine.

mod draw_states;
mod forward;
mod integrate;
mod lighting;
mod page_scene;
mod path_tracer;
mod portable;
mod prepared;
mod projection;
mod rasteriser;
mod records;
mod retouching;
mod showpiece;
mod spectrum;
mod still;
mod timing;

pub use crate::passes::Target;
pub use forward::Forward;
pub use integrate::Shot;
pub use lighting::{Cubemap, EnvironmentLoader};
pub use page_scene::{PageScene, PieceTables, Placement};
pub use portable::Portable;
pub use prepared::{needed_surroundings, why_untraceable};
pub use still::Progress;
pub use timing::{Spread, Timing};
