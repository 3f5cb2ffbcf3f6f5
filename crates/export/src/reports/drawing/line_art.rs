//! A piece in pale shading, with a line wherever the surface ends, steps or creases.

use crate::reports::sheet::Sheet;
use anyhow::Result;
use gemcube_measure::{
    drawing::{Fragment, Projection, Raster},
    quote::Body,
};
use gemcube_model::Scene;
use glam::{DVec2, Vec3};
use image::{Rgba, RgbaImage};

/// The cosines of the least angles that count as an edge: between facets, and in a surface that stands for a curve.
const FACET_EDGE: f32 = 0.9995;
const CREASE: f32 = 0.8;
/// A change in height of this many pixels, beyond what the slope explains, is a step.
const STEP: f32 = 3.0;
const LINE: [u8; 3] = [45; 3];
const METAL: [u8; 3] = [244, 242, 238];
const LIGHT: Vec3 = Vec3::new(-0.36, -0.48, 0.8);

/// Draws what a projection puts between two corners of the page. `tint` gives a stone its colour.
pub fn draw(
    sheet: &mut Sheet,
    (scene, projection): (&Scene, &Projection),
    [low, high]: [DVec2; 2],
    tint: impl Fn(Body) -> Option<[u8; 3]>,
) -> Result<()> {
    let corner = (low - 1.0).floor();
    let size = 2 * (high + 1.0 - corner).ceil().as_uvec2();
    let raster = Raster::of(scene, &projection.moved(-corner).scaled(2.0), size);
    let is_edge = |own: Option<Fragment>, other: Option<Fragment>| {
        let (Some(own), Some(other)) = (own, other) else { return own.is_some() != other.is_some() };
        let is_faceted = matches!(own.body, Body::Stone(number) if scene.shapes[scene.stones[number].shape].corner_normals.is_none());
        own.body != other.body && tint(own.body).or(tint(other.body)).is_some()
            || own.normal.dot(other.normal) < if is_faceted { FACET_EDGE } else { CREASE }
            || (own.height - other.height).abs() > STEP + 1.5 / own.normal.z.min(other.normal.z).max(0.05)
    };
    let image = RgbaImage::from_fn(size.x, size.y, |x, y| {
        let own = raster.at(x, y);
        let shaded = |own: Fragment| {
            let light = 0.76 + 0.24 * own.normal.dot(LIGHT).max(0.0);
            tint(own.body).unwrap_or(METAL).map(|channel| (f32::from(channel) * light) as u8)
        };
        let neighbours = [raster.at(x + 1, y), raster.at(x, y + 1)];
        let is_in_one_stone = own.is_some_and(|own| {
            tint(own.body).is_some() && neighbours.iter().all(|other| other.is_some_and(|other| other.body == own.body))
        });
        let [red, green, blue] =
            match (own.map_or([255; 3], shaded), neighbours.iter().any(|&other| is_edge(own, other))) {
                // A small stone's facets would blot it out in full black.
                (colour, true) if is_in_one_stone => colour.map(|channel| channel / 4 * 3),
                (_, true) => LINE,
                (colour, false) => colour,
            };
        Rgba([red, green, blue, 255])
    });
    sheet.fine_picture(corner.as_uvec2().into(), &image)
}
