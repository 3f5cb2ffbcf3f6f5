//! Completions and the man page, which are made from the flags.

use crate::terminal::say;
use anyhow::Result;
use clap_mangen::Man as Page;
use gemcube_operations::files;
use std::path::PathBuf;

/// Print a shell's completions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gemcube completions bash > ~/.local/share/bash-completion/completions/gemcube")]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gemcube man | man -l -\n  gemcube man -o ~/.local/share/man/man1")]
pub struct Man {
    /// Writes gemcube.1, gemcube-render.1 and the others into this folder
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Completions {
    pub fn run(self, mut definition: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "gemcube", &mut script);
        say::bytes(&script);
        Ok(())
    }
}

impl Man {
    pub fn run(self, definition: clap::Command) -> Result<()> {
        let mut definition = definition.disable_help_subcommand(true);
        definition.build();
        let commands = definition.get_subcommands().filter(|_| self.output.is_some());
        for page in [&definition].into_iter().chain(commands).cloned().map(Page::new) {
            let mut roff = Vec::new();
            page.render(&mut roff)?;
            match &self.output {
                Some(folder) => files::write(&folder.join(page.get_filename()), &roff)?,
                None => say::bytes(&roff),
            }
        }
        Ok(())
    }
}
