//! One setting's row: its name, its control, and a button that puts the default back.

use super::{
    fields::{Control, Edit, Field, text},
    style::{is_for_fingers, least_target},
};
use egui::{Button, ComboBox, Response, Slider, SliderClamping, TextEdit, Ui, vec2};
use gemcube_operations::{
    options::{Slider as Span, Srgb},
    wording::as_title,
};
use serde_json::Value;

const LABEL_WIDTH: f32 = 96.0;
pub const CONTROL_WIDTH: f32 = 158.0;
const NUMBER_WIDTH: f32 = 54.0;
const NARROWEST_LIST_FOR_FINGERS: f32 = 100.0;
/// What a setting shows when the stone or the file decides it.
const UNSET: &str = "auto";

/// Lays out a name and whatever follows it.
pub fn labelled<R>(ui: &mut Ui, label: &str, help: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal_top(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(label).truncate()).on_hover_text(help);
        });
        // Controls for fingers are wider, and may need a second line.
        ui.push_id(label, |ui| if is_for_fingers(ui) { ui.horizontal_wrapped(control).inner } else { control(ui) })
            .inner
    });
    row.inner
}

/// Keeps the ids of some controls while others come and go before them. A click on a control whose id changes is lost.
pub fn steady<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.scope_builder(egui::UiBuilder::new().scope_id(egui::Id::unique(name)), controls).inner
}

/// A row of buttons, each with its label, whether it is on, and a value. Returns the clicked button's value.
pub fn buttons<T>(ui: &mut Ui, buttons: impl IntoIterator<Item = (String, bool, T)>) -> Option<T> {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let clicked = |(label, is_on, meaning): (String, _, _)| {
            ui.add(egui::Button::new(as_title(&label)).selected(is_on)).clicked().then_some(meaning)
        };
        buttons.into_iter().map(clicked).fold(None, Option::or)
    });
    row.inner
}

/// The small button that takes a choice back. Returns whether it was clicked.
pub fn reset_button(ui: &mut Ui, help: &str) -> bool {
    named(ui.add(small_button(ui, "×")), help).on_hover_text(help).clicked()
}

/// A button for one sign, which is small unless a finger must hit it.
pub fn small_button(ui: &Ui, sign: impl ToString) -> Button<'static> {
    let button = Button::new(sign.to_string());
    if is_for_fingers(ui) { button.min_size(least_target(ui)) } else { button.small() }
}

/// A text field of this width, which is as high as a finger needs.
pub fn sized<'a>(field: TextEdit<'a>, ui: &Ui, width: f32) -> TextEdit<'a> {
    field.desired_width(width).min_size(least_target(ui)).align(egui::Align2::LEFT_CENTER)
}

/// Gives a control the name that a screen reader speaks.
pub fn named(control: Response, name: &str) -> Response {
    control.ctx.accesskit_node_builder(control.id, |node| node.set_label(name));
    control
}

/// Draws a setting's row, and returns any edit. `own` is the number in force while the setting is unset.
pub fn show(ui: &mut Ui, field: &Field, value: &Value, own: Option<f64>) -> Option<Edit> {
    labelled(ui, &field.label, &format!("{}\n--{}", field.help, field.key), |ui| {
        let now = text(value);
        let edit = match &field.control {
            Control::Switch => {
                let mut is_on = value == true;
                ui.checkbox(&mut is_on, "").changed().then_some(Edit::Value(is_on.into()))
            }
            Control::Choice(choices) => choice(ui, &now, choices, field.default.is_null()),
            &Control::Slider(Span { low, high, decimals }) if now.is_empty() || now.parse::<f64>().is_ok() => {
                slider(ui, now.parse().ok(), own, [low, high], decimals)
            }
            Control::Colour => with_swatch(ui, &now, |ui, width| entry(ui, &now, UNSET, width)),
            Control::List => list(ui, value.as_array().map_or(&[], Vec::as_slice)),
            _ => entry(ui, &now, UNSET, CONTROL_WIDTH).map(Edit::Typed),
        };
        let resets = *value != field.default && field.key != "size" && reset_button(ui, "Back to the default");
        if resets || matches!(&edit, Some(Edit::Typed(typed)) if typed.is_empty()) {
            Some(Edit::Value(field.default.clone()))
        } else {
            edit
        }
    })
}

