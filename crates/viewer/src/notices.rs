//! The line over the picture that tells of an error, or of a job that is done.

use anyhow::Result;
use egui::{Align2, Color32, Rect, Sense, vec2};

enum Notice {
    Error(String),
    Done(String),
}

pub struct Notices {
    shown: Option<Notice>,
    log: fn(&anyhow::Error),
}

impl Notices {
    /// `log` is also called with each error that is shown.
    pub fn new(log: fn(&anyhow::Error)) -> Self {
        Self { shown: None, log }
    }

    /// Shows a job's outcome in place of any earlier notice: an error, a message, or nothing.
    pub fn report(&mut self, outcome: Result<Option<String>>) {
        match outcome {
            Ok(words) => self.shown = words.map(Notice::Done),
            Err(error) => self.complain(&error),
        }
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        let text = format!("{error:#}");
        if !matches!(&self.shown, Some(Notice::Error(shown)) if *shown == text) {
            (self.log)(error);
        }
        self.shown = Some(Notice::Error(text));
    }

    /// Removes the notice, and returns whether there was one.
    pub fn dismiss(&mut self) -> bool {
        self.shown.take().is_some()
    }

    pub fn dismiss_error(&mut self) {
        self.shown.take_if(|notice| matches!(notice, Notice::Error(_)));
    }

    pub fn show(&mut self, context: &egui::Context, rect: Rect) {
        let (text, fill) = match &self.shown {
            Some(Notice::Error(text)) => (text, Color32::from_rgb(140, 28, 36)),
            Some(Notice::Done(text)) => (text, Color32::from_rgb(28, 88, 60)),
            None => return,
        };
        let area = egui::Area::new(egui::Id::unique("message")).pivot(Align2::LEFT_BOTTOM);
        let shown = area.fixed_pos(rect.left_bottom() + vec2(8.0, -8.0)).show(context, |ui| {
            ui.set_max_width((rect.width() - 32.0).clamp(40.0, 640.0));
            let label = egui::Label::new(egui::RichText::new(text).color(Color32::WHITE)).wrap().sense(Sense::CLICK);
            egui::Frame::new().fill(fill).corner_radius(4).inner_margin(8).show(ui, |ui| ui.add(label)).inner
        });
        if shown.inner.on_hover_text("Click or press Escape to dismiss").clicked() {
            self.shown = None;
        }
    }
}
