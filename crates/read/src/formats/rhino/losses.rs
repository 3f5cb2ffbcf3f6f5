//! Tells which of a Rhino file's objects are missing, and which figures are short for it.

use crate::classify::names::{NamedAs, Words};
use crate::formats::source::{Placement, Source};
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const HOW_TO_SAVE: &str = "in Rhino, set a viewport to Shaded or Rendered and save again with `Save small` off";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Unmeshed,
    PartlyMeshed,
    Linked,
    Damaged,
}

#[derive(Default)]
struct Lost {
    count: usize,
    names: BTreeSet<String>,
    has_stones: bool,
    has_metal: bool,
}

#[derive(Default)]
pub(super) struct Losses(BTreeMap<Loss, Lost>);

impl Losses {
    pub fn add(&mut self, loss: Loss, Placement { name, parent_name, group, .. }: &Placement, count: usize) {
        let words = [name, parent_name, group].map(|name| Words::of(name));
        if words.iter().any(Words::is_tool) {
            return;
        }
        let (lost, is_stone) =
            (self.0.entry(loss).or_default(), words.iter().find_map(Words::named_as) == Some(NamedAs::Stone));
        (lost.count, lost.has_stones, lost.has_metal) =
            (lost.count + count, lost.has_stones | is_stone, lost.has_metal | !is_stone);
        lost.names.insert(match [name, parent_name].into_iter().find(|name| !name.is_empty()) {
            Some(name) => name.to_string(),
            None if group.is_empty() => "no name".into(),
            None => format!("layer {group}"),
        });
    }

    /// Adds the notes, or fails if nothing is left. `hidden` has the layer of each hidden object.
    pub fn tell(self, source: &mut Source, hidden: Vec<Arc<str>>) -> Result<()> {
        for (loss, Lost { count, names, has_stones, has_metal }) in self.0 {
            let (objects, remedy) = match loss {
                Loss::Unmeshed => ("objects with no render mesh", HOW_TO_SAVE),
                Loss::PartlyMeshed => ("faces of objects whose render mesh is partial", HOW_TO_SAVE),
                Loss::Linked => ("blocks that are linked from other files", "in Rhino, embed them with BlockManager"),
                Loss::Damaged => ("objects that are damaged", "in Rhino, run Audit3dmFile, and save again"),
            };
            let lack = format!("{objects}: {count} ({}); {remedy}", listed(names));
            ensure!(!source.meshes.is_empty(), "it has only {lack}");
            let short = match (has_stones, has_metal) {
                (true, true) => "the stone list and the metal's weight are",
                (true, false) => "the stone list is",
                (false, _) => "the metal's weight is",
            };
            source.lacks_metal |= has_metal;
            source.note(format!("{short} short, since the model leaves out {lack}"));
        }
        if !hidden.is_empty() {
            let layers = listed(hidden.iter().map(|layer| layer.to_string()).collect());
            source.note(format!("hidden objects are skipped: {} on {layers}", hidden.len()));
        }
        Ok(())
    }
}

fn listed(names: BTreeSet<String>) -> String {
    gemcube_model::wording::some_of(names.iter().map(|name| format!("`{name}`")))
}
