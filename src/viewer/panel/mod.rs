//! The panel beside the picture.

mod fields;
mod measures;
mod part;
mod row;
mod status;

use super::{
    MOST_SAMPLES,
    actions::Action,
    app::{App, Show},
    order::with_live,
    prompt::Purpose,
};
use crate::{
    settings::{BUILT_IN_PRESETS, Mode, Settings, Tracer, View},
    subject::Subject,
};
use egui::{CollapsingHeader, Color32, Ui};
use fields::Field;
use row::{CONTROL_WIDTH, choose, labelled};
use std::rc::Rc;
use strum::VariantArray;

/// In points.
pub const WIDTH: f32 = 312.0;
pub const STATUS_HEIGHT: f32 = 24.0;
pub const ACCENT: Color32 = Color32::from_rgb(255, 190, 60);
/// The groups that come first, as a jeweller reaches for them, and whether each starts open.
const FIRST_GROUPS: [(&str, bool); 6] =
    [("stones", true), ("parts", true), ("cut", false), ("grades", false), ("light", true), ("tracing", true)];
const MOST_NOTES: usize = 12;

pub struct Panel {
    pub is_open: bool,
    search: String,
    carats: f64,
    fields: Rc<[Field]>,
}

impl Panel {
    pub fn new() -> Self {
        let mut fields = fields::all();
        fields.sort_by_key(|field| FIRST_GROUPS.iter().position(|first| first.0 == field.group).unwrap_or(usize::MAX));
        Self { is_open: true, search: String::new(), carats: 1.0, fields: fields.into() }
    }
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

impl App {
    pub fn side_panel(&mut self, ui: &mut Ui) {
        if !self.panel.is_open {
            return;
        }
        let panel = egui::Panel::right("panel").exact_size(WIDTH).resizable(false).show_separator_line(false);
        panel.frame(egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(8)).show(ui, |ui| {
            // What does not fit a child is cut off, where it would otherwise widen the panel and move the picture.
            ui.take_available_space();
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect()));
            self.file_buttons(ui);
            ui.add(
                egui::TextEdit::singleline(&mut self.panel.search)
                    .hint_text("Find a setting")
                    .desired_width(f32::INFINITY),
            );
            ui.separator();
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if self.panel.search.is_empty() {
                    self.overview(ui);
                }
                self.setting_rows(ui);
                self.notes(ui);
            });
        });
    }

    fn file_buttons(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (label, purpose) in
                [("Open…", Purpose::Open), ("Save preset…", Purpose::Preset), ("Save picture…", Purpose::Picture)]
            {
                if ui.button(label).clicked() {
                    self.act(Action::Ask(purpose), ui.ctx());
                }
            }
        });
    }

    /// The selected part, the subject, and how it is shown.
    fn overview(&mut self, ui: &mut Ui) {
        if let (Some(shown), Some(part)) =
            (self.shown.as_ref().filter(|shown| shown.order.input == self.input), self.selection.part)
        {
            part::show(ui, &shown.scene, part, &mut self.settings.parts);
            ui.separator();
        }

        let now = if self.settings.tracing.showpiece { "showpiece".into() } else { self.input.display().to_string() };
        let cuts = Subject::names().into_iter().map(|name| (name.into(), String::new()));
        if let Some(cut) = labelled(ui, "Cut or file", "A built-in cut, or the file that is open", |ui| {
            choose(ui, &now, CONTROL_WIDTH, cuts)
        }) {
            let opened = self.open(cut.as_ref(), ui.ctx());
            self.complain(opened);
        }
        pick(
            ui,
            "Show",
            "The picture, two tracers against each other, or what the bake holds",
            &mut self.show,
            Show::VARIANTS,
        );
        if matches!(self.show, Show::Wipe | Show::Difference) {
            pick(ui, "Against", "The second tracer", &mut self.other, Tracer::VARIANTS);
        }
        self.looks(ui);
        ui.horizontal(|ui| {
            let switches = [
                ("Light Return", self.settings.tracing.mode == Mode::LightReturn, Action::LightReturn),
                ("Ray", self.probe.is_on, Action::Ray),
                ("Auto-rotate", self.orbit.spins, Action::Spin),
                ("Reset", false, Action::Reset),
            ];
            for (label, is_on, action) in switches {
                if ui.add(egui::Button::new(label).selected(is_on)).clicked() {
                    self.act(action, ui.ctx());
                }
            }
        });
        ui.separator();
        if self.shown.as_ref().is_none_or(|shown| !shown.scene.stones.is_empty()) {
            measures::show(ui, self.facts.as_ref(), &mut self.panel.carats);
            ui.separator();
        }
    }

    fn looks(&mut self, ui: &mut Ui) {
        // A look is the light and the finish. The jewel stays as the user has made it.
        let Settings { cut, stones, grades, parts, .. } = self.settings.clone();
        let look = |make: fn() -> Settings| {
            let (cut, stones, grades, parts) = (cut.clone(), stones.clone(), grades.clone(), parts.clone());
            let mut look = Settings { cut, stones, grades, parts, ..make() };
            look.picture.samples = MOST_SAMPLES;
            look
        };
        let is_in_use = |look: Settings| with_live(&look, &self.settings) == self.settings;
        let now =
            BUILT_IN_PRESETS.iter().find(|preset| is_in_use(look(preset.1))).map_or("your own", |preset| preset.0);
        let names = BUILT_IN_PRESETS.iter().map(|preset| (preset.0.into(), String::new()));
        let chosen = labelled(ui, "Look", "The light, tracing and finish of a built-in preset", |ui| {
            choose(ui, now, CONTROL_WIDTH, names)
        });
        if let Some(preset) = BUILT_IN_PRESETS.iter().find(|preset| Some(preset.0) == chosen.as_deref()) {
            self.use_preset(look(preset.1));
            self.orbit.spins = self.settings.tracing.showpiece;
        }
    }

    fn setting_rows(&mut self, ui: &mut Ui) {
        let (fields, search) = (self.panel.fields.clone(), self.panel.search.trim().to_lowercase());
        let values = fields::values(&self.settings);
        if !search.is_empty() {
            let has = |text: &str| text.to_lowercase().contains(&search);
            let (named, others): (Vec<_>, Vec<_>) =
                fields.iter().partition(|field| has(&field.key) || has(&field.label()));
            let found =
                named.into_iter().chain(others.into_iter().filter(|field| has(&field.help) || has(&field.heading)));
            return found.for_each(|field| self.setting_row(ui, field, &values));
        }
        for group in fields.chunk_by(|a, b| a.group == b.group) {
            let header =
                CollapsingHeader::new(egui::RichText::new(&group[0].heading).strong()).id_salt(&group[0].group);
            header.default_open(FIRST_GROUPS.contains(&(&group[0].group, true))).show_unindented(ui, |ui| {
                // The lists of parts are mostly filled by clicking, so an empty one is left to the search.
                let is_empty = |field: &&Field| values[&field.group][&field.key].as_array().is_some_and(Vec::is_empty);
                group.iter().filter(|field| !is_empty(field)).for_each(|field| self.setting_row(ui, field, &values));
            });
        }
    }

    fn setting_row(&mut self, ui: &mut Ui, field: &Field, values: &serde_json::Value) {
        let (value, facts) = (&values[&field.group][&field.key], self.facts.as_ref());
        let own = facts.and_then(|facts| facts.own.iter().find(|own| own.0 == field.key)).map(|own| own.1);
        let is_idle = *value == field.default && facts.is_some_and(|facts| facts.idle.contains(&field.key.as_str()));
        let row = ui.push_id(&field.key, |ui| ui.add_enabled_ui(!is_idle, |ui| row::show(ui, field, value, own)).inner);
        let Some(edit) = row.inner else { return };
        self.message = None;
        let outcome = field.edited(&self.settings, edit).map(|edited| {
            if edited.picture.size != self.settings.picture.size {
                self.ask_for_size(edited.picture.size, ui.ctx());
            }
            let starts_measuring = self.settings.tracing.mode == Mode::Beauty && edited.tracing.mode != Mode::Beauty;
            self.settings = edited;
            if starts_measuring {
                self.act(Action::View(View::Top), ui.ctx());
            }
        });
        self.complain(outcome);
        ui.ctx().request_repaint();
    }

    fn notes(&self, ui: &mut Ui) {
        let Some(shown) = self.shown.as_ref().filter(|shown| !shown.baking) else { return };
        let notes: Vec<&String> = shown.scene.notes.iter().chain(&shown.shots[0].notes).collect();
        if !notes.is_empty() {
            CollapsingHeader::new(format!("Notes ({})", notes.len())).id_salt("notes").show_unindented(ui, |ui| {
                notes.iter().take(MOST_NOTES).for_each(|&note| _ = ui.weak(note));
            });
        }
    }
}

/// A row for a choice that is the window's own, and no setting.
fn pick<T: Copy + ToString>(ui: &mut Ui, label: &str, help: &str, value: &mut T, options: &[T]) {
    let names = options.iter().map(|option| (option.to_string(), String::new()));
    let chosen = labelled(ui, label, help, |ui| choose(ui, &value.to_string(), CONTROL_WIDTH, names));
    *value = options.iter().copied().find(|option| Some(option.to_string()) == chosen).unwrap_or(*value);
}
