//! One letter's ink. Lengths are in heights of a capital, from the letter's start and its baseline.

use glam::Vec2;
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
    outline::OutlinePen,
};

const CURVE_STEPS: u8 = 6;
/// Half the width of a line that is drawn with the graver.
pub const PEN: f32 = 0.04;
/// How much a filled letter is widened on each side: the plain face is a light one, and a graver's line is wider.
pub const SPREAD: f32 = 0.018;

#[derive(Clone, Default)]
pub struct Glyph {
    pub lines: Vec<[Vec2; 2]>,
    /// Whether the lines are an outline, and not strokes.
    pub is_filled: bool,
    pub advance: f32,
}

impl Glyph {
    pub fn stroke(points: impl IntoIterator<Item = Vec2>) -> Vec<[Vec2; 2]> {
        points.into_iter().collect::<Vec<_>>().array_windows().copied().collect()
    }

    /// A letter of the plain face, or one of the symbols that both faces have.
    pub fn plain(letter: char) -> Option<Self> {
        let turn = |point: fn(f32, f32) -> Vec2| {
            Self::stroke(
                (0..=48)
                    .map(|step| (std::f32::consts::TAU * (step % 48) as f32 / 48.0).sin_cos())
                    .map(|(sin, cos)| point(sin, cos)),
            )
        };
        match letter {
            '♥' | '❤' | '♡' => {
                let heart = |sin: f32, cos: f32| {
                    let lobes = -8.0 * cos.powi(4) - 8.0 * cos.powi(3) - 2.0 * cos * cos + 19.0 * cos + 4.0;
                    Vec2::new(0.62 + 0.47 * sin.powi(3), 0.53 + lobes / 33.0)
                };
                Some(Self { lines: turn(heart), is_filled: letter != '♡', advance: 1.24 })
            }
            '∞' | '♾' => {
                let lemniscate =
                    |sin: f32, cos: f32| Vec2::new(0.8, 0.42) + Vec2::new(0.64, 0.72 * sin) * cos / (1.0 + sin * sin);
                Some(Self { lines: turn(lemniscate), is_filled: false, advance: 1.6 })
            }
            _ if letter.is_control() => None,
            _ => {
                let (font, mut path) = (FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).ok()?, Path::default());
                let (size, glyph) = (Size::unscaled(), font.charmap().map(letter)?);
                let capital = font.metrics(size, LocationRef::default()).cap_height?;
                font.outline_glyphs().get(glyph)?.draw(size, &mut path).ok()?;
                let advance = font.glyph_metrics(size, LocationRef::default()).advance_width(glyph)? / capital;
                Some(Self { lines: path.lines, is_filled: true, advance }.moved(|point| point / capital))
            }
        }
    }

    pub fn moved(mut self, to: impl Fn(Vec2) -> Vec2) -> Self {
        self.lines.iter_mut().flatten().for_each(|point| *point = to(*point));
        self
    }

    /// The lowest and the highest corner of the box around the lines.
    pub fn bounds(&self) -> [Vec2; 2] {
        self.lines
            .iter()
            .flatten()
            .fold([Vec2::MAX, Vec2::MIN], |[low, high], &point| [low.min(point), high.max(point)])
    }

    /// The distance to the ink's edge, which is negative within it.
    pub fn distance(&self, point: Vec2) -> f32 {
        let (mut nearest, mut winding) = (f32::MAX, 0);
        for [from, to] in self.lines.iter().map(|line| line.map(|end| end - point)) {
            let along = (-from.dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
            nearest = nearest.min(from.lerp(to, along).length_squared());
            let rise = i32::from(to.y > 0.0) - i32::from(from.y > 0.0);
            winding += if from.perp_dot(to) * rise as f32 > 0.0 { rise } else { 0 };
        }
        match (self.is_filled, winding) {
            (false, _) => nearest.sqrt() - PEN,
            (true, 0) => nearest.sqrt() - SPREAD,
            (true, _) => -nearest.sqrt() - SPREAD,
        }
    }
}

#[derive(Default)]
struct Path {
    lines: Vec<[Vec2; 2]>,
    first: Vec2,
    last: Vec2,
}

impl OutlinePen for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.first, self.last) = (Vec2::new(x, y), Vec2::new(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.lines.push([self.last, Vec2::new(x, y)]);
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
