//! What a file's material becomes on a stone or on a prop.

use crate::classify::names::{NamedAs, NamedGem, Words};
use crate::formats::material::{Dispersion, Material, has_a_metals_colour, is_warm, saturation};
use gemcube_model::{Absorption, Gem, METALS, Metal, Opacity, SPECIES, Species, Surface, wording};
use glam::Vec3;

/// The refractive indices that exporters write when nobody has set one.
const DEFAULT_IORS: [f32; 2] = [1.45, 1.5];
/// An index below this fraction of the named gem's means another gem. A higher index is just an
/// artist's wish for more sparkle.
const MIN_IOR_SHARE: f32 = 0.88;
/// On a stone, a grey lighter than this is an exporter's default and not a body colour.
const LIGHTEST_GREY: f32 = 0.6;
/// The same limit for an alpha-blended stone, which is often mid grey only so that it shows against white.
const LIGHTEST_BLENDED_GREY: f32 = 0.25;
const BLACKEST: f32 = 0.05;
/// No gold is as saturated as the yellow that CAD paints it.
const MAX_METAL_SATURATION: f32 = 0.85;
/// A brilliant's area over the square of its half width.
const AREA_PER_HALF_WIDTH_SQUARED: f64 = 7.6;
/// The opacity of glass that encloses no volume, and so cannot refract.
const SHEET_GLASS: Opacity = Opacity { factor: 0.15, cutoff: None };
/// What each face of a watch's glass reflects.
const WATCH_GLASS: Opacity = Opacity { factor: 0.04, cutoff: None };

pub(super) struct FileOptics {
    gem: Gem,
    /// Absorption per half width, to be added to the gem's own if that is per unit of length.
    tint: Vec3,
    pub note: Option<String>,
}

impl FileOptics {
    /// The gem for a stone with this surface area in the world.
    pub fn of_area(&self, area: f64) -> Gem {
        let (mut gem, half_width) = (self.gem, (area / AREA_PER_HALF_WIDTH_SQUARED).sqrt() as f32);
        if let Absorption::PerWorldLength(volume) = &mut gem.absorption {
            *volume += self.tint / half_width.max(1e-30);
        }
        gem
    }
}

/// The optics of a stone: from what the file states, then from the gem that it names, then from its colour. A material
/// that is also on the metal says nothing about the stone.
pub(super) fn on_stone(material: &Material, part_gem: Option<NamedGem>, also_on_metal: bool) -> FileOptics {
    if let Some(gem) = material.gem {
        return FileOptics { gem, tint: Vec3::ZERO, note: None };
    }
    let words = Words::of(&material.name);
    if material.refracts_by.is_none() && (also_on_metal || words.named_as() == Some(NamedAs::Metal)) {
        return FileOptics {
            gem: part_gem.map_or_else(Gem::diamond, NamedGem::material),
            tint: Vec3::ZERO,
            note: None,
        };
    }
    // A refracting material may be called amber or opal and still be clear glass, but a pearl is always a pearl.
    let is_meant = |gem: &Gem| material.refracts_by.is_none() || gem.name().is_some_and(|name| name.ends_with("pearl"));
    if let Some(gem) = words.opaque_gem().filter(|gem| words.gem().is_none() && is_meant(gem)) {
        return FileOptics { gem, tint: Vec3::ZERO, note: None };
    }
    let named = words.gem().or(part_gem);
    let meant = |ior: &f32| match material.refracts_by {
        _ if DEFAULT_IORS.iter().any(|default| (ior - default).abs() < 1e-3) => {
            material.refracts_by.is_some() && named.is_none()
        }
        Some(_) => (1.01..=5.0).contains(ior),
        None => (1.4..=3.5).contains(ior),
    };
    let stated = material.ior.filter(meant);
    let tint = tint(material);
    let guessed = || stated.is_none().then(|| NamedGem::natural(tint.and_then(gem_of_colour).unwrap_or(&SPECIES[0])));
    let named = named.or_else(guessed);
    let fits = |gem: &&Species| stated.is_none_or(|ior| ior > MIN_IOR_SHARE * gem.ior);
    let species = named.map(|named| named.gem).filter(fits);
    let like = species.unwrap_or_else(|| Species::nearest(stated.unwrap_or_default()));
    let ior = stated.unwrap_or(like.ior);
    let dispersion = match material.dispersion {
        Some(Dispersion::Interval(interval)) => interval,
        Some(Dispersion::Relative(relative)) => relative * (ior - 1.0),
        None => like.dispersion,
    };
    let own_colour = named.map_or(Absorption::PerHalfWidth(Vec3::ZERO), |named| named.material().absorption);
    let tint = tint.map(Absorption::showing);
    let mut gem = Gem::custom(ior, dispersion.clamp(0.0, 1.0), material.absorption.or(tint).unwrap_or(own_colour));
    gem.birefringence = species.map_or(0.0, |species| species.birefringence);
    gem = Species::claim(species, gem);
    let note = named
        .filter(|_| species.is_none())
        .map(|named| format!("a stone is named as {}, but has an index of {ior}, which is believed", named.gem.name));
    let is_black =
        material.defined && colour_of(material).max_element() < BLACKEST && tint.is_none() && words.gem().is_none();
    let black = || {
        format!("a stone's black colour is taken for a default, and not for the gem's: see {}", wording::setting("gem"))
    };
    let lost = || {
        let (name, gem) = (&material.name, wording::setting("gem"));
        format!("{name:?} is empty, as Blender exports a Glass BSDF, so any colour that it had is lost: see {gem}")
    };
    let note =
        note.or_else(|| is_black.then(black)).or_else(|| (material.is_emptied && words.gem().is_none()).then(lost));
    FileOptics { gem, tint: tint.map_or(Vec3::ZERO, Absorption::coefficients), note }
}

