use super::saved_bakes::SavedBakes;
use crate::{
    arguments::{help::Help, settings::Offer},
    terminal::say,
    usage::before_work,
};
use anyhow::Result;
use gemcube_operations::{BakeSource, Overrides, Subject, files};
use std::path::PathBuf;

pub const HELP: Help = Help {
    examples: &["view ring.glb", "view oval --gem sapphire", "view ring --preset catalogue --metal rose-gold"],
    essentials: &["preset", "gem", "metal", "env", "tracer", "bake"],
    settings: |_| Offer::Listed,
};

/// Open the live viewer. It is the default command: `gemcube [INPUT]`
#[derive(clap::Args)]
pub struct Args {
    /// A file or a built-in cut
    #[arg(default_value = "round")]
    input: PathBuf,
    #[command(flatten)]
    bakes: SavedBakes,
}

impl Args {
    pub fn run(self, adapter: Option<String>, chosen: &Overrides) -> Result<()> {
        let (bakes, is_saved_look) =
            (BakeSource::from(self.bakes), chosen.preset().is_some_and(|name| files::is_file(name.as_ref())));
        let mut settings = chosen.settings(Some(&self.input), |_| {}).map_err(before_work)?;
        bakes.keep_its_angles(&self.input, &mut settings.value);
        // A bad input is refused before any window opens.
        let subject = Subject::open(&self.input)?;
        let scene = gemcube_operations::open(&subject, &settings.value)?;
        let idle = chosen.idle(&settings.value);
        say::notes(settings.notes.iter().chain(idle.iter().map(|(_, note)| note)).chain(&scene.notes));
        let (bakes, is_sized) = (bakes.supply(&scene.value)?, is_saved_look || chosen.has("size"));
        drop(scene);
        gemcube_viewer::run(gemcube_viewer::Launch {
            subject,
            settings: settings.value,
            is_sized,
            bakes,
            adapter,
            log: say::error,
        })
    }
}
