//! What another engine needs to draw a shot as we do: flat tables, and the shaders' records as bytes.

use super::{integrate::Shot, prepared::PreparedScene, records::Records};
use crate::{passes::post_record, scene::TracedShape, tables::Packed};
use anyhow::Result;
use gemcube_model::{options::Developing, stone_optics_under};
use gemcube_shaders::{Conditions, Switch, Variant, layout};
use glam::{DMat3, Vec4};

pub struct Portable<'a> {
    pub shot: &'a Shot,
    pub rows: Vec<Vec4>,
    pub cells: Vec<u32>,
    /// Whether the tracer reads the cubemap of normals and distances.
    pub reads_texels: bool,
    pub variant: Variant,
    /// Notes for the user about how the shot is drawn, such as fallbacks.
    pub notes: Vec<String>,
    pub(super) shapes: Vec<layout::Stone>,
    pub(super) traced: Vec<TracedShape>,
}

impl<'a> Portable<'a> {
    /// `max_side` limits the facet maps' resolution. A coarser map is just as exact, and a little slower.
    pub fn new(shot: &'a Shot, max_side: u32) -> Result<Self> {
        let prepared = &shot.prepared;
        prepared.require_light_loop("exported")?;
        let traced =
            prepared.context.bakes.traced_shapes(&prepared.scene, prepared.look.tracing.tracer, true, usize::MAX);
        let traced: Vec<_> = traced.into_iter().map(|shape| shape.no_wider_than(max_side)).collect();
        let Packed { rows, cells, reads_texels, shapes } = Packed::new(&traced, prepared.look.materials.clarity);
        let records = Records::new(&prepared.scene, &prepared.geometry, &shapes, &prepared.look, &prepared.lighting);
        // The host may give a colourless stone a colour.
        let variant = records.variant.with(Switch::Colourless, false);
        Ok(Self {
            variant,
            notes: traced.iter().filter_map(|shape| shape.note.clone()).collect(),
            shapes,
            traced,
            shot,
            rows,
            cells,
            reads_texels,
        })
    }

    /// Each stone's material, for a host whose environment holds radiance, and not our scaled texels.
    pub fn materials(&self) -> Vec<layout::Optics> {
        let PreparedScene { scene, look, lighting, .. } = &self.shot.prepared;
        let own = lighting.conditions(look);
        let (ultraviolet, mean_light) = (own.ultraviolet * lighting.scale, own.mean_light * lighting.scale);
        let conditions = Conditions { ultraviolet, mean_light, ..own };
        let optics = stone_optics_under(scene, &look.materials, look.light.kelvin());
        let stones = scene.stones.iter().zip(&optics);
        stones.map(|(stone, optics)| layout::Optics::new(optics, &scene.shapes[stone.shape], &conditions)).collect()
    }

    /// The bytes of a `View` with one sample's lighting and an identity camera rotation.
    pub fn view_record(&self, sample: u32) -> Vec<u8> {
        bytemuck::bytes_of(&self.shot.prepared.lit(DMat3::IDENTITY, layout::View { sample, ..Default::default() }))
            .into()
    }

    /// The bytes of a `Post` with the fields that depend only on the settings.
    pub fn post_record(&self, developing: &Developing) -> Vec<u8> {
        bytemuck::bytes_of(&post_record(self.shot.look(), developing)).into()
    }
}
