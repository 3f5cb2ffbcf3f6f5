use crate::{
    arguments::{help::Help, names::one_of, settings::Offer},
    terminal::say,
    usage::before_work,
};
use anyhow::Result;
use gemcube_operations::{Bench, Overrides, Session, options::Tracer};
use std::path::PathBuf;

pub const HELP: Help = Help {
    examples: &["bench", "bench ring.glb --tracers baked,exact -o plot.svg", "bench ring.glb --first-frame"],
    essentials: &["output", "tracers", "first-frame", "catalogue", "size", "json"],
    settings: |_| Offer::Listed,
};

/// Time every tracer on the same scenes, with pixels right beside each time
///
/// A single stone fills 1024x1024 and any other scene 1920x1080, unless --size is given; a software
/// adapter gets a quarter of each side. With no input it also times a bake and a 4K picture.
#[derive(clap::Args)]
pub struct Args {
    /// Files, cuts, or some of the built-in scenes: brilliant, marquise, heart, 1000-facets, 200-stone-ring, 10000-stones
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The tracers to time
    #[arg(long, value_delimiter = ',', default_value = "baked,distance,cheap,exact,sdf", value_parser = one_of::<Tracer>())]
    tracers: Vec<Tracer>,
    /// Times each input from its file to its first frame instead, and gives the peak memory so far
    #[arg(long, requires = "inputs", conflicts_with = "output")]
    first_frame: bool,
    /// Times a catalogue of the inputs instead: four views of each at 2000x2000, as JPEG files
    #[arg(long, requires = "inputs", conflicts_with_all = ["output", "first_frame"])]
    catalogue: bool,
    /// Writes a plot (.svg) of error against time
    #[arg(short, long, value_name = "PLOT")]
    output: Option<PathBuf>,
    /// Prints the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, session: &Session, chosen: &Overrides) -> Result<()> {
        let mut bench = Bench::default();
        (bench.inputs, bench.tracers, bench.plot, bench.chosen) =
            (self.inputs, self.tracers, self.output, chosen.clone());
        bench.check().map_err(before_work)?;
        let time = if self.catalogue {
            Bench::catalogue
        } else if self.first_frame {
            Bench::first_frames
        } else {
            Bench::frames
        };
        let timed = time(&bench, session, &mut |text| if self.json { say::status(text) } else { say::result(text) })?;
        say::notes(&timed.notes);
        if self.json { say::json(&timed.value) } else { Ok(()) }
    }
}
