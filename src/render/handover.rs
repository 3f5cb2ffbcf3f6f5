//! What another engine needs to draw a shot as we do: our shaders' source, and their records as bytes.

use super::{Renderer, Shot, Stage, darkroom, layout, shader, shader::Variant, tables::Contents};
use crate::settings::Settings;
use glam::{DMat3, Vec3};

pub use super::tables::{Packed, inclusion_rows};
pub const TABLE_WIDTH: usize = super::table::Table::WIDTH;

/// On the same device, but with flat tables on any adapter: its shots' records then fit [`tables`].
pub fn renderer(like: &Renderer) -> Renderer {
    let mut gpu = like.gpu.clone();
    gpu.tables_in_textures = true;
    Renderer::new(gpu)
}

/// The tracers' tables. The props' BVH, if the host builds one, follows the last row.
pub fn tables(stage: &Stage, settings: &Settings) -> Packed {
    let contents = Contents { tracer: settings.tracing.tracer, clarity: settings.grades.clarity, occlusion: false };
    Packed::new(&stage.scene, stage.bakes(), contents)
}

/// With its tables in textures, since WebGL has no storage buffers.
pub fn shade_source(variant: Variant) -> String {
    variant.shade_pass(true)
}

pub fn develop_source() -> String {
    shader::develop_pass()
}

impl Shot {
    /// The host may give a colourless stone a colour.
    pub fn variant(&self) -> Variant {
        Variant { colourless: false, ..self.variant }
    }

    /// In the scene's order, each stone's tracer bit and its `Stone`. The host places it, so equal stones have equal records.
    pub fn stone_records(&self) -> Vec<(u32, Vec<u8>)> {
        let mut numbered: Vec<_> = self.geometry.stone_order.iter().zip(&self.stones).collect();
        numbered.sort_by_key(|&(index, _)| index);
        let world_from_unit = layout::mat3x3(DMat3::IDENTITY);
        let unplaced = numbered.into_iter().map(|(_, &stone)| layout::Stone {
            world_from_unit,
            centre: Vec3::ZERO,
            radius: 1.0,
            ..stone
        });
        unplaced.map(|stone| (stone.tracer, bytemuck::bytes_of(&stone).into())).collect()
    }

    /// Like [`Self::stone_records`], for a host whose environment holds radiance, and not our scaled texels.
    pub fn stone_records_in_radiance(&self) -> Vec<Vec<u8>> {
        let scale = self.lit(DMat3::IDENTITY, Default::default()).environment_scale;
        let in_radiance = |(_, bytes): (u32, Vec<u8>)| {
            let mut stone: layout::Stone = bytemuck::pod_read_unaligned(&bytes);
            stone.optics.glow *= scale;
            stone.optics.haze_light *= scale;
            bytemuck::bytes_of(&stone).into()
        };
        self.stone_records().into_iter().map(in_radiance).collect()
    }

    /// The light of one sample's `View`, for a camera that is not turned.
    pub fn view_record(&self, sample: u32) -> Vec<u8> {
        bytemuck::bytes_of(&self.lit(DMat3::IDENTITY, layout::View { sample, ..Default::default() })).into()
    }

    /// The part of `Develop` that the settings decide.
    pub fn develop_record(&self) -> Vec<u8> {
        bytemuck::bytes_of(&darkroom::look(&self.settings.picture)).into()
    }
}
