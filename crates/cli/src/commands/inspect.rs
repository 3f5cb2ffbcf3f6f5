use crate::{
    arguments::{help::Help, settings::Offer},
    batch,
    terminal::say,
};
use anyhow::Result;
use gemcube_operations::{Inputs, Inspect, Overrides, Session};
use std::path::PathBuf;

pub const HELP: Help = Help {
    examples: &["inspect ring.3dm", "inspect ring.glb --parts", "inspect ring.stl --units mm --metal 18K -o quote.pdf"],
    essentials: &["output", "parts", "units", "gem", "metal", "json"],
    settings: |setting| {
        Offer::listed_if(gemcube_operations::uses(&Inspect::default(), setting) || setting.key == "view")
    },
};

/// Say what an input holds: its stones and their weights, its metal and its size
#[derive(clap::Args)]
pub struct Args {
    /// A file, or a built-in cut
    input: PathBuf,
    /// Writes the quote as .csv, or as one page with pictures (.pdf, .png or .svg). It may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Also lists every shape and part, with its material, its repairs, and why it is a stone or not
    #[arg(long, visible_alias = "verbose", short = 'v')]
    parts: bool,
    /// Prints one JSON object, with all of that
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, session: &Session, chosen: &Overrides) -> Result<()> {
        let mut inspect = Inspect::default();
        inspect.outputs = self.output;
        let done = batch::run_one(session, &inspect, Inputs::one(self.input, chosen))?;
        if self.json {
            return say::json(&done);
        }
        // The notes are a part of a quote, so they go to standard output with it.
        say::result(&done.report);
        done.notes.iter().for_each(|note| say::result(format!("note: {note}")));
        say::result(if self.parts {
            done.report.contents.to_string().trim_end().into()
        } else {
            "--parts lists them.".to_string()
        });
        Ok(())
    }
}
