//! The rows for a ring's finger size and its engraving.

use super::{
    row::{CONTROL_WIDTH, choose, entry, labelled, reset_button, small_button},
    style::least_target,
};
use egui::{Button, DragValue, Ui};
use gemcube_operations::{
    live::fingers,
    options::{EngravingFont, Reading},
    wording::as_title,
};
use strum::VariantArray;

/// Signs that are often engraved, and that no keyboard has.
const SIGNS: [char; 2] = ['♥', '∞'];
const USUAL_CAPITALS_MM: f64 = 1.2;

#[derive(Default)]
pub struct Ring {
    /// The scale that the user has picked. Until then it is the one that the size was ordered in.
    scale: Option<&'static str>,
}

impl Ring {
    /// `bore_mm` is the ring's inner diameter, as last measured.
    pub fn show(&mut self, ui: &mut Ui, reading: &mut Reading, takes_a_size: bool, bore_mm: Option<f64>) {
        if takes_a_size {
            let help = "The head and the stones keep their size\n--ring-size";
            labelled(ui, "Finger size", help, |ui| self.finger(ui, reading, bore_mm));
        }
        engraving(ui, reading);
    }

    fn finger(&mut self, ui: &mut Ui, Reading { ring_size, .. }: &mut Reading, bore_mm: Option<f64>) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let scale = self.scale.or(ring_size.as_ref().map(fingers::scale_of)).unwrap_or(fingers::SCALES[0].0);
        let sizes = fingers::sizes(scale);
        let place = ring_size.as_ref().map(|size| size.diameter_mm()).or(bore_mm);
        let place = place.and_then(|diameter| fingers::nearest(&sizes, diameter));
        // A size of another scale shows as this one's nearest, and stays as it was ordered.
        let own = ring_size.as_ref().filter(|size| fingers::scale_of(size) == scale);
        let now = own.or(place.map(|place| &sizes[place])).map_or("…".into(), ToString::to_string);

        let scales = fingers::SCALES.map(|(name, about)| (name.into(), about.into()));
        if let Some(name) = ui.push_id("scale", |ui| choose(ui, scale, 48.0, scales)).inner {
            self.scale = fingers::SCALES.iter().map(|own| own.0).find(|own| *own == name);
        }
        let names = sizes.iter().map(|size| (size.to_string(), format!("{:.2} mm across", size.diameter_mm())));
        let mut chosen =
            choose(ui, &now, 74.0, names).and_then(|name| sizes.iter().find(|size| size.to_string() == name));
        for (sign, step) in [("−", -1), ("+", 1)] {
            let next = place.and_then(|place| sizes.get(place.checked_add_signed(step)?));
            if ui.add_enabled(next.is_some(), small_button(ui, sign)).clicked() {
                chosen = next;
            }
        }
        if chosen.is_some() || ring_size.is_some() && reset_button(ui, "Back to its own size") {
            *ring_size = chosen.cloned();
        }
    }
}

fn engraving(ui: &mut Ui, reading: &mut Reading) {
    let mut text = reading.engrave.clone().unwrap_or_default();
    labelled(ui, "Engraving", "A line inside the band. Press Enter to see it\n--engrave", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let beside_signs = ui.available_size_before_wrap().x - SIGNS.len() as f32 * (least_target(ui).x + 4.0);
        text = entry(ui, &text, "none", beside_signs.min(CONTROL_WIDTH - 14.0)).unwrap_or_else(|| text.clone());
        text.extend(SIGNS.into_iter().filter(|sign| ui.add(small_button(ui, sign)).clicked()).collect::<Vec<_>>());
    });
    reading.engrave = Some(text).filter(|text| !text.is_empty());

    labelled(ui, "Letters", "The face, and the height of the capitals\n--engrave-font, --engrave-size", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &font in EngravingFont::VARIANTS {
            let button = Button::new(as_title(&font.to_string())).selected(reading.engrave_font == font);
            if ui.add(button).clicked() {
                reading.engrave_font = font;
            }
        }
        let (is_set, mut height) = (reading.engrave_size.is_some(), reading.engrave_size.unwrap_or(USUAL_CAPITALS_MM));
        let field = DragValue::new(&mut height).range(0.3..=10.0).speed(0.02).update_while_editing(false);
        let field = field.custom_formatter(move |mm, _| if is_set { format!("{mm:.1}") } else { "to fit".into() });
        if ui.add(field.max_decimals(1).suffix(if is_set { " mm" } else { "" })).changed() {
            reading.engrave_size = Some(height);
        }
        reading.engrave_size.take_if(|_| reset_button(ui, "As large as suits the band"));
    });
}
