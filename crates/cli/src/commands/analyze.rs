use crate::{
    arguments::{help::Help, names::one_of, settings::Offer},
    batch,
};
use anyhow::{Context, Result};
use gemcube_operations::{Analyze, Inputs, Measure, Objective, Overrides, Session, Sweeping};
use std::{ops::RangeInclusive, path::PathBuf};

pub const HELP: Help = Help {
    examples: &[
        "analyze design.asc --gem sapphire --report report.pdf",
        "analyze ring.glb --part centre -o map.png",
        "analyze round --pavilion-angle 41.5 --sweep angles.png",
    ],
    essentials: &["output", "part", "carat", "gem", "report", "curves", "sweep", "json"],
    settings: |setting| {
        Offer::listed_if(gemcube_operations::uses(&Analyze::default(), setting) || setting.key == "size")
    },
};

/// Measure a stone: Light Return, proportions, size, weight, tilt and better angles
///
/// The stone may lie any way up. Of several, the largest is measured.
#[derive(clap::Args)]
pub struct Args {
    /// A model, a design, or a built-in cut
    input: PathBuf,
    /// Writes the bare face-up Light Return map
    #[arg(short, long, value_name = "MAP.png")]
    output: Option<PathBuf>,
    /// Measures this part's stone, by its name or its number in `inspect`
    #[arg(long)]
    part: Option<String>,
    /// The weight, which gives the size. By default the file's own size gives the weight
    #[arg(long, value_name = "CT", group = "measure")]
    carat: Option<f64>,
    /// The width, which gives the weight
    #[arg(long, value_name = "MM", group = "measure")]
    width_mm: Option<f64>,
    /// The length, which gives the weight
    #[arg(long, value_name = "MM", group = "measure")]
    length_mm: Option<f64>,
    /// Writes a report with the cutting sheet (.pdf, .png or .svg)
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Writes the tilt curves (.png, .svg or .csv). It may be repeated
    #[arg(long, value_name = "FILE")]
    curves: Vec<PathBuf>,
    /// How far the curves go [default: 30]
    #[arg(long, value_name = "DEG")]
    max_tilt: Option<f64>,
    /// Prints the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sweeping: SweepArgs,
}

#[derive(clap::Args)]
struct SweepArgs {
    /// Tries every pair of crown and pavilion angles, and writes them (.png, .svg or .csv). It may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Sweep")]
    sweep: Vec<PathBuf>,
    /// What the best pair has most of
    #[arg(long, value_parser = one_of::<Objective>(), default_value_t, requires = "sweep", help_heading = "Sweep")]
    objective: Objective,
    /// The angles to try on each axis
    #[arg(long, value_name = "N", default_value_t = Sweeping::default().steps, requires = "sweep", help_heading = "Sweep")]
    steps: usize,
    /// The crown angles to try [default: 10 degrees on each side of the stone's]
    #[arg(long, value_name = "FROM,TO", value_parser = angles, requires = "sweep", help_heading = "Sweep")]
    crown_range: Option<RangeInclusive<f64>>,
    /// The pavilion angles to try [default: 5 degrees on each side of the stone's]
    #[arg(long, value_name = "FROM,TO", value_parser = angles, requires = "sweep", help_heading = "Sweep")]
    pavilion_range: Option<RangeInclusive<f64>>,
    /// Scores each pair with the stone tilted about its length
    #[arg(long, value_name = "DEG", default_value_t = 0.0, requires = "sweep", help_heading = "Sweep")]
    sweep_tilt: f64,
}

fn angles(text: &str) -> Result<RangeInclusive<f64>> {
    let (from, to) = text.split_once(',').context("give two angles with a comma between them, such as 30,40")?;
    Ok(from.trim().parse()?..=to.trim().parse()?)
}

impl Args {
    pub fn run(self, session: &Session, chosen: &Overrides) -> Result<()> {
        let (mut analyze, mut sweep, flags) = (Analyze::default(), Sweeping::default(), self.sweeping);
        (sweep.outputs, sweep.objective, sweep.steps) = (flags.sweep, flags.objective, flags.steps);
        (sweep.crown, sweep.pavilion, sweep.tilt) = (flags.crown_range, flags.pavilion_range, flags.sweep_tilt);
        analyze.sweep = Some(sweep).filter(|sweep| !sweep.outputs.is_empty());
        let sizes = [
            self.carat.map(Measure::Carats),
            self.width_mm.map(Measure::WidthMm),
            self.length_mm.map(Measure::LengthMm),
        ];
        (analyze.part, analyze.measure) = (self.part, sizes.into_iter().flatten().next());
        (analyze.map, analyze.report, analyze.curves, analyze.max_tilt) =
            (self.output, self.report, self.curves, self.max_tilt);
        batch::print(&batch::run_one(session, &analyze, Inputs::one(self.input, chosen))?, self.json)
    }
}
