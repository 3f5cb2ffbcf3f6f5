//! The materials that get drawn: the file's, under the user's overrides.

use crate::{
    InclusionSet,
    cut::MIN_BRILLIANT_IOR,
    material::{
        Absorption, Gem, Metal, SPECIES, Species, Surface,
        spectrum::{self, BandFit},
    },
    options::{Ior, Materials, PartChoice},
    scene::{Scene, Stone},
    shape::Axes,
    wording::{how_to_get_a_stone, setting},
};
use glam::{EulerRot, Mat3, Vec3};
use std::collections::HashMap;

/// The indices for red and blue each differ from green's by this fraction of the dispersion (the B to G interval).
pub const CHANNEL_SPREAD: f32 = 0.3;

/// One stone's optics, in its unit space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoneOptics {
    /// The stone's gem, with any override of its colour, but without overrides of its index or dispersion.
    pub gem: Gem,
    /// The species whose specific gravity gives the stone's weight: the gem's own or, for a gem that has no species or
    /// is given another index, the species nearest in index.
    pub weighed_as: &'static Species,
    /// The refractive indices for red, green and blue.
    pub ior: Vec3,
    /// Beer–Lambert coefficients per radius.
    pub absorption: Vec3,
    /// For a clear gem that is drawn by its spectrum: what takes the place of `absorption` along a path.
    pub bands: Option<BandFit>,
    /// The crystal's axes, as columns. The third is the optic axis.
    pub crystal_axes: Mat3,
    /// For a pleochroic gem: the coefficients of each axis. `absorption` holds their mean.
    pub pleochroism: Option<Mat3>,
    /// The radiance that a half width of path emits in the UV room.
    pub fluorescence: Vec3,
    /// The fraction of saturation that the stone loses to its polish grade.
    pub haze: f32,
    pub inclusions: InclusionSet,
}

impl StoneOptics {
    /// The difference in index between the Fraunhofer B and G lines, after any override.
    pub fn dispersion(&self) -> f32 {
        (self.ior.z - self.ior.x) / (2.0 * CHANNEL_SPREAD)
    }

    /// The linear colour that a stone of this shape shows face up.
    pub fn shown_colour(&self, shape: &crate::Shape) -> Vec3 {
        Absorption::PerHalfWidth(self.absorption / shape.half_widths_per_radius()).shown()
    }
}

/// The optics of each of the scene's stones, in daylight.
pub fn stone_optics(scene: &Scene, materials: &Materials) -> Vec<StoneOptics> {
    stone_optics_under(scene, materials, spectrum::DAYLIGHT_KELVIN)
}

/// Each stone's gem. A choice for all stones passes over a model's own pearls and cabochons.
pub fn stone_gems(scene: &Scene, materials: &Materials) -> Vec<Gem> {
    let for_part = by_part(scene, &materials.part_gem);
    let for_all = |stone: &Stone| materials.gem.filter(|_| !scene.is_opaque_as_modelled(stone));
    scene
        .stones
        .iter()
        .map(|stone| for_part.get(&stone.part).copied().or(for_all(stone)).unwrap_or(stone.material))
        .collect()
}

/// Whether the scene's largest clear stone has so low an index that it needs a coloured stone's light.
pub fn has_coloured_stones(scene: &Scene, materials: &Materials) -> bool {
    scene.largest_clear_stone(materials, |_| true).is_some_and(|number| {
        let ior = match materials.ior {
            Some(Ior::Single(ior)) => ior,
            Some(Ior::PerChannel(ior)) => ior.y,
            None => stone_gems(scene, materials)[number].ior,
        };
        ior < MIN_BRILLIANT_IOR
    })
}

