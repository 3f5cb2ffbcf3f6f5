//! The line under the picture. It has the work in progress, and then either the views, for a customer, or how the
//! picture is traced.

use super::{
    row::small_button,
    style::{FINGER, is_for_fingers, least_target},
};
use crate::{
    actions::{Action, Change},
    choices::Choices,
    document::name_of,
    loader::{Loader, Save},
};
use egui::{Align, Layout, Ui, scroll_area::ScrollBarVisibility};
use gemcube_operations::{live::Progress, options::View, wording::as_title};
use strum::VariantArray;

/// The status line's height, in points.
pub const HEIGHT: f32 = 24.0;
const PROGRESS_WIDTH: f32 = 320.0;

/// Draws the status line, and returns the action of any button that was clicked.
pub fn show(
    ui: &mut Ui,
    choices: &Choices,
    loader: &Loader,
    progress: Option<Progress>,
    is_technical: bool,
) -> Option<Action> {
    let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(egui::Margin::symmetric(8, 0));
    let (height, switches): (_, &[_]) = match is_for_fingers(ui) {
        true => (FINGER, &[("Panel", Action::Panel)]),
        false => (HEIGHT, &[("H: keys", Action::Keys), ("P: panel", Action::Panel)]),
    };
    let bar = egui::Panel::bottom("status").exact_size(height).resizable(false).show_separator_line(false);
    let (mut clicked, least) = (None, least_target(ui));
    bar.frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for &(label, action) in switches {
                if ui.add(egui::Button::new(label).frame(false).min_size(least)).clicked() {
                    clicked = Some(action);
                }
                ui.add_space(6.0);
            }
            let line =
                egui::Label::new(status(choices, loader, progress.filter(|_| is_technical)).join("  ·  ")).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                if let Some(save) = &loader.saving {
                    clicked = ui.add(small_button(ui, "Cancel")).clicked().then_some(Action::CancelSaving).or(clicked);
                    progress_bar(ui, save, ui.available_width().min(PROGRESS_WIDTH));
                } else if !is_technical {
                    // A phone has no room for all the views, so there they scroll.
                    let row = egui::ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
                    clicked = row.show(ui, |ui| views(ui, choices)).inner.map(Action::Change).or(clicked);
                }
                ui.add(line);
            });
        });
    });
    clicked
}

fn views(ui: &mut Ui, Choices { settings, spins, .. }: &Choices) -> Option<Change> {
    let is_shown = |view: View| settings.framing.eye.is_none() && settings.framing.view.first() == Some(&view);
    // Dimensions are drawn onto a finished picture, and the live one has none.
    let views = View::VARIANTS
        .iter()
        .filter(|&&view| view != View::Dimensions)
        .map(|&view| (view.to_string(), is_shown(view), Change::View(view)));
    let clicked =
        |(name, is_on, change): (String, _, _)| ui.selectable_label(is_on, as_title(&name)).clicked().then_some(change);
    views.chain([("turn".into(), *spins, Change::Spin)]).map(clicked).fold(None, Option::or)
}

pub fn progress_bar(ui: &mut Ui, Save { path, done, is_cancelled, .. }: &Save, width: f32) {
    let work = if *is_cancelled { "Cancelling" } else { "Saving" };
    let text = format!("{:.0}%  {work} {}", 100.0 * done, name_of(path));
    ui.add(egui::ProgressBar::new(*done).desired_width(width).corner_radius(3).text(text));
}

fn status(choices: &Choices, loader: &Loader, progress: Option<Progress>) -> Vec<String> {
    let Some(shown) = &loader.shown else { return Vec::new() };
    // Work in progress comes first, where a narrow window still shows it. A dragged light would only make it flicker.
    let is_behind = shown.job.settings.reading != choices.settings.reading;
    let work = match choices.input != shown.job.input {
        true => Some(format!("Opening {}…", name_of(&choices.input))),
        false => (is_behind || shown.baking).then(|| "Working…".into()),
    };
    let mut words = Vec::from_iter(work);
    if let Some(Progress { size, samples, sample_time, is_traced }) = progress {
        words.extend(shown.baking.then(|| "baking".into()).into_iter().chain(shown.shots.description()));
        words.push(format!("{:.1} ms a frame at {} × {}", sample_time.as_secs_f64() * 1e3, size.x, size.y));
        words.push(format!("{}sample {samples}", if is_traced { "traced " } else { "" }));
    }
    words
}
