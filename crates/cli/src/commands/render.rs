use super::saved_bakes::SavedBakes;
use crate::{
    arguments::{
        help::Help,
        settings::{self, Offer},
    },
    batch::BatchArgs,
    terminal::say,
    usage::before_work,
};
use anyhow::{Result, ensure};
use gemcube_operations::{
    Inputs, Overrides, Render, Session, Turntable,
    options::{Pass, Stage},
};
use std::{num::NonZero, ops::RangeInclusive, path::PathBuf};

/// The settings whose flags take a list, for one picture with each value.
const LISTED: [&str; 2] = ["gem", "metal"];

pub const HELP: Help = Help {
    examples: &[
        "render ring.glb -o ring.png",
        "render rings --preset catalogue --view hero,top -o shop/{name}-{view}.jpg",
        "render ring --gem ruby,emerald --metal 18K -o {gem}.webp",
        "render oval --turntable 60 -o oval.mp4",
    ],
    essentials: &["output", "preset", "gem", "metal", "view", "size", "quality", "background", "turntable"],
    settings: |setting| {
        if LISTED.contains(&setting.key.as_str()) {
            Offer::EachOfSeveral
        } else {
            Offer::listed_if(setting.stage != Stage::Sale)
        }
    },
};

/// Write a picture (.png, .jpg, .webp, .tif or .exr) or a turntable, with no window
///
/// In the output's name, {name} stands for the input's name, {view} for the view, {pass} for a pass and {frame} for a
/// frame's number.
/// --gem and --metal take lists, for which {gem} and {metal} stand.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,
    /// A spreadsheet (.csv or .xlsx) with a picture in each row: an `input` column, and columns named as settings. {COLUMN} stands for a cell
    #[arg(long, value_name = "FILE", conflicts_with = "inputs")]
    skus: Option<PathBuf>,
    /// How many inputs are read and encoded while the GPU draws another. By default half the cores, up to 8
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<u8>>,
    /// Masks and maps for a retoucher: metal, stones, part=PART, shadow, depth or normals. They are layers of an .exr, or else files
    #[arg(long, value_name = "PASSES", value_delimiter = ',')]
    passes: Vec<Pass>,
    /// The bits of a channel: 8, or 16 in a .png or a .tif
    #[arg(long, value_name = "BITS", value_parser = clap::value_parser!(u8).range(8..=16))]
    bit_depth: Option<u8>,
    #[command(flatten)]
    bakes: SavedBakes,
    #[command(flatten)]
    looping: Loop,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Turntable", about = None, long_about = None)]
struct Loop {
    /// Turns the subject once in this many frames. The output is a .gif, .apng, .mp4 or .webm, or pictures with {frame} in their name
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(2..=9999))]
    turntable: Option<u32>,
    /// Sways this far to each side in place of turning, which shows a stone's sparkle
    #[arg(long, value_name = "DEGREES", requires = "turntable", value_parser = clap::value_parser!(u8).range(1..=60))]
    rock: Option<u8>,
    /// Draws only these numbered frames, counted from 0, so that machines can share a loop
    #[arg(long, value_name = "FIRST-LAST", requires = "turntable", value_parser = frame_range)]
    frames: Option<RangeInclusive<u32>>,
    /// Frames a second. A GIF can only come near rates that do not divide 100 [default: 25]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=50))]
    fps: Option<u16>,
}

fn frame_range(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse()?..=last.parse()?;
    ensure!(!range.is_empty(), "the first frame comes after the last");
    Ok(range)
}

impl Args {
    pub fn run(mut self, session: &Session, chosen: &Overrides, flags: &clap::ArgMatches) -> Result<()> {
        let needs_no_input = || chosen.settings(None, |_| {}).is_ok_and(|settings| settings.value.has_own_scene());
        if self.batch.inputs.is_empty() && needs_no_input() {
            self.batch.inputs.push("round".into());
        }
        let mut inputs = match &self.skus {
            Some(list) => Inputs::of_skus(list, chosen).map_err(before_work)?,
            None => self.batch.inputs(chosen)?,
        };
        for key in LISTED {
            inputs = inputs.in_each(key, &settings::words(flags, key)).map_err(before_work)?;
        }
        let (mut render, Loop { turntable, rock, frames, fps }) = (Render::to(&self.batch.output), self.looping);
        (render.turntable, render.fps, render.bakes) = (turntable.map(Turntable::of), fps, self.bakes.into());
        (render.passes, render.bit_depth) = (self.passes, self.bit_depth);
        if let Some(turntable) = &mut render.turntable {
            (turntable.rock, turntable.only) = (rock, frames);
        }
        let at_once = self.jobs.map_or_else(Render::usual_jobs, |jobs| jobs.get().into());
        self.batch.run(session, (&render, inputs, at_once), |done| {
            for files in done.report.pictures.iter().map(|picture| &picture.files) {
                let last = files[1..].last().map_or(String::new(), |last| format!(" to {last}"));
                say::status(format!("wrote {}{last}", files[0]));
            }
        })
    }
}
