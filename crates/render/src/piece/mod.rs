//! The data for rays through a whole piece, beyond the tracers' tables: the stones' TLAS, the props' materials, and
//! either the stones' visibility probes or the environments' light tables.

mod cache;
mod layers;
mod layout;
mod light_table;
mod probes;
mod rows;
mod softening;

pub use cache::{PieceBindings, PieceCache};
pub use layout::{PieceInputs, PieceLayout};
pub use light_table::LightTable;
pub use probes::{Probe, SavedProbes, texel_count};
pub use rows::{NEIGHBOUR_PATH, places};
