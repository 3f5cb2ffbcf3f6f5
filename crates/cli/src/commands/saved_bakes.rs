//! The flags that `view`, `render` and `compare` share.

use gemcube_operations::BakeSource;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct SavedBakes {
    /// Uses a saved bake (.ktx2), or all those of a manifest (.json), in place of baking
    #[arg(long, value_name = "FILE", help_heading = "Tracing")]
    bake: Vec<PathBuf>,
    /// Skips baking: `auto` then takes `sdf` for a cut and `exact` for a mesh
    #[arg(long, conflicts_with = "bake", help_heading = "Tracing")]
    no_bake: bool,
}

impl From<SavedBakes> for BakeSource {
    fn from(flags: SavedBakes) -> Self {
        let mut source = Self::default();
        (source.saved, source.skips_baking) = (flags.bake, flags.no_bake);
        source
    }
}
