//! Vertex colours and textures vary within a primitive, so each solid gets a material with its own mean colour.

use crate::formats::material::{Material, NEARLY_OPAQUE, saturation};
use crate::formats::source::{Primitive, Source};
use crate::topology::patch::Patch;
use crate::topology::solid::Solid;
use crate::topology::surface::area_vector;
use gemcube_model::options::Srgb;
use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Two colours count as one if the square roots of their channels are this close.
const ALIKE: f32 = 0.06;
/// A colour that varies and is no more saturated than this is painted shading or sparkle, and not a body colour.
const MAX_SHADE_SATURATION: f32 = 0.35;
/// A solid on a darker part of a transmission map is opaque.
const MIN_TRANSMISSION: f32 = 0.3;
const MAX_SAMPLES: usize = 500;
/// This many samples of a texture are enough to find any hole in its alpha.
const SURE_SAMPLES: usize = 50;
const MAX_COLOURS: usize = 256;

/// One solid's mean vertex colour and mean texture colour, which multiply its material's colour.
#[derive(Clone, Copy)]
struct SolidColour {
    vertices: Vec3,
    /// The texture's mean colour and alpha.
    texture: Vec4,
    covers_all: bool,
    /// The means of the maps of transmission and of metalness, or 1 for a map that the material lacks.
    transmission: f32,
    metallic: f32,
}

pub(crate) fn assign(source: &mut Source, solids: &mut [Solid]) {
    drop_idle_opacity(&mut source.materials);
    let mut derived: FxHashMap<usize, Vec<(SolidColour, usize)>> = FxHashMap::default();
    for solid in solids {
        let mut primitives: Vec<usize> = solid.patches.iter().map(|patch| patch.primitive).collect();
        primitives.sort_unstable();
        primitives.dedup();
        primitives.retain(|&own| !source.primitives[own].colours.is_empty() || !source.primitives[own].uvs.is_empty());
        for primitive in primitives {
            let solid_colour = measure(source, primitive, &solid.patches);
            let original = source.primitives[primitive].material;
            let known = derived.entry(original).or_default();
            let nearest =
                known.iter().map(|(other, at)| (solid_colour.distance(other), *at)).min_by(|a, b| a.0.total_cmp(&b.0));
            let material = match nearest.filter(|nearest| nearest.0 < ALIKE || known.len() == MAX_COLOURS) {
                Some((_, material)) => material,
                None => {
                    known.push((solid_colour, source.materials.len()));
                    source.materials.push(solid_colour.applied_to(&source.materials[original]));
                    source.materials.len() - 1
                }
            };
            solid.patches.iter_mut().filter(|own| own.primitive == primitive).for_each(|own| own.material = material);
        }
    }
}

/// Drops opacity that has no effect: exporters often turn on blending for fully opaque materials.
fn drop_idle_opacity(materials: &mut [Material]) {
    let mut has_holes = FxHashMap::default();
    for Material { surface, .. } in materials {
        let mut is_holed = |image: &Arc<RgbaImage>| {
            *has_holes.entry(Arc::as_ptr(image)).or_insert_with(|| image.pixels().any(|pixel| pixel[3] < 250))
        };
        surface.opacity = surface.opacity.filter(|opacity| {
            opacity.factor < opacity.cutoff.unwrap_or(0.995) || surface.texture.as_ref().is_some_and(&mut is_holed)
        });
    }
}

