//! The selected part: whether it is a stone, and its own gem or metal.

use super::row::{CONTROL_WIDTH, choose, labelled};
use crate::{
    scene::{CENTRE, GEMS, METALS, Scene},
    settings::{PartChoice, Parts},
};
use egui::Ui;

/// What the user has said of a part.
#[derive(Clone, Debug, PartialEq)]
enum Role {
    AsFound,
    Stone,
    NotStone,
    Gem(String),
    Metal(String),
}

pub fn show(ui: &mut Ui, scene: &Scene, part: usize, parts: &mut Parts) {
    let found = &scene.parts[part];
    ui.add(egui::Label::new(egui::RichText::new(format!("Part {part}: {}", found.name)).strong()).truncate());
    let mut is_stone = scene.stones.iter().any(|stone| stone.part == part);
    let switch = labelled(ui, "Is a stone", &found.reason, |ui| ui.checkbox(&mut is_stone, "").changed());
    let mut role = switch.then_some(if is_stone { Role::Stone } else { Role::NotStone });

    let mut material = |label, help, choices: &[PartChoice], names: Vec<&str>, chosen: fn(String) -> Role| {
        let now = choices.iter().rfind(|choice| scene.parts_matching(&choice.part).contains(&part));
        let names = [""].into_iter().chain(names).map(|name| (name.into(), String::new()));
        if let Some(name) =
            labelled(ui, label, help, |ui| choose(ui, now.map_or("", |now| &now.name), CONTROL_WIDTH, names))
        {
            role = Some(if name.is_empty() { Role::AsFound } else { chosen(name) });
        }
    };
    material(
        "Its gem",
        "Makes it a stone of this gem",
        &parts.part_gem,
        GEMS.iter().map(|gem| gem.name).collect(),
        Role::Gem,
    );
    material(
        "Its metal",
        "Makes it this metal",
        &parts.part_metal,
        METALS.iter().map(|metal| metal.name).collect(),
        Role::Metal,
    );
    ui.weak(&found.reason);
    role.into_iter().for_each(|role| assign(parts, scene, part, role));
}

/// Takes the part out of all that was said of it before, and says this.
fn assign(parts: &mut Parts, scene: &Scene, part: usize, role: Role) {
    // A name or a range that covers the part gives way to the numbers of its other parts.
    let others = |selector: &String| match scene.parts_matching(selector) {
        covered if covered.contains(&part) => {
            covered.iter().filter(|&&other| other != part).map(usize::to_string).collect()
        }
        _ => vec![selector.clone()],
    };
    for selectors in [&mut parts.stone, &mut parts.not_stone] {
        *selectors = selectors.iter().flat_map(others).collect();
    }
    for choices in [&mut parts.part_gem, &mut parts.part_metal] {
        let split = |PartChoice { part, name }| {
            others(&part).into_iter().map(move |part| PartChoice { part, name: name.clone() })
        };
        *choices = std::mem::take(choices).into_iter().flat_map(split).collect();
    }
    // Unlike a number, this means the same stone of any ring.
    let part = if scene.parts_matching(CENTRE) == [part] { CENTRE.into() } else { part.to_string() };
    match role {
        Role::AsFound => {}
        Role::Stone => parts.stone.push(part),
        Role::NotStone => parts.not_stone.push(part),
        Role::Gem(name) => parts.part_gem.push(PartChoice { part, name }),
        Role::Metal(name) => parts.part_metal.push(PartChoice { part, name }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Part;

    #[test]
    fn the_last_word_on_a_part_wins_and_spares_the_parts_that_shared_its_name() {
        let scene = Scene {
            parts: vec![Part { name: "Claw".into(), reason: String::new(), stone_area: None }; 3],
            ..Scene::default()
        };
        let mut parts = Parts { not_stone: vec!["claw".into()], ..Parts::default() };
        assign(&mut parts, &scene, 1, Role::Metal("silver".into()));
        assign(&mut parts, &scene, 1, Role::Gem("ruby".into()));
        assert_eq!(parts.roles(), [("1".into(), true), ("0".into(), false), ("2".into(), false)]);
    }

    #[test]
    fn the_largest_stone_is_called_the_centre() {
        let stone = |area| Part { name: "Gem".into(), reason: String::new(), stone_area: Some(area) };
        let (scene, mut parts) = (Scene { parts: vec![stone(1.0), stone(9.0)], ..Scene::default() }, Parts::default());
        [0, 1].into_iter().for_each(|part| assign(&mut parts, &scene, part, Role::Gem("ruby".into())));
        assert_eq!(parts.roles(), [("0".into(), true), ("centre".into(), true)]);
    }
}
