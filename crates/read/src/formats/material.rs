//! A material, as the file states it.

use super::mapping::Mapping;
use gemcube_model::{Absorption, Gem, Opacity, Surface, options::Srgb};
use glam::Vec3;
use image::RgbaImage;
use std::sync::Arc;

/// A surface that is more opaque than this is not meant as glass.
pub(crate) const NEARLY_OPAQUE: f32 = 0.95;
/// No bare metal of a jeweller's is darker.
const DARKEST_METAL: f32 = 0.45;
/// A diffuse colour this dark is left so that only the reflection or the filter shows.
const UNUSED_DIFFUSE: f32 = 0.1;
const POLISH: f32 = 0.08;

#[derive(Clone)]
pub(crate) struct Material {
    pub name: String,
    /// Whether the file describes the material, and does not only name it or leave it out.
    pub defined: bool,
    pub surface: Surface,
    /// Whether someone chose the metalness and roughness, so that they are not an exporter's defaults.
    pub finish_stated: bool,
    /// The extension or property which says that the material transmits light.
    pub refracts_by: Option<&'static str>,
    /// Whether the material is alpha blended, which is how older files fake glass.
    pub see_through: bool,
    /// The very gem, where a program has named one of ours.
    pub gem: Option<Gem>,
    /// Whether a program has said that it is opaque, so that no exporter can have lost its clearness.
    pub is_given_opaque: bool,
    pub ior: Option<f32>,
    pub dispersion: Option<Dispersion>,
    pub absorption: Option<Absorption>,
    /// The colour that a stone takes in place of the base colour: a transmission filter, or its part of the texture.
    pub body_colour: Option<Vec3>,
    /// A linear map whose red scales the transmission.
    pub transmission_map: Option<Arc<RgbaImage>>,
    /// Whether an exporter has dropped all of the material but its name.
    pub is_emptied: bool,
    pub mapping: Mapping,
}

#[derive(Clone, Copy)]
pub(crate) enum Dispersion {
    /// The gemmologist's interval, from B to G.
    Interval(f32),
    /// The interval divided by n − 1, as an Abbe number gives it. It is resolved once the stone's index is known.
    Relative(f32),
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            defined: false,
            surface: Surface::plain(Vec3::ONE, 1.0, 1.0),
            finish_stated: false,
            refracts_by: None,
            see_through: false,
            gem: None,
            is_given_opaque: false,
            ior: None,
            dispersion: None,
            absorption: None,
            body_colour: None,
            transmission_map: None,
            is_emptied: false,
            mapping: Mapping::default(),
        }
    }
}

impl Material {
    /// A matt dielectric, for a format that may give no more than a colour.
    pub fn coloured(name: &str, colour: Vec3) -> Self {
        let colour = if colour.is_finite() { colour.clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::ONE };
        let (name, surface) = (crate::file::printable(name), Surface::plain(colour, 0.0, 1.0));
        Self { name, defined: true, surface, ..Self::default() }
    }

    /// Sets the opacity. Exporters confuse opacity with transparency, so a prop that would vanish stays opaque.
    pub(super) fn set_opacity(&mut self, factor: f32) {
        self.see_through |= factor < NEARLY_OPAQUE;
        self.surface.opacity = (0.02..NEARLY_OPAQUE).contains(&factor).then_some(Opacity { factor, cutoff: None });
    }

    /// Sets the colour of transmitted light. Exporters give a grey one to opaque materials too, so that counts only on
    /// one that is see-through and has no diffuse colour.
    pub(super) fn set_filter(&mut self, colour: Vec3) {
        let colour = colour.clamp(Vec3::ZERO, Vec3::ONE);
        let is_only_colour = self.see_through && self.has_no_diffuse() && colour.max_element() > 0.5;
        if colour.is_finite() && (saturation(colour) > 0.1 || is_only_colour) {
            (self.body_colour, self.see_through) = (Some(colour), true);
        }
    }

    /// Makes the material a polished metal of this colour, if that is all the colour that it has.
    pub(super) fn set_reflection(&mut self, colour: Vec3) {
        let is_tinted = saturation(colour) > 0.15 && saturation(self.surface.base_colour) < 0.15;
        let is_bright = colour.is_finite() && colour.max_element() > DARKEST_METAL;
        if is_bright && !self.see_through && (self.has_no_diffuse() || is_tinted) {
            (self.surface, self.finish_stated) = (Surface::plain(colour.min(Vec3::ONE), 1.0, POLISH), true);
        }
    }

    /// Takes a Phong highlight for the reflection if it is golden. A white one is on black plastic too.
    pub(super) fn set_highlight(&mut self, colour: Vec3) {
        if is_golden(colour) && saturation(colour) > 0.15 && self.has_no_diffuse() {
            self.set_reflection(colour);
        }
    }

    pub fn is_pearl_white(&self) -> bool {
        let Surface { base_colour, metallic, roughness, .. } = self.surface;
        self.finish_stated
            && metallic < 0.5
            && roughness < 0.5
            && base_colour.max_element() > 0.6
            && saturation(base_colour) < 0.4
    }

    fn has_no_diffuse(&self) -> bool {
        self.surface.base_colour.max_element() < UNUSED_DIFFUSE
    }

    /// Whether the material is metallic, and so may be metal even if it is said to transmit.
    pub fn may_be_metal(&self) -> bool {
        self.surface.metallic >= 0.5 && self.refracts_by != Some(super::gltf::WEBGI)
    }

    pub(super) fn set_finish(&mut self, metallic: f64, roughness: f64) {
        let share = |value: f64| if value.is_finite() { value.clamp(0.0, 1.0) as f32 } else { 1.0 };
        (self.surface.metallic, self.surface.roughness) = (share(metallic), share(roughness));
        self.finish_stated = is_chosen_finish(self.surface.metallic, self.surface.roughness);
    }
}

/// Whether a finish is neither glTF's default nor Blender's.
pub(super) fn is_chosen_finish(metallic: f32, roughness: f32) -> bool {
    roughness < 1.0 && (metallic, roughness) != (0.0, 0.5)
}

pub(crate) fn saturation(colour: Vec3) -> f32 {
    if colour.max_element() < 0.02 { 0.0 } else { 1.0 - colour.min_element() / colour.max_element() }
}

/// Converts sRGB, from 0 to 1, to linear RGB.
pub(super) fn from_srgb(colour: Vec3) -> Vec3 {
    Srgb((255.0 * colour).round().as_u8vec3().into()).linear()
}

/// Whether a colour is warm, as gold and copper are.
pub(crate) fn is_warm(colour: Vec3) -> bool {
    colour.x >= colour.y && colour.y >= colour.z && colour.y > 0.3 * colour.x
}

fn is_golden(colour: Vec3) -> bool {
    let [green, blue] = [colour.y, colour.z].map(|channel| channel / colour.x);
    // Copper lies at one side of the golds, and green gold at the other.
    (0.2..1.0).contains(&blue) && (0.15 + 0.7 * blue..0.665 + 0.38 * blue).contains(&green)
}

pub(crate) fn has_a_metals_colour(colour: Vec3) -> bool {
    colour.max_element() > DARKEST_METAL && (is_golden(colour) || saturation(colour) < 0.15)
}
