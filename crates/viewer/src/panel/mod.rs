//! The panel beside the picture.

mod counter;
mod fields;
mod measures;
mod part;
mod row;
mod status;
mod swatches;

pub use status::status_bar;

use crate::{
    actions::{Action, Change},
    choices::{Choices, Show},
    loader::{Loader, Prepared},
    notices::Notices,
    prompt::Purpose,
};
use egui::{CollapsingHeader, Color32, Ui};
use fields::Field;
use gemcube_operations::{
    live::{Facts, parts},
    options::{Mode, Section, Tracer},
};
use row::{CONTROL_WIDTH, buttons, choose, labelled};
use strum::VariantArray;

/// The panel's width, in points.
const WIDTH: f32 = 312.0;
#[cfg(not(target_arch = "wasm32"))]
pub const AROUND_PICTURE: egui::Vec2 = egui::vec2(WIDTH, status::HEIGHT);
/// The sections that come first, as a jeweller reaches for them, and whether each starts open.
const FIRST_SECTIONS: [(Section, bool); 6] = [
    (Section::Stones, true),
    (Section::Parts, true),
    (Section::Cut, false),
    (Section::Grades, false),
    (Section::Light, true),
    (Section::Tracing, true),
];
const MAX_NOTES: usize = 12;

pub struct Panel {
    pub is_open: bool,
    search: String,
    /// Whether every setting shows, in place of the counter.
    shows_all: bool,
    counter: counter::Counter,
    fields: Vec<Field>,
}

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        // A blinking cursor would keep a resting window drawing.
        style.visuals.text_cursor.blink = false;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
        style.visuals.selection.bg_fill = Color32::from_rgb(122, 88, 24);
        style.visuals.selection.stroke.color = Color32::from_rgb(255, 232, 190);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
    });
}

impl Panel {
    pub fn new() -> Self {
        let mut fields = fields::all();
        fields.sort_by_key(|field| {
            FIRST_SECTIONS.iter().position(|first| first.0 == field.section).unwrap_or(usize::MAX)
        });
        Self { is_open: true, search: String::new(), shows_all: false, counter: Default::default(), fields }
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
            let files = ui.horizontal(|ui| {
                let opens = ui.button("Open…").clicked().then_some(Action::Ask(Purpose::Open));
                ui.label("Save");
                let saved = [("picture", Purpose::Picture), ("preset", Purpose::Preset), ("bake", Purpose::Bake)];
                buttons(ui, saved.map(|(label, purpose)| (label.into(), false, Action::Ask(purpose)))).or(opens)
            });
            let mut asked = files.inner;
            ui.add(
                egui::TextEdit::singleline(&mut self.search).hint_text("Find a setting").desired_width(f32::INFINITY),
            );
            ui.separator();
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let is_searching = !self.search.trim().is_empty();
                if !is_searching {
                    asked =
                        self.tabs(ui, [("Undo", can_undo, Action::Undo), ("Redo", can_redo, Action::Redo)]).or(asked);
                }
                let shown = loader.shown.as_ref().filter(|shown| shown.job.input == choices.input);
                if is_searching || self.shows_all {
                    if !is_searching {
                        overview(ui, choices, shown, loader.facts.as_ref());
                    }
                    let values = fields::values(&choices.settings);
                    self.setting_rows(ui, &values, |ui, field| {
                        setting_row(ui, field, &values[&field.key], choices, loader.facts.as_ref(), notices);
                    });
                } else if let Some(shown) = shown {
                    let before = (choices.input.clone(), choices.settings.clone(), choices.spins);
                    self.counter.show(ui, choices, shown, loader.facts.as_ref());
                    if before != (choices.input.clone(), choices.settings.clone(), choices.spins) {
                        notices.dismiss();
                        ui.ctx().request_repaint();
                    }
                }
                notes(ui, loader);
            });
            asked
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

    fn setting_rows(&self, ui: &mut Ui, values: &serde_json::Value, mut row: impl FnMut(&mut Ui, &Field)) {
        let search = self.search.trim().to_lowercase();
        if !search.is_empty() {
            let has = |text: &str| text.to_lowercase().contains(&search);
            let (mut named, others): (Vec<_>, Vec<_>) =
                self.fields.iter().partition(|field| has(&field.key) || has(&field.label));
            named.sort_by_key(|field| field.key != search);
            let others = others.into_iter().filter(|field| has(field.help) || has(&field.section.key()));
            let found: Vec<&Field> = named.into_iter().chain(others).collect();
            if found.is_empty() {
                ui.colored_label(ui.visuals().warn_fg_color, format!("No setting matches “{}”.", self.search.trim()));
            }
            return found.into_iter().for_each(|field| row(ui, field));
        }
        for fields in self.fields.chunk_by(|a, b| a.section == b.section) {
            let section = fields[0].section;
            let header =
                CollapsingHeader::new(egui::RichText::new(section.to_string()).strong()).id_salt(section.key());
            header.default_open(FIRST_SECTIONS.contains(&(section, true))).show_unindented(ui, |ui| {
                // The lists of parts are mostly filled by clicking, so an empty list shows only in a search.
                let is_empty = |field: &&Field| values[&field.key].as_array().is_some_and(Vec::is_empty);
                fields.iter().filter(|field| !is_empty(field)).for_each(|field| row(ui, field));
            });
        }
    }
}

