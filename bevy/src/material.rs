//! gemcube's light loop as a Bevy material.

use crate::Gemstone;
use bevy::{
    asset::{RenderAssetUsages, uuid_handle},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::{
        render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
        storage::ShaderBuffer,
    },
    shader::ShaderRef,
};
use bytemuck::{bytes_of, cast_slice};
use gemcube_bake::{FacetMap, glam};
use gemcube_model::{
    Absorption, Scene, Shape,
    options::{Fire, Tracer},
    stone_optics,
};
use gemcube_shaders::{Conditions, Switch, Variant, layout::Optics, sources::portable_light_loop};
use std::sync::Arc;

const SHADER: Handle<Shader> = uuid_handle!("6b1c0a52-3f0e-4c57-9d53-5f6a1c7e8d24");

/// The shader that a stone needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Permutation {
    effects: Effects,
    see_through: bool,
}

/// What the light loop is compiled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effects {
    Colourless,
    Coloured,
    Pleochroic,
    /// Birefringent: traces the ordinary and the extraordinary ray, with any colour.
    Doubling,
}

pub fn plugin(app: &mut App) {
    let light_loop = |effects: Effects| {
        let variant = (Variant::default().with(Switch::ExitFire, true).with(Switch::Clefts, true))
            .with(Switch::Colourless, effects == Effects::Colourless)
            .with(Switch::Bands, effects != Effects::Colourless)
            .with(Switch::Pleochroism, matches!(effects, Effects::Pleochroic | Effects::Doubling))
            .with(Switch::Birefringence, effects == Effects::Doubling);
        format!("#ifdef {effects:?}\n{}\n#endif\n", portable_light_loop(variant, Tracer::Baked).unwrap_or_default())
    };
    let loops =
        [Effects::Colourless, Effects::Coloured, Effects::Pleochroic, Effects::Doubling].map(light_loop).concat();
    let shader = Shader::from_wgsl(format!("{}{loops}", include_str!("stone.wgsl")), "bevy_gemcube/stone.wgsl");
    app.add_plugins(MaterialPlugin::<GemMaterial>::default());
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a fixed handle is never stale");
}

/// What a [`Gemstone`] is drawn with, once its mesh is baked.
#[derive(Asset, TypePath, AsBindGroup, Clone, Debug)]
#[bind_group_data(Permutation)]
pub struct GemMaterial {
    #[storage(0, read_only)]
    record: Handle<ShaderBuffer>,
    #[storage(1, read_only)]
    entries: Handle<ShaderBuffer>,
    #[storage(2, read_only)]
    cells: Handle<ShaderBuffer>,
    permutation: Permutation,
}

impl From<&GemMaterial> for Permutation {
    fn from(material: &GemMaterial) -> Self {
        material.permutation
    }
}

impl Material for GemMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn reads_view_transmission_texture(&self) -> bool {
        self.permutation.see_through
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // A mirrored stone has its triangles wound the other way, and the shader needs no winding.
        descriptor.primitive.cull_mode = None;
        let Permutation { effects, see_through } = key.bind_group_data;
        if let Some(stage) = &mut descriptor.fragment {
            stage.shader_defs.push(format!("{effects:?}").into());
            stage.shader_defs.extend(see_through.then(|| "SEE_THROUGH".into()));
        }
        Ok(())
    }
}

/// A mesh's facet map, as shader buffers.
pub struct Baked {
    shape: Arc<Shape>,
    cleft_and_size: glam::Vec4,
    entries: Handle<ShaderBuffer>,
    cells: Handle<ShaderBuffer>,
}

fn buffer(buffers: &mut Assets<ShaderBuffer>, bytes: &[u8]) -> Handle<ShaderBuffer> {
    buffers.add(ShaderBuffer::new(bytes, RenderAssetUsages::default()))
}

impl Baked {
    pub fn new(shape: Shape, facets: &FacetMap, buffers: &mut Assets<ShaderBuffer>) -> Self {
        Self {
            shape: shape.into(),
            cleft_and_size: facets.cleft().extend(facets.size() as f32),
            entries: buffer(buffers, cast_slice(facets.entries())),
            cells: buffer(buffers, cast_slice(facets.cells())),
        }
    }

    /// The bytes of `stone.wgsl`'s `Record` for a stone, and the permutation that it needs.
    pub fn record(&self, stone: &Gemstone) -> (Vec<u8>, Permutation) {
        let (own, mesh) =
            (stone_optics(&Scene::of_stone(self.shape.clone(), stone.gem), &default())[0], &self.shape.mesh);
        let optics = Optics::new(&own, &self.shape, &Conditions { bounces: stone.bounces.into(), ..default() });
        let needs = Variant::default().with_gems(Fire::Exit, |uses| uses(&optics));
        let effects = match [Switch::Birefringence, Switch::Pleochroism, Switch::Colourless].map(|on| needs.has(on)) {
            [true, ..] => Effects::Doubling,
            [_, true, _] => Effects::Pleochroic,
            [.., true] => Effects::Colourless,
            _ => Effects::Coloured,
        };
        let deepens = f32::from(matches!(stone.gem.absorption, Absorption::PerWorldLength(_)));
        let rest = [mesh.centre().extend(mesh.radius()).as_vec4(), self.cleft_and_size, glam::Vec4::splat(deepens)];
        ([bytes_of(&optics), bytes_of(&rest)].concat(), Permutation { effects, see_through: stone.see_through })
    }

    pub fn material(&self, record: &[u8], permutation: Permutation, buffers: &mut Assets<ShaderBuffer>) -> GemMaterial {
        GemMaterial {
            record: buffer(buffers, record),
            entries: self.entries.clone(),
            cells: self.cells.clone(),
            permutation,
        }
    }
}
