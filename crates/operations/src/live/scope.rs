//! The gem, the metal and the finish of all the parts, of a group or of one: what they are now, and changing them.

use super::parts::{Role, assign, chosen, matching};
use crate::{
    Gem, Metal, Overrides, Scene, Settings,
    options::{Finish, Item, PartChoice},
};
use gemcube_core::internal::SceneInternals;
use gemcube_measure::quote::MetalBasis;
use gemcube_model::{BAND, CENTRE, HEAD, Prop, Species};

/// A rougher surface than this is nearer to satin.
const MAX_POLISHED_ROUGHNESS: f32 = 0.25;
/// How many of a mesh's points tell where it lies. The panel asks in every frame.
const SAMPLED_POINTS: usize = 16;

/// The parts that a choice is for.
#[derive(Clone, Copy, Debug)]
pub enum Scope {
    /// Every stone, or all the metal.
    All,
    /// A named group of parts, such as [`CENTRE`] or [`BAND`].
    Group(&'static str),
    /// One part, by its number.
    Part(usize),
}

impl Scope {
    /// The parts whose material stands for the whole scope. For `All`, these are the `usual` group.
    fn parts(self, scene: &Scene, usual: &str) -> Vec<usize> {
        match self {
            Self::All => matching(scene, usual),
            Self::Group(group) => matching(scene, group),
            Self::Part(part) => vec![part],
        }
    }

    /// The gem of the parts in this scope, with the settings applied. A file's own gem counts as the one that it is
    /// weighed as.
    pub fn gem(self, scene: &Scene, Settings { materials, .. }: &Settings) -> Option<Gem> {
        let (part, model) = (self.parts(scene, CENTRE).first().copied(), scene.model());
        let species =
            |own: Gem| Species::of(&own).unwrap_or(Species::most_like(own.ior, own.absorption.coefficients()));
        let of_stone = model.stones.iter().find(|stone| Some(stone.part) == part).map(|stone| species(stone.material));
        let of_prop = || model.props.iter().find(|prop| Some(prop.part) == part)?.surface.gem;
        let own = of_stone.or_else(of_prop).map(Species::gem);
        part.and_then(|part| chosen(&materials.part_gem, scene, part).copied()).or(materials.gem).or(own)
    }

    /// The metal of the parts in this scope, with the settings applied. A file's own metal counts as the one that it is
    /// weighed as.
    pub fn metal(self, scene: &Scene, Settings { materials, .. }: &Settings) -> Option<Metal> {
        let Some(prop) = self.metal_prop(scene) else { return materials.metal };
        let own = || materials.metal.unwrap_or_else(|| MetalBasis::guess(scene.model(), prop).0);
        chosen(&materials.part_metal, scene, prop.part).copied().or(scene.model().metal_test()(prop).then(own))
    }

    /// The finish of the parts in this scope, with the settings applied. A file's own is known only if it is a polish.
    pub fn finish(self, scene: &Scene, Settings { materials, .. }: &Settings) -> Option<Finish> {
        let prop = self.metal_prop(scene)?;
        let is_polished = prop.surface.roughness < MAX_POLISHED_ROUGHNESS || materials.metal.is_some();
        let own = is_polished.then_some(Finish::Polished);
        chosen(&materials.part_finish, scene, prop.part).copied().or(materials.finish).or(own)
    }

    /// The prop that stands for the scope's metal. Until a choice has split a ring, the prop nearest to the centre stone
    /// stands for its head, and the farthest for its band and for all of it.
    fn metal_prop(self, scene: &Scene) -> Option<&Prop> {
        let (parts, model) = (self.parts(scene, BAND), scene.model());
        let stone = model.largest_stone(|_| true).map(|stone| model.world_from_unit(&model.stones[stone]).translation);
        let reach = |prop: &&Prop| {
            let points = &model.meshes[prop.mesh].positions;
            let some = points.iter().step_by(points.len() / SAMPLED_POINTS + 1);
            let placed = some.map(|point| prop.world_from_mesh.transform_point3(point.as_dvec3()));
            placed.map(|point| point.distance(stone.unwrap_or_default()).to_bits()).max()
        };
        let unsplit = || match self {
            Self::Part(_) => None,
            Self::Group(HEAD) => model.metal_props().min_by_key(reach),
            _ => model.metal_props().filter(|prop| prop.piece == 0).max_by_key(reach),
        };
        model.props.iter().find(|prop| parts.contains(&prop.part)).or_else(unsplit)
    }

    /// Gives a gem to the parts in this scope.
    pub fn set_gem(self, scene: &Scene, settings: &mut Settings, gem: Gem) {
        let materials = &mut settings.materials;
        // An earlier colour, absorption, index or dispersion would override the new gem's own.
        (materials.colour, materials.absorption, materials.ior, materials.dispersion) = Default::default();
        match self {
            Self::All => set_for_all(settings, "gem", &gem),
            Self::Group(group) => choose_for(&mut materials.part_gem, group, gem),
            Self::Part(part) => assign(settings, scene, part, Role::Gem(gem)),
        }
    }

    /// Gives a metal to the parts in this scope.
    pub fn set_metal(self, scene: &Scene, settings: &mut Settings, metal: Metal) {
        match self {
            Self::All => set_for_all(settings, "metal", &metal),
            Self::Group(group) => choose_for(&mut settings.materials.part_metal, group, metal),
            Self::Part(part) => assign(settings, scene, part, Role::Metal(metal)),
        }
    }

    /// Gives a finish to the parts in this scope.
    pub fn set_finish(self, settings: &mut Settings, finish: Finish) {
        match self {
            Self::All => set_for_all(settings, "finish", &finish),
            Self::Group(group) => choose_for(&mut settings.materials.part_finish, group, finish),
            Self::Part(part) => choose_for(&mut settings.materials.part_finish, &part.to_string(), finish),
        }
    }
}

/// Sets a material for every part, as the setting's flag would.
fn set_for_all(settings: &mut Settings, key: &str, value: &impl Item) {
    if let Ok(changed) = Overrides::default().with(key, value.to_json()).and_then(|flag| flag.over(settings.clone())) {
        *settings = changed;
    }
}

/// Replaces the choice for a selector. The new choice goes last in the list, and so wins.
fn choose_for<T>(choices: &mut Vec<PartChoice<T>>, parts: &str, value: T) {
    choices.retain(|choice| choice.part != parts);
    choices.push(PartChoice { part: parts.into(), value });
}

#[test]
fn a_files_own_materials_are_known_by_name() {
    let settings = Settings::default();
    let ring = Scene::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../meshes/ring.glb"), &settings).unwrap();
    let metals = [Scope::All, Scope::Group(HEAD), Scope::Group(BAND)].map(|scope| scope.metal(&ring, &settings));
    assert_eq!(metals, ["yellow-gold", "white-gold", "yellow-gold"].map(Metal::named));
    assert_eq!(Scope::All.gem(&ring, &settings), Some(Gem::diamond()));
    assert_eq!(Scope::All.finish(&ring, &settings), Some(Finish::Polished));
}
