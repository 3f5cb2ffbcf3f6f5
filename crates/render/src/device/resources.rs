//! Helpers that create a device's resources.

use super::gpu::Gpu;
use anyhow::Result;
use bytemuck::Pod;
use gemcube_bake::internal::filled_buffer;
use gemcube_model::require;
use glam::UVec2;
use half::f16;
use std::borrow::Cow;
use wgpu::util::DeviceExt;

impl Gpu {
    /// An empty slice still gives one zeroed element, since an empty buffer cannot be bound.
    pub(crate) fn buffer<T: Pod>(&self, what: &str, usage: wgpu::BufferUsages, data: &[T]) -> Result<wgpu::Buffer> {
        let limits = self.device.limits();
        let is_storage = usage.contains(wgpu::BufferUsages::STORAGE);
        let limit = if is_storage { limits.max_storage_buffer_binding_size } else { limits.max_buffer_size };
        let bytes = size_of_val(data) as u64;
        require!(
            bytes <= limit,
            TooLarge,
            "the {what} need {} MB, past this GPU's limit of {} MB",
            bytes >> 20,
            limit >> 20
        );
        let spare = [T::zeroed()];
        let contents = bytemuck::cast_slice(if data.is_empty() { &spare } else { data });
        Ok(filled_buffer(&self.device, what, usage, contents))
    }

    pub fn uniform<T: Pod>(&self, label: &str, value: &T) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        filled_buffer(&self.device, label, usage, bytemuck::bytes_of(value))
    }

    /// A zero-initialised storage buffer.
    pub(crate) fn empty_storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A render target that can also be sampled, read back and, where the format allows, written by a compute shader.
    pub fn target(&self, label: &str, size: UVec2, layers: u32, format: wgpu::TextureFormat) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        let allowed = format.guaranteed_format_features(wgpu::Features::empty()).allowed_usages;
        let copies = if format.has_depth_aspect() { Usage::empty() } else { Usage::COPY_SRC | Usage::COPY_DST };
        let usage = Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | copies | allowed & Usage::STORAGE_BINDING;
        self.device.create_texture(&texture_descriptor(label, size, layers, 1, format, usage))
    }

    /// The view of a [`Self::target`] of one layer.
    pub fn target_view(&self, label: &str, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        view_as(label, &self.target(label, size, 1, format), wgpu::TextureViewDimension::D2)
    }

    /// The view of a [`Self::texture`] of one layer.
    pub(crate) fn texture_view(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        levels: &[&[u8]],
    ) -> wgpu::TextureView {
        view_as(label, &self.texture(label, size, 1, format, levels), wgpu::TextureViewDimension::D2)
    }

    /// A texture to sample, from its mip levels.
    pub(crate) fn texture(
        &self,
        label: &str,
        size: UVec2,
        layers: u32,
        format: wgpu::TextureFormat,
        levels: &[&[u8]],
    ) -> wgpu::Texture {
        let descriptor =
            texture_descriptor(label, size, layers, levels.len() as u32, format, wgpu::TextureUsages::TEXTURE_BINDING);
        self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            wgpu::util::TextureDataOrder::MipMajor,
            &match levels {
                [level] => Cow::Borrowed(*level),
                _ => Cow::Owned(levels.concat()),
            },
        )
    }

    pub(crate) fn cubemap(&self, size: u32, levels: &[Vec<[f16; 4]>]) -> wgpu::TextureView {
        let levels: Vec<&[u8]> = levels.iter().map(|level| bytemuck::cast_slice(level)).collect();
        view_as(
            "environment",
            &self.texture("environment", UVec2::splat(size), 6, wgpu::TextureFormat::Rgba16Float, &levels),
            wgpu::TextureViewDimension::Cube,
        )
    }

    pub fn linear_sampler(&self, address_mode: wgpu::AddressMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("linear"),
            address_mode_u: address_mode,
            address_mode_v: address_mode,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }

    /// Bindings are numbered in order.
    pub(crate) fn bind_group_layout(
        &self,
        label: &str,
        visibility: wgpu::ShaderStages,
        bindings: &[wgpu::BindingType],
    ) -> wgpu::BindGroupLayout {
        let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
    }

    pub fn bind_group(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    pub(crate) fn pipeline_layout(&self, label: &str, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &groups,
            ..Default::default()
        })
    }

    pub(crate) fn compute_pipeline(
        &self,
        module: &wgpu::ShaderModule,
        entry: &str,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(layout),
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: self.cache(),
        })
    }

    pub fn shader(&self, label: &str, source: String) -> wgpu::ShaderModule {
        self.count(|work| work.shaders += 1);
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source: shader_source(source) };
        // SAFETY: the shaders are our own. Their loops are bounded or traverse trees that we built, and they index only
        // by numbers that we wrote or that `Bake::from_ktx2` has checked.
        unsafe { self.device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) }
    }
}

/// Text that does not parse goes to wgpu as it is, for its error.
#[cfg(not(target_arch = "wasm32"))]
fn shader_source(wgsl: String) -> wgpu::ShaderSource<'static> {
    let pruned = super::pruning::pruned(&wgsl).map(|module| wgpu::ShaderSource::Naga(Cow::Owned(module)));
    pruned.unwrap_or(wgpu::ShaderSource::Wgsl(wgsl.into()))
}

/// A browser takes only text.
#[cfg(target_arch = "wasm32")]
fn shader_source(wgsl: String) -> wgpu::ShaderSource<'static> {
    wgpu::ShaderSource::Wgsl(wgsl.into())
}

fn texture_descriptor(
    label: &str,
    size: UVec2,
    layers: u32,
    levels: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub fn view_as(label: &str, texture: &wgpu::Texture, dimension: wgpu::TextureViewDimension) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        label: Some(label),
        dimension: Some(dimension),
        ..Default::default()
    })
}

pub fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

/// A compute pass of one dispatch.
pub fn dispatch(
    label: &str,
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    groups: &[&wgpu::BindGroup],
    [across, down]: [u32; 2],
    timestamp_writes: Option<wgpu::ComputePassTimestampWrites>,
) {
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes });
    pass.set_pipeline(pipeline);
    groups.iter().zip(0..).for_each(|(&group, index)| pass.set_bind_group(index, group, &[]));
    pass.dispatch_workgroups(across, down, 1);
}
