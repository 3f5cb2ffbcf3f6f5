//! Choices for parts, as one makes them by pointing: the last one wins, and the other parts stay as they were.

use crate::{
    Gem, Metal, Overrides, Scene, Settings,
    options::{Finish, Item, PartChoice},
};
use gemcube_core::internal::SceneInternals;
pub use gemcube_model::{BAND, CENTRE, HEAD, SIDES};

/// The role that the user has given a part.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// The user has made no choice, so the part is as it was read.
    AsFound,
    /// The part is a stone, of its own gem.
    Stone,
    /// The part is not a stone.
    NotStone,
    /// The part is a stone of this gem.
    Gem(Gem),
    /// The part is made of this metal.
    Metal(Metal),
}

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

    /// The gem of the parts in this scope, with the settings applied.
    pub fn gem(self, scene: &Scene, Settings { materials, .. }: &Settings) -> Option<Gem> {
        let part = self.parts(scene, CENTRE).first().copied();
        let own = scene.model().stones.iter().find(|stone| Some(stone.part) == part).map(|stone| stone.material);
        part.and_then(|part| chosen(&materials.part_gem, scene, part).copied()).or(materials.gem).or(own)
    }

    /// The metal of the parts in this scope, with the settings applied.
    pub fn metal(self, scene: &Scene, Settings { materials, .. }: &Settings) -> Option<Metal> {
        let (parts, scene) = (self.parts(scene, BAND), scene.model());
        let mut metals = scene.props.iter().zip(gemcube_model::prop_metals(scene, materials));
        metals.find(|(prop, _)| parts.contains(&prop.part)).map_or(materials.metal, |(_, metal)| metal)
    }

    /// The finish of the parts in this scope, if the settings give one.
    pub fn finish(self, scene: &Scene, Settings { materials, .. }: &Settings) -> Option<Finish> {
        let own =
            self.parts(scene, BAND).first().and_then(|&part| chosen(&materials.part_finish, scene, part).copied());
        own.or(materials.finish)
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

/// The numbers of the parts that a selector means. Unlike [`Scene::select`], this takes no match as an empty list.
pub fn matching(scene: &Scene, selector: &str) -> Vec<usize> {
    scene.model().parts_matching(selector)
}

/// How many parts the scene has.
pub fn count(scene: &Scene) -> usize {
    scene.model().parts.len()
}

/// The numbers of the parts that are clear stones.
pub fn stones(scene: &Scene) -> impl Iterator<Item = usize> {
    scene.model().stones.iter().map(|stone| stone.part)
}

/// The numbers of the parts that are gems: clear stones, and pearls and other opaque gems.
pub fn gems(scene: &Scene) -> impl Iterator<Item = usize> {
    stones(scene).chain(scene.model().props.iter().filter(|prop| prop.surface.is_gem()).map(|prop| prop.part))
}

/// Whether any part takes a metal.
pub fn has_metal(scene: &Scene) -> bool {
    scene.model().metal_props().next().is_some()
}

/// The value that holds for a part: that of the last choice whose selector matches the part.
pub fn chosen<'a, T>(choices: &'a [PartChoice<T>], scene: &Scene, part: usize) -> Option<&'a T> {
    choices.iter().rfind(|choice| matching(scene, &choice.part).contains(&part)).map(|choice| &choice.value)
}

/// Replaces the choice for a selector. The new choice goes last in the list, and so wins.
fn choose_for<T>(choices: &mut Vec<PartChoice<T>>, parts: &str, value: T) {
    choices.retain(|choice| choice.part != parts);
    choices.push(PartChoice { part: parts.into(), value });
}

/// Gives a part, or else the centre, a value of its own. A `value` of `None` removes the part's choice.
pub fn replace<T: Clone>(choices: &mut Vec<PartChoice<T>>, scene: &Scene, part: Option<usize>, value: Option<T>) {
    let selector = selector(scene, part);
    let parts = matching(scene, &selector);
    let split = |PartChoice { part, value }: &PartChoice<T>| -> Vec<_> {
        without(scene, part, &parts).into_iter().map(|part| PartChoice { part, value: value.clone() }).collect()
    };
    *choices = choices.iter().flat_map(split).collect();
    choices.extend(value.map(|value| PartChoice { part: selector, value }));
}

/// The selector for a part, or else for the centre. `centre` is preferred to a number, since it means the same stone of
/// any ring.
fn selector(scene: &Scene, part: Option<usize>) -> String {
    match part {
        Some(part) if matching(scene, CENTRE) != [part] => {
            // A head that was split from a ring's one mesh has its number only while a choice names it.
            let is_split = scene.model().head_and_band.iter().flat_map(|ring| &ring.cut_from).any(|cut| cut.0 == part);
            if is_split { HEAD.into() } else { part.to_string() }
        }
        _ => CENTRE.into(),
    }
}

/// Selectors for all that `selector` matches, except `parts`.
fn without(scene: &Scene, selector: &str, parts: &[usize]) -> Vec<String> {
    match matching(scene, selector) {
        covered if covered.iter().any(|part| parts.contains(part)) => covered
            .into_iter()
            .filter(|part| !parts.contains(part))
            .map(|part| self::selector(scene, Some(part)))
            .collect(),
        _ => vec![selector.into()],
    }
}

/// Gives a part a role, and removes the part from every earlier choice of stone, not stone, gem or metal.
pub fn assign(Settings { reading, materials, .. }: &mut Settings, scene: &Scene, part: usize, role: Role) {
    for selectors in [&mut reading.stone, &mut reading.not_stone] {
        *selectors = selectors.iter().flat_map(|selector| without(scene, selector, &[part])).collect();
    }
    replace(&mut materials.part_gem, scene, Some(part), if let Role::Gem(gem) = role { Some(gem) } else { None });
    replace(
        &mut materials.part_metal,
        scene,
        Some(part),
        if let Role::Metal(metal) = role { Some(metal) } else { None },
    );
    match role {
        Role::Stone => reading.stone.push(selector(scene, Some(part))),
        Role::NotStone => reading.not_stone.push(selector(scene, Some(part))),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_core::internal::SettingsInternals;
    use gemcube_model::Part;

    fn scene_of(parts: Vec<Part>) -> Scene {
        Scene::from_model(gemcube_model::Scene { parts, ..Default::default() })
    }

    #[test]
    fn the_last_word_on_a_part_wins_and_spares_the_parts_that_shared_its_name() {
        let scene =
            scene_of(vec![Part { name: "Claw".into(), rule: "given", reason: String::new(), stone_area: None }; 3]);
        let mut parts = Settings::default().with("not-stone", "claw").unwrap();
        assign(&mut parts, &scene, 1, Role::Metal(Metal::named("silver").unwrap()));
        assign(&mut parts, &scene, 1, Role::Gem(Gem::diamond()));
        assert_eq!(parts.recipe().roles, [("1".into(), true), ("0".into(), false), ("2".into(), false)]);
    }

    #[test]
    fn the_largest_stone_is_called_the_centre() {
        let stone = |area| Part { name: "Gem".into(), rule: "given", reason: String::new(), stone_area: Some(area) };
        let (scene, mut parts) = (scene_of(vec![stone(1.0), stone(9.0)]), Settings::default());
        [0, 1].into_iter().for_each(|part| assign(&mut parts, &scene, part, Role::Gem(Gem::diamond())));
        assert_eq!(parts.recipe().roles, [("0".into(), true), ("centre".into(), true)]);
    }
}