/// The rows above the settings: the selected part, the cut, and how the subject is shown.
fn overview(ui: &mut Ui, choices: &mut Choices, shown: Option<&Prepared>, facts: Option<&Facts>) {
    let scene = shown.map(|shown| shown.shots.scene());
    if let (Some(scene), Some(part)) = (scene, choices.part) {
        part::show(ui, scene, part, &mut choices.settings);
        ui.separator();
    }
    if let Some(scene) = scene.filter(|scene| parts::stones(scene).next().is_some()) {
        counter::cut_row(ui, choices, scene);
        measures::light_return(ui, facts);
    }
    let about_show = "The picture, two tracers against each other, or what the bake holds";
    pick(ui, "Show", about_show, &mut choices.show, Show::VARIANTS);
    if choices.show.has_two_tracers() {
        pick(ui, "Against", "The second tracer", &mut choices.other, Tracer::VARIANTS);
    }
    let switches = [
        ("Light Return", choices.settings.tracing.mode == Mode::LightReturn, Change::LightReturn),
        ("Ray", choices.shows_ray, Change::Ray),
        ("Turn", choices.spins, Change::Spin),
        ("Reset", false, Change::Reset),
    ];
    if let Some(change) = buttons(ui, switches.map(|(label, is_on, change)| (label.into(), is_on, change))) {
        change.apply(choices);
        ui.ctx().request_repaint();
    }
    counter::looks(ui, choices, |_| true);
    ui.separator();
}

fn setting_row(
    ui: &mut Ui,
    field: &Field,
    value: &serde_json::Value,
    choices: &mut Choices,
    facts: Option<&Facts>,
    notices: &mut Notices,
) {
    let own = facts.and_then(|facts| facts.own.iter().find(|own| own.0 == field.key)).map(|own| own.1);
    let is_idle = *value == field.default && facts.is_some_and(|facts| facts.idle.contains(&field.key));
    let row = ui.push_id(&field.key, |ui| ui.add_enabled_ui(!is_idle, |ui| row::show(ui, field, value, own)).inner);
    let Some(edit) = row.inner else { return };
    notices.dismiss();
    notices.report(field.edited(&choices.settings, edit).map(|edited| {
        if edited.sampling.size != choices.settings.sampling.size {
            choices.ask_for_size(edited.sampling.size, ui.ctx());
        }
        choices.settings = edited;
        None
    }));
    ui.ctx().request_repaint();
}

fn notes(ui: &mut Ui, loader: &Loader) {
    let Some(shown) = loader.shown.as_ref().filter(|shown| !shown.baking) else { return };
    let notes: Vec<&String> = shown.notes.iter().chain(shown.shots.notes()).collect();
    if !notes.is_empty() {
        CollapsingHeader::new(format!("Notes ({})", notes.len())).id_salt("notes").show_unindented(ui, |ui| {
            notes.iter().take(MAX_NOTES).for_each(|&note| _ = ui.weak(note));
        });
    }
}

/// A row for a choice that belongs to the window, and is not a setting.
fn pick<T: Copy + ToString>(ui: &mut Ui, label: &str, help: &str, value: &mut T, options: &[T]) {
    let names = options.iter().map(|option| (option.to_string(), String::new()));
    let chosen = labelled(ui, label, help, |ui| choose(ui, &value.to_string(), CONTROL_WIDTH, names));
    *value = options.iter().copied().find(|option| Some(option.to_string()) == chosen).unwrap_or(*value);
}
