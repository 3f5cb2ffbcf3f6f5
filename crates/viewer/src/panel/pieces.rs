//! The rows that add, hide, show and move pieces.

use super::row::reset_button;
use crate::{actions::Action, choices::Choices, document::name_of, prompt::Purpose};
use egui::{DragValue, Label, Sides, Ui};
use gemcube_operations::{
    Scene, Settings,
    live::{parts, pieces},
    wording::as_title,
};

const DIRECTIONS: [&str; 3] = ["right ", "up ", "front "];

pub fn show(ui: &mut Ui, choices: &mut Choices, scene: &Scene) -> Option<Action> {
    let (settings, can_hide) = (&mut choices.settings, choices.part.is_some() && parts::count(scene) > 1);
    let buttons = |ui: &mut Ui| {
        let adds = ui.button("Add a piece…").on_hover_text("At its true size. Rings stack on one finger\n--add");
        let hides = ui.add_enabled(can_hide, egui::Button::new("Hide the part"));
        (adds.clicked(), hides.on_disabled_hover_text("Click a part in the picture first\n--hide").clicked())
    };
    let (_, (adds, hides)) = Sides::new().show(ui, |ui| ui.strong("Pieces"), buttons);
    if let Some(part) = choices.part.take_if(|_| hides) {
        pieces::hide_part(settings, scene, part);
    }

    let items = pieces::items(scene, settings);
    let is_alone = items.iter().filter(|item| item.is_movable).count() == 1;
    for pieces::Item { selector, name, mut is_shown, is_movable } in items {
        let switch = egui::Checkbox::new(&mut is_shown, as_title(&name));
        if ui.add_enabled(!(is_movable && is_alone), switch).changed() {
            pieces::set_shown(settings, &selector, is_shown);
        }
        if is_movable && !is_alone {
            ui.push_id(&selector, |ui| ui.horizontal(|ui| offset_row(ui, settings, &selector)));
        }
    }

    let is_removed = |name: &String| {
        let label = Label::new(format!("Added: {}", name_of(name.as_ref()))).truncate();
        let help = "Takes it out, with the choices for numbered parts and pieces";
        Sides::new().shrink_left().show(ui, |ui| ui.add(label).on_hover_text(name), |ui| reset_button(ui, help)).1
    };
    let removed: Vec<bool> = settings.reading.add.iter().map(is_removed).collect();
    if let Some(file) = removed.iter().position(|is_removed| *is_removed) {
        pieces::remove_added(settings, file);
        choices.part = None;
    }
    adds.then_some(Action::Ask(Purpose::Add))
}

fn offset_row(ui: &mut Ui, settings: &mut Settings, selector: &str) {
    let (before, help) = (pieces::offset(settings, selector), "Millimetres. Drag it, or click and type\n--move-piece");
    let mut offset = before.to_array();
    ui.add_space(ui.spacing().indent);
    for (mm, direction) in offset.iter_mut().zip(DIRECTIONS) {
        let field = DragValue::new(mm).range(-1e3..=1e3).speed(0.1).fixed_decimals(1).update_while_editing(false);
        ui.add(field.prefix(direction)).on_hover_text(help);
    }
    if offset != [0.0; 3] && reset_button(ui, "Back to its own place") {
        offset = [0.0; 3];
    }
    if offset != before.to_array() {
        pieces::set_offset(settings, selector, offset.into());
    }
}
