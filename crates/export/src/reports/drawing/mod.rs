//! Technical drawings of a piece: line art, the dimensions that are marked on it or on a picture, and a stone map.

mod dimensions;
mod line_art;
pub mod listing;
pub(super) mod stone_map;
pub(super) mod three_views;
