//! The `dimensions` view: a rendered picture with the piece's sizes marked on it.

use super::dimensions::{Beside, Dimensions};
use crate::reports::sheet::{Anchor, Pen, Sheet, text_width};
use anyhow::{Result, ensure};
use gemcube_measure::drawing::{Gauged, Projection};
use gemcube_model::{Camera, Pose, Scene, size::Scale, wording::setting};
use glam::{DVec2, UVec2};
use image::{DynamicImage, GenericImageView, Pixel, imageops};

/// The height of the figures, as a share of the picture's shorter side.
const FIGURE_HEIGHT: f64 = 0.027;

/// Refuses a camera that sees the piece askew, and so would show no size truly.
pub fn check_square_on(scene: &Scene, camera: &Camera) -> Result<()> {
    let (seen, own) = (camera.world_from_camera(), Pose::of(scene).axes());
    let is_own = |axis: glam::DVec3| own.iter().any(|own| own.dot(axis).abs() > 0.9999);
    let [azimuth, elevation, up] = ["azimuth", "elevation", "up"].map(setting);
    ensure!(
        is_own(seen.y_axis) && is_own(seen.z_axis),
        "the `dimensions` view must be square on: give {azimuth} and {elevation} in steps of 90, and no {up}"
    );
    Ok(())
}

/// Marks the sizes on a picture that an orthographic `camera` took.
pub fn mark(picture: &mut DynamicImage, scene: &Scene, scale: Scale, camera: &Camera) -> Result<()> {
    let size = UVec2::from(picture.dimensions());
    let [grey, alpha] = picture.get_pixel(size.x / 2, 0).to_luma_alpha().0;
    let ink = if alpha > 127 && grey < 128 { "#f0f0f0" } else { "#222" };
    let pen = Pen::new(FIGURE_HEIGHT * f64::from(size.min_element()), ink);
    let (projection, mut sheet) = (Projection::of_camera(camera, size), Sheet::new(size.into(), "none"));

    let scenes: Vec<_> = (0..scene.pieces.len().max(1)).map(|number| scene.piece(number)).collect();
    let boxes: Vec<_> = scenes.iter().map(|piece| projection.bounds(piece.points())).collect();
    let overlap = |[low, high]: [DVec2; 2], other: &[DVec2; 2]| low.cmplt(other[1]).all() && high.cmpgt(other[0]).all();
    let mut caption = Vec::new();
    for (number, (piece, &[low, high])) in scenes.iter().zip(&boxes).enumerate() {
        // Of the rings of a stack, only the first is marked.
        if boxes[..number].iter().any(|earlier| overlap([low, high], earlier)) {
            continue;
        }
        let reach = Dimensions::REACH * pen.height * DVec2::X;
        let sides =
            [(Beside::Right, [low.with_x(high.x), high + reach]), (Beside::Left, [low - reach, high.with_x(low.x)])];
        let is_clear =
            |strip: [DVec2; 2]| boxes.iter().all(|other| overlap([low, high], other) || !overlap(strip, other));
        let piece = Gauged::of(piece, scale);
        let height_side = sides.into_iter().find(|side| is_clear(side.1)).map(|side| side.0);
        Dimensions { piece: &piece, projection, pen, decimals: 1 }.draw(&mut sheet, height_side);
        if number == 0 {
            caption = unseen_sizes(&piece);
        }
    }
    let caption = caption.join("  ·  ");
    let fitting = 0.94 * f64::from(size.x) / text_width(&caption, 1.0).max(1.0);
    let small = Pen { anchor: Anchor::Middle, height: fitting.min(0.9 * pen.height), ..pen };
    sheet.write(DVec2::new(f64::from(size.x) / 2.0, f64::from(size.y) - 1.3 * pen.height), small, &caption);

    let marks = DynamicImage::from(sheet.pixels()?);
    match picture {
        DynamicImage::ImageRgba16(deep) => imageops::overlay(deep, &marks.into_rgba16(), 0, 0),
        plain => imageops::overlay(plain, &marks, 0, 0),
    }
    Ok(())
}

/// What a buyer asks that one view may not show.
fn unseen_sizes(piece: &Gauged) -> Vec<String> {
    let Gauged { scene, scale, .. } = piece;
    if scale.is_assumed() {
        return vec!["These sizes are only an example: the true scale is not known".into()];
    }
    let stone = scene.largest_stone(|_| true).map(|number| {
        let (stone, is_loose) = (&scene.stones[number], scene.props.is_empty());
        let (axes, mm) = (scene.shapes[stone.shape].axes, stone.scale() * scale.mm_per_unit);
        let [length, width, depth] =
            [axes.length.max(axes.width), axes.length.min(axes.width), axes.depth].map(|own| own * mm);
        if is_loose { format!("Depth {depth:.1} mm") } else { format!("Largest stone {length:.1} × {width:.1} mm") }
    });
    stone.into_iter().chain(piece.shank_width_mm().map(|mm| format!("Band {mm:.1} mm wide"))).collect()
}
