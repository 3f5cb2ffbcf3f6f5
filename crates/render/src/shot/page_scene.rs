//! A whole shot as plain arrays, for a web page that replays our passes.

use super::{
    portable::Portable,
    prepared::{PreparedScene, needed_surroundings},
    records::Records,
};
use crate::{
    passes::DrawKind,
    piece::{PieceInputs, PieceLayout, texel_count},
    scene::{PropRecord, PropTree, matrix_rows, prop_records},
    tables::{add_blases, cell_directions},
};
use anyhow::Result;
use gemcube_model::{Surface, options::Surroundings};
use gemcube_shaders::{Conditions, Switch, Variant, layout};
use glam::{DAffine3, Vec4};
use std::ops::Range;

/// The rows of an instance's affine transform.
pub type Placement = [Vec4; 3];

/// Instances are numbered stones first, then props, each in the order in which they are drawn.
pub struct PageScene {
    pub centred_from_world: DAffine3,
    /// The scene's index of each stone instance, and below of each prop instance.
    pub stone_order: Vec<usize>,
    pub prop_order: Vec<usize>,
    /// Each draw's instances, and whether they are mirrored stones.
    pub draws: Vec<(Range<u32>, bool)>,
    pub placements: Vec<Placement>,
    pub stones: Vec<layout::Stone>,
    pub props: Vec<PropRecord>,
    /// In the scene's order.
    pub surfaces: Vec<Surface>,
    pub rows: Vec<Vec4>,
    pub cells: Vec<u32>,
    /// The variant for frames in motion, which is never path traced.
    pub variant: Variant,
    /// The variant and the most bounces in a stone's tail, if a still picture is path traced.
    pub traced: Option<(Variant, i32)>,
    /// The inputs for the material record of any gem that the page switches to.
    pub conditions: Conditions,
    /// For each stone instance, the row at which its shape's inclusions start.
    pub inclusion_starts: Vec<u32>,
    pub piece: Option<PieceTables>,
}

/// The data for rays outside the stones.
pub struct PieceTables {
    /// The shapes' BLASes, to append to [`PageScene::rows`]. The props' BVH follows them.
    pub rows: Vec<Vec4>,
    /// It has no rows, since the page builds them from its meshes.
    pub tree: Option<PropTree>,
    pub record: layout::Piece,
    pub piece_rows: Vec<Vec4>,
    /// How many texels of visibility probes the page bakes.
    pub probe_texels: u32,
    /// The textures that rays sample, with their side.
    pub layers: (Vec<u8>, u32),
}

impl Portable<'_> {
    /// `width` is the resolution of the normal cubemaps, `max_triangles` the budget of the props' BVH, and `layer_side`
    /// the side of a texture as rays see it.
    pub async fn page_scene(&self, width: u32, max_triangles: usize, layer_side: u32) -> Result<PageScene> {
        let prepared = &self.shot.prepared;
        let (scene, geometry) = (&*prepared.scene, &*prepared.geometry);
        let (mut rows, mut shapes) = (self.rows.clone(), self.shapes.clone());
        for (record, shape) in shapes.iter_mut().zip(&scene.shapes).filter(|_| self.reads_texels) {
            let texels = prepared.context.bakes.baker().bake_async(&shape.mesh, width).await?.texels().to_vec();
            (record.first_cell, record.size) = (rows.len() as u32, width);
            let texel = |direction| texels[gemcube_bake::cube::texel(direction, width)].map(f32::from);
            rows.extend(cell_directions(width).map(texel).map(Vec4::from));
        }
        let stones = Records::new(scene, geometry, &shapes, &prepared.look, &prepared.lighting).stones;
        let own = prepared.records.variant.with(Switch::LoneStone, false).with(Switch::PathsPause, false);
        let is_traced = prepared.look.tracing.surroundings == Surroundings::Traced;

        let piece = own.reads_piece() || is_traced;
        let piece = piece.then(|| {
            let mut all = rows.clone();
            let blases = add_blases(&self.traced, &shapes, &mut all);
            let tree = (!scene.props.is_empty()).then(|| PropTree::unbuilt(scene, max_triangles));
            let inputs = PieceInputs {
                scene,
                geometry,
                blases: &blases,
                tree: tree.as_ref(),
                props_root: all.len() as u32,
                stones: &stones,
                surfaces: &prepared.surfaces,
                // The page may choose a finish.
                variant: own.with(Switch::Patterns, true),
            };
            let PieceLayout { rows: piece_rows, record, layers, probes, .. } = PieceLayout::new(&inputs);
            let (probe_texels, layers) = (texel_count(&probes), (layers.texels(layer_side), layer_side));
            PieceTables { rows: all.split_off(rows.len()), tree, record, piece_rows, probe_texels, layers }
        });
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
            variant: if is_traced { baked(own, prepared) } else { own },
            traced: is_traced.then_some((own, prepared.records.tail_bounces)),
            piece,
            stones,
            rows,
        })
    }
}

/// The variant that a path traced shot would have with `baked` surroundings.
fn baked(traced: Variant, prepared: &PreparedScene) -> Variant {
    let mut look = prepared.look.clone();
    look.tracing.surroundings = Surroundings::Baked;
    let has_probes = needed_surroundings(&prepared.scene, &look) == Surroundings::Baked;
    use Switch::{AllWalkIn, Aovs, Branches, Details, Patterns, Photons, WalksIn};
    let of_paths = [Patterns, Details, Branches, WalksIn, AllWalkIn, Photons, Aovs];
    (of_paths.into_iter().fold(traced, |variant, switch| variant.with(switch, false)))
        .with(Switch::Probes, has_probes)
        .with(Switch::Occlusion, has_probes && look.light.occlusion)
        .with(Switch::Panes, has_probes && prepared.piece.as_ref().is_some_and(|piece| piece.has_panes))
}
