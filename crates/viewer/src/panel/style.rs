//! The window's colours, spacing and fonts.

use egui::{
    Color32, FontData, FontFamily, TextStyle,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    style::ScrollStyle,
};
use epaint_default_fonts::{EGUI_ICONS, UBUNTU_LIGHT};

/// A font of our own with one sign, ♥, which engravings use and egui's fonts lack.
const HEART: &[u8] = include_bytes!("heart.ttf");

/// The side of a target that a finger can hit, in points: WCAG's enhanced target size.
pub const FINGER: f32 = 44.0;

pub fn set_style(context: &egui::Context) {
    // egui's own set has a monospaced font too, which would be a thirtieth of the studio's download.
    for (name, font) in [("text", UBUNTU_LIGHT), ("icons", EGUI_ICONS), ("heart", HEART)] {
        add_fallback_font(context, name, FontData::from_static(font));
    }
    context.set_theme(egui::Theme::Dark);
    // egui times a press by its frames, so that one slow frame would make a click too long to count.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.global_style_mut(|style| {
        // A blinking cursor would keep a resting window drawing.
        style.visuals.text_cursor.blink = false;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
        style.visuals.selection.bg_fill = Color32::from_rgb(122, 88, 24);
        style.visuals.selection.stroke.color = Color32::from_rgb(255, 232, 190);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.spacing.button_padding.x = 4.0;
        // A bar that showed only under the cursor would hide that a small screen has more below.
        style.spacing.scroll =
            ScrollStyle { foreground_color: true, floating_width: 3.0, bar_width: 5.0, ..ScrollStyle::thin() };
    });
}

/// Makes every control large enough for a finger. Call this after [`set_style`].
pub fn suit_fingers(context: &egui::Context) {
    context.global_style_mut(|style| {
        let spacing = &mut style.spacing;
        (spacing.interact_size, spacing.button_padding.x) = (egui::Vec2::splat(FINGER), 15.0);
        (spacing.icon_width, spacing.icon_width_inner) = (20.0, 12.0);
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(text, egui::FontId::proportional(14.0));
        }
    });
    // A finger rolls as it taps.
    context.options_mut(|options| options.input_options.max_click_dist = 12.0);
}

pub fn is_for_fingers(ui: &egui::Ui) -> bool {
    ui.spacing().interact_size.y >= FINGER
}

/// The least size of a control: a finger's, or none for a mouse.
pub fn least_target(ui: &egui::Ui) -> egui::Vec2 {
    egui::Vec2::splat(if is_for_fingers(ui) { FINGER } else { 0.0 })
}

/// Adds a font for the letters that no earlier font has.
pub fn add_fallback_font(context: &egui::Context, name: &str, font: FontData) {
    let family = InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
    context.add_font(FontInsert::new(name, font, vec![family]));
}
