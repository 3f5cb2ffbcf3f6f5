//! The script face: Hershey's complex script, which has only ASCII, with accents of our own.

use super::glyph::Glyph;
use glam::Vec2;
use unicode_normalization::UnicodeNormalization;
use vector_text_core::Renderer;
use vector_text_hershey::{HersheyFont, HersheyRenderer};

/// In Hershey's units, whose y runs down.
const BASELINE: f32 = 9.0;
const CAPITAL: f32 = 21.0;
/// How far the letters lean to the right, for each unit of height.
pub const SLANT: f32 = 0.3;
/// An i's dot lies above this height.
const DOT: f32 = 0.55;

/// Each combining accent's strokes, in tenths of a capital's height from the middle of its letter's top.
const ACCENTS: &[(char, &[&[[f32; 2]]])] = &[
    ('\u{300}', &[&[[-0.9, 3.1], [0.5, 1.6]]]),
    ('\u{301}', &[&[[-0.5, 1.6], [1.0, 3.1]]]),
    ('\u{302}', &[&[[-1.3, 1.6], [0.0, 3.0], [1.3, 1.6]]]),
    ('\u{303}', &[&[[-1.7, 1.8], [-0.9, 2.6], [0.9, 1.8], [1.7, 2.6]]]),
    ('\u{304}', &[&[[-1.5, 2.0], [1.5, 2.0]]]),
    ('\u{306}', &[&[[-1.3, 2.9], [-0.6, 1.7], [0.6, 1.7], [1.3, 2.9]]]),
    ('\u{307}', &[&[[0.0, 1.8], [0.0, 2.2]]]),
    ('\u{308}', &[&[[-1.1, 1.8], [-1.1, 2.2]], &[[1.1, 1.8], [1.1, 2.2]]]),
    ('\u{30a}', &[&[[0.0, 1.4], [0.9, 2.3], [0.0, 3.2], [-0.9, 2.3], [0.0, 1.4]]]),
    ('\u{30b}', &[&[[-1.2, 1.6], [-0.2, 3.1]], &[[0.5, 1.6], [1.5, 3.1]]]),
    ('\u{30c}', &[&[[-1.3, 3.0], [0.0, 1.6], [1.3, 3.0]]]),
];
/// The accents that hang below, from the middle of the baseline.
const HOOKS: &[(char, &[&[[f32; 2]]])] = &[
    ('\u{327}', &[&[[0.0, 0.0], [0.0, -1.0], [0.9, -1.7], [0.3, -2.6], [-0.8, -2.6]]]),
    ('\u{328}', &[&[[1.5, 0.0], [0.6, -1.3], [1.0, -2.3], [2.2, -2.2]]]),
];

/// `None` for a letter that the face lacks.
pub fn glyph(letter: char) -> Option<Glyph> {
    let mut parts = letter.nfd().map(|part| if part == '’' { '\'' } else { part });
    let base = parts.next().filter(|base| *base == ' ' || base.is_ascii_graphic())?;
    let points = |text: &str| HersheyRenderer::render_text(text, HersheyFont::Scriptc);
    // The font gives no advance, but a letter moves the next one along by it.
    let advance = f32::from(points(&format!("{base}l")).last()?.x - points("l").last()?.x) / CAPITAL;
    let own = points(&base.to_string());
    let place = |at: usize| Vec2::new(own[at].x.into(), BASELINE - f32::from(own[at].y)) / CAPITAL;
    let lines = (1..own.len()).filter(|&at| own[at].pen).map(|at| [place(at - 1), place(at)]).collect();
    let mut glyph = Glyph { lines, is_filled: false, advance };
    for accent in parts {
        let strokes_in =
            |table: &'static [(char, &[&[[f32; 2]]])]| table.iter().find(|own| own.0 == accent).map(|own| own.1);
        let (strokes, is_above) =
            strokes_in(ACCENTS).map(|own| (own, true)).or(strokes_in(HOOKS).map(|own| (own, false)))?;
        glyph.lines.retain(|line| !(is_above && "ij".contains(base) && line[0].y > DOT));
        let level = if is_above { glyph.bounds()[1].y } else { 0.0 };
        let placed = |&point: &[f32; 2]| {
            let point = Vec2::from(point) / 10.0 + Vec2::new(advance / 2.0 - 0.1, level);
            point + Vec2::X * SLANT * point.y
        };
        glyph.lines.extend(strokes.iter().flat_map(|stroke| Glyph::stroke(stroke.iter().map(placed))));
    }
    (advance > 0.0).then_some(glyph)
}
