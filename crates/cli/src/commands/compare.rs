use super::saved_bakes::SavedBakes;
use crate::{
    arguments::{help::Help, names::one_of, settings::Offer},
    batch,
};
use anyhow::Result;
use gemcube_operations::{Compare, Inputs, Overrides, Session, options::Tracer};
use std::path::PathBuf;

pub const HELP: Help = Help {
    examples: &["compare round -o compare.png", "compare ring.glb --size 1024 --json"],
    essentials: &["output", "tracers", "gem", "size", "bounces", "bake", "json"],
    settings: |_| Offer::Listed,
};

/// Put baked beside raymarched and ray traced, with their errors and times
///
/// Error and FLIP are of the pictures shown. Pixels right and times are of one sample, with the stone
/// filling --size at 20° off face up. Here the size is 384x384 and there are 4 samples, unless you say otherwise.
/// For more than a loose stone, `none` and `baked` surroundings are also held to `traced`.
#[derive(clap::Args)]
pub struct Args {
    /// A file or a built-in cut
    input: PathBuf,
    /// Writes a labelled sheet (.png or .svg) of the pictures and their differences from `exact`
    #[arg(short, long, value_name = "SHEET")]
    output: Option<PathBuf>,
    /// The tracers to show after baked, raymarched (`sdf`) and ray traced (`exact`)
    #[arg(long, value_delimiter = ',', default_value = "distance,cheap", value_parser = one_of::<Tracer>())]
    tracers: Vec<Tracer>,
    /// The samples of the `traced` picture [default: 1024, and 32 on a software adapter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    traced_samples: Option<u32>,
    /// Prints the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    bakes: SavedBakes,
}

impl Args {
    pub fn run(self, session: &Session, chosen: &Overrides) -> Result<()> {
        let mut compare = Compare::default();
        (compare.sheet, compare.tracers) = (self.output, self.tracers);
        (compare.traced_samples, compare.bakes) = (self.traced_samples, self.bakes.into());
        batch::print(&batch::run_one(session, &compare, Inputs::one(self.input, chosen))?, self.json)
    }
}
