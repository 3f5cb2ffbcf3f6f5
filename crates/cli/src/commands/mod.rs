//! The commands. Each file holds one command's flags and help, and makes the command's operation from the flags.

mod analyze;
mod bake;
mod bench;
mod compare;
mod export;
mod inspect;
mod lists;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod register;
mod render;
mod saved_bakes;
mod serve;
mod shell;
#[cfg(feature = "viewer")]
mod view;

use crate::{
    arguments::{
        help::{self, Help},
        settings,
    },
    terminal::say,
};
use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use gemcube_operations::{Session, listings};

const EXAMPLES: &[&str] = &["view ring.glb", "bake stone.obj -o stone.ktx2", "compare round -o compare.png"];

const HELPS: &[(&str, Help)] = &[
    #[cfg(feature = "viewer")]
    ("view", view::HELP),
    ("bake", bake::HELP),
    ("compare", compare::HELP),
    ("render", render::HELP),
    ("inspect", inspect::HELP),
    ("analyze", analyze::HELP),
    ("export", export::HELP),
    ("bench", bench::HELP),
];

/// Bake, view and compare gemstones: a path tracer's picture from a few cubemap fetches
///
/// An INPUT is a model (.glb, .gltf, .3dm, .fbx, .obj, .stl, .ply, .3mf), a faceting design (.asc, .gem, .gcs),
/// an order (.gemcube, .json) or the name of a built-in cut, such as `round`.
#[derive(Parser)]
#[command(name = "gemcube", version, max_term_width = 110, after_help = help::examples(EXAMPLES))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Prints no progress: only results, notes and errors
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,
    /// The GPU, by a part of its name, such as `nvidia`
    #[arg(long, value_name = "NAME", global = true, display_order = 901)]
    adapter: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "viewer")]
    View(view::Args),
    Bake(bake::Args),
    Compare(compare::Args),
    Render(render::Args),
    Inspect(inspect::Args),
    Analyze(analyze::Args),
    Export(export::Args),
    Serve(serve::Args),
    Bench(bench::Args),
    /// List the gems that --gem takes
    Gems(lists::Args),
    /// List the rooms that --env takes
    Rooms(lists::Args),
    /// List the built-in cuts
    Cuts(lists::Args),
    Completions(shell::Completions),
    Man(shell::Man),
    #[cfg(all(feature = "viewer", target_os = "linux"))]
    Register(register::Args),
}

pub fn definition() -> clap::Command {
    for_each_command(Cli::command(), Help::full)
}

/// A definition that parses as `definition` does, but has the short help of `-h`.
pub fn brief_definition() -> clap::Command {
    for_each_command(definition(), Help::brief)
}

fn for_each_command(all: clap::Command, change: fn(&Help, clap::Command) -> clap::Command) -> clap::Command {
    all.mut_subcommands(|command| match HELPS.iter().find(|(name, _)| *name == command.get_name()) {
        Some((_, help)) => change(help, command),
        None => command,
    })
}

pub fn run(matches: &ArgMatches) -> Result<()> {
    let Cli { command, quiet, adapter } = Cli::from_arg_matches(matches)?;
    if quiet {
        say::be_quiet();
    }
    let flags = matches.subcommand().map_or(matches, |(_, own)| own);
    let (chosen, session) =
        (&settings::overrides(flags)?, &Session::default().on_adapter(adapter.clone()).with_progress(say::step));
    match command {
        #[cfg(feature = "viewer")]
        Command::View(args) => args.run(adapter, chosen),
        Command::Bake(args) => args.run(session, chosen),
        Command::Compare(args) => args.run(session, chosen),
        Command::Render(args) => args.run(session, chosen, flags),
        Command::Inspect(args) => args.run(session, chosen),
        Command::Analyze(args) => args.run(session, chosen),
        Command::Export(args) => args.run(session, chosen),
        Command::Serve(args) => args.run(adapter),
        Command::Bench(args) => args.run(session, chosen),
        Command::Gems(args) => args.run(&listings::gems()),
        Command::Rooms(args) => args.run(&listings::rooms()),
        Command::Cuts(args) => args.run(&listings::cuts()),
        Command::Completions(args) => args.run(definition()),
        Command::Man(args) => args.run(definition()),
        #[cfg(all(feature = "viewer", target_os = "linux"))]
        Command::Register(args) => args.run(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_parses_and_every_essential_flag_exists() {
        definition().debug_assert();
        for (name, Help { examples, essentials, .. }) in HELPS {
            for example in *examples {
                let matches =
                    definition().try_get_matches_from(["gemcube"].into_iter().chain(example.split(' '))).unwrap();
                let (command, flags) = matches.subcommand().unwrap();
                assert_eq!(command, *name);
                settings::overrides(flags).unwrap().settings(None, |_| {}).unwrap();
            }
            let command = definition().find_subcommand(name).unwrap().clone();
            let exists = |long: &&str| command.get_arguments().any(|flag| flag.get_long() == Some(long));
            assert!(!examples.is_empty() && essentials.iter().all(exists), "{name}");
        }
    }
}
