//! The selected part: whether it is a stone, and its own gem or metal.

use super::{
    fields::text,
    row::{CONTROL_WIDTH, choose, labelled},
};
use egui::Ui;
use gemcube_operations::{
    Gem, Metal, Scene, Settings,
    live::parts::{Role, assign, chosen},
    options::{Item, PartChoice},
};

pub fn show(ui: &mut Ui, scene: &Scene, part: usize, settings: &mut Settings) {
    let found = &scene.parts()[part];
    ui.add(egui::Label::new(egui::RichText::new(format!("Part {part}: {}", found.name())).strong()).truncate());
    let mut is_stone = found.is_stone();
    let switch = labelled(ui, "Is a stone", found.reason(), |ui| ui.checkbox(&mut is_stone, "").changed());
    let mut role = switch.then_some(if is_stone { Role::Stone } else { Role::NotStone });

    let (gems, metals) = (Gem::all().collect(), Metal::all().collect());
    let gem =
        material(ui, ["Its gem", "Makes it a stone of this gem"], &settings.materials.part_gem, (scene, part), gems);
    let metal =
        material(ui, ["Its metal", "Makes it this metal"], &settings.materials.part_metal, (scene, part), metals);
    role = gem.map(|gem| gem.map_or(Role::AsFound, Role::Gem)).or(role);
    role = metal.map(|metal| metal.map_or(Role::AsFound, Role::Metal)).or(role);
    ui.weak(found.reason());
    role.into_iter().for_each(|role| assign(settings, scene, part, role));
}

/// A row that offers these materials, or none. Returns what the user has just picked, if anything.
fn material<T: Item>(
    ui: &mut Ui,
    [label, help]: [&str; 2],
    choices: &[PartChoice<T>],
    (scene, part): (&Scene, usize),
    offered: Vec<T>,
) -> Option<Option<T>> {
    let name = |material: &T| text(&material.to_json());
    let now = chosen(choices, scene, part).map(name).unwrap_or_default();
    let names = [String::new()].into_iter().chain(offered.iter().map(name)).map(|name| (name, String::new()));
    labelled(ui, label, help, |ui| choose(ui, &now, CONTROL_WIDTH, names)).map(|name| T::parse(&name).ok())
}
