use crate::{
    arguments::{help::Help, settings::Offer},
    batch::{self, Manner},
    terminal::say,
    usage::before_work,
};
use anyhow::Result;
use gemcube_operations::{Done, Inputs, Inspect, Inspection, Overrides, QuotePages, Session, options::Stage};
use std::path::PathBuf;

pub const HELP: Help = Help {
    examples: &[
        "inspect ring.3dm",
        "inspect ring.glb --parts",
        "inspect ring.stl --units mm --metal 18K --prices prices.toml -o quote.pdf",
    ],
    essentials: &["output", "prices", "parts", "units", "scale-to", "gem", "metal", "json"],
    settings: |setting| {
        Offer::listed_if(
            gemcube_operations::uses(&Inspect::default(), setting)
                || setting.stage == Stage::Sale
                || setting.key == "view",
        )
    },
};

/// Say what an input holds: its stones and their weights, its metal and its size
#[derive(clap::Args)]
pub struct Args {
    /// A file, or a built-in cut
    #[arg(required_unless_present = "skus")]
    input: Option<PathBuf>,
    /// A spreadsheet (.csv or .xlsx) with a piece in each row, as for `render`. In an output's name {COLUMN} stands for a cell
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    skus: Option<PathBuf>,
    /// Writes the quote as .pdf, .png, .svg or .csv. The pages are for the customer and the bench. It may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Writes only the customer's pages, or only the bench's
    #[arg(long, value_name = "WHOSE", requires = "output", value_parser = ["customer", "bench"])]
    pages: Option<String>,
    /// Also prints each line's cost and markup, which no file holds
    #[arg(long, conflicts_with = "json")]
    costs: bool,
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
        inspect.pages = match self.pages.as_deref() {
            Some("customer") => QuotePages::Customer,
            Some(_) => QuotePages::Bench,
            None => QuotePages::Both,
        };
        let tell = |done: &Done<Inspection>| {
            // The notes are a part of a quote, so they go to standard output with it.
            say::result(&done.report);
            match &done.report.quote.price {
                _ if !self.costs => {}
                Some(price) => {
                    price.costs().for_each(|(item, working)| say::result(format!("cost: {item}: {working}")))
                }
                None => say::result("note: --costs has no effect without --prices"),
            }
            done.notes.iter().for_each(|note| say::result(format!("note: {note}")));
            self.parts.then(|| say::result(done.report.contents.to_string().trim_end()));
        };
        if let Some(list) = &self.skus {
            let (inputs, is_json) = (Inputs::of_skus(list, chosen).map_err(before_work)?, self.json);
            return batch::run(session, (&inspect, inputs, 1), Manner { skips_up_to_date: false, is_json }, |done| {
                say::wrote(&done.written);
                if !is_json {
                    let sku = done.report.sku.as_ref().map_or(String::new(), |sku| format!("{}: ", sku.escape_debug()));
                    say::result(format!("\n{sku}{}", done.report.input));
                    tell(done);
                }
            });
        }
        let done = batch::run_one(session, &inspect, Inputs::one(self.input.unwrap_or_default(), chosen))?;
        if self.json {
            return say::json(&done);
        }
        tell(&done);
        (!self.parts).then(|| say::result("--parts lists them."));
        Ok(())
    }
}
