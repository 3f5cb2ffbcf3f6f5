//! Choices for parts, as one makes them by pointing: the last one wins, and the other parts stay as they were.

pub use super::scope::Scope;
use crate::{Gem, Metal, Scene, Settings, options::PartChoice};
use gemcube_core::internal::SceneInternals;
pub use gemcube_model::{BAND, CENTRE, HEAD, SIDES};

/// How large a stone is ordered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoneSize {
    /// As the model has it.
    Own,
    /// By its weight.
    Carats(f64),
    /// By its length.
    LengthMm(f64),
}

impl StoneSize {
    /// The size that is ordered for a part's stone, or else for the centre.
    pub fn of(scene: &Scene, Settings { reading, .. }: &Settings, part: Option<usize>) -> Self {
        let part = part.or_else(|| matching(scene, CENTRE).first().copied());
        let of = |choices| part.and_then(|part| chosen(choices, scene, part).copied());
        of(&reading.part_size).map(Self::LengthMm).or(of(&reading.part_carat).map(Self::Carats)).unwrap_or(Self::Own)
    }

    /// Orders a part's stone, or else the centre, in this size. A length would win over a weight, so each drops the other.
    pub fn set(self, scene: &Scene, Settings { reading, .. }: &mut Settings, part: Option<usize>) {
        replace(
            &mut reading.part_carat,
            scene,
            part,
            if let Self::Carats(carats) = self { Some(carats) } else { None },
        );
        replace(&mut reading.part_size, scene, part, if let Self::LengthMm(mm) = self { Some(mm) } else { None });
    }
}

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
pub(super) fn selector(scene: &Scene, part: Option<usize>) -> String {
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
