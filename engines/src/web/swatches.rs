//! The rows of swatches that a page offers, and what a shopper calls each.

use super::choices::{Offer, named_parts, parsed};
use anyhow::Result;
use gemcube_core::Settings;
use gemcube_measure::quote::{MetalBasis, colour_word};
use gemcube_model::{
    Gem, Metal, Scene, StoneOptics, Surface,
    options::{Materials, Srgb},
};
use glam::Vec3;
use serde_json::{Value, json};

/// A file's own material is the offered one if no channel of their colours differs by more than this.
const ALIKE: f32 = 0.2;

struct Swatch {
    /// The value of the element's attribute. It is empty for the exported choice.
    name: String,
    title: String,
    /// None for a swatch that is a word, and two for a piece of two tones.
    colours: Vec<Vec3>,
    is_shown: bool,
}

/// What the parts that one row changes are made of, as exported.
struct Exported<'a> {
    settings: &'a Settings,
    stones: Vec<&'a StoneOptics>,
    /// Each prop's surface, the metal that it is or is taken for, and whether that was chosen.
    props: Vec<(&'a Surface, Metal, bool)>,
}

/// A row for each offer, or `None` if the offer would change nothing. If no swatch is the exported choice, one is added
/// to return to that.
pub fn rows(scene: &Scene, settings: &Settings, offers: &[Offer]) -> Result<Vec<Option<Value>>> {
    let (materials, is_metal) = (&settings.materials, scene.metal_test());
    let (optics, metals) =
        (gemcube_model::stone_optics(scene, materials), gemcube_model::prop_metals(scene, materials));
    let (surfaces, named) = (gemcube_model::prop_surfaces(scene, materials), named_parts(scene, materials));
    let row = |offer: &Offer| {
        let parts = offer.part.as_ref().map(|selector| scene.select_parts(selector)).transpose()?;
        let is_meant = |part: usize| match &parts {
            Some(parts) => parts.contains(&part),
            None => named.get(offer.kind).is_none_or(|named| !named.contains(&part)),
        };
        let stones =
            scene.stones.iter().zip(&optics).filter(|(stone, own)| is_meant(stone.part) && !own.gem.is_opaque());
        let props = scene
            .props
            .iter()
            .zip(&surfaces)
            .zip(&metals)
            .filter(|((prop, _), _)| is_meant(prop.part) && is_metal(prop));
        let props = props.map(|((prop, surface), chosen)| {
            (surface, chosen.unwrap_or_else(|| MetalBasis::guess(scene, prop).0), chosen.is_some())
        });
        let exported = Exported { settings, stones: stones.map(|own| own.1).collect(), props: props.collect() };
        let is_idle = if offer.kind == "gem" {
            exported.stones.is_empty()
        } else {
            offer.kind != "variant" && exported.props.is_empty()
        };
        let mut swatches =
            offer.names.iter().map(|name| exported.swatch(offer.kind, name)).collect::<Result<Vec<_>>>()?;
        if is_idle || swatches.is_empty() {
            return Ok(None);
        }
        if swatches.iter().all(|swatch| !swatch.is_shown) {
            swatches.insert(0, exported.original(offer.kind));
        }
        let described = |(number, swatch): (usize, &Swatch)| {
            let twins = |among: &[Swatch]| among.iter().filter(|other| other.title == swatch.title).count();
            let title = if twins(&swatches) > 1 {
                format!("{} {}", swatch.title, twins(&swatches[..=number]))
            } else {
                swatch.title.clone()
            };
            let colours: Vec<String> =
                swatch.colours.iter().map(|&colour| Srgb::from_linear(colour).to_string()).collect();
            json!({ "name": swatch.name, "title": title, "colours": colours, "isShown": swatch.is_shown })
        };
        let swatches: Vec<Value> = swatches.iter().enumerate().map(described).collect();
        Ok(Some(json!({ "kind": offer.kind, "part": offer.part, "swatches": swatches })))
    };
    offers.iter().map(row).collect()
}

impl Exported<'_> {
    fn swatch(&self, kind: &str, name: &str) -> Result<Swatch> {
        let materials: &Materials = &self.settings.materials;
        let (title, colour, is_shown) = match kind {
            "gem" => {
                let gem: Gem = parsed(materials, "gem", name)?;
                let colour = gem.absorption.shown();
                // A stone from a file has its own index and colour.
                let is_it = |own: &&StoneOptics| {
                    own.gem == gem
                        || Some(own.weighed_as.name) == gem.name()
                            && own.gem.absorption.shown().abs_diff_eq(colour, ALIKE)
                };
                let plain = name.split(':').next().unwrap_or(name);
                let title = if name.contains(":#") { format!("{} {plain}", colour_word(colour)) } else { plain.into() };
                (as_title(&title), Some(colour), self.stones.iter().all(is_it))
            }
            "metal" => {
                let metal: Metal = parsed(materials, "metal", name)?;
                let is_it = |&(surface, own, is_chosen): &(&Surface, Metal, bool)| {
                    own == metal && surface.base_colour.abs_diff_eq(metal.colour(), ALIKE)
                        || !is_chosen && surface.base_colour == metal.colour()
                };
                let title =
                    if name.starts_with('#') { format!("{} metal", colour_word(metal.colour())) } else { name.into() };
                (as_title(&title), Some(metal.colour()), self.props.iter().all(is_it))
            }
            "finish" => {
                let finished = Surface::from(Metal::custom(Srgb([0; 3]))).finished(parsed(materials, "finish", name)?);
                let is_it = |own: &Surface| {
                    own.pattern == finished.pattern && (own.roughness - finished.roughness).abs() < 0.08
                };
                (as_title(name), None, self.props.iter().all(|own| is_it(own.0)))
            }
            _ => (name.into(), None, self.settings.reading.variant.as_deref() == Some(name)),
        };
        Ok(Swatch { name: name.into(), title, colours: colour.into_iter().collect(), is_shown })
    }

    fn original(&self, kind: &str) -> Swatch {
        let all: Vec<Vec3> = match kind {
            "gem" => self.stones.iter().map(|own| own.gem.absorption.shown()).collect(),
            "metal" => self.props.iter().map(|own| own.0.base_colour).collect(),
            _ => Vec::new(),
        };
        let other = all.iter().find(|own| !own.abs_diff_eq(all[0], ALIKE / 2.0));
        let title = if other.is_some() && kind == "metal" { "Original two-tone" } else { "Original" };
        Swatch {
            name: String::new(),
            title: title.into(),
            colours: all.first().into_iter().chain(other).copied().collect(),
            is_shown: true,
        }
    }
}

/// `Rose gold`, from `rose-gold`.
fn as_title(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '-' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
