//! The piece's own rows, as `rays.wgsl`, `materials.wgsl` and `probe.wgsl` read them.

use super::{layers::Layers, probes::Probe};
use crate::{
    scene::{PropRecord, detail_record},
    tables::Blas,
};
use gemcube_bake::internal::Bvh;
use gemcube_model::Surface;
use gemcube_shaders::layout::{self, unpadded};
use glam::{DQuat, Vec3, Vec4};

/// The assumed length of a path through a neighbouring stone, in its radii, for Beer–Lambert absorption.
pub const NEIGHBOUR_PATH: f32 = 2.5;

/// A stone's record, with its shape's BLAS.
pub struct StoneInstance<'a> {
    pub record: &'a layout::Stone,
    pub blas: Blas,
    /// Whether it is a watch's glass or the like: thin, and among the piece's largest stones.
    pub is_pane: bool,
}

/// The TLAS: a BVH whose leaves are stone instances.
pub fn stone_tree(stones: &[StoneInstance]) -> Vec<Vec4> {
    if stones.is_empty() {
        return Vec::new();
    }
    let boxed = |StoneInstance { record, blas, .. }: &StoneInstance| {
        let rotation = unpadded(record.world_from_unit).as_mat3() * record.radius;
        let (middle, half) = (record.centre + rotation * blas.middle, rotation.abs() * blas.half_size);
        let [low, high] =
            [(middle - half).max(record.centre - record.radius), (middle + half).min(record.centre + record.radius)];
        // The builder takes triangles but uses only their bounds, so a degenerate one stands for the box.
        ([low, high, low], Vec4::Y)
    };
    let Bvh { mut rows, first_triangle_row, order } = Bvh::new(&stones.iter().map(boxed).collect::<Vec<_>>());
    rows.truncate(first_triangle_row);
    rows.extend(order.into_iter().flat_map(|number| {
        let StoneInstance { record, blas, .. } = &stones[number as usize];
        let unit_from_world = unpadded(record.world_from_unit).transpose();
        let handedness = unit_from_world.determinant().signum();
        let normals_offset = if blas.is_walked { -1.0 } else { blas.normals_offset as f32 };
        [
            record.centre.extend(record.radius),
            DQuat::from_mat3(&(unit_from_world * handedness)).normalize().as_quat().into(),
            Vec4::new(blas.root as f32, number as f32, handedness as f32, normals_offset),
        ]
    }));
    rows
}

pub fn stone_rows(StoneInstance { record, blas, is_pane }: &StoneInstance, probe: Probe) -> [Vec4; 2] {
    let colour: Vec3 = (-NEIGHBOUR_PATH * record.optics.absorption).exp();
    let place = [probe.first_texel, probe.side, u32::from(*is_pane) + 2 * u32::from(blas.is_convex), blas.root];
    [place.map(|number| number as f32).into(), colour.extend(record.optics.ior.y)]
}

/// In material n, `drawn` is the scene's index of the prop that is drawn as prop instance n.
pub fn material_rows(surface: &Surface, layers: &Layers, drawn: usize) -> [Vec4; 2] {
    let layer = layers.number(surface.texture.as_ref(), true);
    [surface.base_colour.extend(surface.roughness), Vec4::new(surface.metallic, surface.specular, layer, drawn as f32)]
}

/// A prop's alpha, pattern, maps and layers.
pub fn extra_rows(surface: &Surface, record: &PropRecord, layers: &Layers) -> Vec<Vec4> {
    let maps = Layers::maps_of(surface).map(|map| layers.number(map, false));
    let mut detail = [Vec4::ZERO; 3];
    bytemuck::bytes_of_mut(&mut detail)[..size_of::<layout::Detail>()]
        .copy_from_slice(bytemuck::bytes_of(&detail_record(Some(surface))));
    [&record.rows(surface.detail.is_some())[..], &[Vec3::from(maps).extend(0.0)], &detail].concat()
}

/// The fields that a web page edits, each as the offset of stone or prop 0's and the stride, in floats.
pub fn places(piece: &layout::Piece) -> [(&'static str, [u32; 2]); 8] {
    const EXTRA_ROWS: u32 = 7;
    let (material, extra) =
        (|field| [4 * piece.first_material + field, 8], |field| [4 * piece.first_extra + field, 4 * EXTRA_ROWS]);
    [
        ("neighbour", [4 * piece.first_stone + 4, 8]),
        ("colour", material(0)),
        ("roughness", material(3)),
        ("metallic", material(4)),
        ("specularAndLayer", material(5)),
        ("alpha", extra(0)),
        ("pattern", extra(2)),
        ("hasDetail", extra(3)),
    ]
}
