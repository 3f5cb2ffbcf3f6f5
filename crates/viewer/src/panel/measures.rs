//! The Light Return shares of the selected stone, or of the largest.

use egui::{Color32, Rect, Sense, Ui, vec2};
use gemcube_operations::live::Facts;

const ABOUT_SHARES: &str = "Where the stone's light comes from, face up: overhead, from 45° to 75°, lower, or \
    nowhere. L shows the map";

/// The Light Return bar. It keeps its height while there are no facts, so that the rows below stay under the cursor.
pub fn light_return(ui: &mut Ui, facts: Option<&Facts>) {
    let (bar, response) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::HOVER);
    response.on_hover_text(ABOUT_SHARES);
    let (mut left, font) = (bar.left(), egui::FontId::proportional(11.5));
    for ((name, colour, share), column) in facts.iter().flat_map(|facts| facts.light_return()).zip(0u8..) {
        let colour = Color32::from_hex(colour).unwrap_or_default();
        let segment = Rect::from_min_size(egui::pos2(left, bar.top()), vec2(bar.width() * share / 100.0, 10.0));
        ui.painter().rect_filled(segment, 0, colour);
        left = segment.right();
        let (place, ink) = (
            bar.left_bottom() + vec2(f32::from(column) * bar.width() / 4.0, 0.0),
            colour.lerp_to_gamma(Color32::WHITE, 0.55),
        );
        ui.painter().text(place, egui::Align2::LEFT_BOTTOM, format!("{share:.0}% {name}"), font.clone(), ink);
    }
}
