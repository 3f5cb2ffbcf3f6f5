//! The line under the picture: what draws it, and how fast.

use super::STATUS_HEIGHT;
use crate::viewer::{actions::Action, app::App};
use egui::{Align, Layout, Ui};

impl App {
    pub fn status_bar(&mut self, ui: &mut Ui) {
        let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(egui::Margin::symmetric(8, 0));
        let bar = egui::Panel::bottom("status").exact_size(STATUS_HEIGHT).resizable(false).show_separator_line(false);
        bar.frame(frame).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (label, action) in [("H: keys", Action::Keys), ("P: panel", Action::Panel)] {
                    if ui.add(egui::Button::new(label).frame(false)).clicked() {
                        self.act(action, ui.ctx());
                    }
                    ui.add_space(6.0);
                }
                let line = egui::Label::new(self.status().join("  ·  ")).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(line));
            });
        });
    }

    fn status(&self) -> Vec<String> {
        let (Some(shown), Some(plate)) = (&self.shown, self.canvas.plates.first()) else { return Vec::new() };
        let tracing = &shown.shots[0].settings.tracing;
        let drawing = shown.tracers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        let mut words = vec![
            if shown.tracers.iter().all(|&tracer| tracer == tracing.tracer) {
                tracing.tracer.to_string()
            } else {
                format!("{}: {drawing}", tracing.tracer)
            },
            format!("{} bounces", tracing.bounces),
            tracing.lowered_degrees().map_or("physical angle".into(), |degrees| format!("critical angle {degrees}°")),
            format!(
                "{:.1} ms a frame at {} × {}",
                self.canvas.sample_time.as_secs_f64() * 1e3,
                plate.film.size.x,
                plate.film.size.y
            ),
            format!("sample {}", self.canvas.samples()),
        ];
        if tracing.showpiece {
            words.splice(..3, ["the showpiece".into()]);
        }
        // Work in progress comes first, where a narrow window still shows it.
        let work = [
            self.saving.map(|done| format!("saving {:.0}%", 100.0 * done)),
            (self.input != shown.order.input).then(|| format!("opening {}…", self.input.display())),
            shown.baking.then(|| "baking…".into()),
        ];
        work.into_iter().flatten().chain(words).collect()
    }
}
