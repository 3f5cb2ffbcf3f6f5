//! Gems and metals as small named pictures to click, one family at a time.

use super::style::least_target;
use egui::{Align, Button, Color32, FontId, Mesh, Rect, Sense, Shape, Stroke, Ui, Vec2, text::LayoutJob, vec2};
use gemcube_operations::{Gem, Metal, live::families::Family, options::Srgb, wording::as_title};
use glam::Vec3;
use std::f32::consts::TAU;

/// A swatch's side, and the size of its cell with two lines of name, in points. Five cells fit in a row.
const SIDE: f32 = 26.0;
const CELL: Vec2 = vec2(58.0, 50.0);
const NAME_POINTS: f32 = 10.5;
const NAME_LINE_POINTS: f32 = 11.0;

pub trait Swatch: Copy + PartialEq {
    fn shape(&self, rect: Rect) -> Mesh;
}

/// Which family is on show. It is the present material's, until the user looks at another.
pub struct Swatches<T> {
    family: usize,
    present: Option<T>,
}

impl<T> Default for Swatches<T> {
    fn default() -> Self {
        Self { family: 0, present: None }
    }
}

impl<T: Swatch> Swatches<T> {
    /// Draws the families' names and one family's swatches, and returns the value of the swatch that is clicked.
    pub fn show(&mut self, ui: &mut Ui, families: &[Family<T>], now: Option<T>) -> Option<T> {
        let own = families.iter().rposition(|family| family.members.iter().any(|member| Some(member.1) == now));
        if std::mem::replace(&mut self.present, now) != now || self.family >= families.len() {
            self.family = own.unwrap_or(0);
        }
        ui.horizontal_wrapped(|ui| {
            // The names fit in one line, on a phone too.
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 4.0);
            for (number, family) in families.iter().enumerate() {
                if ui.add(Button::selectable(self.family == number, family.name).min_size(least_target(ui))).clicked() {
                    self.family = number;
                }
            }
        });
        let (Family { name: family, members }, mut clicked) = (&families[self.family], None);
        let grid = ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::ZERO;
            for (name, value) in members {
                clicked = swatch(ui, (name, family), value, now == Some(*value)).then_some(*value).or(clicked);
            }
        });
        // A small family takes two rows as well, so that the rows below stay where they are.
        ui.add_space((2.0 * CELL.y - grid.response.rect.height()).max(0.0));
        clicked
    }
}

/// Draws one swatch over its name, less what the family's name has said. Returns whether it was clicked.
fn swatch(ui: &mut Ui, (name, family): (&str, &str), value: &impl Swatch, is_chosen: bool) -> bool {
    let (cell, response) = ui.allocate_exact_size(CELL, Sense::click());
    let (name, disc) =
        (as_title(name), Rect::from_center_size(cell.center_top() + vec2(0.0, SIDE / 2.0), Vec2::splat(SIDE)));
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, &name));
    let ink = if is_chosen { ui.visuals().selection.stroke.color } else { ui.visuals().text_color() };
    if is_chosen {
        ui.painter().rect_filled(cell, 4, ui.visuals().selection.bg_fill.gamma_multiply(0.55));
    }
    if is_chosen || response.hovered() || response.has_focus() {
        ui.painter().circle_stroke(disc.center(), SIDE / 2.0 - 1.0, Stroke::new(1.5, ink));
    }
    ui.painter().add(Shape::mesh(value.shape(disc.shrink(3.0))));

    let short = name.strip_suffix(&format!(" {}", family.to_lowercase())).filter(|_| family.contains(' '));
    let mut caption = LayoutJob::simple(short.unwrap_or(&name).into(), FontId::proportional(NAME_POINTS), ink, CELL.x);
    (caption.halign, caption.wrap.max_rows) = (Align::Center, 2);
    caption.sections[0].format.line_height = Some(NAME_LINE_POINTS);
    ui.painter().galley(disc.center_bottom(), ui.painter().layout_job(caption), ink);
    response.on_hover_text(name).clicked()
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
