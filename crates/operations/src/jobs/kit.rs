//! The part of exporting that writes a whole folder for another engine.

use super::Exported;
use crate::{Overrides, Settings, task::Task};
use anyhow::{Context, Result};
use gemcube_engines::{
    generic, unity,
    web::{self, Offer},
};
use gemcube_export::output::Together;
use gemcube_model::{CENTRE, wording::setting};
use std::path::{Path, PathBuf};

/// The engine that an exported kit is for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "an export has only one")]
pub enum Engine {
    /// A web kit: the `<gem-viewer>` element with a page for any static host, and an ES module for three.js scenes.
    Web(Page),
    /// A Unity kit: the mesh, the bakes, a shader, materials and import settings.
    Unity,
    /// A kit for any engine: the mesh, a table for each shape, the light, the tone map and the shader.
    Generic,
}

/// The options of a web kit's page, beside the render settings.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// The page's title. `{name}` stands for the input's name, which is also the default.
    pub title: Option<String>,
    /// The alt text: what the picture shows, for those who cannot see it. The default is the title.
    pub alt: Option<String>,
    /// What an order's SKU starts with. `{name}` stands for the input's name, which is also the default.
    pub sku: Option<String>,
    /// The cuts to offer. Each entry is a row of swatches: `round,oval` for the centre stone, or `sides=round,pear`.
    pub offered_cuts: Vec<String>,
    /// The weights in carats to offer, written as in [`Self::offered_cuts`].
    pub offered_carats: Vec<String>,
    /// The ring sizes to offer: `US6,US6.5,US7`.
    pub offered_sizes: Option<String>,
    /// Whether a shopper can type a text, which shows inside the band.
    pub offers_engraving: bool,
    /// The gems to offer. Each entry is a row of swatches: `diamond,ruby`, or `centre=diamond,ruby` for a part.
    pub offered_gems: Vec<String>,
    /// The metals to offer, written as in [`Self::offered_gems`].
    pub offered_metals: Vec<String>,
    /// The finishes to offer, written as in [`Self::offered_gems`].
    pub offered_finishes: Vec<String>,
    /// Whether to offer each of a glTF's sets of materials.
    pub offers_variants: bool,
    /// Whether to also write the whole model as `model.glb`, which anyone who sees the page could then download.
    pub with_model: bool,
}

impl Page {
    pub(super) fn check(&self, settings: &Settings) -> Result<()> {
        for Offer { kind, part, names } in self.offers() {
            let set = |name: &String| {
                let overrides = match (kind, &part) {
                    ("cut" | "carat", Some(part)) => {
                        Overrides::default().with(&format!("part-{kind}"), [format!("{part}={name}")])
                    }
                    ("size", _) => Overrides::default().with("ring-size", name),
                    _ => Overrides::default().with(kind, name),
                };
                overrides?.over(settings.clone()).map(drop)
            };
            names.iter().try_for_each(set).with_context(|| setting(&format!("offer-{kind}")))?;
        }
        Ok(())
    }

    pub(crate) fn of_input(&self, name: &str) -> web::Page {
        let filled = |text: &Option<String>| text.as_ref().map(|text| text.replace("{name}", name));
        let title = filled(&self.title).unwrap_or_else(|| name.into());
        let alt = filled(&self.alt).unwrap_or_else(|| title.clone());
        let sku = filled(&self.sku).unwrap_or_else(|| name.into());
        let Self { offers_engraving, with_model, .. } = *self;
        web::Page { alt, title, sku, offers: self.offers(), offers_engraving, with_model }
    }

    pub(super) fn cut_files(&self) -> Vec<PathBuf> {
        let cuts = self.offers().into_iter().filter(|offer| offer.kind == "cut").flat_map(|offer| offer.names);
        cuts.map(PathBuf::from).filter(|path| path.extension().is_some()).collect()
    }

    fn offers(&self) -> Vec<Offer> {
        let offer = |kind, text: &String| {
            let usual = ["cut", "carat"].contains(&kind).then(|| CENTRE.into());
            let (part, names) =
                text.rsplit_once('=').map_or((usual, &text[..]), |(part, names)| (Some(part.into()), names));
            Offer { kind, part, names: names.split(',').map(|name| name.trim().into()).collect() }
        };
        let lists = [
            ("cut", &self.offered_cuts[..]),
            ("carat", &self.offered_carats),
            ("gem", &self.offered_gems),
            ("metal", &self.offered_metals),
            ("finish", &self.offered_finishes),
            ("size", self.offered_sizes.as_slice()),
        ];
        let variants = self.offers_variants.then(|| Offer { kind: "variant", part: None, names: Vec::new() });
        let rows = lists.into_iter().flat_map(|(kind, list)| list.iter().map(move |text| offer(kind, text)));
        variants.into_iter().chain(rows).collect()
    }
}

pub fn export(task: &mut Task, engine: &Engine) -> Result<Exported> {
    let folder = task.outputs[0].parent().unwrap_or(Path::new(""));
    let (name, renderer) =
        (task.subject.input().file_stem().unwrap_or_default().to_string_lossy(), task.session.renderer()?);
    let kit = match engine {
        Engine::Web(page) => {
            let (page, mut progress) = (page.of_input(&name), |done| task.session.progress(&name, done));
            pollster::block_on(web::kit_async(renderer, task.subject, task.settings, &page, &mut progress))?
        }
        Engine::Generic => generic::kit(renderer, &task.scene, task.settings)?,
        Engine::Unity => {
            unity::kit(renderer, &task.scene, task.settings, &format!("{}/{name}", place_in_project(folder)))?
        }
    };
    task.notes.extend_from_slice(&kit.notes);
    kit.files.keys().try_for_each(|name| task.may_replace(&folder.join(name)))?;
    let mut files = Together::default();
    let stale = kit.stage(folder, &mut files)?;
    task.commit(files)?;
    let withdrawn: Vec<_> = kit.withdrawn.iter().map(|name| folder.join(name)).filter(|path| path.exists()).collect();
    stale.iter().filter(|path| task.may_remove(path).is_ok()).for_each(|path| _ = std::fs::remove_file(path));
    for path in withdrawn {
        let is_removed = !path.exists();
        let (path, keep) = (path.display(), setting("with-model"));
        task.notes.push(if is_removed {
            format!("{path}, the whole model, which an earlier export wrote, is removed. {keep} writes it again")
        } else {
            format!("{path} is in the page's folder: anyone could download it, so move it away before you upload")
        });
    }
    let (files, folder) = (kit.files.keys().cloned().collect(), Some(folder.display().to_string()));
    Ok(Exported { folder, files, bytes: kit.bytes(), ..Exported::default() })
}

/// The folder's path from `Assets` on, or else its name. This seeds Unity's asset ids, which must differ within a
/// project and stay the same on any machine.
fn place_in_project(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let names: Vec<_> = folder.iter().map(|name| name.to_string_lossy()).collect();
    names[names.iter().rposition(|name| name == "Assets").unwrap_or(names.len().saturating_sub(1))..].join("/")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_kit_is_known_by_its_place_under_assets() {
        let places =
            ["/a/Assets/Rings/Gem", "/b/Assets/Studs/Gem", "/c/Gem"].map(|path| super::place_in_project(path.as_ref()));
        assert_eq!(places, ["Assets/Rings/Gem", "Assets/Studs/Gem", "Gem"]);
    }
}
