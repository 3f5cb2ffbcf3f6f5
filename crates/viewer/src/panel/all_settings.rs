//! The tab that has a row for every setting, and the tools of a developer or a faceter.

use super::{
    design,
    fields::{self, Field},
    measures, part,
    row::{self, CONTROL_WIDTH, buttons, labelled},
    stone,
};
use crate::{
    actions::{Action, Change},
    choices::{Choices, Show},
    loader::Prepared,
    notices::Notices,
    prompt::Purpose,
};
use egui::{CollapsingHeader, Ui};
use gemcube_operations::{
    live::{Facts, parts},
    options::{Mode, Section, Tracer},
};
use strum::VariantArray;

/// The sections that come first, as a jeweller reaches for them, and whether each starts open.
const FIRST_SECTIONS: [(Section, bool); 6] = [
    (Section::Stones, true),
    (Section::Parts, true),
    (Section::Cut, false),
    (Section::Grades, false),
    (Section::Light, true),
    (Section::Tracing, true),
];

pub struct AllSettings {
    search: String,
    fields: Vec<Field>,
}

impl AllSettings {
    pub fn new() -> Self {
        let mut fields = fields::all();
        fields.sort_by_key(|field| {
            FIRST_SECTIONS.iter().position(|first| first.0 == field.section).unwrap_or(usize::MAX)
        });
        Self { search: String::new(), fields }
    }

    pub fn search_field(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.search).hint_text("Find a setting");
        row::named(ui.add(row::sized(field, ui, f32::INFINITY)), "Find a setting");
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        choices: &mut Choices,
        (shown, facts): (Option<&Prepared>, Option<&Facts>),
        notices: &mut Notices,
    ) -> Option<Action> {
        let asked = if self.search.trim().is_empty() { overview(ui, choices, shown, facts) } else { None };
        let values = fields::values(&choices.settings);
        self.setting_rows(ui, &values, |ui, field| {
            setting_row(ui, field, &values[&field.key], choices, facts, notices)
        });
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
fn overview(ui: &mut Ui, choices: &mut Choices, shown: Option<&Prepared>, facts: Option<&Facts>) -> Option<Action> {
    let scene = shown.map(|shown| shown.shots.scene());
    if let (Some(scene), Some(part)) = (scene, choices.part) {
        part::show(ui, scene, part, &mut choices.settings);
        ui.separator();
    }
    if let Some(scene) = scene.filter(|scene| parts::stones(scene).next().is_some()) {
        stone::cut_row(ui, choices, scene);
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
    design::looks(ui, choices, |_| true);
    let bakes = ui.button("Save the bake…").on_hover_text("Of the selected stone, or of the largest").clicked();
    ui.separator();
    bakes.then_some(Action::Ask(Purpose::Bake))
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

/// A row for a choice that belongs to the window, and is not a setting.
fn pick<T: Copy + ToString>(ui: &mut Ui, label: &str, help: &str, value: &mut T, options: &[T]) {
    let name = |option: T| option.to_string();
    *value =
        labelled(ui, label, help, |ui| row::pick(ui, Some(*value), CONTROL_WIDTH, options, name)).unwrap_or(*value);
}
