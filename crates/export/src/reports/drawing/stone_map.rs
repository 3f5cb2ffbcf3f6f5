//! Where each stone goes. A stone bears the number and the colour of its row in the stone list, and the piece is shown
//! from as many sides as it takes to see them all.

use super::line_art;
use crate::reports::{
    flow::Flow,
    sheet::{Anchor, FAINT, Pen},
};
use anyhow::Result;
use gemcube_measure::{
    drawing::{Gauged, Projection, Raster, Side},
    quote::{Body, StoneRow},
};
use gemcube_model::Scene;
use glam::{DVec2, DVec3};
use std::collections::{BTreeMap, HashMap};
use strum::VariantArray;

/// The width in pixels at which a stone has room for its number.
const LEGIBLE: f64 = 20.0;
/// A view is at least as large as fits the first size, and at most as fits the second.
const VIEW_SIZES: [DVec2; 2] = [DVec2::new(330.0, 220.0), DVec2::new(1080.0, 900.0)];
const BORDER: f64 = 12.0;
/// A stone is seen well in a view that shows this share of its face.
const WELL_SEEN: f64 = 0.3;
const TINTS: [[u8; 3]; 8] = [
    [166, 208, 245],
    [255, 214, 140],
    [172, 228, 178],
    [250, 180, 190],
    [206, 190, 245],
    [250, 244, 150],
    [150, 228, 226],
    [226, 200, 172],
];

pub fn tint(row: usize) -> [u8; 3] {
    TINTS[row % TINTS.len()]
}

/// One view, with its top left corner at the origin.
struct View {
    side: Side,
    projection: Projection,
    size: DVec2,
    /// For each stone in sight: the middle of what shows, and the share of its face that this is.
    seen: BTreeMap<Body, (DVec2, f64)>,
}

pub struct StoneMap<'a> {
    scene: &'a Scene,
    /// Each stone's row in the stone list.
    rows: HashMap<Body, usize>,
    views: Vec<View>,
    /// How many stones show from no side.
    pub hidden: usize,
}

