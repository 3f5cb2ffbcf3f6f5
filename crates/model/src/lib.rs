//! What gemcube draws and how, as plain typed data. It knows nothing of flags, files or the GPU.
//!
//! This crate is a layer of `gemcube`, and only the items that `gemcube` re-exports are kept stable.

pub mod cut;
pub mod environment;
mod error;
mod inclusions;
mod material;
pub mod names;
mod optics;
pub mod options;
pub mod points;
pub mod ring;
mod scene;
pub mod shape;
pub mod showpiece;
pub mod size;
mod view;
pub mod wording;

pub use error::{ErrorKind, KindedError};
pub use inclusions::{Inclusion, InclusionSet};
pub use material::{
    Absorption, Detail, Gem, METALS, Metal, Opacity, Pattern, Phenomenon, SPECIES, Species, Surface, spectrum,
};
pub use optics::{
    CHANNEL_SPREAD, StoneOptics, has_coloured_stones, idle_materials, prop_metals, prop_surfaces, stone_gems,
    stone_optics, stone_optics_under,
};
pub use scene::{
    BAND, CENTER, CENTRE, ENGRAVED, HEAD, HeadAndBand, Mesh, NEARLY_AS_LARGE, Part, Piece, Prop, SIDES, Scene, Stone,
    is_head_or_band, part_numbers, piece_number,
};
pub use shape::{Axes, HalfSpaces, Shape};
pub use view::file_camera::FileCamera;
pub use view::{Camera, GroundShadow, Hanging, Pose, Turntable, framed_camera};
