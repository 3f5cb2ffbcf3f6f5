//! The shading pass, which runs the light loop once a pixel: as a compute shader, a fragment shader, or dispatches
//! sorted by kind of pixel.

use super::{
    film::Film,
    pipelines::{EntryPoints, depth_state},
    timestamps::Timestamps,
};
use crate::device::{
    Cache, Gpu, Route,
    binding::{UINT_TEXTURE, WRITABLE_STORAGE},
    dispatch,
};
use std::sync::{Arc, OnceLock};
use wgpu::{BindGroup, BindGroupLayout, BindingResource::TextureView, ComputePipeline};

/// In a smaller film, sorting saves less than its shaders take to compile.
const MIN_SORTED_PIXELS: u32 = 1 << 16;
/// The index of the film's bind group.
const FILM_GROUP: usize = 2;

#[derive(Clone)]
pub enum Shading {
    Compute(ComputePipeline),
    Sorting(Arc<Sorting>),
    Fragment(wgpu::RenderPipeline),
}

/// The sorted pipelines and the unsorted one for small films. Each is compiled on first use.
pub struct Sorting {
    module: wgpu::ShaderModule,
    layouts: Vec<BindGroupLayout>,
    pipelines: Cache<&'static str, ComputePipeline>,
    unsorted_layout: wgpu::PipelineLayout,
    unsorted: OnceLock<Shading>,
}

/// Which kinds of pixel a shot can have besides stones, so that absent kinds get no dispatch.
#[derive(Clone, Copy)]
pub struct PixelKinds {
    pub background: bool,
    pub props: bool,
    pub only_metal: bool,
}

impl Shading {
    pub fn new(gpu: &Gpu, label: &str, source: String, layouts: &[&BindGroupLayout], route: Route) -> Self {
        let (module, layout) = (gpu.shader(label, source), gpu.pipeline_layout(label, layouts));
        if route == Route::Fragment {
            // The shader writes to the film's storage buffer. The depth attachment only gives the pass its size.
            let depth = depth_state(wgpu::CompareFunction::Always);
            let depth = Some(wgpu::DepthStencilState { depth_write_enabled: Some(false), ..depth });
            let entry_points = EntryPoints::fullscreen(&module, "fragment");
            return Self::Fragment(entry_points.pipeline(gpu, &layout, Default::default(), depth, &[]));
        }
        if route == Route::Compute {
            return Self::Compute(gpu.compute_pipeline(&module, "compute", &layout));
        }
        let mut layouts: Vec<_> = layouts.iter().copied().cloned().collect();
        let bindings = [UINT_TEXTURE, WRITABLE_STORAGE, WRITABLE_STORAGE];
        layouts[FILM_GROUP] = gpu.bind_group_layout("sorted film", wgpu::ShaderStages::COMPUTE, &bindings);
        let (pipelines, unsorted) = Default::default();
        Self::Sorting(Arc::new(Sorting { module, layouts, pipelines, unsorted_layout: layout, unsorted }))
    }

    /// `own` is bind group 0, and `piece` follows the view's and the film's.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        (own, piece): (&BindGroup, Option<&BindGroup>),
        (film, kinds): (&Film, PixelKinds),
        timestamps: Timestamps,
    ) {
        let groups: Vec<_> = [own, &film.view_group, &film.film_group].into_iter().chain(piece).collect();
        match self {
            Self::Sorting(sorting) if film.size.element_product() >= MIN_SORTED_PIXELS => {
                sorting.record(encoder, groups, (film, kinds), timestamps);
            }
            Self::Sorting(sorting) => {
                let compile =
                    || Self::Compute(film.gpu.compute_pipeline(&sorting.module, "compute", &sorting.unsorted_layout));
                sorting.unsorted.get_or_init(compile).record(encoder, (own, piece), (film, kinds), timestamps);
            }
            Self::Compute(pipeline) => {
                let size = film.size.map(|side| side.div_ceil(8)).into();
                dispatch("shading", encoder, pipeline, &groups, size, timestamps.shading().compute());
            }
            Self::Fragment(pipeline) => {
                let depth =
                    wgpu::RenderPassDepthStencilAttachment { view: film.depth(), depth_ops: None, stencil_ops: None };
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    label: Some("shading"),
                    depth_stencil_attachment: Some(depth),
                    timestamp_writes: timestamps.shading().render(),
                    ..Default::default()
                });
                pass.set_pipeline(pipeline);
                groups.into_iter().zip(0..).for_each(|(group, index)| pass.set_bind_group(index, group, &[]));
                pass.draw(0..3, 0..1);
            }
        }
    }
}

impl Sorting {
    fn record<'a>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        mut groups: Vec<&'a BindGroup>,
        (film, kinds): (&'a Film, PixelKinds),
        timestamps: Timestamps,
    ) {
        let gpu = &film.gpu;
        let pipeline = |entry| {
            let layout = || gpu.pipeline_layout(entry, &self.layouts.iter().collect::<Vec<_>>());
            self.pipelines.get_or((Vec::new(), entry), || gpu.compute_pipeline(&self.module, entry, &layout()))
        };
        let lists = film.lists();
        groups[FILM_GROUP] = film.sorted_group.get_or_init(|| {
            let resources = [TextureView(&film.gbuffer), film.sums.as_entire_binding(), lists.binding()];
            gpu.bind_group("sorted film", &self.layouts[FILM_GROUP], &resources)
        });
        lists.fill(
            encoder,
            [&pipeline("sort"), &pipeline("size_dispatches")],
            (&groups, false),
            timestamps.shading_start(),
        );
        if kinds.background {
            dispatch("empty pixels", encoder, &pipeline("empty_pixels"), &groups, lists.groups_of(32, 4), None);
        } else if film.samples == 0 {
            encoder.clear_buffer(&film.sums, 0, None);
        }
        let props = kinds.props.then_some(if kinds.only_metal { "sorted_metal" } else { "sorted_props" });
        let pipelines: Vec<_> = ["sorted_stones"].into_iter().chain(props).map(pipeline).collect();
        lists.dispatch("sorted shading", encoder, pipelines.iter().zip(0..), &groups, timestamps.shading_end());
    }
}
