//! The system's fonts, for letters that the embedded font lacks, such as Chinese, Japanese and Korean ones.

use epaint_default_fonts::{NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
use resvg::usvg::fontdb::Database;
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
};

pub struct Font {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The font's index in a font collection.
    pub index: u32,
}

/// The width of a line of text on a sheet. A letter that the embedded font lacks counts as a little over an em.
pub fn text_width(text: &str, height: f64) -> f64 {
    let Ok(font) = FontRef::new(UBUNTU_LIGHT) else { return 0.0 };
    let (map, metrics) = (font.charmap(), font.glyph_metrics(Size::new(1.0), LocationRef::default()));
    let advance = |letter: char| map.map(letter).and_then(|glyph| metrics.advance_width(glyph)).unwrap_or(1.1);
    height * text.chars().map(|letter| f64::from(advance(letter))).sum::<f64>()
}

/// The fonts that a sheet's text needs: the embedded ones, of which the second has ♥, and then the system's.
pub fn for_sheet(text: &str) -> Vec<Vec<u8>> {
    let embedded = [UBUNTU_LIGHT, NOTO_EMOJI_REGULAR];
    let others = covering(text.chars().filter(|letter| !letter.is_ascii()).collect(), &embedded);
    embedded.map(Vec::from).into_iter().chain(others.into_iter().map(|font| font.bytes)).collect()
}

/// The system fonts for those of a text's letters that the embedded font lacks.
pub fn for_missing_letters(text: &str) -> Vec<Font> {
    covering(text.chars().filter(|letter| !letter.is_ascii() && letter.is_alphanumeric()).collect(), &[UBUNTU_LIGHT])
}

/// The few system fonts that cover as many as possible of the letters that `embedded` lack. The system is searched
/// only if a letter is missing.
fn covering(letters: Vec<char>, embedded: &[&[u8]]) -> Vec<Font> {
    let lacking = |font: &[u8], index: u32, letters: &[char]| -> Vec<char> {
        let map = FontRef::from_index(font, index).map(|font| font.charmap());
        letters.iter().copied().filter(|&letter| !map.as_ref().is_ok_and(|map| map.map(letter).is_some())).collect()
    };
    let (mut missing, mut found) = (embedded.iter().fold(letters, |left, font| lacking(font, 0, &left)), Vec::new());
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