/// The same as [`stone_optics`], in light of this colour temperature.
pub fn stone_optics_under(scene: &Scene, materials: &Materials, kelvin: f32) -> Vec<StoneOptics> {
    let (for_part, colours) = (by_part(scene, &materials.part_gem), by_part(scene, &materials.part_colour));
    let (mut banded, unchanged) = (HashMap::new(), Materials::default());
    let optics = scene.stones.iter().zip(stone_gems(scene, materials)).map(|(stone, mut gem)| {
        let materials = if gem.is_opaque() && scene.is_opaque_as_modelled(stone) { &unchanged } else { materials };
        let showing = |colour: &crate::options::Srgb| Absorption::showing(colour.linear());
        gem.absorption = (colours.get(&stone.part).map(showing))
            .or(materials.absorption.map(|coefficients| Absorption::PerWorldLength(coefficients.as_vec3())))
            .or(materials.colour.as_ref().map(showing))
            .unwrap_or(gem.absorption);
        // A colour from the file or the user replaces the species' own, along with its bands and pleochroism.
        let natural = gem.species.filter(|species| species.gem().absorption == gem.absorption);
        let spectral = natural.filter(|species| !species.bands.is_empty()).map(|&Species { name, bands, .. }| {
            *banded.entry(name).or_insert_with(|| (spectrum::shift_under(bands, kelvin), BandFit::of(bands, kelvin)))
        });
        let shifted = |(shift, _)| Absorption::PerHalfWidth(Vec3::ZERO.max(gem.absorption.coefficients() + shift));
        let (absorption, graded) = (spectral.map_or(gem.absorption, shifted), materials.colour_grade.absorption());
        let spread = CHANNEL_SPREAD * materials.dispersion.unwrap_or(gem.dispersion) * Vec3::new(-1.0, 0.0, 1.0);
        let ior = match materials.ior.unwrap_or(Ior::Single(gem.ior)) {
            Ior::Single(ior) => ior + spread,
            Ior::PerChannel(ior) => ior,
        };
        let shape = &scene.shapes[stone.shape];
        let per_radius = shape.half_widths_per_radius();
        let body = match absorption {
            Absorption::PerHalfWidth(sigma) => sigma * per_radius,
            Absorption::PerWorldLength(sigma) => sigma * scene.world_from_unit(stone).x_axis.length() as f32,
        };
        let species: &Species = gem.species.unwrap_or(&SPECIES[0]);
        StoneOptics {
            gem,
            weighed_as: (gem
                .species
                .filter(|_| materials.ior.is_none() || materials.gem.is_some() || for_part.contains_key(&stone.part)))
            .unwrap_or_else(|| Species::most_like(ior.y, body)),
            ior: ior.max(Vec3::ONE),
            absorption: (body + graded * per_radius).min(Vec3::splat(1e4)),
            bands: spectral
                .filter(|_| gem.scattering == 0.0)
                .map(|(_, fit)| BandFit { absorption: fit.absorption + graded, ..fit }),
            crystal_axes: crystal_axes(shape.axes, materials),
            pleochroism: natural
                .and_then(|species| species.pleochroism)
                .map(|colours| Mat3::from_cols_array_2d(&colours) * per_radius),
            fluorescence: Vec3::from(species.fluorescence) * materials.fluorescence.strength(),
            haze: materials.polish.haze(),
            inclusions: species.inclusions,
        }
    });
    optics.collect()
}

/// The crystal's axes in the shape's space. Unrotated, they lie along the stone's length, width and table normal.
fn crystal_axes(axes: Axes, materials: &Materials) -> Mat3 {
    let [x, y, z] = materials.crystal_axes.as_vec3().to_array().map(f32::to_radians);
    let [along, up] = [axes.along, axes.up].map(|axis| axis.as_vec3());
    let shape_from_stone = Mat3::from_cols(along, up, along.cross(up));
    shape_from_stone * Mat3::from_euler(EulerRot::XYZEx, x, y, z) * Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y)
}

/// The metal override, if any, for each of the scene's props. An override for all metal skips what is plainly not
/// metal, such as a pearl or a floor.
pub fn prop_metals(scene: &Scene, materials: &Materials) -> Vec<Option<Metal>> {
    let (metals, is_metal) = (by_part(scene, &materials.part_metal), scene.metal_test());
    scene
        .props
        .iter()
        .map(|prop| metals.get(&prop.part).copied().or(materials.metal.filter(|_| is_metal(prop))))
        .collect()
}