fn measure(source: &mut Source, primitive: usize, patches: &[Patch]) -> SolidColour {
    let own = || patches.iter().filter(|patch| patch.primitive == primitive).flat_map(|patch| &patch.triangles);
    let sampled: Vec<u32> = own().copied().step_by(own().count().div_ceil(MAX_SAMPLES).max(1)).collect();
    let primitive = &source.primitives[primitive];
    let (vertices, vertices_vary) = mean(primitive, &sampled, |triangle| {
        primitive.colours.get(triangle).map_or(Vec4::ONE, |colour| colour.extend(1.0))
    });
    let image = source.materials[primitive.material].surface.texture.as_ref().filter(|_| !primitive.uvs.is_empty());
    let middle = |triangle: usize| {
        primitive.triangles[triangle].iter().map(|&at| primitive.uvs[at as usize] / 3.0).sum::<Vec2>()
    };
    let linear =
        |[red, green, blue, alpha]: [u8; 4]| Srgb([red, green, blue]).linear().extend(f32::from(alpha) / 255.0);
    let look_up = |triangle: usize| image.map_or(Vec4::ONE, |image| linear(texel(image, middle(triangle))));
    let covers_all = sampled.len() >= SURE_SAMPLES && sampled.iter().all(|&at| look_up(at as usize).w > 0.98);
    let texture = mean(primitive, &sampled, look_up).0;
    let own = &source.materials[primitive.material];
    let mean_of = |map: Option<&Arc<RgbaImage>>, channel: usize| {
        let Some(map) = map.filter(|_| !primitive.uvs.is_empty()) else { return 1.0 };
        mean(primitive, &sampled, |triangle| Vec4::splat(f32::from(texel(map, middle(triangle))[channel]) / 255.0)).0.w
    };
    let transmission = mean_of(own.transmission_map.as_ref(), 0);
    let metallic = mean_of(own.surface.detail.as_ref().and_then(|detail| detail.finish.as_ref()), 2);
    if vertices_vary {
        source.note("vertex colours that vary across a solid are not drawn: it gets their mean, unless that is grey");
    }
    SolidColour { vertices: vertices.truncate(), texture, covers_all, transmission, metallic }
}

fn texel(image: &RgbaImage, uv: Vec2) -> [u8; 4] {
    let size = glam::UVec2::from(image.dimensions());
    let at = (uv.rem_euclid(Vec2::ONE) * size.as_vec2()).as_uvec2().min(size - 1);
    image.get_pixel(at.x, at.y).0
}

/// The area-weighted mean colour, and whether the colour varies. Painted shading counts as white.
fn mean(primitive: &Primitive, triangles: &[u32], colour: impl Fn(usize) -> Vec4) -> (Vec4, bool) {
    let weighted = || triangles.iter().map(|&at| (colour(at as usize), area_vector(primitive.corners(at)).length()));
    let area: f64 = weighted().map(|(_, area)| area).sum();
    let mean: Vec4 = weighted().map(|(colour, own)| colour * (own / area) as f32).sum();
    let mean = if mean.is_finite() { mean.clamp(Vec4::ZERO, Vec4::ONE) } else { Vec4::ONE };
    let first = triangles.first().map(|&at| colour(at as usize));
    let mean = first
        .filter(|&first| first.is_finite() && first.abs_diff_eq(mean, 1e-4))
        .map_or(mean, |exact| exact.clamp(Vec4::ZERO, Vec4::ONE));
    let varies = weighted().any(|(colour, _)| distance(colour, mean) > ALIKE);
    (if varies && saturation(mean.truncate()) < MAX_SHADE_SATURATION { Vec3::ONE.extend(mean.w) } else { mean }, varies)
}

fn distance(a: Vec4, b: Vec4) -> f32 {
    (a.map(f32::sqrt) - b.map(f32::sqrt)).abs().max_element()
}

impl SolidColour {
    fn distance(&self, other: &Self) -> f32 {
        let colours = distance(self.vertices.extend(0.0), other.vertices.extend(0.0));
        let kind = |own: &Self| (own.covers_all, own.transmission > MIN_TRANSMISSION, own.metallic >= 0.5);
        colours.max(distance(self.texture, other.texture)).max(f32::from(kind(self) != kind(other)))
    }

    fn applied_to(&self, original: &Material) -> Material {
        let mut material = original.clone();
        if !original.defined && self.vertices.min_element() < 0.99 {
            material = Material::coloured(&original.name, Vec3::ONE);
        }
        material.refracts_by = material.refracts_by.filter(|_| self.transmission > MIN_TRANSMISSION);
        let surface = &mut material.surface;
        if let Some(detail) = surface.detail.as_ref().filter(|detail| detail.finish.is_some()) {
            surface.metallic = detail.finish_factors[0] * self.metallic;
        }
        surface.base_colour *= self.vertices;
        material.body_colour.get_or_insert(surface.base_colour * self.texture.truncate());
        material.see_through |=
            surface.opacity.is_some_and(|own| own.cutoff.is_none()) && self.texture.w < NEARLY_OPAQUE;
        surface.opacity = surface.opacity.filter(|own| !self.covers_all || own.factor < own.cutoff.unwrap_or(0.995));
        material
    }
}
