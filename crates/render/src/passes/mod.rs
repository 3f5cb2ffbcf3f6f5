//! The pipelines of a frame, and their render targets.

mod film;
mod path_film;
mod piece_pipelines;
mod pipelines;
mod post;
mod post_pipelines;
mod shading;
mod software_rasteriser;
mod target;
mod timestamps;

pub use film::Film;
pub use path_film::Aovs;
pub use piece_pipelines::PiecePipelines;
pub use pipelines::{DrawKind, Pipelines};
pub use post::{Bloom, PostInputs, PostProcessor, post_record};
pub use post_pipelines::PICTURE_FORMAT;
pub use shading::{PixelKinds, Shading};
pub use software_rasteriser::{MergedMeshes, SoftwareRasteriser, Triangles};
pub use target::Target;
pub use timestamps::Timestamps;