impl<'a> StoneMap<'a> {
    /// Maps the stones of piece `number` of `whole`, which is the scene that `list` was made from.
    pub fn new(whole: &Scene, (number, piece): (usize, &Gauged<'a>), list: &[StoneRow]) -> Self {
        let (scene, rows) = (piece.scene, rows_in_piece(whole, number, list));
        let points = || rows.keys().flat_map(|&body| points_of(scene, body));
        let fitted = |&side: &Side| {
            let projection = Projection::from_side(&piece.pose, side);
            let [low, high] = projection.bounds(points());
            (side, projection.moved(-low), high - low)
        };
        let sides: Vec<_> = Side::VARIANTS.iter().map(fitted).collect();
        let largest = sides.iter().fold(DVec2::ZERO, |largest, side| largest.max(side.2));
        let [least, most] = VIEW_SIZES.map(|size| (size / largest).min_element());
        let narrowest = rows.values().map(|&row| list[row].width_mm).fold(f64::MAX, f64::min);
        let scale = (LEGIBLE * piece.scale.mm_per_unit / narrowest).max(least).min(most);
        let face = |body: &Body| {
            let StoneRow { length_mm, width_mm, .. } = list[rows[body]];
            std::f64::consts::FRAC_PI_4 * length_mm * width_mm * (scale / piece.scale.mm_per_unit).powi(2)
        };
        let view = |(side, projection, size): (Side, Projection, DVec2)| {
            let (projection, size) =
                (projection.scaled(scale).moved(DVec2::splat(BORDER)), scale * size + 2.0 * BORDER);
            let mut sums = BTreeMap::<Body, DVec3>::new();
            for (pixel, body) in Raster::of(scene, &projection, size.as_uvec2()).covered() {
                if rows.contains_key(&body) {
                    *sums.entry(body).or_default() += (pixel.as_dvec2() + 0.5).extend(1.0);
                }
            }
            let seen = |(body, sum): (Body, DVec3)| {
                (body, (sum.truncate() / sum.z, sum.z / face(&body) * facing(scene, body, &projection)))
            };
            View { side, projection, size, seen: sums.into_iter().map(seen).collect() }
        };
        let views: Vec<View> = sides.into_iter().filter(|_| scale.is_normal()).map(view).collect();
        let hidden = rows.keys().filter(|body| views.iter().all(|view| !view.seen.contains_key(body))).count();
        Self { scene, views: fewest(views), rows, hidden }
    }

    /// The height of the first row of views.
    pub fn first_height(&self) -> f64 {
        self.views.iter().map(|view| view.size.y).fold(0.0, f64::max) + 40.0
    }

    pub fn draw(&self, flow: &mut Flow) -> Result<()> {
        const GAP: f64 = 24.0;
        let mut rest = &self.views[..];
        while !rest.is_empty() {
            let width = |views: &[View]| views.iter().map(|view| view.size.x + GAP).sum::<f64>() - GAP;
            let count = (2..=rest.len()).take_while(|&count| width(&rest[..count]) <= flow.width()).last().unwrap_or(1);
            let (row, later) = rest.split_at(count);
            let height = row.iter().map(|view| view.size.y).fold(0.0, f64::max);
            let (mut left, top) = (flow.left() + (flow.width() - width(row)) / 2.0, flow.take(height + 40.0) + 8.0);
            for view in row {
                self.draw_view(flow, view, DVec2::new(left, top + (height - view.size.y) / 2.0))?;
                let caption = Pen { anchor: Anchor::Middle, ..Pen::new(15.0, FAINT) };
                flow.sheet.write(
                    DVec2::new(left + view.size.x / 2.0, top + height + 20.0),
                    caption,
                    &view.side.to_string(),
                );
                left += view.size.x + GAP;
            }
            rest = later;
        }
        Ok(())
    }

    fn draw_view(&self, flow: &mut Flow, view: &View, corner: DVec2) -> Result<()> {
        let tint = |body| self.rows.get(&body).map(|&row| tint(row));
        line_art::draw(
            &mut flow.sheet,
            (self.scene, &view.projection.moved(corner)),
            [corner, corner + view.size],
            tint,
        )?;
        let (pen, mut taken) = (Pen { anchor: Anchor::Middle, ..Pen::new(12.0, "black") }, Vec::<DVec2>::new());
        let mut stones: Vec<_> = view.seen.iter().map(|(body, seen)| (self.rows[body], seen.0)).collect();
        stones.sort_by_key(|stone| stone.0);
        for (row, middle) in stones {
            if taken.iter().all(|other| other.distance(middle) > pen.height) {
                let DVec2 { x, y } = corner + middle;
                flow.sheet.svg(&format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="7" fill="white" opacity="0.8"/>"#));
                flow.sheet.write(DVec2::new(x, y + 0.35 * pen.height), pen, &(row + 1).to_string());
                taken.push(middle);
            }
        }
        Ok(())
    }
}

/// The row of each of a piece's stones, by the stone's index in the piece's own scene.
fn rows_in_piece(whole: &Scene, number: usize, list: &[StoneRow]) -> HashMap<Body, usize> {
    let is_alone = whole.pieces.len() < 2;
    let stones = (0..whole.stones.len()).filter(|&own| is_alone || whole.stones[own].piece == number);
    let props = (0..whole.props.len())
        .filter(|&own| is_alone || whole.props[own].piece == number && !whole.props[own].is_backdrop);
    let stones = stones.zip(0..).map(|(old, new)| (Body::Stone(old), Body::Stone(new)));
    let renumbered: HashMap<_, _> =
        stones.chain(props.zip(0..).map(|(old, new)| (Body::Prop(old), Body::Prop(new)))).collect();
    let bodies = list.iter().zip(0..).flat_map(|(own, row)| own.bodies.iter().map(move |body| (body.0, row)));
    bodies.filter_map(|(body, row)| Some((*renumbered.get(&body)?, row))).collect()
}

fn points_of(scene: &Scene, body: Body) -> Vec<DVec3> {
    match body {
        Body::Stone(number) => scene.triangles_of_stone(&scene.stones[number]).flatten().collect(),
        Body::Prop(number) => scene.triangles_of(std::iter::once(&scene.props[number])).flatten().collect(),
    }
}

/// How much a view of a stone counts: little if it shows the stone's side or its pavilion.
fn facing(scene: &Scene, body: Body, projection: &Projection) -> f64 {
    let Body::Stone(number) = body else { return 1.0 };
    let stone = &scene.stones[number];
    let table = (stone.world_from_shape.matrix3 * scene.shapes[stone.shape].axes.up).normalize();
    table.dot(projection.axes.z_axis).max(0.2)
}

/// The fewest views that show every stone well, or as well as any view does. Each keeps only such stones.
fn fewest(mut views: Vec<View>) -> Vec<View> {
    let mut best = HashMap::<Body, f64>::new();
    for (body, seen) in views.iter().flat_map(|view| &view.seen) {
        best.entry(*body).and_modify(|best| *best = best.max(seen.1)).or_insert(seen.1);
    }
    views.iter_mut().for_each(|view| view.seen.retain(|body, seen| seen.1 >= WELL_SEEN.min(0.7 * best[body])));
    let mut chosen = Vec::new();
    loop {
        let news = |view: &View| view.seen.keys().filter(|body| best.contains_key(body)).count();
        let next = (0..views.len()).rev().max_by_key(|&number| news(&views[number]));
        let Some(next) = next.filter(|&number| news(&views[number]) > 0) else { return chosen };
        best.retain(|body, _| !views[next].seen.contains_key(body));
        chosen.push(views.remove(next));
    }
}