fn colour_of(material: &Material) -> Vec3 {
    material.body_colour.unwrap_or(material.surface.base_colour)
}

/// The material's colour, if it is meant as the stone's body colour. A saturated colour is brightened, since its
/// darkness mostly fakes depth.
fn tint(material: &Material) -> Option<Vec3> {
    let colour = colour_of(material);
    let least = if material.refracts_by.is_some() {
        0.1
    } else if material.see_through {
        0.2
    } else {
        0.35
    };
    // Opaque stones are made grey to look like mirrors, and black is a CAD layer's colour.
    let is_black_gloss = material.finish_stated && material.surface.metallic < 0.5 && colour.max_element() < BLACKEST;
    let is_dark = material.refracts_by.is_some() && colour.max_element() < LIGHTEST_GREY
        || is_black_gloss
        || material.see_through && colour.max_element() < LIGHTEST_BLENDED_GREY;
    if saturation(colour) > least && (!is_dark || saturation(colour) > 0.35) {
        return Some(colour / colour.max_element().powf(0.7));
    }
    is_dark.then_some(colour)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PropRole {
    Jewellery,
    /// Jewellery in a file whose colours are only those of its layers.
    LayerColoured,
    /// What is no stone, but may be glass.
    Pane,
    WatchGlass,
    Backdrop,
    Other,
}

/// The surface of a prop, given its name and its layer's. Jewellery metal whose finish was lost on
/// export gets a polish.
pub(super) fn on_prop(material: &Material, names: [&str; 2], role: PropRole) -> Surface {
    let own = &material.surface;
    if role == PropRole::Backdrop {
        return if material.defined { own.clone() } else { Surface::plain(Vec3::splat(0.6), 0.0, 1.0) };
    } else if material.refracts_by.is_some()
        && (matches!(role, PropRole::Pane | PropRole::WatchGlass) || !material.may_be_metal())
    {
        let opacity = if role == PropRole::WatchGlass { WATCH_GLASS } else { SHEET_GLASS };
        return Surface { opacity: Some(opacity), ..Surface::plain(own.base_colour, 1.0, 0.05) };
    }
    let words = [material.name.as_str(), names[0], names[1]].map(Words::of);
    let named = words.iter().find_map(Words::metal);
    let named_metal = words[..2].iter().find_map(Words::named_as) == Some(NamedAs::Metal)
        || words.iter().any(Words::is_finding) && role != PropRole::Other;
    let (colour, polished) = (own.base_colour, Surface::from(named.unwrap_or(METALS[0])));
    let grey = saturation(colour) < 0.15;
    if let Some(gem) = opaque_gem(material, names) {
        return Surface::of_gem(&gem);
    } else if let Some(metal) = miscoloured_metal(material) {
        let is_metallic = material.finish_stated && own.metallic >= 0.5;
        return Surface { roughness: if is_metallic { own.roughness } else { polished.roughness }, ..metal.into() };
    } else if material.finish_stated || own.texture.is_some() || own.opacity.is_some() && !named_metal {
        return own.clone();
    } else if !material.defined || role == PropRole::LayerColoured && !has_a_metals_colour(colour) {
        return polished;
    }
    // Black is the colour of a CAD layer that nobody has given a material.
    let looks_metal = matches!(role, PropRole::Jewellery | PropRole::LayerColoured)
        && (colour.x > 0.3 && (grey || is_warm(colour)) || colour == Vec3::ZERO);
    if !(named_metal || looks_metal) {
        return own.clone();
    }
    let polished = Surface::from(named.or(Metal::named("white-gold")).unwrap_or(METALS[0]));
    if is_warm(colour) && saturation(colour) > MAX_METAL_SATURATION {
        return Surface::from(named.unwrap_or(METALS[0]));
    }
    if grey { polished } else { Surface { base_colour: colour, ..polished } }
}

/// The opaque gem that a part's material, name or layer mentions, in the material's colour if it has one.
pub(super) fn opaque_gem(material: &Material, names: [&str; 2]) -> Option<Gem> {
    let (words, colour) = ([&material.name, names[0], names[1]].map(Words::of), material.surface.base_colour);
    let is_metal = words[..2].iter().find_map(Words::named_as) == Some(NamedAs::Metal);
    let mut gem =
        words.iter().find_map(Words::opaque_gem).filter(|_| !is_metal && material.surface.texture.is_none())?;
    let is_unset = saturation(colour) < 0.15 && colour.x > LIGHTEST_GREY;
    if !is_unset && !colour.abs_diff_eq(gem.absorption.shown(), 1e-3) {
        gem.absorption = Absorption::showing(colour);
    }
    Some(gem)
}

/// The alloy that a material is named as, if its colour is none that a metal has. CAD programs keep a metal's colour in
/// its reflection, and leave the diffuse colour dark.
pub(super) fn miscoloured_metal(material: &Material) -> Option<Metal> {
    let (words, Surface { base_colour: colour, texture, .. }) = (Words::of(&material.name), &material.surface);
    let is_plain = material.defined && material.refracts_by.is_none() && texture.is_none() && !words.names_a_coating();
    words.metal().filter(|_| is_plain && !has_a_metals_colour(*colour) && words.named_as() == Some(NamedAs::Metal))
}

/// Whether a material that is named as metal has a flat colour that no metal has, as CAD programs give their layers.
pub(super) fn is_layer_coloured_metal(material: &Material) -> bool {
    let (words, own) = (Words::of(&material.name), &material.surface);
    let is_flat = material.defined && !material.finish_stated && own.metallic < 0.5 && own.texture.is_none();
    is_flat
        && saturation(own.base_colour) > 0.5
        && !has_a_metals_colour(own.base_colour)
        && words.named_as() == Some(NamedAs::Metal)
        && words.metal().is_none()
        && !words.names_a_coating()
}

/// The best-known gem of a saturated colour's hue.
fn gem_of_colour(colour: Vec3) -> Option<&'static Species> {
    let Vec3 { x: red, y: green, z: blue } = colour;
    let hue = (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    Species::named(match hue as u32 {
        _ if saturation(colour) < 0.5 => return None,
        15..75 => "citrine",
        75..170 => "emerald",
        170..205 => "aquamarine",
        205..255 => "sapphire",
        255..315 => "amethyst",
        _ => "ruby",
    })
}
