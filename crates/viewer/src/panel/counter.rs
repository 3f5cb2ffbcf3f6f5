//! What a jeweller chooses with a customer: gems, a cut, metals, a finish, a view and a look.

use super::{
    measures,
    row::{self, CONTROL_WIDTH, choose, labelled},
    swatches,
};
use crate::{choices::Choices, loader::Prepared};
use egui::Ui;
use gemcube_operations::{
    Gem, Metal, Scene, Settings, files, listings,
    live::{
        self, Facts,
        parts::{self, BAND, CENTRE, HEAD, SIDES, Scope},
    },
    options::{Finish, View},
};
use strum::VariantArray;

/// These looks demonstrate the method, and are not for customers.
const TECHNICAL_LOOKS: [&str; 2] = ["classic", "pleochroic"];

/// The group of parts that the gem and the metal swatches apply to while no part is selected. `None` is all parts.
#[derive(Default)]
pub struct Counter {
    stones: Option<&'static str>,
    metal: Option<&'static str>,
}

impl Counter {
    pub fn show(&mut self, ui: &mut Ui, choices: &mut Choices, shown: &Prepared, facts: Option<&Facts>) {
        let scene = shown.shots.scene();
        let stone = choices.part.filter(|&selected| parts::gems(scene).any(|part| part == selected));
        let metal = choices.part.filter(|_| stone.is_none());
        if parts::gems(scene).next().is_some() {
            self.gems(ui, &mut choices.settings, scene, stone);
            cut_row(ui, choices, scene);
            measures::weight_row(ui, &mut choices.settings, scene, (stone, facts));
            scene.misfit().into_iter().for_each(|misfit| _ = ui.colored_label(ui.visuals().warn_fg_color, misfit));
            ui.separator();
        }
        if parts::has_metal(scene) {
            self.metals(ui, &mut choices.settings, scene, (metal, shown.shots.live.is_ring()));
            ui.separator();
        }
        views(ui, choices);
        ui.strong("Look");
        looks(ui, choices, |name| !TECHNICAL_LOOKS.contains(&name));
    }

    fn gems(&mut self, ui: &mut Ui, settings: &mut Settings, scene: &Scene, selected: Option<usize>) {
        let has_sides = !parts::matching(scene, SIDES).is_empty();
        self.stones.take_if(|_| !has_sides);
        let now = scope(selected, self.stones).gem(scene, settings);
        let name = now.and_then(|gem| settings.materials.gem_name(&gem));
        heading(
            ui,
            name.unwrap_or("gem"),
            selected.is_some(),
            &mut self.stones,
            if has_sides { &[CENTRE, SIDES] } else { &[] },
        );

        let named = Gem::all().map(|gem| (gem.name().unwrap_or_default().into(), gem));
        let offered: Vec<_> =
            settings.materials.own_gem.iter().map(|own| (own.name.clone(), own.value)).chain(named).collect();
        if let Some(gem) = swatches::grid(ui, &offered, now) {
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

        let (scope, named) = (scope(selected, self.metal), Metal::all().map(|metal| (metal.name().into(), metal)));
        let offered: Vec<_> =
            materials.own_metal.iter().map(|own| (own.name.clone(), own.value)).chain(named).collect();
        if let Some(metal) = swatches::grid(ui, &offered, now) {
            scope.set_metal(scene, settings, metal);
        }
        let now = scope.finish(scene, settings);
        let finishes = Finish::VARIANTS.iter().map(|&finish| (finish.to_string(), now == Some(finish), finish));
        if let Some(finish) = row::buttons(ui, finishes) {
            scope.set_finish(settings, finish);
        }
    }
}

fn scope(selected: Option<usize>, group: Option<&'static str>) -> Scope {
    selected.map(Scope::Part).or(group.map(Scope::Group)).unwrap_or(Scope::All)
}

/// Shows the name of the present gem or metal, and the groups of parts that the swatches below can apply to.
fn heading(ui: &mut Ui, name: &str, is_selected: bool, target: &mut Option<&'static str>, parts: &[&'static str]) {
    let title = egui::Label::new(egui::RichText::new(row::as_title(name)).strong()).truncate();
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

/// The row that changes the cut of the selected stone, or of the centre. If the input is a lone built-in cut, the new
/// cut replaces the input itself.
pub fn cut_row(ui: &mut Ui, choices: &mut Choices, scene: &Scene) {
    let is_built_in = !files::is_file(&choices.input) && parts::count(scene) == 1;
    let stone = choices.part.filter(|&part| parts::stones(scene).any(|stone| stone == part));
    let part = stone.or_else(|| parts::matching(scene, CENTRE).first().copied());
    let cuts = &mut choices.settings.reading.part_cut;
    let own = is_built_in.then(|| choices.input.display().to_string());
    let now = part.and_then(|part| parts::chosen(cuts, scene, part).cloned()).or(own).unwrap_or_default();
    let names = listings::cut_names().map(|(name, about)| (name.into(), about.into()));
    let offered = (!is_built_in).then(|| (String::new(), "As the file has it".into())).into_iter().chain(names);
    let help = "Another cut for the selected stone, or for the centre, at the same weight\n--part-cut";
    match labelled(ui, "Cut", help, |ui| choose(ui, &now, CONTROL_WIDTH, offered)) {
        None => {}
        Some(cut) if is_built_in => {
            cuts.clear();
            (choices.input, choices.settings.cut) = (cut.into(), choices.settings.cut.grades_alone());
        }
        Some(cut) => parts::replace(cuts, scene, stone, (!cut.is_empty()).then_some(cut)),
    }
}

fn views(ui: &mut Ui, choices: &mut Choices) {
    let framing = &choices.settings.framing;
    let is_shown = |view: View| framing.eye.is_none() && framing.view.first() == Some(&view);
    let views = View::VARIANTS.iter().map(|&view| (view.to_string(), is_shown(view), Some(view)));
    ui.strong("View");
    match row::buttons(ui, views.chain([("turn".into(), choices.spins, None)])) {
        None => {}
        Some(Some(view)) => choices.look_from(view),
        Some(None) => choices.spins ^= true,
    }
}

/// The buttons for looks. A look changes the light and the finish, and the jewel stays as the user has made it.
pub fn looks(ui: &mut Ui, choices: &mut Choices, is_offered: impl Fn(&str) -> bool) {
    let offered = live::looks(&choices.settings).filter(|look| is_offered(look.name));
    if let Some(look) = row::buttons(ui, offered.map(|look| (look.name.into(), look.is_in_use, look.settings))) {
        choices.use_preset(look);
        choices.spins = choices.settings.has_own_scene();
    }
}
