//! Recognises a glTF's stones by their materials.

use crate::{Gemstone, baking::Original};
use bevy::{gltf::GltfMaterialName, prelude::*};
use gemcube_model::{Absorption, Gem, Species};

/// Window glass and a watch's crystal have a lower index of refraction.
const MIN_UNNAMED_IOR: f32 = 1.53;

type Found<'a> = (Entity, &'a MeshMaterial3d<StandardMaterial>, Option<&'a GltfMaterialName>);
type IsNew = (
    Added<MeshMaterial3d<StandardMaterial>>,
    Or<(With<GltfMaterialName>, With<bevy::gltf::GltfMeshName>)>,
    Without<Gemstone>,
    Without<Original>,
);

pub fn find_stones(mut commands: Commands, meshes: Query<Found, IsNew>, materials: Res<Assets<StandardMaterial>>) {
    for (entity, material, name) in &meshes {
        if let Some(gem) =
            materials.get(material).and_then(|material| gem_of(material, name.map_or("", |name| &name.0)))
        {
            commands.entity(entity).try_insert(Gemstone::of(gem));
        }
    }
}

/// The gem of a transmissive material with a gem's index, or of any material whose name is just a gem's.
fn gem_of(material: &StandardMaterial, name: &str) -> Option<Gem> {
    let name = name.to_lowercase();
    let says_more = |word: &&str| !["", "gem", "stone", "material"].contains(word);
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphabetic()).filter(says_more).collect();
    let clear = |name: &str| Gem::named(name).filter(|gem| !gem.is_opaque());
    let whole = clear(&words.join("-"));
    if material.specular_transmission < 0.5 || material.ior < MIN_UNNAMED_IOR {
        return whole;
    }
    let named = whole.or_else(|| words.into_iter().find_map(clear));
    let linear = |colour: Color| gemcube_bake::glam::Vec3::from(colour.to_linear().to_f32_array_no_alpha());
    let inside = -linear(material.attenuation_color).map(|share| share.max(1e-6).ln()) / material.attenuation_distance;
    let own = if inside.max_element() > 0.0 {
        Absorption::PerWorldLength(inside)
    } else {
        Absorption::showing(linear(material.base_color))
    };
    let mut gem = named.unwrap_or_else(|| Species::most_like(material.ior, own.coefficients()).gem());
    gem.ior = material.ior;
    if named.is_none() || own.coefficients().max_element() > 0.0 {
        gem.absorption = own;
    }
    Some(gem)
}

#[test]
fn a_stone_is_told_by_its_index_or_its_name_and_glass_and_gold_are_not() {
    let clear = |ior| StandardMaterial { specular_transmission: 1.0, ior, ..default() };
    let name = |material: &StandardMaterial, name| gem_of(material, name).and_then(|gem| gem.name());
    assert_eq!([name(&clear(2.42), ""), name(&default(), "Ruby.001")], [Some("diamond"), Some("ruby")]);
    let gold = StandardMaterial { metallic: 1.0, ..default() };
    assert_eq!(
        [
            name(&clear(1.5), "Window"),
            name(&gold, "diamond setting"),
            name(&default(), "pearl"),
            name(&default(), "emerald_velvet")
        ],
        [None; 4]
    );
}
