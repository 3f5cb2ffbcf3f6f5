//! The materials that get drawn: the file's, under the user's overrides.

use super::{Ior, PartChoice, Parts, Settings, Triple, gem_named, metal_named};
use crate::scene::{Absorption, Axes, GEMS, Gem, Scene, Surface};
use anyhow::Result;
use glam::{EulerRot, Mat3, Vec3};
use std::collections::HashMap;

/// A display's red and blue each lie this share of the B to G interval from its green.
pub const CHANNEL_SPREAD: f32 = 0.3;

/// One stone's optics, in its unit space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoneOptics {
    pub gem: Option<&'static Gem>,
    /// For red, green and blue.
    pub ior: Vec3,
    /// Beer–Lambert coefficients per radius.
    pub absorption: Vec3,
    /// For a pleochroic gem: its crystal axes, and the coefficients of each. `absorption` holds their mean.
    pub crystal: Option<[Mat3; 2]>,
    /// The radiance that a half width of path gives in the UV room.
    pub fluorescence: Vec3,
}

impl Settings {
    /// For each of the scene's stones.
    pub fn stone_optics(&self, scene: &Scene) -> Result<Vec<StoneOptics>> {
        let for_all = self.stones.gem.as_deref().map(gem_named).transpose()?;
        let for_part = by_part(scene, &self.parts.part_gem, gem_named)?;
        let optics = scene.stones.iter().map(|stone| {
            let mut material = for_part.get(&stone.part).copied().or(for_all).map_or(stone.material, Gem::material);
            if let Some(colour) = self.stones.colour {
                material.absorption = Absorption::showing(colour.linear());
            }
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
            let per_radius = (2.0 * shape.mesh.radius() / shape.axes.width) as f32;
            let body = match material.absorption {
                Absorption::PerHalfWidth(sigma) => sigma * per_radius,
                Absorption::PerWorldLength(sigma) => sigma * scene.world_from_unit(stone).x_axis.length() as f32,
            };
            // A colour from the file or the user takes the place of the crystal's own.
            let natural = material.gem.filter(|gem| gem.material().absorption == material.absorption);
            let crystal = natural
                .and_then(|gem| gem.pleochroism)
                .map(|colours| [self.crystal_axes(shape.axes), Mat3::from_cols_array_2d(&colours) * per_radius]);
            StoneOptics {
                gem: material.gem,
                ior: ior.max(Vec3::ONE),
                absorption: (body + self.grades.colour_grade.absorption() * per_radius).min(Vec3::splat(1e4)),
                crystal,
                fluorescence: Vec3::from(material.gem.unwrap_or(&GEMS[0]).fluorescence)
                    * self.grades.fluorescence.strength(),
            }
        });
        Ok(optics.collect())
    }

    /// Unturned, they lie along the stone's length, its width and its table's normal.
    fn crystal_axes(&self, axes: Axes) -> Mat3 {
        let [x, y, z] = self.stones.crystal_axes.0.as_vec3().to_array().map(f32::to_radians);
        let [along, up] = [axes.along, axes.up].map(|axis| axis.as_vec3());
        let shape_from_stone = Mat3::from_cols(along, up, along.cross(up));
        shape_from_stone * Mat3::from_euler(EulerRot::XYZEx, x, y, z) * Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y)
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
