//! The panel beside the picture.

mod all_settings;
mod design;
mod fields;
mod measures;
mod part;
mod pieces;
mod ring;
mod row;
mod sale;
mod status;
mod stone;
mod style;
mod swatches;

pub use status::{progress_bar, status_bar};
#[cfg(not(target_arch = "wasm32"))]
pub use style::add_fallback_font;
pub use style::set_style;

use crate::{actions::Action, choices::Choices, loader::Loader, notices::Notices, prompt::Purpose};
use all_settings::AllSettings;
use design::Design;
use egui::{CollapsingHeader, Ui};

/// The panel's width, in points.
const WIDTH: f32 = 312.0;
#[cfg(not(target_arch = "wasm32"))]
pub const AROUND_PICTURE: egui::Vec2 = egui::vec2(WIDTH, status::HEIGHT);
const MAX_NOTES: usize = 12;

pub struct Panel {
    pub is_open: bool,
    /// Whether every setting shows, in place of the Design tab that a customer sees.
    pub shows_all: bool,
    design: Design,
    all: AllSettings,
}

impl Panel {
    pub fn new() -> Self {
        Self { is_open: true, shows_all: false, design: Design::default(), all: AllSettings::new() }
    }

    /// Draws the panel, and returns the action of any button that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        choices: &mut Choices,
        loader: &Loader,
        notices: &mut Notices,
        [can_undo, can_redo]: [bool; 2],
    ) -> Option<Action> {
        if !self.is_open {
            return None;
        }
        let panel = egui::Panel::right("panel").exact_size(WIDTH).resizable(false).show_separator_line(false);
        let shown = panel.frame(egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(8)).show(ui, |ui| {
            // Draw in a child `Ui`, which cuts off what does not fit. Otherwise the panel would widen and move the
            // picture.
            ui.take_available_space();
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect()));
            let files =
                [("Open…", Purpose::Open), ("Save order…", Purpose::Order), ("Save picture…", Purpose::Picture)];
            let file = row::buttons(ui, files.map(|(label, purpose)| (label.into(), false, Action::Ask(purpose))));
            let step = self.tabs(ui, [("Undo", can_undo, Action::Undo), ("Redo", can_redo, Action::Redo)]);
            self.tab(ui, choices, loader, notices).or(file).or(step)
        });
        shown.inner
    }

    fn tabs(&mut self, ui: &mut Ui, steps: [(&str, bool, Action); 2]) -> Option<Action> {
        let tabs = |ui: &mut Ui| {
            ui.selectable_value(&mut self.shows_all, false, "Design");
            ui.selectable_value(&mut self.shows_all, true, "All settings");
        };
        let steps = |ui: &mut Ui| {
            let clicked = |(label, is_possible, action)| {
                ui.add_enabled(is_possible, egui::Button::new(label)).clicked().then_some(action)
            };
            steps.into_iter().rev().map(clicked).fold(None, Option::or)
        };
        let ((), asked) = egui::Sides::new().show(ui, tabs, steps);
        ui.separator();
        asked
    }

    fn tab(&mut self, ui: &mut Ui, choices: &mut Choices, loader: &Loader, notices: &mut Notices) -> Option<Action> {
        let shown = loader.shown.as_ref().filter(|shown| shown.job.input == choices.input);
        let scroll = egui::ScrollArea::vertical().id_salt(self.shows_all).auto_shrink(false).min_scrolled_height(0.0);
        if self.shows_all {
            self.all.search_field(ui);
            let rows = scroll.show(ui, |ui| {
                let asked = self.all.show(ui, choices, (shown, loader.facts.as_ref()), notices);
                notes(ui, choices, loader);
                asked
            });
            return rows.inner;
        }
        let (shown, before) = (shown?, (choices.input.clone(), choices.settings.clone(), choices.spins));
        let of_total = sale::total(ui, shown.shots.scene(), choices, loader);
        let rows = scroll.show(ui, |ui| {
            let asked = self.design.show(ui, choices, shown, loader);
            notes(ui, choices, loader);
            asked
        });
        if before != (choices.input.clone(), choices.settings.clone(), choices.spins) {
            notices.dismiss();
            ui.ctx().request_repaint();
        }
        of_total.or(rows.inner)
    }
}

/// What was guessed or skipped, and what the price list lacks. These are for the shop, and so are folded away.
fn notes(ui: &mut Ui, choices: &Choices, loader: &Loader) {
    let Some(shown) = loader.shown.as_ref().filter(|shown| !shown.baking) else { return };
    let of_price = loader.estimate(choices).into_iter().flat_map(|(estimate, _)| &estimate.notes);
    let notes: Vec<&String> = of_price.chain(&shown.notes).chain(shown.shots.notes()).collect();
    if !notes.is_empty() {
        CollapsingHeader::new(format!("Notes ({})", notes.len())).id_salt("notes").show_unindented(ui, |ui| {
            notes.iter().take(MAX_NOTES).for_each(|&note| _ = ui.weak(note));
        });
    }
}