/// A drop-down list, which returns the name that has just been picked. An empty name stands for no choice.
pub fn choose(
    ui: &mut Ui,
    now: &str,
    width: f32,
    choices: impl IntoIterator<Item = (String, String)>,
) -> Option<String> {
    let shown = |name: &str| if name.is_empty() { UNSET.to_owned() } else { name.to_owned() };
    let (mut chosen, room) = (None, ui.ctx().content_rect().bottom() - ui.cursor().top() - 50.0);
    let width = if is_for_fingers(ui) { width.max(NARROWEST_LIST_FOR_FINGERS) } else { width };
    let name = std::path::Path::new(now).file_name().unwrap_or_default().to_string_lossy();
    ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
        // A list opens at its present entry. Its first frame only measures it, so that takes two.
        let id = ui.make_persistent_id("frames open");
        let frames_open: u8 = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(0);
        ComboBox::from_id_salt("choice")
            .width(width)
            .height(room.clamp(200.0, 560.0))
            .truncate()
            .selected_text(shown(&name))
            .show_ui(ui, |ui| {
                ui.data_mut(|data| data.insert_temp(id, frames_open.saturating_add(1)));
                for (name, about) in choices {
                    let option = ui.selectable_label(name.eq_ignore_ascii_case(now), shown(&name));
                    if frames_open < 2 && name.eq_ignore_ascii_case(now) {
                        option.scroll_to_me_animation(Some(egui::Align::Center), egui::style::ScrollAnimation::none());
                    }
                    if if about.is_empty() { option } else { option.on_hover_text(about) }.clicked() {
                        chosen = Some(name);
                    }
                }
            });
    });
    chosen
}

/// A drop-down list of typed values, which returns the value that has just been picked.
pub fn pick<T: Copy>(ui: &mut Ui, now: Option<T>, width: f32, options: &[T], name: impl Fn(T) -> String) -> Option<T> {
    let names = options.iter().map(|&option| (name(option), String::new()));
    let chosen = choose(ui, &now.map(&name).unwrap_or_default(), width, names)?;
    options.iter().copied().find(|&option| name(option) == chosen)
}

fn choice(ui: &mut Ui, now: &str, choices: &[(String, String)], may_be_unset: bool) -> Option<Edit> {
    let choices = may_be_unset.then(Default::default).into_iter().chain(choices.iter().cloned());
    if now.starts_with('#') {
        return with_swatch(ui, now, |ui, width| choose(ui, now, width, choices));
    }
    choose(ui, now, CONTROL_WIDTH, choices).map(Edit::Typed)
}

/// A control, narrowed to make room for a colour picker.
fn with_swatch(ui: &mut Ui, now: &str, control: impl FnOnce(&mut Ui, f32) -> Option<String>) -> Option<Edit> {
    let typed = control(ui, CONTROL_WIDTH - ui.spacing().interact_size.x - ui.spacing().item_spacing.x);
    let mut colour = now.parse().unwrap_or(Srgb([200; 3]));
    let mixed = ui.color_edit_button_srgb(&mut colour.0).changed().then(|| colour.to_string());
    typed.or(mixed).map(Edit::Typed)
}

fn slider(ui: &mut Ui, now: Option<f64>, own: Option<f64>, [low, high]: [f64; 2], decimals: usize) -> Option<Edit> {
    let mut number = now.or(own).unwrap_or(low.midpoint(high));
    ui.spacing_mut().slider_width = CONTROL_WIDTH - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
    let slider = Slider::new(&mut number, low..=high).clamping(SliderClamping::Never).update_while_editing(false);
    let slider = slider.trailing_fill(now.is_some()).drag_value_speed((high - low) / 300.0);
    let slider =
        slider.custom_formatter(move |number, _| now.or(own).map_or(UNSET.into(), |_| format!("{number:.decimals$}")));
    let response = ui.add(slider);
    let number = if response.dragged() { number.clamp(low, high) } else { number };
    response.changed().then(|| Edit::Typed(format!("{number:.decimals$}")))
}

fn list(ui: &mut Ui, items: &[Value]) -> Option<Edit> {
    let mut edited = items.to_vec();
    ui.vertical(|ui| {
        ui.set_width(CONTROL_WIDTH);
        edited.retain(|item| {
            !ui.add(egui::Button::new(text(item)).truncate()).on_hover_text("Click to remove").clicked()
        });
        edited.extend(entry(ui, "", "add", CONTROL_WIDTH).map(Value::from));
    });
    (edited != items).then(|| Edit::Value(edited.into()))
}

/// A text field, which returns its text once the user has changed it and left the field.
pub fn entry(ui: &mut Ui, now: &str, hint: &'static str, width: f32) -> Option<String> {
    let id = ui.make_persistent_id("entry");
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| now.into());
    let field = sized(TextEdit::singleline(&mut typed).id(id).hint_text(hint), ui, width);
    let response = ui.add_sized([width, ui.spacing().interact_size.y], field);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_dropped = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !is_dropped && typed != now).then(|| typed.trim().into())
}
