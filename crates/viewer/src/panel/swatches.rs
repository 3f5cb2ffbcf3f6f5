//! Gems and metals as small pictures to click.

use egui::{Color32, Mesh, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use gemcube_operations::{Gem, Metal, options::Srgb};
use glam::Vec3;
use std::f32::consts::TAU;

/// A swatch's side, in points. Ten swatches fit in a row.
const SIDE: f32 = 28.0;

pub trait Swatch: Copy + PartialEq {
    fn shape(&self, rect: Rect) -> Mesh;
}

/// Draws a grid of swatches, and returns the value of the one that is clicked.
pub fn grid<T: Swatch>(ui: &mut Ui, offered: &[(String, T)], now: Option<T>) -> Option<T> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        for (name, value) in offered {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::click());
            let is_chosen = now == Some(*value);
            response.widget_info(|| egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, name));
            if is_chosen || response.hovered() || response.has_focus() {
                let ink = if is_chosen { ui.visuals().selection.stroke.color } else { Color32::GRAY };
                ui.painter().circle_stroke(rect.center(), SIDE / 2.0 - 1.0, Stroke::new(1.5, ink));
            }
            ui.painter().add(Shape::mesh(value.shape(rect.shrink(3.0))));
            if response.on_hover_text(name.replace('-', " ")).clicked() {
                clicked = Some(*value);
            }
        }
    });
    clicked
}

fn ink(light: Vec3) -> Color32 {
    let Srgb([red, green, blue]) = Srgb::from_linear(light.clamp(Vec3::ZERO, Vec3::ONE));
    Color32::from_rgb(red, green, blue)
}

/// A disc made of rings of quadrilaterals. `light` gives the colour, from a place in the unit disc and a cell's number.
fn disc(rect: Rect, radii: &[f32], steps: u32, light: impl Fn(Vec2, u32) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for ((&[inner, outer], ring), step) in
        radii.array_windows().zip(0..).flat_map(|ring| (0..steps).map(move |step| (ring, step)))
    {
        let first = mesh.vertices.len() as u32;
        for (radius, turn) in [(inner, 0), (outer, 0), (outer, 1), (inner, 1)] {
            let place = radius * Vec2::angled(TAU * (step + turn) as f32 / steps as f32);
            mesh.colored_vertex(rect.center() + place * rect.width() / 2.0, ink(light(place, step + 3 * ring)));
        }
        mesh.add_triangle(first, first + 1, first + 2);
        mesh.add_triangle(first, first + 2, first + 3);
    }
    mesh
}

fn dome(rect: Rect, light: impl Fn(Vec2) -> Vec3) -> Mesh {
    disc(rect, &[0.0, 0.2, 0.4, 0.6, 0.8, 1.0], 24, |place, _| light(place))
}

impl Swatch for Gem {
    fn shape(&self, rect: Rect) -> Mesh {
        let colour = self.absorption.shown();
        if self.is_opaque() {
            return dome(rect, |place| {
                colour * (0.7 - 0.3 * place.y) + 0.8 * (-14.0 * (place + vec2(0.3, 0.35)).length_sq()).exp()
            });
        }
        // Vary the absorption from facet to facet, as if each one's light had a path of its own length.
        let facet = |cell: u32| {
            colour.powf([0.55, 1.2, 0.8, 1.5, 0.65][cell as usize % 5])
                * [1.0, 0.45, 0.8, 0.6, 0.3, 0.9, 0.7][cell as usize % 7]
        };
        disc(rect, &[0.0, 0.58, 1.0], 12, |_, cell| facet(cell) + 0.02 * (cell % 3) as f32)
    }
}

impl Swatch for Metal {
    fn shape(&self, rect: Rect) -> Mesh {
        let colour = self.colour();
        dome(rect, |place| {
            let lit = 0.55 + 0.45 * (3.6 * (place.y + 0.4 * place.x) + 1.9).cos();
            colour.powf(2.0 - lit) * (0.15 + 0.85 * lit)
        })
    }
}
