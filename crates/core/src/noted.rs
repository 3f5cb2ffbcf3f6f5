/// A result with notes for its user: what was guessed or skipped, and which settings had no effect.
///
/// As JSON it is the value's own object, with one more key, `notes`.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Noted<T> {
    /// The result itself.
    #[serde(flatten)]
    pub value: T,
    /// The notes, as sentences for people. The list is empty if all went as asked.
    pub notes: Vec<String>,
}

impl<T> Noted<T> {
    /// Pairs a value with its notes. A repeated note is kept once, in its first place.
    pub fn new(value: T, notes: impl IntoIterator<Item = String>) -> Self {
        let mut seen = std::collections::HashSet::new();
        Self { value, notes: notes.into_iter().filter(|note| seen.insert(note.clone())).collect() }
    }
}
