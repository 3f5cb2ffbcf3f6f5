//! A file's material, and what it becomes on a stone or on a prop.

use super::names::{NamedGem, Says, Words};
use crate::scene::{Absorption, GEMS, Gem, GemMaterial, METALS, Metal, Surface};
use glam::Vec3;

/// The indices that exporters write when nobody has set one.
const DEFAULT_IORS: [f32; 2] = [1.45, 1.5];

#[derive(Clone)]
pub(super) struct Material {
    pub name: String,
    /// The file describes it, and does not only name it or leave it out.
    pub defined: bool,
    pub surface: Surface,
    /// Someone chose how metallic and rough it is.
    pub finish_stated: bool,
    /// The extension which says that light passes through it.
    pub refracts_by: Option<&'static str>,
    /// It is blended over what lies behind, which is how older files fake glass.
    pub see_through: bool,
    pub ior: Option<f32>,
    pub dispersion: Option<f32>,
    pub absorption: Option<Absorption>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            defined: false,
            surface: Surface { base_colour: Vec3::ONE, metallic: 1.0, roughness: 1.0, texture: None },
            finish_stated: false,
            refracts_by: None,
            see_through: false,
            ior: None,
            dispersion: None,
            absorption: None,
        }
    }
}

impl Material {
    /// The optics of a stone: what the file states, then the gem that it names, then its colour.
    /// A material that the metal wears too says nothing about the stone.
    pub fn on_stone(&self, part_gem: Option<NamedGem>, also_on_metal: bool) -> GemMaterial {
        let words = Words::of(&self.name);
        if self.refracts_by.is_none() && (also_on_metal || words.says() == Some(Says::Metal)) {
            return part_gem.map_or_else(GemMaterial::diamond, NamedGem::material);
        }
        let named = words.gem().or(part_gem);
        let meant = |ior: &f32| match self.refracts_by {
            _ if DEFAULT_IORS.iter().any(|default| (ior - default).abs() < 1e-3) => {
                self.refracts_by.is_some() && named.is_none()
            }
            Some(_) => (1.01..=5.0).contains(ior),
            None => (1.4..=3.5).contains(ior),
        };
        let ior = self.ior.filter(meant);
        let tint = self.tint();
        let guessed = || ior.is_none().then(|| NamedGem::natural(tint.and_then(gem_of_colour).unwrap_or(&GEMS[0])));
        let named = named.or_else(guessed);
        let gem = named.map(|named| named.gem);
        let like = gem.unwrap_or_else(|| Gem::nearest(ior.unwrap_or_default()));
        let own_colour = named.map_or(Absorption::PerHalfWidth(Vec3::ZERO), |named| named.material().absorption);
        GemMaterial {
            gem,
            ior: ior.unwrap_or(like.ior),
            dispersion: self.dispersion.unwrap_or(like.dispersion),
            absorption: self.absorption.or(tint.map(Absorption::showing)).unwrap_or(own_colour),
        }
    }

    /// The base colour, where it is strong enough to be meant as the stone's. Its darkness is mostly a fake of depth.
    fn tint(&self) -> Option<Vec3> {
        let colour = self.surface.base_colour;
        let least = if self.refracts_by.is_some() { 0.1 } else { 0.35 };
        (saturation(colour) > least).then(|| colour / colour.max_element().powf(0.7))
    }

    /// The surface of a prop. Jewellery metal whose finish was lost on export gets a polish.
    pub fn on_prop(&self, part_name: &str, in_jewellery: bool) -> Surface {
        let (own, part) = (Words::of(&self.name), Words::of(part_name));
        let named = own.metal().or_else(|| part.metal());
        let opaque_gem = own.opaque_gem_colour().or_else(|| part.opaque_gem_colour());
        if !self.defined {
            let metal = named.unwrap_or(&METALS[0]).surface();
            return opaque_gem.map_or(metal.clone(), |base_colour| Surface { base_colour, metallic: 0.0, ..metal });
        }
        let colour = self.surface.base_colour;
        let grey = saturation(colour) < 0.15;
        let warm = colour.x >= colour.y && colour.y >= colour.z && colour.y > 0.3 * colour.x;
        // Black is the colour of a CAD layer that nobody has given a material.
        let looks_metal = in_jewellery && (colour.x > 0.3 && (grey || warm) || colour == Vec3::ZERO);
        let named_metal = own.says().or_else(|| part.says()) == Some(Says::Metal);
        let kept = self.finish_stated || self.surface.texture.is_some() || opaque_gem.is_some();
        if kept || !(named_metal || looks_metal) {
            return self.surface.clone();
        }
        let polished = named.or(Metal::named("white-gold")).unwrap_or(&METALS[0]).surface();
        if grey { polished } else { Surface { base_colour: colour, ..polished } }
    }
}

fn saturation(colour: Vec3) -> f32 {
    if colour.max_element() < 0.02 { 0.0 } else { 1.0 - colour.min_element() / colour.max_element() }
}

/// The best-known gem of a strong colour's hue.
fn gem_of_colour(colour: Vec3) -> Option<&'static Gem> {
    let Vec3 { x: red, y: green, z: blue } = colour;
    let hue = (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    Gem::named(match hue as u32 {
        _ if saturation(colour) < 0.5 => return None,
        15..75 => "citrine",
        75..170 => "emerald",
        170..205 => "aquamarine",
        205..255 => "sapphire",
        255..315 => "amethyst",
        _ => "ruby",
    })
}
