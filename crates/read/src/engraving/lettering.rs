//! A line of text as thin horizontal strips, in ems from its start and its baseline.

use anyhow::{Context, Result};
use gemcube_model::error;
use glam::Vec2;
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
    outline::OutlinePen,
};

/// The line's vertical extent in ems, from below the descenders to above the accents.
pub const HEIGHTS: [f32; 2] = [-0.25, 0.95];
const ROWS: u16 = 96;
const CURVE_STEPS: u8 = 6;
/// How much each stroke is widened on each side: the font is a light one, and a laser's line is wider.
const SPREAD: f32 = 0.012;

#[derive(Default)]
struct GlyphPath {
    edges: Vec<[Vec2; 2]>,
    offset: Vec2,
    first: Vec2,
    last: Vec2,
}

impl OutlinePen for GlyphPath {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.first, self.last) = (Vec2::new(x, y), Vec2::new(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.edges.push([self.last, Vec2::new(x, y)].map(|point| point + self.offset));
        self.last = Vec2::new(x, y);
    }

    fn quad_to(&mut self, bend_x: f32, bend_y: f32, x: f32, y: f32) {
        let [first, second] = [self.last, Vec2::new(x, y)].map(|end| end.lerp(Vec2::new(bend_x, bend_y), 2.0 / 3.0));
        self.curve_to(first.x, first.y, second.x, second.y, x, y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let [a, b, c, d] = [self.last, Vec2::new(first_x, first_y), Vec2::new(second_x, second_y), Vec2::new(x, y)];
        for along in (1..=CURVE_STEPS).map(|step| f32::from(step) / f32::from(CURVE_STEPS)) {
            let curve = |a: Vec2, b: Vec2, c: Vec2| a.lerp(b, along).lerp(b.lerp(c, along), along);
            let point = curve(a, b, c).lerp(curve(b, c, d), along);
            self.line_to(point.x, point.y);
        }
    }

    fn close(&mut self) {
        self.line_to(self.first.x, self.first.y);
    }
}

/// Each strip's lower left and upper right corners, and the line's length.
pub fn strips(text: &str) -> Result<(Vec<[Vec2; 2]>, f32)> {
    let (font, mut outline) = (FontRef::new(epaint_default_fonts::UBUNTU_LIGHT)?, GlyphPath::default());
    let (size, em) = (Size::unscaled(), f32::from(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em));
    for letter in text.chars() {
        let glyph = font.charmap().map(letter).filter(|_| !letter.is_control());
        let glyph = glyph
            .ok_or_else(|| error!(BadValue, "cannot engrave {letter:?}: the font has Latin, Greek and Cyrillic"))?;
        font.outline_glyphs().get(glyph).context("the font is damaged")?.draw(size, &mut outline)?;
        outline.offset.x += font.glyph_metrics(size, LocationRef::default()).advance_width(glyph).unwrap_or_default();
    }
    let (mut strips, step) = (Vec::new(), (HEIGHTS[1] - HEIGHTS[0]) / f32::from(ROWS));
    for low in (0..ROWS).map(|row| HEIGHTS[0] + step * f32::from(row)) {
        let y = em * (low + step / 2.0);
        let crossing = outline.edges.iter().filter(|[from, to]| (from.y < y) != (to.y < y));
        let mut crossings: Vec<f32> =
            crossing.map(|[from, to]| from.lerp(*to, (y - from.y) / (to.y - from.y)).x / em).collect();
        crossings.sort_by(f32::total_cmp);
        let strip = |[left, right]: &[f32; 2]| [Vec2::new(left - SPREAD, low), Vec2::new(right + SPREAD, low + step)];
        strips.extend(crossings.as_chunks().0.iter().map(strip));
    }
    Ok((strips, outline.offset.x / em))
}
