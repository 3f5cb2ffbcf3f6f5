//! The materials that a page can switch to without a new export.

use super::offers::Offer;
use anyhow::Result;
use gemcube_core::Settings;
use gemcube_model::{
    Gem, Metal, Scene, Shape, Surface,
    options::{Finish, Item, Materials, PartChoice},
    stone_optics_under,
};
use gemcube_shaders::{
    Conditions,
    layout::{Optics, unpadded},
};
use glam::Vec3;
use serde_json::{Map, Value, json};
use std::{collections::BTreeMap, sync::Arc};
use strum::VariantArray;

/// Every gem, metal and finish that a page can choose, keyed by its name in the element's attributes, in lower case.
pub fn table(scene: &Scene, settings: &Settings, offers: &[Offer], conditions: &Conditions) -> Result<Value> {
    let materials = &settings.materials;
    let mut gems = Map::new();
    let own = materials.own_gem.iter().map(|own| own.name.as_str());
    let names = Gem::all().filter_map(|gem| gem.name()).chain(own).chain(offered(offers, "gem"));
    for name in names {
        let gem: Gem = parsed(materials, "gem", name)?;
        let entry =
            scene.shapes.first().filter(|_| !gem.is_opaque()).map(|shape| gem_entry(shape, gem, settings, conditions));
        gems.extend(entry.map(|entry| (name.to_lowercase(), entry)));
    }
    let own = materials.own_metal.iter().map(|own| own.name.as_str());
    let metal = |name: &str| {
        Ok((name.to_lowercase(), surface_entry(&Surface::from(parsed::<Metal>(materials, "metal", name)?))))
    };
    let metals = Metal::all().map(|metal| metal.name()).chain(own).chain(offered(offers, "metal")).map(metal);
    let finish =
        |&finish: &Finish| (finish.to_string(), surface_entry(&Surface::plain(Vec3::ONE, 1.0, 0.0).finished(finish)));
    Ok(json!({
        "gem": gems,
        "metal": metals.collect::<Result<Map<_, _>>>()?,
        "finish": Finish::VARIANTS.iter().map(finish).collect::<Map<_, _>>(),
    }))
}

fn offered<'a>(offers: &'a [Offer], kind: &'a str) -> impl Iterator<Item = &'a str> {
    offers.iter().filter(move |offer| offer.kind == kind).flat_map(|offer| offer.names.iter().map(String::as_str))
}

pub(super) fn parsed<T: Item>(materials: &Materials, key: &str, name: &str) -> Result<T> {
    T::from_json(&gemcube_model::options::spelled_out(materials, key, &name.into())).map_err(anyhow::Error::msg)
}

/// The fields of the material record that a gem decides, with absorption per half width. The look's colour and
/// fluorescence grades apply, and its colour and index overrides do not.
fn gem_entry(shape: &Arc<Shape>, gem: Gem, settings: &Settings, conditions: &Conditions) -> Value {
    let mut materials = Materials::default();
    (materials.colour_grade, materials.fluorescence) =
        (settings.materials.colour_grade, settings.materials.fluorescence);
    let stone = stone_optics_under(&Scene::of_stone(shape.clone(), gem), &materials, settings.light.kelvin())[0];
    let optics = Optics::new(&stone, shape, conditions);
    json!({
        "ior": optics.ior,
        "absorption": optics.absorption / optics.half_widths_per_radius,
        "crystal_absorption": unpadded(optics.crystal_absorption).as_mat3() / optics.half_widths_per_radius,
        "band_spread": optics.band_spread,
        "emission": optics.emission,
        "birefringence": [optics.birefringence],
        "first_inclusion": [optics.first_inclusion],
        "inclusions_end": [optics.inclusions_end],
    })
}

fn surface_entry(surface: &Surface) -> Value {
    json!({ "colour": surface.base_colour, "roughness": surface.roughness, "pattern": surface.pattern as u32 })
}

/// For each kind of choice, the parts that have their own, and so ignore a choice for the whole piece.
pub fn named_parts(scene: &Scene, materials: &Materials) -> BTreeMap<&'static str, Vec<usize>> {
    fn parts<T>(scene: &Scene, choices: &[PartChoice<T>]) -> Vec<usize> {
        choices.iter().flat_map(|choice| scene.parts_matching(&choice.part)).collect()
    }
    let Materials { part_gem, part_metal, part_finish, .. } = materials;
    [("gem", parts(scene, part_gem)), ("metal", parts(scene, part_metal)), ("finish", parts(scene, part_finish))].into()
}
