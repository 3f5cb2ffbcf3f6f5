//! What a bake holds, as an unfolded cube, with the texel under the cursor spelled out.

use super::caption::caption;
use crate::{choices::Show, loader::Prepared};
use egui::{Align2, Color32, ColorImage, Rect, Response, TextureHandle, TextureOptions, Ui, pos2, vec2};
use gemcube_operations::{
    bake::Bake,
    live::{self, parts},
};
use std::sync::Arc;

const FACE_NAMES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

#[derive(Default)]
pub struct Unfolded(Option<(Arc<Bake>, [TextureHandle; 2])>);

impl Unfolded {
    pub fn show(&mut self, ui: &Ui, response: &Response, shown: &Prepared, show: Show) {
        let (rect, painter) = (response.rect, &ui.painter_at(response.rect));
        let Some((name, bake)) = &shown.bake else {
            let text = if parts::stones(shown.shots.scene()).next().is_none() {
                "There is no stone, and so no bake"
            } else {
                "Baking…"
            };
            return caption(painter, rect.center(), Align2::CENTER_CENTER, text);
        };
        self.0.take_if(|(known, _)| !Arc::ptr_eq(known, bake));
        let (_, textures) = self.0.get_or_insert_with(|| (bake.clone(), textures(ui.ctx(), bake)));
        let side = (rect.size() / vec2(4.2, 3.5)).min_elem();
        let cross = Rect::from_center_size(rect.center(), vec2(4.0, 3.0) * side);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(textures[usize::from(show == Show::Distances)].id(), cross, whole, Color32::WHITE);

        let size = bake.resolution();
        let meaning = if show == Show::Normals { "inward normals" } else { "distances, white at 1 radius" };
        let title = format!("{name}: {meaning}, {size} × {size} a face");
        caption(painter, rect.center_top() + vec2(0.0, 10.0), Align2::CENTER_TOP, &title);
        for (face, (column, row)) in live::CROSS.into_iter().enumerate() {
            let square = Rect::from_min_size(cross.min + vec2(column as f32, row as f32) * side, vec2(side, side));
            caption(painter, square.min + vec2(6.0, 4.0), Align2::LEFT_TOP, FACE_NAMES[face]);
            if let Some(cursor) = response.hover_pos().filter(|&cursor| square.contains(cursor)) {
                let place = (cursor - square.min) / side * size as f32;
                let [column, row] = [place.x, place.y].map(|texel| (texel as u32).min(size - 1));
                let [x, y, z, distance] = bake.texels()[((face as u32 * size + row) * size + column) as usize];
                let text = format!(
                    "{} {column}, {row}: normal {x:.3}, {y:.3}, {z:.3}; distance {distance:.3}",
                    FACE_NAMES[face]
                );
                caption(painter, rect.center_bottom() - vec2(0.0, 10.0), Align2::CENTER_BOTTOM, &text);
            }
        }
    }
}

/// The two halves of the bake's preview, as textures: normals, then distances.
fn textures(context: &egui::Context, bake: &Bake) -> [TextureHandle; 2] {
    let both = live::unfolded(bake);
    let (width, height) = (both.width() / 2, both.height());
    [0, width].map(|left| {
        let half = image::imageops::crop_imm(&both, left, 0, width, height).to_image();
        let image = ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &half);
        context.load_texture(
            "bake",
            image,
            TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST },
        )
    })
}
