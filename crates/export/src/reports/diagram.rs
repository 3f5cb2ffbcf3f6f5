//! A facet diagram: the edges of a stone that can be seen from the top, the bottom, the side and the end.

use super::sheet::{FAINT, Sheet};
use gemcube_bake::internal::Bvh;
use gemcube_model::{Shape, cut::Gear};
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// How far off its facet a triangle may lie, in radii.
const FLAT: f32 = 2e-4;
/// A finer mesh shows only its longest edges.
const MAX_EDGES: usize = 6000;
/// The size of the top and the bottom view, in pixels. The side and end views are half as large.
const SIDE: f32 = 448.0;
const LABEL_HEIGHT: u32 = 12;

pub struct Diagram<'a> {
    shape: &'a Shape,
    /// Each edge's ends, and the normals of the facets on its two sides.
    edges: Vec<([Vec3; 2], [Vec3; 2])>,
    bvh: Bvh,
}

impl<'a> Diagram<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let mesh = &shape.mesh;
        let (planes, facet_of_triangle) = mesh.facets_within(FLAT);
        let (mut first_side, mut edges) = (BTreeMap::new(), Vec::new());
        for (&[a, b, c], facet) in mesh.triangles().iter().zip(facet_of_triangle) {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let other = *first_side.entry((from.min(to), from.max(to))).or_insert(facet);
                if other != facet {
                    let ends = [from, to].map(|corner| mesh.positions()[corner as usize]);
                    edges.push((ends, [facet, other].map(|facet| planes[facet as usize].truncate())));
                }
            }
        }
        edges.sort_by(|([a, b], _), ([c, d], _)| c.distance_squared(*d).total_cmp(&a.distance_squared(*b)));
        edges.truncate(MAX_EDGES);
        Self { shape, edges, bvh: Bvh::new(&mesh.faces().collect::<Vec<_>>()) }
    }

    /// Draws the four views. Each label goes on one of the facets that have its normals, or beside the outline for a
    /// girdle. A gear's quarter indices go beside the outline too.
    pub fn draw(&self, sheet: &mut Sheet, [left, top]: [u32; 2], labels: &[(&str, Vec<Vec3>)], gear: Option<Gear>) {
        let (up, axes) = (self.shape.axes.up.as_vec3(), self.shape.axes);
        let (right, front) = (axes.up.cross(axes.front).as_vec3(), axes.front.as_vec3());
        let views = [
            ("top", [right, -front, up], [0.0, 0.0], 1.0),
            ("bottom", [right, front, -up], [1.0, 0.0], 1.0),
            ("side", [right, up, front], [2.0, 0.0], 0.5),
            ("end", [-front, up, right], [2.0, 0.5], 0.5),
        ];
        for (name, [x, y, z], corner, share) in views {
            let (side, corner) = (share * SIDE, Vec2::new(left as f32, top as f32) + SIDE * Vec2::from(corner));
            let scale = 0.8 * side * (self.shape.mesh.radius() / axes.length.max(axes.width).max(axes.depth)) as f32;
            let seen = |point: Vec3| (Mat3::from_cols(x, -y, z).transpose() * point).xy() * scale;
            let corners = || self.shape.mesh.positions().iter().map(|&point| seen(point));
            let middle = corners().fold(Vec2::MAX, Vec2::min).midpoint(corners().fold(Vec2::MIN, Vec2::max));
            let on_page = |point| seen(point) - middle + corner + side / 2.0;
            let line = |ends: [Vec3; 2]| {
                let [from, to] = ends.map(on_page);
                format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y)
            };
            let path: String = self.visible_from(z).map(line).collect();
            sheet.svg(&format!(
                r#"<path d="{path}" fill="none" stroke="black" stroke-width="0.8" stroke-linecap="round"/>"#
            ));
            let mut write = |text: &str, middle: Vec2, height: u32, ink| {
                let start = middle + height as f32 * Vec2::new(-0.28 * text.chars().count() as f32, 0.35);
                sheet.text(start.as_uvec2().into(), height, ink, text);
            };
            write(name, corner + Vec2::new(side / 2.0, side), 16, FAINT);
            if share < 1.0 {
                continue;
            }
            let mut taken = Vec::new();
            for (index, outward) in gear.into_iter().flat_map(quarters) {
                let reach = self.shape.mesh.positions().iter().map(|point| point.dot(outward)).fold(0.0, f32::max);
                taken.push(on_page((reach + 27.0 / scale) * outward));
                write(&index, taken[taken.len() - 1], 13, FAINT);
            }
            for (label, normals) in labels {
                let place = |&normal: &Vec3| match normal.dot(z) {
                    0.002.. => self.middle_of_facet(normal).map(on_page),
                    -0.002.. if name == "bottom" => {
                        self.middle_of_facet(normal).map(|point| on_page(point + 12.0 / scale * normal))
                    }
                    _ => None,
                };
                // Label the first facet that has room, or else the one with the most room.
                let room = |place: &Vec2| taken.iter().map(|other| other.distance(*place)).fold(24.0, f32::min);
                if let Some(place) = normals.iter().rev().filter_map(place).max_by(|a, b| room(a).total_cmp(&room(b))) {
                    write(label, place, LABEL_HEIGHT, "#c01818");
                    taken.push(place);
                }
            }
        }
    }

    fn visible_from(&self, toward_eye: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
        let is_visible = move |&&([from, to], normals): &&([Vec3; 2], [Vec3; 2])| {
            let just_outside = from.midpoint(to) + 2e-3 * (normals[0] + normals[1]);
            normals.iter().any(|normal| normal.dot(toward_eye) > 1e-3)
                && self.bvh.exit(just_outside, toward_eye).is_none()
        };
        self.edges.iter().filter(is_visible).map(|edge| edge.0)
    }

    fn middle_of_facet(&self, normal: Vec3) -> Option<Vec3> {
        let triangles = self.shape.mesh.faces().filter(|(_, plane)| plane.truncate().abs_diff_eq(normal, 1e-3));
        let weighted = triangles.map(|([a, b, c], _)| ((a + b + c) / 3.0).extend(1.0) * (b - a).cross(c - a).length());
        Some(weighted.sum::<glam::Vec4>()).filter(|sum| sum.w > 0.0).map(|sum| sum.truncate() / sum.w)
    }
}

/// The whole indices nearest to each quarter turn, and the way that their facets face.
fn quarters(gear: Gear) -> [(String, Vec3); 4] {
    [1.0, 2.0, 3.0, 4.0].map(|quarter| {
        let index = (gear.teeth.abs() * quarter / 4.0).round();
        (index.to_string(), gear.plane(90.0, 1.0, index).truncate().as_vec3())
    })
}
