//! A line of text as ink. Lengths are in heights of a capital.

use super::{
    glyph::{Glyph, PEN, SPREAD},
    script,
};
use anyhow::Result;
use gemcube_model::{error, options::EngravingFont, require, wording::setting};
use glam::Vec2;
use unicode_normalization::UnicodeNormalization;

pub const MAX_LETTERS: usize = 60;
/// Further than this from a letter, its box stands in for it.
const NEAR: f32 = 0.15;

pub struct Lettering {
    /// Each letter that has ink, with its box. The whole line's box is centred on the origin.
    glyphs: Vec<(Glyph, [Vec2; 2])>,
    pub size: Vec2,
    /// The letters that the script face lacks, which are slanted plain ones.
    pub borrowed: String,
}

/// A letter's ink, and whether it is a plain one that stands in for the script's.
fn glyph_of(letter: char, font: EngravingFont) -> Option<(Glyph, bool)> {
    let is_script = font == EngravingFont::Script;
    let own = if is_script { script::glyph(letter) } else { None };
    let is_borrowed = is_script && own.is_none() && letter.is_alphanumeric();
    // The script's small letters are lower than the plain face's.
    let (scale, slant) =
        (if is_borrowed && letter.is_lowercase() { 0.65 } else { 1.0 }, f32::from(is_borrowed) * script::SLANT);
    let glyph = own.or_else(|| Glyph::plain(letter))?.moved(|point| scale * (point + Vec2::X * slant * point.y));
    Some((Glyph { advance: scale * glyph.advance, ..glyph }, is_borrowed))
}

/// The letters that a page can draw by itself.
pub struct Alphabet {
    pub glyphs: Vec<(char, Glyph)>,
    /// How far the ink reaches past a stroke, and past an outline.
    pub margins: [f32; 2],
}

impl Alphabet {
    pub fn of(font: EngravingFont) -> Self {
        let (latin, romanian, greek, cyrillic) = (' '..='ſ', 'Ș'..='ț', 'Ά'..='ώ', 'Ѐ'..='џ');
        let letters = [latin, romanian, greek, cyrillic].into_iter().flatten().chain("Ґґ–—‘’“”•…€♥❤♡∞♾".chars());
        let glyphs = letters.filter_map(|letter| Some((letter, glyph_of(letter, font)?.0)));
        Self { glyphs: glyphs.collect(), margins: [PEN, SPREAD] }
    }
}

impl Lettering {
    pub fn new(text: &str, font: EngravingFont) -> Result<Self> {
        // A phone follows a heart with a selector that asks for it in colour.
        let letters: Vec<char> = text.nfc().filter(|letter| !('\u{fe00}'..='\u{fe0f}').contains(letter)).collect();
        require!(letters.len() <= MAX_LETTERS, BadValue, "{} takes at most {MAX_LETTERS} letters", setting("engrave"));
        let (mut glyphs, mut borrowed, mut start) = (Vec::new(), String::new(), 0.0);
        for letter in letters {
            let refusal =
                || error!(BadValue, "cannot engrave {letter:?}: there are Latin, Greek and Cyrillic letters, ♥ and ∞");
            let (glyph, is_borrowed) = glyph_of(letter, font).ok_or_else(refusal)?;
            borrowed.extend((is_borrowed && !borrowed.contains(letter)).then_some(letter));
            let glyph = glyph.moved(|point| Vec2::X * start + point);
            start += glyph.advance;
            glyphs.extend((!glyph.lines.is_empty()).then_some(glyph));
        }
        require!(!glyphs.is_empty(), BadValue, "{} has no letter to cut", setting("engrave"));
        let [low, high] = glyphs
            .iter()
            .map(Glyph::bounds)
            .fold([Vec2::MAX, Vec2::MIN], |all, own| [all[0].min(own[0]), all[1].max(own[1])]);
        let centred = glyphs.into_iter().map(|glyph| glyph.moved(|point| point - low.midpoint(high)));
        Ok(Self {
            glyphs: centred.map(|glyph| (glyph.clone(), glyph.bounds())).collect(),
            size: high - low + 2.0 * PEN,
            borrowed,
        })
    }

    /// The distance to the ink's edge, which is negative within it. Far from the ink it may be too short.
    pub fn distance(&self, point: Vec2) -> f32 {
        let own = |(glyph, [low, high]): &(Glyph, [Vec2; 2])| match point.distance(point.clamp(*low, *high)) {
            far if far > NEAR => far - PEN,
            _ => glyph.distance(point),
        };
        self.glyphs.iter().map(own).fold(f32::MAX, f32::min)
    }
}
