//! The pipelines of a frame, and their render targets.

mod film;
mod history;
mod path_film;
mod piece_pipelines;
mod pipelines;
mod pixel_lists;
mod post;
mod post_pipelines;
mod resolve;
mod shading;
mod software_rasteriser;
pub mod subpixel;
mod target;
mod timestamps;

pub use film::Film;
pub use path_film::{Aovs, PathFilm};
pub use piece_pipelines::{PiecePipelines, TracePipelines};
pub use pipelines::{DrawKind, Pipelines, Variants};
pub use post::{BLOOM_LEVELS, BLOOM_SIDE, Bloom, PostInputs, PostProcessor, post_record};
pub use post_pipelines::{GLINT_PATCH, PICTURE_FORMAT};
pub use resolve::{DENOISER_REACH, DENOISER_SPACINGS, Resolver};
pub use shading::{PixelKinds, Shading};
pub use software_rasteriser::{MergedMeshes, SoftwareRasteriser, Triangles};
pub use target::Target;
pub use timestamps::Timestamps;
