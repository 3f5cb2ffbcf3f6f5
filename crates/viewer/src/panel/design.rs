//! The Design tab: what a jeweller chooses with a customer.

use super::{
    pieces,
    ring::Ring,
    row::{self, CONTROL_WIDTH, labelled},
    sale, stone,
    swatches::Swatches,
};
use crate::{
    actions::Action,
    choices::Choices,
    loader::{Loader, Prepared},
};
use egui::Ui;
use gemcube_operations::{
    Gem, Metal, Scene, Settings,
    live::{
        self, families,
        parts::{self, BAND, CENTRE, HEAD, SIDES, Scope},
    },
    options::Finish,
    wording::as_title,
};
use strum::VariantArray;

/// These looks demonstrate the method, and are not for customers.
const TECHNICAL_LOOKS: [&str; 2] = ["classic", "pleochroic"];

#[derive(Default)]
pub struct Design {
    /// The group of parts that the gem swatches apply to while no part is selected. `None` is all parts.
    stones: Option<&'static str>,
    /// Likewise for the metal swatches.
    metal: Option<&'static str>,
    gems: Swatches<Gem>,
    metals: Swatches<Metal>,
    ring: Ring,
}

impl Design {
    pub fn show(&mut self, ui: &mut Ui, choices: &mut Choices, shown: &Prepared, loader: &Loader) -> Option<Action> {
        let (scene, live) = (shown.shots.scene(), &shown.shots.live);
        let stone = choices.part.filter(|&selected| parts::gems(scene).any(|part| part == selected));
        let metal = choices.part.filter(|_| stone.is_none());
        if parts::gems(scene).next().is_some() {
            self.gems(ui, &mut choices.settings, scene, stone);
            stone::cut_row(ui, choices, scene);
            stone::size_row(ui, &mut choices.settings, scene, (stone, loader.facts.as_ref()));
            stone::grades_row(ui, &mut choices.settings.materials);
            ui.separator();
        }
        if parts::has_metal(scene) {
            self.metals(ui, &mut choices.settings, scene, (metal, live.is_ring()));
            ui.separator();
        }
        if live.is_ring() {
            let bore = loader.estimate(choices).and_then(|(estimate, _)| estimate.ring_diameter_mm);
            self.ring.show(ui, &mut choices.settings.reading, live.takes_a_finger_size(), bore);
            ui.separator();
        }
        let of_sale = sale::rows(ui, &mut choices.settings.sale);
        ui.separator();
        let of_pieces = pieces::show(ui, choices, scene);
        ui.separator();
        ui.strong("Look");
        looks(ui, choices, |name| !TECHNICAL_LOOKS.contains(&name));
        of_sale.or(of_pieces)
    }

    fn gems(&mut self, ui: &mut Ui, settings: &mut Settings, scene: &Scene, selected: Option<usize>) {
        let has_sides = !parts::matching(scene, SIDES).is_empty();
        self.stones.take_if(|_| !has_sides);
        let now = scope(selected, self.stones).gem(scene, settings);
        let name = now.and_then(|gem| settings.materials.gem_name(&gem));
        let groups: &[_] = if has_sides { &[CENTRE, SIDES] } else { &[] };
        heading(ui, name.unwrap_or("gem"), selected.is_some(), &mut self.stones, groups);
        if let Some(gem) = self.gems.show(ui, &families::gems(&settings.materials), now) {
            scope(selected, self.stones).set_gem(scene, settings, gem);
        }
    }

    fn metals(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        scene: &Scene,
        (selected, is_ring): (Option<usize>, bool),
    ) {
        self.metal.take_if(|_| !is_ring);
        let (now, materials) = (scope(selected, self.metal).metal(scene, settings), &settings.materials);
        let name = now.map_or("metal", |metal| materials.metal_name(&metal));
        heading(ui, name, selected.is_some(), &mut self.metal, if is_ring { &[HEAD, BAND] } else { &[] });

        let scope = scope(selected, self.metal);
        if let Some(metal) = self.metals.show(ui, &families::metals(materials), now) {
            scope.set_metal(scene, settings, metal);
        }
        let (now, name) = (scope.finish(scene, settings), |finish: Finish| finish.to_string());
        let finishes = |ui: &mut Ui| row::pick(ui, now, CONTROL_WIDTH, Finish::VARIANTS, name);
        if let Some(finish) = labelled(ui, "Finish", "--finish, --part-finish", finishes) {
            scope.set_finish(settings, finish);
        }
    }
}

fn scope(selected: Option<usize>, group: Option<&'static str>) -> Scope {
    selected.map(Scope::Part).or(group.map(Scope::Group)).unwrap_or(Scope::All)
}

/// Shows the name of the present gem or metal, and the groups of parts that the swatches below can apply to.
fn heading(ui: &mut Ui, name: &str, is_selected: bool, target: &mut Option<&'static str>, parts: &[&'static str]) {
    let title = egui::Label::new(egui::RichText::new(as_title(name)).strong()).truncate();
    let sides = egui::Sides::new().shrink_left().height(ui.spacing().interact_size.y);
    sides.show(
        ui,
        |ui| ui.add(title),
        |ui| {
            if is_selected {
                ui.weak("for the selected part");
            } else if !parts.is_empty() {
                for part in parts.iter().rev().copied().map(Some).chain([None]) {
                    ui.selectable_value(target, part, part.unwrap_or("all"));
                }
            }
        },
    );
}

/// The buttons for looks. A look changes the light and the finish, and the jewel stays as the user has made it.
pub fn looks(ui: &mut Ui, choices: &mut Choices, is_offered: impl Fn(&str) -> bool) {
    let offered = live::looks(&choices.settings).filter(|look| is_offered(look.name));
    if let Some(look) = row::buttons(ui, offered.map(|look| (look.name.into(), look.is_in_use, look.settings))) {
        choices.use_preset(look);
        choices.spins = choices.settings.has_own_scene();
    }
}
