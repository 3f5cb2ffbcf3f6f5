//! What rays through a whole piece read, beside the tables: where the stones are, the props' materials, and the
//! stones' outlooks or the rooms' lamps.

mod cache;
mod colours;
mod layout;
mod light_table;
mod probes;
mod rows;

pub use cache::{PieceBindings, PieceCache};
pub use layout::{PieceInputs, PieceLayout};
pub use light_table::LightTable;
pub use probes::{Probe, SavedProbes};
pub use rows::NEIGHBOUR_PATH;
