//! Dimension lines, with their arrows and figures, around one projection of a piece.

use crate::reports::sheet::{Anchor, Pen, Sheet};
use gemcube_measure::drawing::{Gauged, Projection};
use glam::DVec2;

/// The side of a box that a dimension lies on.
#[derive(Clone, Copy, PartialEq)]
pub enum Beside {
    Above,
    Below,
    Left,
    Right,
}

pub struct Dimensions<'a> {
    pub piece: &'a Gauged<'a>,
    pub projection: Projection,
    /// The figures' pen. Lines, arrows and gaps are in proportion to its height.
    pub pen: Pen<'a>,
    pub decimals: usize,
}

impl Dimensions<'_> {
    /// How far dimensions reach beyond the piece, in heights of the pen.
    pub const REACH: f64 = 3.0;

    /// Marks the whole width, the whole height if it has a side to go on, and whatever else this view shows truly.
    pub fn draw(&self, sheet: &mut Sheet, height_side: Option<Beside>) {
        let Self { piece: Gauged { scene, pose, shank, .. }, projection, .. } = self;
        let whole = projection.bounds(scene.points());
        self.mark(sheet, whole, whole, Beside::Above);
        height_side.into_iter().for_each(|side| self.mark(sheet, whole, whole, side));
        if projection.looks_along(pose.front) {
            self.bore(sheet);
        }
        if !shank.is_empty() && projection.looks_along(pose.axes()[0]) {
            self.mark(sheet, projection.bounds(shank.iter().copied()), whole, Beside::Below);
        }
        if let Some(stone) = self.centre_stone().filter(|_| scene.stones.len() + scene.props.len() > 1) {
            self.mark(sheet, stone, whole, Beside::Below);
            let size = stone[1] - stone[0];
            if height_side == Some(Beside::Right) && (size.x / size.y - 1.0).abs() > 0.02 {
                self.mark(sheet, stone, whole, Beside::Left);
            }
        }
    }

    /// The box around the largest stone, if this view shows its length and width.
    fn centre_stone(&self) -> Option<[DVec2; 2]> {
        let scene = self.piece.scene;
        let stone = &scene.stones[scene.largest_stone(|_| true)?];
        let axes = scene.shapes[stone.shape].axes;
        let [low, high] = self.projection.bounds(scene.triangles_of_stone(stone).flatten());
        let seen = (high - low) / (self.projection.pixels_per_unit * stone.scale());
        let is_true = |seen: f64, own: f64| (seen / own - 1.0).abs() < 0.01;
        let is_face_up = (stone.world_from_shape.matrix3 * axes.up).normalize().dot(self.projection.axes.z_axis) > 0.99;
        let is_square_on = is_true(seen.max_element(), axes.length.max(axes.width))
            && is_true(seen.min_element(), axes.length.min(axes.width));
        (is_face_up && is_square_on).then_some([low, high])
    }

    fn figure(&self, pixels: f64) -> String {
        let mm = pixels / self.projection.pixels_per_unit * self.piece.scale.mm_per_unit;
        format!("{mm:.*} mm{}", self.decimals, if self.piece.scale.is_assumed() { " (assumed)" } else { "" })
    }

    /// Marks the width or the height of one box, on a line beside the `whole` box.
    fn mark(&self, sheet: &mut Sheet, [low, high]: [DVec2; 2], whole: [DVec2; 2], side: Beside) {
        let (outward, ends, edge) = match side {
            Beside::Above => (DVec2::NEG_Y, [low, high.with_y(low.y)], whole[0]),
            Beside::Below => (DVec2::Y, [low.with_y(high.y), high], whole[1]),
            Beside::Left => (DVec2::NEG_X, [low.with_y(high.y), low], whole[0]),
            Beside::Right => (DVec2::X, [high, high.with_y(low.y)], whole[1]),
        };
        let em = self.pen.height;
        let [from, to] = ends.map(|end| end + outward * ((edge - end).dot(outward) + 1.3 * em));
        for (end, on_line) in ends.into_iter().zip([from, to]) {
            sheet.line([end + 0.3 * em * outward, on_line + 0.35 * em * outward], self.pen.ink, 0.035 * em);
        }
        self.arrows(sheet, from, to);
        // Text stands on its baseline, so below or to the right of its line it must move out by its own height.
        let baseline = from.midpoint(to) + outward * em * if outward.element_sum() > 0.0 { 1.15 } else { 0.45 };
        let pen = Pen { anchor: Anchor::Middle, is_turned: outward.x != 0.0, ..self.pen };
        sheet.write(baseline, pen, &self.figure(from.distance(to)));
    }

    /// The bore with its ring size, and the shank's thickness below it.
    fn bore(&self, sheet: &mut Sheet) {
        let Some(bore) = self.piece.bore else { return };
        let (middle, radius) = (self.projection.on_page(bore.centre), bore.radius * self.projection.pixels_per_unit);
        let (pen, em) = (Pen { anchor: Anchor::Middle, ..self.pen }, self.pen.height);
        self.arrows(sheet, middle - radius * DVec2::X, middle + radius * DVec2::X);
        sheet.write(middle - 0.45 * em * DVec2::Y, pen, &format!("Ø {}", self.figure(2.0 * radius)));
        if radius < 5.0 * em {
            return;
        }
        if let Some(size) = self.piece.ring_size().filter(|_| !self.piece.scale.is_assumed()) {
            sheet.write(middle + 1.15 * em * DVec2::Y, Pen { height: 0.8 * em, ..pen }, &size.to_string());
        }
        if !self.piece.shank.is_empty() {
            let [inner, outer] = self.projection.bounds(self.piece.shank.iter().copied());
            self.arrows(sheet, inner.with_x(middle.x), outer.with_x(middle.x));
            sheet.write(DVec2::new(middle.x, outer.y + 2.1 * em), pen, &self.figure(outer.y - inner.y));
        }
    }

    /// A line with an arrow at each end. Where it is too short for them, they point at it from outside.
    fn arrows(&self, sheet: &mut Sheet, from: DVec2, to: DVec2) {
        let (Pen { height: em, ink, .. }, along) = (self.pen, (to - from).normalize_or(DVec2::X));
        let is_short = from.distance(to) < 2.2 * em;
        let (head, tail) = if is_short { (-0.55 * em * along, em * along) } else { (0.55 * em * along, DVec2::ZERO) };
        sheet.line([from - tail, to + tail], ink, 0.055 * em);
        for (tip, head) in [(from, head), (to, -head)] {
            let corners = [tip, tip + head + 0.27 * head.perp(), tip + head - 0.27 * head.perp()];
            let points = corners.map(|corner| format!("{:.2},{:.2}", corner.x, corner.y)).join(" ");
            sheet.svg(&format!(r#"<polygon points="{points}" fill="{ink}"/>"#));
        }
    }
}
