//! Adds a system font when a name has letters that ours lack.

use egui::epaint::{ClippedShape, Shape};
use std::collections::HashSet;

/// The non-ASCII letters for which a font has already been looked for.
#[derive(Default)]
pub struct Letters(HashSet<char>);

impl Letters {
    /// Adds fonts for any new letters in a frame's shapes, and returns whether the frame should be drawn again.
    pub fn cover(&mut self, context: &egui::Context, shapes: &[ClippedShape]) -> bool {
        let texts = shapes
            .iter()
            .filter_map(|clipped| if let Shape::Text(text) = &clipped.shape { Some(text.galley.text()) } else { None });
        let new: String =
            texts.flat_map(str::chars).filter(|&letter| !letter.is_ascii() && self.0.insert(letter)).collect();
        let fonts = gemcube_operations::live::for_missing_letters(&new);
        let has_new = !fonts.is_empty();
        for font in fonts {
            let data = egui::FontData { index: font.index, ..egui::FontData::from_owned(font.bytes) };
            crate::panel::add_fallback_font(context, &font.name, data);
        }
        has_new
    }
}
