//! How messages name what the reader can change: a setting for a library's caller, and a flag for the command's user.

use std::sync::OnceLock;

pub struct Wording {
    /// Turns a setting's key into its name in a message.
    pub setting: fn(&str) -> String,
    /// How a message refers to the list of parts, which gives the reason why each is a stone or not.
    pub list_of_parts: &'static str,
}

static CHOSEN: OnceLock<Wording> = OnceLock::new();
static PLAIN: Wording = Wording { setting: |key| format!("`{key}`"), list_of_parts: "the scene's list of parts" };

/// Sets the wording for the whole process. A front end calls this once, as it starts.
pub fn choose(wording: Wording) {
    _ = CHOSEN.set(wording);
}

pub fn setting(key: &str) -> String {
    (CHOSEN.get().unwrap_or(&PLAIN).setting)(key)
}

pub fn list_of_parts() -> &'static str {
    CHOSEN.get().unwrap_or(&PLAIN).list_of_parts
}

/// What to tell someone who expected a stone.
pub fn how_to_get_a_stone() -> String {
    format!("{} says why, and {} PART makes a part one", list_of_parts(), setting("stone"))
}

/// The first few of some names, with commas between them.
pub fn some_of(names: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    if names.next().is_some() { shown + ", …" } else { shown }
}

/// A name at the start of a line or on a button: `Rose gold` from `rose-gold`, and `18K gold` from `18k-gold`.
pub fn as_title(name: &str) -> String {
    let name = name.replace('-', " ");
    let first_letter = name.char_indices().find(|(_, letter)| !letter.is_ascii_digit());
    let (start, rest) = name.split_at(first_letter.map_or(0, |(place, letter)| place + letter.len_utf8()));
    start.to_uppercase() + rest
}
