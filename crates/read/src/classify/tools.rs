//! Leaves out what a CAD file keeps only to make the piece with: cutters, sprues and sizers.

use super::names::Words;
use crate::formats::source::{Placement, Source};
use gemcube_model::wording::some_of;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

impl Source {
    pub(crate) fn skip_tools(&mut self) {
        let (mut known, mut skipped) = (FxHashMap::<String, bool>::default(), BTreeSet::new());
        let mut is_tool = |name: &&str| match known.get(*name) {
            Some(&is_tool) => is_tool,
            None => *known.entry(name.to_string()).or_insert(Words::of(name).is_tool()),
        };
        let mut kept = Vec::new();
        for mesh in &self.meshes {
            let is_kept = |Placement { name, parent_name, group, .. }: &&Placement| {
                let tool = [&**group, parent_name, name, &mesh.name].into_iter().find(&mut is_tool);
                tool.inspect(|name| _ = skipped.insert(format!("`{name}`"))).is_none()
            };
            kept.push(mesh.placements.iter().filter(is_kept).cloned().collect::<Vec<_>>());
        }
        // A charm may be a cookie cutter.
        if skipped.is_empty() || kept.iter().all(Vec::is_empty) {
            return;
        }
        self.meshes.iter_mut().zip(kept).for_each(|(mesh, kept)| mesh.placements = kept);
        self.primitives.retain(|primitive| !self.meshes[primitive.mesh].placements.is_empty());
        self.note(format!("cutters and sprues are skipped, and cut nothing from the metal: {}", some_of(skipped)));
    }
}
