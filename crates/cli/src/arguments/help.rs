//! Two helps for each command: `-h` is one screen with examples, and `--help` lists every flag.

use super::settings::{self, Offer};
use clap::Command;
use gemcube_operations::options::Setting;

/// A command's help beyond its own flags: its examples, and which flags and settings it lists.
pub struct Help {
    /// Whole command lines, less the program's name.
    pub examples: &'static [&'static str],
    /// The flags that `-h` lists, by their long names.
    pub essentials: &'static [&'static str],
    pub settings: fn(&Setting) -> Offer,
}

impl Help {
    pub fn full(&self, command: Command) -> Command {
        settings::add_flags(command, self.settings).after_help(examples(self.examples))
    }

    /// Cuts a command's full help down to that of `-h`. Each essential flag keeps its first sentence.
    pub fn brief(&self, command: Command) -> Command {
        let more = format!("{}\n\n`gemcube {} --help` lists every flag.", examples(self.examples), command.get_name());
        command.after_help(more).mut_args(|flag| {
            let is_essential = flag.get_long().is_none_or(|name| self.essentials.contains(&name));
            let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
            let sentence = help.split(". ").next().unwrap_or_default().to_owned();
            flag.hide(!is_essential).help(sentence).help_heading(None).hide_possible_values(true)
        })
    }
}

pub fn examples(lines: &[&str]) -> String {
    lines.iter().fold("Examples:".into(), |text, line| text + "\n  gemcube " + line)
}
