//! Each prop's material, as the G-buffer pass and rays read it.

use super::geometry::Geometry;
use gemcube_model::{Detail, Pattern, Pose, Scene, Surface, points::corners};
use gemcube_shaders::layout;
use glam::Vec4;
use std::mem::offset_of;

/// An alpha factor so large that no texture's alpha can bring it below a cutoff.
pub const OPAQUE: f32 = 1e9;

/// The vertex attributes of one instance, as `raster.wgsl` has them.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct PropRecord {
    colour_and_roughness: Vec4,
    metallic_alpha_cutoff_and_pattern: Vec4,
    /// The subject's sphere, which positions and scales a pattern.
    sphere: Vec4,
    /// The axis through a ring's hole.
    axis: Vec4,
}

impl PropRecord {
    /// The record's length and its fields' offsets, in floats, for a web page that edits it.
    pub const PLACES: [(&str, usize); 6] = {
        let [first, second] =
            [offset_of!(Self, colour_and_roughness) / 4, offset_of!(Self, metallic_alpha_cutoff_and_pattern) / 4];
        let length = size_of::<Self>() / 4;
        [
            ("length", length),
            ("colour", first),
            ("roughness", first + 3),
            ("metallic", second),
            ("alpha", second + 1),
            ("pattern", second + 3),
        ]
    };

    /// A plain surface that shows only where its texture is more than half opaque.
    pub fn cut_out(surface: &Surface) -> Self {
        Self {
            colour_and_roughness: surface.base_colour.extend(surface.roughness),
            metallic_alpha_cutoff_and_pattern: Vec4::new(surface.metallic, 1.0, 0.5, 0.0),
            ..Self::default()
        }
    }

    /// The first of a prop's extra rows in `materials.wgsl`: its alpha and pattern, and where the pattern lies.
    pub fn rows(&self, has_detail: bool) -> [Vec4; 3] {
        let [_, alpha, cutoff, pattern] = self.metallic_alpha_cutoff_and_pattern.to_array();
        [Vec4::new(alpha, cutoff, pattern, has_detail.into()), self.sphere, self.axis]
    }

    pub fn has_pattern(&self) -> bool {
        self.metallic_alpha_cutoff_and_pattern.w > 0.0
    }
}

/// One record for each instance, so the stones get empty ones. With `may_change`, every record has the sphere and axis
/// that a later change of finish needs.
pub fn prop_records((scene, geometry, surfaces): (&Scene, &Geometry, &[Surface]), may_change: bool) -> Vec<PropRecord> {
    let sphere = || {
        let (low, high) = corners(scene.points().map(|point| geometry.centred_from_world.transform_point3(point)));
        low.midpoint(high).extend(((high - low).max_element() / 2.0).max(1e-20)).as_vec4()
    };
    let has_finish = may_change || surfaces.iter().any(|surface| surface.pattern != Pattern::None);
    let (sphere, axis) = if has_finish { (sphere(), Pose::of(scene).front) } else { Default::default() };
    let record = |surface: &Surface| {
        let (alpha, cutoff) = surface.opacity.map_or((OPAQUE, None), |opacity| (opacity.factor, opacity.cutoff));
        PropRecord {
            colour_and_roughness: surface.base_colour.extend(surface.roughness),
            metallic_alpha_cutoff_and_pattern: Vec4::new(
                surface.metallic,
                alpha,
                cutoff.unwrap_or(-1.0),
                surface.pattern as u32 as f32,
            ),
            sphere,
            axis: axis.as_vec3().extend(0.0),
        }
    };
    let props = geometry.prop_order.iter().map(|&prop| record(&surfaces[prop]));
    scene.stones.iter().map(|_| PropRecord::default()).chain(props).collect()
}

pub fn detail_record(surface: Option<&Surface>) -> layout::Detail {
    let none = Detail::default();
    let detail = surface.and_then(|own| own.detail.as_deref()).unwrap_or(&none);
    let [metallic, roughness] = if detail.finish.is_some() {
        detail.finish_factors
    } else {
        surface.map_or([0.0; 2], |own| [own.metallic, own.roughness])
    };
    layout::Detail {
        normal_scale: if detail.normals.is_some() { detail.normal_scale } else { 0.0 },
        occlusion: detail.occlusion_strength,
        metallic,
        roughness,
        coat: detail.coat,
        coat_roughness: detail.coat_roughness,
        iridescence: detail.iridescence,
        film_nm: detail.film_nm,
        film_ior: detail.film_ior.max(1.0),
        anisotropy: detail.anisotropy,
        grain_radians: detail.grain_radians,
    }
}
