//! A model file, from its bytes to a scene.
//!
//! A format's reader gives a `Source`. Its triangles are split and joined into solids, each solid is judged to be a
//! stone or not, and congruent stones come to share one shape.

use crate::assemble::{parts::Parts, scene::Assembler};
use crate::classify::{hints::Hints, judge::judge, names::Words};
use crate::formats::{self, source::Source};
use crate::topology::solid;
use crate::{colours, folder::Folder, guard::guarded};
use anyhow::{Result, ensure};
use gemcube_model::{Scene, error};
use std::sync::OnceLock;

/// A model file, read and sorted into stones and props.
pub struct Model {
    classified: Classified,
    /// The model classified in each of the file's material variants, on first use.
    variants: Vec<OnceLock<Classified>>,
}

/// A model with one set of materials, classified into parts.
struct Classified {
    source: Source,
    parts: Parts,
}

impl Model {
    /// Reads a file of this extension, in lower case, and finds its stones.
    pub(crate) fn read(bytes: Vec<u8>, extension: &str, folder: Folder) -> Result<Self> {
        let source = formats::read(&bytes, extension, folder)?;
        drop(bytes);
        Self::of(source)
    }

    pub(crate) fn of(mut source: Source) -> Result<Self> {
        source.check_size()?;
        source.skip_tools();
        name_a_lone_opaque_gem(&mut source);
        Ok(Self {
            variants: source.variants.iter().map(|_| OnceLock::new()).collect(),
            classified: Classified::new(source)?,
        })
    }

    /// The scene, with some parts forced to be stones (`true`) or not (`false`). Later roles win.
    /// Parts are selected as by [`Scene::parts_matching`].
    pub fn scene(&self, roles: &[(String, bool)]) -> Result<Scene> {
        self.classified.scene(roles)
    }

    /// Like [`Self::scene`], in one of the file's material variants. An exact name wins; otherwise case is ignored.
    pub fn variant_scene(&self, name: &str, roles: &[(String, bool)]) -> Result<Scene> {
        let names = &self.classified.source.variants;
        let loosely = || names.iter().position(|own| own.to_lowercase() == name.trim().to_lowercase());
        let unknown = || error!(NotFound, "no variant is called {name:?}: the model has {names:?}");
        let variant = names.iter().position(|own| own == name).or_else(loosely).ok_or_else(unknown)?;
        let classified = match self.variants[variant].get() {
            Some(classified) => classified,
            None => {
                let classified = guarded(|| Classified::new(self.classified.source.in_variant(variant)))?;
                self.variants[variant].get_or_init(|| classified)
            }
        };
        classified.scene(roles)
    }

    /// The file's name, without its extension.
    pub(crate) fn name(&self) -> &str {
        &self.classified.source.name
    }

    pub(crate) fn has_variants(&self) -> bool {
        !self.variants.is_empty()
    }
}

impl Classified {
    fn new(mut source: Source) -> Result<Self> {
        let mut solids = solid::find(&mut source)?;
        let notes: String = source.notes.iter().map(|note| format!("; {note}")).collect();
        ensure!(!solids.is_empty(), "it has no triangles, so there is nothing to draw{notes}");
        colours::assign(&mut source, &mut solids);
        let hints = Hints::new(&source);
        let findings = judge(&source, &solids, &hints)?;
        let parts = Parts::new(&source, solids, &hints, findings)?;
        Ok(Self { source, parts })
    }

    fn scene(&self, roles: &[(String, bool)]) -> Result<Scene> {
        Assembler { source: &self.source, parts: &self.parts }.scene(roles)
    }
}

/// Lets the file's name mark a lone mesh as an opaque gem: `pearl.stl` has no other place for a name.
fn name_a_lone_opaque_gem(source: &mut Source) {
    if let [mesh] = &mut source.meshes[..]
        && let [placement] = &mut mesh.placements[..]
        && placement.group.is_empty()
        && Words::of(&source.name).opaque_gem().is_some()
    {
        placement.group = source.name.as_str().into();
    }
}
