//! What is written over the picture.

use egui::{Align2, Color32, Pos2, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(255, 190, 60);

/// Draws text on a dark backing, so that it can be read over any picture.
pub fn caption(painter: &egui::Painter, place: Pos2, anchor: Align2, text: &str) {
    let galley = painter.layout_no_wrap(text.into(), egui::FontId::proportional(13.0), Color32::WHITE);
    let rect = anchor.anchor_size(place, galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 2.0)), 3, Color32::from_black_alpha(170));
    painter.galley(rect.min, galley, Color32::WHITE);
}
