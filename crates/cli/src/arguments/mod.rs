//! The command line's words: what people mean by them, the flags for settings, and their help.

pub mod help;
pub mod names;
pub mod settings;

use std::ffi::OsString;

/// The flags that take a list with commas.
const LIST_FLAGS: [&str; 7] =
    ["--gem", "--metal", "--view", "--tracers", "--offer-gem", "--offer-metal", "--offer-finish"];

pub fn has_flag(words: &[OsString], flag: &str) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == flag)
}

pub fn as_meant(words: Vec<OsString>, commands: &clap::Command) -> Vec<OsString> {
    with_a_command(with_whole_lists(words), commands)
}

/// Rejoins lists that a shell has split, as it splits `--gem ruby, sapphire` after the comma.
fn with_whole_lists(words: Vec<OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        let is_list_flag =
            |flag: &OsString| LIST_FLAGS.contains(&flag.to_string_lossy().split('=').next().unwrap_or_default());
        let is_open = joined.last().is_some_and(|last| last.as_encoded_bytes().ends_with(b","));
        let continues =
            is_open && joined.iter().rev().take(2).any(is_list_flag) && !word.as_encoded_bytes().starts_with(b"-");
        match joined.last_mut() {
            Some(list) if continues => list.push(word),
            _ => joined.push(word),
        }
    }
    joined
}

/// Puts `view` into a line that names no command. A word that is neither a file nor a cut is left as it is, so that a
/// mistyped command is reported as one.
fn with_a_command(mut words: Vec<OsString>, commands: &clap::Command) -> Vec<OsString> {
    let is_global = |at: usize| {
        let word = words[at].to_string_lossy();
        ["-q", "--quiet"].contains(&&*word) || word.starts_with("--adapter") || words[at - 1] == "--adapter"
    };
    let is_for_view = |word: &OsString| {
        let (path, text) = (std::path::Path::new(word), word.to_string_lossy().to_lowercase());
        let is_ours = ["help", "-h", "--help", "-v", "--version"].contains(&text.as_str());
        let is_input = path.exists()
            || path.extension().is_some()
            || gemcube_operations::Subject::names().contains(&text.as_str());
        !is_ours && commands.find_subcommand(word).is_none() && (is_input || text.starts_with('-'))
    };
    let first = (1..words.len()).find(|&at| !is_global(at)).map(|at| &words[at]);
    if commands.find_subcommand("view").is_some() && first.is_none_or(is_for_view) {
        words.insert(words.len().min(1), "view".into());
    }
    words
}

#[cfg(test)]
mod tests {
    fn meant(line: &str) -> String {
        let commands = clap::Command::new("gemcube").subcommands(["view", "render"].map(clap::Command::new));
        super::as_meant(line.split(' ').map(Into::into).collect(), &commands).join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn a_list_that_the_shell_has_split_is_joined_and_nothing_else_is() {
        assert_eq!(meant("g render --gem ruby, sapphire, emerald ring"), "g render --gem ruby,sapphire,emerald ring");
        assert_eq!(
            meant("g render --view=top, side --gem ruby, -o a.png"),
            "g render --view=top,side --gem ruby, -o a.png"
        );
        assert_eq!(meant("g render --engrave Yours, ring"), "g render --engrave Yours, ring");
    }

    #[test]
    fn a_line_with_no_command_is_for_the_viewer() {
        assert_eq!(["g", "g ring", "g -q --gem ruby"].map(meant), ["g view", "g view ring", "g view -q --gem ruby"]);
        for line in ["g -q --adapter intel render ring", "g rendr ring", "g --help"] {
            assert_eq!(meant(line), line);
        }
    }
}
