//! The outline of the part that the user has clicked.

use crate::loader::Prepared;
use anyhow::Result;
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, pos2};
use gemcube_operations::live::Progressive;

/// The outline's colour, which no metal has.
const OUTLINE: Color32 = Color32::from_rgb(0, 200, 255);

#[derive(Default)]
pub struct Outline {
    /// The outline's texture, with the part and the picture's generation that it was made for.
    texture: Option<((usize, u64), TextureHandle)>,
}

impl Outline {
    /// Paints the outline outside the part, so that the part's colour can be judged. The part's mask is read back from
    /// the film, so the outline waits until the camera rests.
    pub fn paint(
        &mut self,
        painter: &egui::Painter,
        rect: Rect,
        part: Option<usize>,
        picture: &mut Progressive,
        shown: &Prepared,
    ) -> Result<()> {
        let Some(part) = part.filter(|_| picture.is_resting()) else { return Ok(()) };
        let key = (part, picture.generation());
        let texture = match self.texture.take().filter(|made| made.0 == key) {
            Some((_, texture)) => texture,
            None => {
                let Some(picking) = picture.picking(&shown.shots)? else {
                    painter.ctx().request_repaint();
                    return Ok(());
                };
                let (inside, size) = (picking.mask(part), picking.size);
                let reach = (2.0 * size.x as f32 / rect.width()).ceil() as usize;
                let colours =
                    outline(&inside, size.x as usize, reach).map(|on| if on { OUTLINE } else { Color32::TRANSPARENT });
                let image = ColorImage::new([size.x as usize, size.y as usize], colours.collect());
                painter.ctx().load_texture("outline", image, TextureOptions::LINEAR)
            }
        };
        painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        self.texture = Some((key, texture));
        Ok(())
    }
}

/// For each pixel, whether it is outside but within `reach` of the inside along its row or column.
fn outline(inside: &[bool], width: usize, reach: usize) -> impl Iterator<Item = bool> {
    let is_near = move |pixel: usize, step: usize| {
        let column = pixel % width;
        (column >= step && inside[pixel - step])
            || (column + step < width && inside[pixel + step])
            || pixel.checked_sub(step * width).is_some_and(|above| inside[above])
            || inside.get(pixel + step * width) == Some(&true)
    };
    (0..inside.len()).map(move |pixel| !inside[pixel] && (1..=reach).any(|step| is_near(pixel, step)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_outline_rings_a_part_and_does_not_wrap_around_the_frame() {
        let inside: Vec<bool> = ["...", "...", "#.."].concat().chars().map(|pixel| pixel == '#').collect();
        let drawn: String = super::outline(&inside, 3, 1).map(|on| if on { 'o' } else { '.' }).collect();
        assert_eq!(drawn, ["...", "o..", ".o."].concat());
    }
}
