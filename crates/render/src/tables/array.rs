//! A long array that shaders index, as a storage buffer or a flat texture, whichever this adapter reads faster.

use crate::device::Gpu;
use anyhow::Result;
use bytemuck::Pod;
use gemcube_model::require;
use gemcube_shaders::TableForm;
use glam::UVec2;

pub enum ShaderArray {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
}

impl ShaderArray {
    /// `format` is that of a texel that holds one `T`.
    pub fn new<T: Pod>(
        gpu: &Gpu,
        form: TableForm,
        what: &str,
        format: wgpu::TextureFormat,
        mut values: Vec<T>,
    ) -> Result<Self> {
        if form == TableForm::Buffers {
            return Ok(Self::Buffer(gpu.buffer(what, wgpu::BufferUsages::STORAGE, &values)?));
        }
        let (height, limit) =
            (values.len() / TableForm::WIDTH + 1, gpu.device.limits().max_texture_dimension_2d as usize);
        require!(
            height <= limit,
            TooLarge,
            "the {what} have {} entries, past this GPU's limit of {}",
            values.len(),
            limit * TableForm::WIDTH
        );
        values.resize(height * TableForm::WIDTH, T::zeroed());
        let texture = gpu.texture_view(
            what,
            UVec2::new(TableForm::WIDTH as u32, height as u32),
            format,
            &[bytemuck::cast_slice(&values)],
        );
        Ok(Self::Texture(texture))
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
        }
    }
}
