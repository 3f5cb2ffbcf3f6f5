//! Lays out a piece's rows and its uniform record on the CPU, for upload or for a web export.

use super::{
    layers::Layers,
    probes::{self, Probe},
    rows::{self, StoneInstance},
};
use crate::{
    scene::{Geometry, PropTree, prop_records},
    tables::Blas,
};
use gemcube_model::{Scene, Surface, points::corners};
use gemcube_shaders::{Switch, Variant, layout};
use glam::Vec4;

const PROBE_STEPS: u32 = 8;
/// The least ray offset, which clears f32 rounding at the edge of the shaders' unit world.
const WORLD_RAY_OFFSET: f32 = 1e-6;

/// What a piece is put together from.
pub struct PieceInputs<'a> {
    pub scene: &'a Scene,
    pub geometry: &'a Geometry,
    pub blases: &'a [Blas],
    pub tree: Option<&'a PropTree>,
    /// The first row of `tree` in the tables.
    pub props_root: u32,
    pub stones: &'a [layout::Stone],
    pub surfaces: &'a [Surface],
    /// The shader that reads the piece, which decides what it must hold.
    pub variant: Variant,
}

pub struct PieceLayout {
    pub rows: Vec<Vec4>,
    pub record: layout::Piece,
    pub probes: Vec<Probe>,
    pub are_probes_coarser: bool,
    pub layers: Layers,
    pub has_panes: bool,
}

impl PieceLayout {
    pub fn new(inputs: &PieceInputs) -> Self {
        let PieceInputs { scene, geometry, blases, tree, surfaces, variant, .. } = inputs;
        let largest = inputs.stones.iter().map(|record| record.radius).fold(0.0, f32::max);
        let placed = |(record, &stone): (_, &usize)| {
            let (record, blas): (&layout::Stone, _) = (record, blases[scene.stones[stone].shape]);
            StoneInstance { record, blas, is_pane: blas.is_thin() && record.radius > 0.6 * largest }
        };
        let stones: Vec<StoneInstance> = inputs.stones.iter().zip(&geometry.stone_order).map(placed).collect();
        let subject = subject_sphere(scene, geometry);
        let (probes, are_probes_coarser) =
            probes::plan(&inputs.stones.iter().map(|stone| stone.radius / subject.w).collect::<Vec<_>>());
        let layers = Layers::of(surfaces, variant.has(Switch::Details));

        let mut rows = rows::stone_tree(&stones);
        let first_stone = rows.len() as u32;
        rows.extend(stones.iter().zip(&probes).flat_map(|(stone, &probe)| rows::stone_rows(stone, probe)));
        let first_material = rows.len() as u32;
        let materials = surfaces.iter().zip(&geometry.prop_order);
        rows.extend(materials.flat_map(|(surface, &drawn)| rows::material_rows(surface, &layers, drawn)));
        let first_extra = rows.len() as u32;
        if [Switch::SeeThrough, Switch::Patterns, Switch::Details].into_iter().any(|switch| variant.has(switch)) {
            let records =
                prop_records((scene, geometry, surfaces), variant.has(Switch::Patterns)).split_off(stones.len());
            let mut records: Vec<_> = geometry.prop_order.iter().zip(records).collect();
            records.sort_by_key(|(prop, _)| **prop);
            rows.extend(records.iter().flat_map(|(prop, record)| rows::extra_rows(&surfaces[**prop], record, &layers)));
        }
        let record = layout::Piece {
            subject,
            props_root: inputs.props_root,
            probe_steps: PROBE_STEPS,
            first_stone,
            first_material,
            first_extra,
            stone_count: stones.len() as u32,
            ..tree_record(*tree, geometry)
        };
        let has_panes = stones.iter().any(|stone| stone.is_pane);
        Self { rows, record, probes, are_probes_coarser, layers, has_panes }
    }
}

fn subject_sphere(scene: &Scene, geometry: &Geometry) -> Vec4 {
    let points = || scene.points().map(|point| geometry.centred_from_world.transform_point3(point));
    let (low, high) = corners(points());
    let centre = low.midpoint(high);
    centre.extend(1.001 * points().map(|point| point.distance_squared(centre)).fold(1e-20, f64::max).sqrt()).as_vec4()
}

fn tree_record(tree: Option<&PropTree>, geometry: &Geometry) -> layout::Piece {
    let Some(tree) = tree else {
        return layout::Piece { tree_from_world: Vec4::W, ray_offset: WORLD_RAY_OFFSET, ..Default::default() };
    };
    let into_tree = tree.tree_from_world * geometry.centred_from_world.inverse();
    layout::Piece {
        tree_from_world: into_tree.translation.extend(into_tree.x_axis.x).as_vec4(),
        first_triangle: tree.first_triangle,
        first_corners: tree.first_corners,
        corner_rows: tree.corner_rows,
        ray_offset: WORLD_RAY_OFFSET + tree.ray_offset() / into_tree.x_axis.x as f32,
        ..Default::default()
    }
}
