//! The materials that get drawn: the file's, under the user's overrides.

use super::{Ior, PartChoice, Parts, Settings, Triple, gem_named, metal_named};
use crate::scene::{Absorption, Gem, Scene, Surface};
use anyhow::Result;
use glam::Vec3;
use std::collections::HashMap;

/// A display's red and blue each lie this share of the B to G interval from its green.
const CHANNEL_SPREAD: f32 = 0.3;

/// One stone's optics, in its unit space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoneOptics {
    pub gem: Option<&'static Gem>,
    /// For red, green and blue.
    pub ior: Vec3,
    /// Beer–Lambert coefficients per radius.
    pub absorption: Vec3,
}

impl Settings {
    /// For each of the scene's stones.
    pub fn stone_optics(&self, scene: &Scene) -> Result<Vec<StoneOptics>> {
        let for_all = self.stones.gem.as_deref().map(gem_named).transpose()?;
        let for_part = by_part(scene, &self.parts.part_gem, gem_named)?;
        let optics = scene.stones.iter().map(|stone| {
            let mut material = for_part.get(&stone.part).copied().or(for_all).map_or(stone.material, Gem::material);
            if let Some(Triple(coefficients)) = self.stones.absorption {
                material.absorption = Absorption::PerWorldLength(coefficients.as_vec3());
            }
            let spread =
                CHANNEL_SPREAD * self.stones.dispersion.unwrap_or(material.dispersion) * Vec3::new(-1.0, 0.0, 1.0);
            let ior = match self.stones.ior.unwrap_or(Ior::Single(material.ior)) {
                Ior::Single(ior) => ior + spread,
                Ior::PerChannel(ior) => ior,
            };
            let shape = &scene.shapes[stone.shape];
            let absorption = match material.absorption {
                Absorption::PerHalfWidth(sigma) => sigma * (2.0 * shape.mesh.radius() / shape.axes.width) as f32,
                Absorption::PerWorldLength(sigma) => sigma * scene.world_from_unit(stone).x_axis.length() as f32,
            };
            StoneOptics { gem: material.gem, ior: ior.max(Vec3::ONE), absorption: absorption.min(Vec3::splat(1e4)) }
        });
        Ok(optics.collect())
    }

    /// For each of the scene's props. `--metal` spares what is plainly not metal, such as a pearl or a box.
    pub fn prop_surfaces(&self, scene: &Scene) -> Result<Vec<Surface>> {
        let for_all = self.parts.metal.as_deref().map(metal_named).transpose()?;
        let for_part = by_part(scene, &self.parts.part_metal, metal_named)?;
        let has_metal = scene.props.iter().any(|prop| prop.surface.metallic >= 0.5);
        let surfaces = scene.props.iter().map(|prop| {
            let metal =
                for_part.get(&prop.part).copied().or(for_all.filter(|_| prop.surface.metallic >= 0.5 || !has_metal));
            metal.map_or_else(|| prop.surface.clone(), |metal| metal.surface())
        });
        Ok(surfaces.collect())
    }
}

impl Parts {
    /// Each part that is forced to be a stone or not. Later entries win.
    pub fn roles(&self) -> Vec<(String, bool)> {
        let gems = self.part_gem.iter().map(|choice| (choice.part.clone(), true));
        let metals = self.part_metal.iter().map(|choice| (choice.part.clone(), false));
        let stones = self.stone.iter().map(|part| (part.clone(), true));
        let others = self.not_stone.iter().map(|part| (part.clone(), false));
        gems.chain(metals).chain(stones).chain(others).collect()
    }
}

fn by_part<T: Copy>(scene: &Scene, choices: &[PartChoice], named: fn(&str) -> Result<T>) -> Result<HashMap<usize, T>> {
    let mut chosen = HashMap::new();
    for choice in choices {
        let value = named(&choice.name)?;
        chosen.extend(scene.parts_matching(&choice.part).into_iter().map(|part| (part, value)));
    }
    Ok(chosen)
}
