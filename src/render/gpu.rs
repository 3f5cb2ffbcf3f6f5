//! The device, and short ways to make its resources.

use super::locked;
use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use glam::UVec2;
use half::f16;
use std::sync::{Arc, Mutex};
use wgpu::util::DeviceExt;

const NO_ADAPTER: &str = "no GPU adapter was found. Install your graphics driver or, on a machine without a GPU, \
    Mesa's software one (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether the tracers' tables are textures and not buffers, which is faster on a software adapter.
    pub(super) tables_in_textures: bool,
    fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// The fastest adapter, with no window. `WGPU_BACKEND` and `WGPU_POWER_PREF` can choose another.
    pub fn open() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Ok(Self::open_for(&instance, None)?.0)
    }

    pub fn open_for(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<(Self, wgpu::Adapter)> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok().context(NO_ADAPTER)?;
        // WebGPU's defaults serve all but very large scenes, which get what room the adapter has.
        let most = adapter.limits();
        let required_limits = wgpu::Limits {
            max_buffer_size: most.max_buffer_size,
            max_storage_buffer_binding_size: most.max_storage_buffer_binding_size,
            max_texture_array_layers: most.max_texture_array_layers,
            ..wgpu::Limits::default()
        }
        .or_worse_values_from(&most);
        let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            ..Default::default()
        });
        let (device, queue) =
            pollster::block_on(request).with_context(|| format!("cannot open {}", adapter.get_info().name))?;

        let gpu = Self::new(&device, &queue);
        let fault = gpu.fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| _ = locked(&fault).get_or_insert(error.to_string())));
        Ok((gpu, adapter))
    }

    /// Someone else's device, whose errors stay theirs to handle.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let gpu =
            Self { device: device.clone(), queue: queue.clone(), tables_in_textures: false, fault: Arc::default() };
        Self { tables_in_textures: gpu.is_software(), ..gpu }
    }

    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Fails if the device has reported an error since the last check.
    pub fn check(&self) -> Result<()> {
        match locked(&self.fault).take() {
            Some(fault) => bail!("the GPU ({}) failed: {fault}", self.name()),
            None => Ok(()),
        }
    }

    /// Waits for all submitted work.
    pub fn finish(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the GPU stopped answering")?;
        self.check()
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// An empty slice still gives one zeroed element, since an empty buffer cannot be bound.
    pub(super) fn buffer<T: Pod>(&self, what: &str, usage: wgpu::BufferUsages, data: &[T]) -> Result<wgpu::Buffer> {
        let limits = self.device.limits();
        let is_storage = usage.contains(wgpu::BufferUsages::STORAGE);
        let limit = if is_storage { limits.max_storage_buffer_binding_size } else { limits.max_buffer_size };
        let bytes = size_of_val(data) as u64;
        ensure!(bytes <= limit, "the {what} need {} MB, past this GPU's limit of {} MB", bytes >> 20, limit >> 20);
        let spare = [T::zeroed()];
        let contents = bytemuck::cast_slice(if data.is_empty() { &spare } else { data });
        Ok(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(what), contents, usage }))
    }

    pub fn uniform<T: Pod>(&self, value: &T) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(value),
            usage,
        })
    }

    /// A texture to draw into, sample and read back.
    pub fn target(&self, size: UVec2, layers: u32, format: wgpu::TextureFormat) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        let copies = if format.has_depth_aspect() { Usage::empty() } else { Usage::COPY_SRC | Usage::COPY_DST };
        let usage = Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | copies;
        self.device.create_texture(&texture_descriptor(size, layers, 1, format, usage))
    }

    /// A texture to sample, from its mip levels.
    pub(super) fn texture(
        &self,
        size: UVec2,
        layers: u32,
        format: wgpu::TextureFormat,
        levels: &[&[u8]],
    ) -> wgpu::Texture {
        let descriptor =
            texture_descriptor(size, layers, levels.len() as u32, format, wgpu::TextureUsages::TEXTURE_BINDING);
        self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            wgpu::util::TextureDataOrder::MipMajor,
            &levels.concat(),
        )
    }

    pub(super) fn cubemap(&self, size: u32, levels: &[Vec<[f16; 4]>]) -> wgpu::TextureView {
        let levels: Vec<&[u8]> = levels.iter().map(|level| bytemuck::cast_slice(level)).collect();
        view_as(
            &self.texture(UVec2::splat(size), 6, wgpu::TextureFormat::Rgba16Float, &levels),
            wgpu::TextureViewDimension::Cube,
        )
    }

    pub fn linear_sampler(&self, address_mode: wgpu::AddressMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address_mode,
            address_mode_v: address_mode,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }

    /// Bindings are numbered in order.
    pub(super) fn bind_group_layout(
        &self,
        visibility: wgpu::ShaderStages,
        bindings: &[wgpu::BindingType],
    ) -> wgpu::BindGroupLayout {
        let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn bind_group(&self, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub(super) fn pipeline_layout(&self, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        })
    }

    pub fn shader(&self, source: String) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        // SAFETY: the shaders are our own. Their loops are counted or walk trees that we built, and
        // they index only by numbers that we wrote or that `Bake::from_ktx2` has checked.
        unsafe { self.device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) }
    }
}

fn texture_descriptor(
    size: UVec2,
    layers: u32,
    levels: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub(super) fn view_as(texture: &wgpu::Texture, dimension: wgpu::TextureViewDimension) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() })
}

pub(super) fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

/// The kinds of binding that our shaders use.
pub(super) mod binding {
    use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

    pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
    pub const STORAGE: BindingType = buffer(BufferBindingType::Storage { read_only: true });
    pub const WRITABLE_STORAGE: BindingType = buffer(BufferBindingType::Storage { read_only: false });
    pub const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);
    pub const UINT_TEXTURE: BindingType = BindingType::Texture {
        sample_type: TextureSampleType::Uint,
        view_dimension: TextureViewDimension::D2,
        multisampled: false,
    };

    pub const NEAREST_SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::NonFiltering);

    pub const fn unfiltered(view_dimension: TextureViewDimension) -> BindingType {
        BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: false },
            view_dimension,
            multisampled: false,
        }
    }

    pub const fn texture(view_dimension: TextureViewDimension) -> BindingType {
        BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: true },
            view_dimension,
            multisampled: false,
        }
    }

    const fn buffer(ty: BufferBindingType) -> BindingType {
        BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
    }
}
