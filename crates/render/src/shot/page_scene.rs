//! A whole shot as plain arrays, for a web page that replays our passes.

use super::{portable::Portable, records::Records};
use crate::{
    passes::DrawKind,
    piece::{PieceInputs, PieceLayout},
    scene::{PropRecord, PropTree, matrix_rows, prop_records},
    tables::{add_blases, cell_directions},
};
use anyhow::Result;
use gemcube_model::Surface;
use gemcube_shaders::{Conditions, Switch, Variant, layout};
use glam::{DAffine3, Vec4};
use image::RgbaImage;
use std::{ops::Range, sync::Arc};

/// Instances are numbered stones first, then props, each in the order in which they are drawn.
pub struct PageScene {
    pub centred_from_world: DAffine3,
    /// The scene's index of each stone instance, and below of each prop instance.
    pub stone_order: Vec<usize>,
    pub prop_order: Vec<usize>,
    /// Each draw's instances, and whether they are mirrored stones.
    pub draws: Vec<(Range<u32>, bool)>,
    pub placements: Vec<[Vec4; 3]>,
    pub stones: Vec<layout::Stone>,
    pub props: Vec<PropRecord>,
    /// In the scene's order.
    pub surfaces: Vec<Surface>,
    pub rows: Vec<Vec4>,
    pub cells: Vec<u32>,
    pub variant: Variant,
    /// The inputs for the material record of any gem that the page switches to.
    pub conditions: Conditions,
    /// For each stone instance, the row at which its shape's inclusions start.
    pub inclusion_starts: Vec<u32>,
    pub piece: Option<PieceTables>,
}

/// The data for rays outside the stones.
pub struct PieceTables {
    /// Rows to append to [`PageScene::rows`]: the shapes' BLASes, then the props' BVH.
    pub rows: Vec<Vec4>,
    pub record: layout::Piece,
    pub piece_rows: Vec<Vec4>,
    pub probes: Vec<[u32; 4]>,
    pub layers: Vec<Arc<RgbaImage>>,
}

impl Portable<'_> {
    /// `width` is the resolution of the normal cubemaps, and `max_triangles` the budget of the props' BVH.
    pub fn page_scene(&self, width: u32, max_triangles: usize) -> Result<PageScene> {
        let prepared = &self.shot.prepared;
        let (scene, geometry) = (&*prepared.scene, &*prepared.geometry);
        let (mut rows, mut shapes) = (self.rows.clone(), self.shapes.clone());
        for (record, shape) in shapes.iter_mut().zip(&scene.shapes).filter(|_| self.reads_texels) {
            let texels = prepared.context.bakes.baker().bake(&shape.mesh, width)?.texels().to_vec();
            (record.first_cell, record.size) = (rows.len() as u32, width);
            let texel = |direction| texels[gemcube_bake::cube::texel(direction, width)].map(f32::from);
            rows.extend(cell_directions(width).map(texel).map(Vec4::from));
        }
        let stones = Records::new(scene, geometry, &shapes, &prepared.look, &prepared.lighting).stones;
        let variant = prepared.records.variant.with(Switch::LoneStone, false);

        let piece = || -> Result<PieceTables> {
            let mut all = rows.clone();
            let blases = add_blases(&self.traced, &shapes, &mut all);
            let tree = (!scene.props.is_empty()).then(|| PropTree::of(scene, max_triangles).rounded());
            let (props_root, surfaces) = (all.len() as u32, &prepared.surfaces);
            let inputs = PieceInputs {
                scene,
                geometry,
                blases: &blases,
                tree: tree.as_ref(),
                props_root,
                stones: &stones,
                surfaces,
                variant,
            };
            let PieceLayout { rows: piece_rows, record, layers, .. } = PieceLayout::new(&inputs);
            all.extend(tree.iter().flat_map(|tree| &tree.rows));
            let probes = if stones.is_empty() { None } else { self.shot.read_probes()? };
            let probes = probes.map(|saved| saved.texels).unwrap_or_default();
            let layers = layers.images.into_iter().map(|(image, _)| image).collect();
            Ok(PieceTables { rows: all.split_off(rows.len()), record, piece_rows, probes, layers })
        };
        let piece = variant.reads_piece().then(piece);
        let placed = (geometry.stone_order.iter().map(|&stone| scene.world_from_unit(&scene.stones[stone])))
            .chain(geometry.prop_order.iter().map(|&prop| scene.props[prop].world_from_mesh));
        let is_mirrored = |kind| matches!(kind, DrawKind::Stones { mirrored: true });
        Ok(PageScene {
            centred_from_world: geometry.centred_from_world,
            stone_order: geometry.stone_order.clone(),
            prop_order: geometry.prop_order.clone(),
            draws: geometry.draws.iter().map(|draw| (draw.instances.clone(), is_mirrored(draw.kind))).collect(),
            placements: placed.map(|placed| matrix_rows(geometry.centred_from_world * placed)).collect(),
            props: prop_records((scene, geometry, &prepared.surfaces), true).split_off(stones.len()),
            surfaces: prepared.surfaces.clone(),
            cells: self.cells.clone(),
            conditions: prepared.lighting.conditions(&prepared.look),
            inclusion_starts: (geometry.stone_order.iter())
                .map(|&stone| shapes[scene.stones[stone].shape].optics.first_inclusion)
                .collect(),
            piece: piece.transpose()?,
            stones,
            rows,
            variant,
        })
    }
}
