//! The open order as it was last opened or saved, which tells whether there are changes to lose.

use crate::{choices::Choices, host};
use gemcube_operations::live::Order;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub struct Document {
    kept: Order,
    /// What is being opened. It is kept only once it is on screen, since the loader may yet refuse it.
    opening: Option<Order>,
}

/// What is on screen and what was last saved, from which a page goes on after a reload or a crash.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub now: Order,
    pub kept: Order,
}

/// A file's name without its folder, safe to show on one line.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, "\u{fffd}")
}

fn order_of(choices: &Choices, file: Option<PathBuf>) -> Order {
    Order { file, model: choices.input.clone(), settings: choices.settings.clone() }
}

impl Document {
    /// Takes the choices as they are in `file`, or as nothing that needs saving.
    pub fn new(choices: &Choices, file: Option<PathBuf>) -> Self {
        Self { kept: order_of(choices, file), opening: None }
    }

    pub fn resumed(kept: Order) -> Self {
        Self { kept, opening: None }
    }

    pub fn work(&self, choices: &Choices) -> Work {
        Work { now: order_of(choices, None), kept: self.kept.clone() }
    }

    /// Like [`Self::new`], for choices that are not yet on screen.
    pub fn open(&mut self, choices: &Choices, file: Option<PathBuf>) {
        self.opening = Some(order_of(choices, file));
    }

    /// Call this when the choices are on screen.
    pub fn settle(&mut self, choices: &Choices) {
        if let Some(opened) = self.opening.take().filter(|order| order.is_same_as(&choices.input, &choices.settings)) {
            opened.file.iter().for_each(|file| host::remember(file));
            self.kept = opened;
        }
    }

    pub fn has_changes(&self, choices: &Choices) -> bool {
        !self.opening.iter().chain([&self.kept]).any(|order| order.is_same_as(&choices.input, &choices.settings))
    }

    /// The order's file, while this is its model.
    pub fn file(&self, model: &Path) -> Option<&Path> {
        self.kept.file.as_deref().filter(|_| self.kept.model == model)
    }

    /// The window's title while this model is on screen. A star marks unsaved changes.
    pub fn title(&self, model: &Path, choices: &Choices) -> String {
        let star = if self.has_changes(choices) { "*" } else { "" };
        match self.file(model) {
            Some(file) => format!("{star}{} ({}) - gemcube", name_of(file), name_of(model)),
            None => format!("{star}{} - gemcube", name_of(model)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_operations::{Settings, live::looks};

    #[test]
    fn looking_is_no_change_and_an_order_that_was_refused_is_not_the_open_one() {
        let first = Choices::new("ring".into(), Settings::default());
        let with = |key, value| Choices::new("ring".into(), Settings::default().with(key, value).unwrap());
        let mut document = Document::new(&first, None);
        for (key, value) in [("eye", "1,2,3"), ("bounces", "3"), ("size", "9x9"), ("env", "uv")] {
            assert!(!document.has_changes(&with(key, value)), "{key}");
        }
        assert!(looks(&first.settings).all(|look| !document.has_changes(&Choices::new("ring".into(), look.settings))));
        for (key, value) in [("gem", "ruby"), ("ring-size", "US7"), ("customer", "Ann"), ("hide", "3")] {
            assert!(document.has_changes(&with(key, value)), "{key}");
        }
        document.open(&with("hide", "999"), Some("order.json".into()));
        document.settle(&first);
        assert_eq!(document.title(&first.input, &first), "ring - gemcube");
    }
}