/// The surface of each of the scene's props, after the overrides of metal, colour and finish.
pub fn prop_surfaces(scene: &Scene, materials: &Materials) -> Vec<Surface> {
    let (finishes, colours) = (by_part(scene, &materials.part_finish), by_part(scene, &materials.part_colour));
    let is_metal = scene.metal_test();
    let surfaces = scene.props.iter().zip(prop_metals(scene, materials)).map(|(prop, metal)| {
        let mut surface = metal.map_or_else(|| prop.surface.clone(), Surface::from);
        if let Some(colour) = colours.get(&prop.part) {
            (surface.base_colour, surface.texture, surface.name) = (colour.linear(), None, String::new());
        }
        let finish =
            finishes.get(&prop.part).copied().or(materials.finish.filter(|_| is_metal(prop) || metal.is_some()));
        finish.into_iter().fold(surface, Surface::finished)
    });
    surfaces.collect()
}

/// A note for each material override that changes nothing in this scene.
pub fn idle_materials(scene: &Scene, materials: &Materials) -> Vec<String> {
    let has_gems = !scene.stones.is_empty() || scene.props.iter().any(|prop| prop.surface.is_gem());
    let no_stone = (materials.gem.is_some() && !has_gems)
        .then(|| format!("{} has no effect, since there is no stone. {}", setting("gem"), how_to_get_a_stone()));
    let has_metal = scene.metal_props().next().is_some();
    let for_metal = [("metal", materials.metal.is_some()), ("finish", materials.finish.is_some())];
    let no_metal =
        (for_metal.into_iter().filter(|&(_, is_chosen)| is_chosen && !has_metal && materials.part_metal.is_empty()))
            .map(|(key, _)| format!("{} has no effect, since there is no metal", setting(key)));
    let is_directed = |own: &StoneOptics| own.pleochroism.is_some() || own.gem.birefringence != 0.0;
    let no_axes = (materials.crystal_axes != glam::DVec3::ZERO
        && !stone_optics(scene, materials).iter().any(is_directed))
    .then(|| format!("{} has no effect, since no stone is pleochroic or doubling", setting("crystal-axes")));
    let finished = by_part(scene, &materials.part_finish);
    let on_stone = (scene.stones.iter().any(|stone| finished.contains_key(&stone.part)))
        .then(|| format!("{} has no effect on a stone", setting("part-finish")));
    let (gems, metals) = (by_part(scene, &materials.part_gem), by_part(scene, &materials.part_metal));
    let colours = by_part(scene, &materials.part_colour);
    let every_stone = |has_its_own: &dyn Fn(usize) -> bool| {
        !scene.stones.is_empty() && scene.stones.iter().all(|stone| has_its_own(stone.part))
    };
    let is_other_metal = |prop: &crate::Prop| metals.get(&prop.part).is_some_and(|&own| Some(own) != materials.metal);
    let hidden = [
        (
            "gem",
            materials.gem.is_some()
                && every_stone(&|part| gems.get(&part).is_some_and(|&own| Some(own) != materials.gem)),
        ),
        ("colour", materials.colour.is_some() && every_stone(&|part| colours.contains_key(&part))),
        ("metal", materials.metal.is_some() && has_metal && scene.metal_props().all(is_other_metal)),
    ];
    let hidden = hidden.into_iter().filter(|&(_, is_hidden)| is_hidden).map(|(key, _)| {
        format!("{} has no effect, since {} gives each part its own", setting(key), setting(&format!("part-{key}")))
    });
    let unknown = materials.selectors().filter_map(|selector| scene.select_parts(selector).err());
    no_stone
        .into_iter()
        .chain(no_metal)
        .chain(hidden)
        .chain(no_axes)
        .chain(on_stone)
        .chain(unknown.map(|error| error.to_string()))
        .collect()
}

/// Maps each selected part's number to its chosen value. Later choices win.
fn by_part<T: Copy>(scene: &Scene, choices: &[PartChoice<T>]) -> HashMap<usize, T> {
    let parts =
        |choice: &PartChoice<T>| scene.parts_matching(&choice.part).into_iter().zip(std::iter::repeat(choice.value));
    choices.iter().flat_map(parts).collect()
}
