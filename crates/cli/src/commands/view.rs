use super::saved_bakes::SavedBakes;
use crate::{
    arguments::{help::Help, settings::Offer},
    terminal::say,
    usage::before_work,
};
use anyhow::Result;
use gemcube_operations::{BakeSource, Noted, Overrides, Preset, files};
use gemcube_viewer::{Launch, Start};
use std::path::{Path, PathBuf};

/// What is on screen with no input, and while an order waits for its files.
const USUAL_INPUT: &str = "round";

pub const HELP: Help = Help {
    examples: &[
        "view ring.glb",
        "view order.gemcube",
        "view oval --gem sapphire",
        "view ring --preset catalogue --metal rose-gold",
    ],
    essentials: &["preset", "gem", "metal", "prices", "env", "tracer", "bake"],
    settings: |_| Offer::Listed,
};

/// Open the live viewer. It is the default command: `gemcube [INPUT]`
#[derive(clap::Args)]
pub struct Args {
    /// A model, an order or a built-in cut
    #[arg(default_value = USUAL_INPUT)]
    input: PathBuf,
    /// Tells of a bad input in the window, for a start from a desktop, which has no terminal
    #[arg(long, hide = true)]
    from_desktop: bool,
    #[command(flatten)]
    bakes: SavedBakes,
}

impl Args {
    pub fn run(self, adapter: Option<String>, chosen: &Overrides) -> Result<()> {
        let Self { input, from_desktop, bakes } = self;
        let order = Preset::is_order(&input).then(|| Preset::read(&input).ok()).flatten();
        let missing = order.as_ref().map(Preset::missing).unwrap_or_default();
        say::notes(missing.iter().map(|file| format!("{} is waiting for {}", input.display(), file.display())));
        // From a terminal, a bad input is refused before any window opens.
        let opened = missing.is_empty().then(|| launch(&input, chosen, &bakes.into()));
        let launch = match opened.filter(|opened| opened.is_ok() || !from_desktop) {
            Some(opened) => opened?,
            None => {
                let stand_in = launch(USUAL_INPUT.as_ref(), &Overrides::default(), &BakeSource::default())?;
                Launch { start: Start::StandIn { input, chosen: chosen.clone() }, ..stand_in }
            }
        };
        gemcube_viewer::run(Launch { adapter, ..launch })
    }
}

fn launch(input: &Path, chosen: &Overrides, bakes: &BakeSource) -> Result<Launch> {
    let Noted { value: mut settings, notes: warnings } = chosen.settings(Some(input), |_| {}).map_err(before_work)?;
    say::notes(&warnings);
    let subject = gemcube_operations::subject_of(input)?;
    bakes.keep_its_angles(subject.input(), &mut settings);
    let scene = gemcube_operations::open(&subject, &settings)?;
    say::notes(chosen.idle(&settings).iter().map(|(_, note)| note).chain(&scene.notes));
    let order = Preset::is_order(input).then(|| input.to_path_buf());
    let is_saved_look = chosen.preset().map_or(order.is_some(), |name| files::is_file(name.as_ref()));
    Ok(Launch {
        is_sized: is_saved_look || chosen.has("size"),
        bakes: bakes.supply(&scene.value)?,
        start: Start::Opened { order, warnings },
        subject,
        settings,
        adapter: None,
        log: say::error,
    })
}
