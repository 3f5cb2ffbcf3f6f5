//! The system's fonts, for letters that the embedded font lacks, such as Chinese, Japanese and Korean ones.

use resvg::usvg::fontdb::Database;
use skrifa::{FontRef, MetadataProvider};

pub struct Font {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The font's index in a font collection.
    pub index: u32,
}

/// The few system fonts that cover as many of the text's missing letters as possible. The system is searched
/// only if a letter is missing.
pub fn for_missing_letters(text: &str) -> Vec<Font> {
    let lacking = |font: &[u8], index: u32, letters: &[char]| -> Vec<char> {
        let map = FontRef::from_index(font, index).map(|font| font.charmap());
        letters.iter().copied().filter(|&letter| !map.as_ref().is_ok_and(|map| map.map(letter).is_some())).collect()
    };
    let letters: Vec<char> = text.chars().filter(|letter| !letter.is_ascii() && letter.is_alphanumeric()).collect();
    let (mut missing, mut found) = (lacking(epaint_default_fonts::UBUNTU_LIGHT, 0, &letters), Vec::new());
    let mut system = Database::new();
    if !missing.is_empty() {
        system.load_system_fonts();
    }
    loop {
        let left = system.faces().filter_map(|face| {
            Some((face, system.with_face_data(face.id, |font, index| lacking(font, index, &missing))?))
        });
        let best = left.min_by_key(|(face, left)| {
            (left.len(), face.weight.0.abs_diff(400), face.monospaced, &face.post_script_name)
        });
        let Some((face, left)) = best.filter(|(_, left)| left.len() < missing.len()) else { return found };
        let font = |bytes: &[u8], index| Font { name: face.post_script_name.clone(), bytes: bytes.into(), index };
        found.extend(system.with_face_data(face.id, font));
        missing = left;
    }
}
