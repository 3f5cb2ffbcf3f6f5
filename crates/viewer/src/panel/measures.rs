//! The Light Return shares and the weight of the selected stone, or of the largest.

use super::row::labelled;
use egui::{Color32, Rect, Sense, Ui, vec2};
use gemcube_operations::{
    Scene, Settings,
    live::{
        Facts,
        parts::{self, CENTRE},
        shown_carats,
    },
};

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

/// The rows for the stone's weight, which can be changed, the stone's size, and the whole piece's weight and size.
pub fn weight_row(
    ui: &mut Ui,
    settings: &mut Settings,
    scene: &Scene,
    (stone, facts): (Option<usize>, Option<&Facts>),
) {
    let (weights, part) =
        (&mut settings.reading.part_carat, stone.or_else(|| parts::matching(scene, CENTRE).first().copied()));
    let chosen = part.and_then(|part| parts::chosen(weights, scene, part).copied());
    let mut carats = chosen.or(facts.map(|facts| facts.carats)).unwrap_or(1.0);
    let assumed = if facts.is_some_and(|facts| facts.is_size_assumed) { ", assumed" } else { "" };
    let help = "The selected stone's, or the centre's. Drag it, or click and type\n--part-carat";
    labelled(ui, "Weight", help, |ui| {
        let speed = 0.005 * carats;
        let field =
            egui::DragValue::new(&mut carats).range(0.001..=10_000.0).clamp_existing_to_range(false).speed(speed);
        let field = field.custom_formatter(|carats, _| shown_carats(carats)).suffix(format!(" ct{assumed}"));
        if ui.add(field.update_while_editing(false)).changed() {
            parts::replace(weights, scene, stone, Some(carats));
        }
        if chosen.is_some() && ui.small_button("×").on_hover_text("Back to its own").clicked() {
            parts::replace(weights, scene, stone, None);
        }
    });
    // Both lines stay while there are no facts, so that the rows below stay under the cursor.
    let size = facts.map(|facts| facts.size_mm);
    let size = size.map(|[length, width, depth]| format!("{length:.2} × {width:.2} × {depth:.2} mm{assumed}"));
    let note = facts.and_then(|facts| facts.size_note.as_deref());
    labelled(ui, "Size", note.unwrap_or("As the file's unit gives it"), |ui| {
        ui.horizontal(|ui| ui.label(size.unwrap_or_default()))
    });
    if parts::count(scene) > 1 {
        let whole = facts.map(|Facts { total_carats, ring_size, .. }| {
            let finger = ring_size.as_ref().map_or(String::new(), |size| format!("; {size}"));
            format!("{} ct in all{finger}{assumed}", shown_carats(*total_carats))
        });
        ui.add(egui::Label::new(egui::RichText::new(whole.unwrap_or_default()).weak()).truncate());
    }
}
