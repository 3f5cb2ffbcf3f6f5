//! The panel beside the picture or, on a phone, below it, and the line under the picture.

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

pub use row::{named, sized};
pub use status::progress_bar;
#[cfg(not(target_arch = "wasm32"))]
pub use style::add_fallback_font;
pub use style::{is_for_fingers, set_style, suit_fingers};

use crate::{actions::Action, choices::Choices, host, loader::Loader, notices::Notices, prompt::Purpose};
use all_settings::AllSettings;
use design::Design;
use egui::{CollapsingHeader, Ui};
use gemcube_operations::live::Progress;

/// The panel's width, in points.
const WIDTH: f32 = 312.0;
#[cfg(not(target_arch = "wasm32"))]
pub const AROUND_PICTURE: egui::Vec2 = egui::vec2(WIDTH, status::HEIGHT);
const WIDTH_FOR_FINGERS: f32 = 360.0;
/// The share of an upright phone's height that the panel takes.
const SHARE_BELOW: f32 = 0.5;
/// In a panel with room for fewer rows than this, the buttons at the top scroll away too.
const FEW_ROWS: f32 = 14.0;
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

    /// Draws the panel and the status line, and returns the action of any button that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        choices: &mut Choices,
        (loader, progress): (&Loader, Option<Progress>),
        notices: &mut Notices,
        ways: [bool; 2],
    ) -> Option<Action> {
        let (room, width) = (ui.available_size(), if is_for_fingers(ui) { WIDTH_FOR_FINGERS } else { WIDTH });
        // A window takes the shape of its picture, and a page must take its screen's.
        if host::IS_BROWSER && room.x < room.y.min(2.0 * width) {
            let panel = egui::Panel::bottom("panel below").exact_size(SHARE_BELOW * room.y);
            let asked = self.framed(ui, panel, |own, ui| own.contents(ui, choices, loader, notices, ways));
            return status::show(ui, choices, loader, progress, self.shows_all).or(asked);
        }
        let asked = status::show(ui, choices, loader, progress, self.shows_all);
        let panel = egui::Panel::right("panel").exact_size(width);
        self.framed(ui, panel, |own, ui| own.contents(ui, choices, loader, notices, ways)).or(asked)
    }

    fn framed(
        &mut self,
        ui: &mut Ui,
        panel: egui::Panel,
        contents: impl FnOnce(&mut Self, &mut Ui) -> Option<Action>,
    ) -> Option<Action> {
        if !self.is_open {
            return None;
        }
        let frame = egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(8);
        let shown = panel.resizable(false).show_separator_line(false).frame(frame).show(ui, |ui| {
            // Draw in a child `Ui`, which cuts off what does not fit. Otherwise the panel would widen and move the
            // picture.
            ui.take_available_space();
            contents(self, &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect())))
        });
        shown.inner
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        choices: &mut Choices,
        loader: &Loader,
        notices: &mut Notices,
        ways: [bool; 2],
    ) -> Option<Action> {
        let is_short = is_for_fingers(ui) && ui.available_height() < FEW_ROWS * ui.spacing().interact_size.y;
        let of_top = if is_short { None } else { self.top(ui, ways) };
        let shown = loader.shown.as_ref().filter(|shown| shown.job.input == choices.input);
        let before = (choices.input.clone(), choices.settings.clone(), choices.spins);
        let is_design = !self.shows_all;
        let of_total =
            shown.filter(|_| is_design).and_then(|shown| sale::total(ui, shown.shots.scene(), choices, loader));
        let scroll = egui::ScrollArea::vertical().id_salt(self.shows_all).auto_shrink(false).min_scrolled_height(0.0);
        let rows = scroll.show(ui, |ui| {
            let of_top = if is_short { row::steady(ui, "top", |ui| self.top(ui, ways)) } else { None };
            let asked = match is_design {
                true => shown.and_then(|shown| self.design.show(ui, choices, shown, loader)),
                false => self.all.show(ui, choices, (shown, loader.facts.as_ref()), notices),
            };
            notes(ui, choices, loader);
            asked.or(of_top)
        });
        if is_design && before != (choices.input.clone(), choices.settings.clone(), choices.spins) {
            notices.dismiss();
            ui.ctx().request_repaint();
        }
        of_total.or(rows.inner).or(of_top)
    }

    /// The buttons for files, the tabs, and the field that finds a setting.
    fn top(&mut self, ui: &mut Ui, [can_undo, can_redo]: [bool; 2]) -> Option<Action> {
        let files = [("Open…", Purpose::Open), ("Save order…", Purpose::Order), ("Save picture…", Purpose::Picture)];
        let file = row::buttons(ui, files.map(|(label, purpose)| (label.into(), false, Action::Ask(purpose))));
        let step = self.tabs(ui, [("Undo", can_undo, Action::Undo), ("Redo", can_redo, Action::Redo)]);
        if self.shows_all {
            self.all.search_field(ui);
        }
        file.or(step)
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
