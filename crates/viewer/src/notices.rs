//! The lines over the picture that tell of an error, of a job that is done, or of a doubt about an order.

use anyhow::Result;
use egui::{Align2, Color32, Rect, Response, Sense, vec2};

pub const WARNING: Color32 = Color32::from_rgb(122, 82, 8);

enum Notice {
    Error(String),
    Done(String),
}

/// Has a screen reader speak a label whenever its text appears or changes.
pub fn spoken(label: Response) -> Response {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_live(egui::accesskit::Live::Polite));
    label
}

pub struct Notices {
    shown: Option<Notice>,
    /// The warnings on the open order. They stay through any other notice, until the user dismisses them.
    pub warnings: Vec<String>,
    log: fn(&anyhow::Error),
}

impl Notices {
    /// `log` is also called with each error that is shown.
    pub fn new(log: fn(&anyhow::Error)) -> Self {
        Self { shown: None, warnings: Vec::new(), log }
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

    /// Shows an error below any that is on show, as when several files of one drop are bad.
    pub fn complain_too(&mut self, error: &anyhow::Error) {
        let text = format!("{error:#}");
        match &mut self.shown {
            Some(Notice::Error(shown)) if shown.contains(&text) => {}
            Some(Notice::Error(shown)) => {
                (self.log)(error);
                *shown += &format!("\n{text}");
            }
            _ => self.complain(error),
        }
    }

    pub fn dismiss(&mut self) {
        self.shown = None;
    }

    /// Removes the notice and the warnings, and returns whether there were any.
    pub fn dismiss_all(&mut self) -> bool {
        self.shown.take().is_some() | !std::mem::take(&mut self.warnings).is_empty()
    }

    pub fn dismiss_error(&mut self) {
        self.shown.take_if(|notice| matches!(notice, Notice::Error(_)));
    }

    pub fn show(&mut self, context: &egui::Context, rect: Rect) {
        let notice = self.shown.as_ref().map(|notice| match notice {
            Notice::Error(text) => (text, Color32::from_rgb(140, 28, 36)),
            Notice::Done(text) => (text, Color32::from_rgb(28, 88, 60)),
        });
        let lines: Vec<_> = self.warnings.iter().map(|text| (text, WARNING)).chain(notice).collect();
        if lines.is_empty() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("message")).pivot(Align2::LEFT_BOTTOM);
        let shown = area.fixed_pos(rect.left_bottom() + vec2(8.0, -8.0)).show(context, |ui| {
            ui.set_max_width((rect.width() - 32.0).clamp(40.0, 640.0));
            let is_clicked = |(text, fill): (&String, Color32)| {
                let label =
                    egui::Label::new(egui::RichText::new(text).color(Color32::WHITE)).wrap().sense(Sense::CLICK);
                let line = egui::Frame::new().fill(fill).corner_radius(4).inner_margin(8).show(ui, |ui| ui.add(label));
                spoken(line.inner).on_hover_text("Click or press Escape to dismiss").clicked()
            };
            lines.into_iter().map(is_clicked).fold(false, |any, clicked| any | clicked)
        });
        if shown.inner {
            self.dismiss_all();
        }
    }
}
