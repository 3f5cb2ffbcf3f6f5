//! The pipeline and the textures of each draw in the G-buffer pass.

use super::prepared::PreparedScene;
use crate::{
    context::Context,
    passes::DrawKind,
    scene::{Draw, PropRecord, detail_record},
};
use gemcube_model::{Detail, Surface};
use gemcube_shaders::{Switch, layout::VariedRun};
use std::sync::Arc;
use wgpu::BindingResource::{Sampler, TextureView};

/// Each run costs the software rasteriser a pass over the film.
const MAX_VARIED_RUNS: usize = 16;

/// A draw's index, its pipeline and its textures' bind group.
pub type DrawState = (usize, wgpu::RenderPipeline, wgpu::BindGroup);

/// One state for each of the geometry's draws, and then one for each draw that is reflected in the ground.
pub fn draw_states(prepared: &PreparedScene, materials: &[PropRecord]) -> Vec<DrawState> {
    let PreparedScene { context, scene, geometry, records, .. } = prepared;
    let plain = textures(context, None);
    let state = |(number, draw): (usize, &Draw), in_ground: bool| {
        if in_ground && prop_of(prepared, draw).is_some_and(|prop| scene.props[prop].is_backdrop) {
            return None;
        }
        let (kind, textured) = kind_of(prepared, draw, materials);
        let group = textured.map_or_else(|| plain.clone(), |_| textures(context, textured));
        Some((number, context.pipelines.raster(kind, in_ground), group))
    };
    let passes = if records.variant.has(Switch::Mirror) { &[false, true][..] } else { &[false] };
    passes
        .iter()
        .flat_map(|&in_ground| geometry.draws.iter().enumerate().filter_map(move |draw| state(draw, in_ground)))
        .collect()
}

/// For the software rasteriser: the runs of draws that have textures or a pattern, each with its textures' bind group.
/// `None` if there are too many, or if a prop is see-through.
pub fn varied_runs(prepared: &PreparedScene, materials: &[PropRecord]) -> Option<Vec<(VariedRun, wgpu::BindGroup)>> {
    let binding = |textured: Option<&Surface>| {
        let maps = textured.map(|own| (own.texture.as_ref().map(Arc::as_ptr), own.detail.as_ref().map(Arc::as_ptr)));
        (maps, bytemuck::bytes_of(&detail_record(textured)).to_vec())
    };
    let (mut runs, mut first_triangle) = (Vec::<(VariedRun, _)>::new(), 0);
    for draw in &prepared.geometry.draws {
        if draw.kind == (DrawKind::Props { is_plain: false }) {
            return None;
        }
        let (kind, textured) = kind_of(prepared, draw, materials);
        let triangles = draw.mesh.index_count / 3 * draw.instances.len() as u32;
        let is_detailed = (kind == DrawKind::DetailedProps).into();
        match runs.last_mut().filter(|(run, _)| run.first_triangle + run.triangles == first_triangle) {
            _ if kind == draw.kind && textured.is_none() => {}
            Some((run, earlier)) if binding(*earlier) == binding(textured) => run.triangles += triangles,
            _ => runs.push((VariedRun { first_triangle, triangles, is_detailed }, textured)),
        }
        first_triangle += triangles;
    }
    let bound = |(run, textured)| (run, textures(&prepared.context, textured));
    (runs.len() <= MAX_VARIED_RUNS).then(|| runs.into_iter().map(bound).collect())
}

fn prop_of(prepared: &PreparedScene, draw: &Draw) -> Option<usize> {
    (draw.instances.start as usize)
        .checked_sub(prepared.records.stones.len())
        .map(|prop| prepared.geometry.prop_order[prop])
}

/// A draw's kind under this look's materials, and its surface if that has textures.
fn kind_of<'a>(prepared: &'a PreparedScene, draw: &Draw, materials: &[PropRecord]) -> (DrawKind, Option<&'a Surface>) {
    let surface = prop_of(prepared, draw).map(|prop| &prepared.surfaces[prop]);
    let kind = if surface.is_some_and(|own| own.detail.is_some()) {
        DrawKind::DetailedProps
    } else if draw.instances.clone().any(|instance| materials[instance as usize].has_pattern()) {
        DrawKind::Props { is_plain: false }
    } else {
        draw.kind
    };
    (kind, surface.filter(|own| own.texture.is_some() || own.detail.is_some()))
}

pub fn textures(Context { gpu, pipelines, scene_cache, .. }: &Context, surface: Option<&Surface>) -> wgpu::BindGroup {
    let (none, uniform) = (Detail::default(), gpu.uniform("prop detail", &detail_record(surface)));
    let detail = surface.and_then(|own| own.detail.as_deref()).unwrap_or(&none);
    let colours = scene_cache.colours(surface.and_then(|own| own.texture.as_ref()));
    let maps = [&detail.normals, &detail.finish, &detail.occlusion].map(|map| scene_cache.texels(map.as_ref(), false));
    let ([normals, finish, occlusion], repeating) =
        (maps.each_ref().map(TextureView), gpu.linear_sampler(wgpu::AddressMode::Repeat));
    let resources =
        [TextureView(&colours), Sampler(&repeating), normals, finish, occlusion, uniform.as_entire_binding()];
    gpu.bind_group("prop textures", &pipelines.colour_layout, &resources)
}
