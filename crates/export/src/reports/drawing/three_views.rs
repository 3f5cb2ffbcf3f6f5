//! A piece from the front, the side and the top, at one scale and with its dimensions.

use super::{
    dimensions::{Beside, Dimensions},
    line_art,
};
use crate::reports::{
    flow::Flow,
    sheet::{Anchor, FAINT, Pen},
};
use anyhow::Result;
use gemcube_measure::{
    drawing::{Gauged, Projection, Side},
    quote::Body,
};
use glam::DVec2;

const MAX_HEIGHT: f64 = 340.0;
const FIGURES: Pen = Pen::new(15.0, "#173f8a");
const STONE: [u8; 3] = [226, 238, 250];

/// The height that [`draw`] may take.
pub const HEIGHT: f64 = MAX_HEIGHT + 2.0 * Dimensions::REACH * FIGURES.height + 30.0;

pub fn draw(flow: &mut Flow, piece: &Gauged) -> Result<()> {
    let (scene, border) = (piece.scene, Dimensions::REACH * FIGURES.height);
    let views = [Side::Front, Side::Right, Side::Top].map(|side| {
        let projection = Projection::from_side(&piece.pose, side);
        let [low, high] = projection.bounds(scene.points());
        (side, projection.moved(-low), high - low)
    });
    let widths: f64 = views.iter().map(|view| view.2.x).sum();
    let tallest = views.iter().map(|view| view.2.y).fold(0.0, f64::max);
    let scale = ((flow.width() - 6.0 * border) / widths).min(MAX_HEIGHT / tallest);
    if !scale.is_normal() {
        return Ok(());
    }
    let (gap, height) = ((flow.width() - scale * widths) / 3.0, scale * tallest + 2.0 * border);
    let (mut left, top) = (flow.left() + gap / 2.0, flow.take(height + 30.0));
    let tint = |body| match body {
        Body::Prop(number) if !scene.props[number].surface.is_gem() => None,
        _ => Some(STONE),
    };
    for (side, projection, size) in views {
        let corner = DVec2::new(left, top + (height - scale * size.y) / 2.0);
        let projection = projection.scaled(scale).moved(corner);
        line_art::draw(&mut flow.sheet, (scene, &projection), [corner, corner + scale * size], tint)?;
        let height_side = (side != Side::Right).then_some(Beside::Right);
        Dimensions { piece, projection, pen: FIGURES, decimals: 2 }.draw(&mut flow.sheet, height_side);
        let caption = Pen { anchor: Anchor::Middle, ..Pen::new(15.0, FAINT) };
        flow.sheet.write(DVec2::new(left + scale * size.x / 2.0, top + height + 14.0), caption, &side.to_string());
        left += scale * size.x + gap;
    }
    Ok(())
}
