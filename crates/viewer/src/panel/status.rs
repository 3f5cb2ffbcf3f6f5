//! The status line under the picture: which tracer draws the picture, and how fast.

use crate::{actions::Action, choices::Choices, loader::Loader};
use egui::{Align, Layout, Ui};
use gemcube_operations::live::Progress;

/// The status line's height, in points.
pub const HEIGHT: f32 = 24.0;

/// Draws the status line, and returns the action of any button that was clicked.
pub fn status_bar(ui: &mut Ui, choices: &Choices, loader: &Loader, progress: Option<Progress>) -> Option<Action> {
    let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(egui::Margin::symmetric(8, 0));
    let bar = egui::Panel::bottom("status").exact_size(HEIGHT).resizable(false).show_separator_line(false);
    let mut clicked = None;
    bar.frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (label, action) in [("H: keys", Action::Keys), ("P: panel", Action::Panel)] {
                if ui.add(egui::Button::new(label).frame(false)).clicked() {
                    clicked = Some(action);
                }
                ui.add_space(6.0);
            }
            let line = egui::Label::new(status(choices, loader, progress).join("  ·  ")).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(line));
        });
    });
    clicked
}

fn status(choices: &Choices, loader: &Loader, progress: Option<Progress>) -> Vec<String> {
    let (Some(shown), Some(Progress { size, samples, sample_time, is_traced })) = (&loader.shown, progress) else {
        return Vec::new();
    };
    let mut words = shown.shots.description();
    words.push(format!("{:.1} ms a frame at {} × {}", sample_time.as_secs_f64() * 1e3, size.x, size.y));
    words.push(format!("{}sample {samples}", if is_traced { "traced " } else { "" }));
    // Work in progress comes first, where a narrow window still shows it.
    let work = [
        loader.saving.map(|done| format!("saving {:.0}%", 100.0 * done)),
        (choices.input != shown.job.input).then(|| format!("opening {}…", choices.input.display())),
        shown.baking.then(|| "baking…".into()),
    ];
    work.into_iter().flatten().chain(words).collect()
}
