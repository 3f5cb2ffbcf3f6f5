//! A long array that shaders index, kept in whichever form this adapter reads faster.

use super::Gpu;
use anyhow::{Result, ensure};
use bytemuck::Pod;
use glam::UVec2;

pub enum Table {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
}

impl Table {
    /// Of the texture, in texels.
    pub const WIDTH: usize = 2048;

    /// `format` is that of a texel that holds one `T`.
    pub fn new<T: Pod>(gpu: &Gpu, what: &str, format: wgpu::TextureFormat, mut values: Vec<T>) -> Result<Self> {
        if !gpu.tables_in_textures {
            return Ok(Self::Buffer(gpu.buffer(what, wgpu::BufferUsages::STORAGE, &values)?));
        }
        let (height, most) = (values.len() / Self::WIDTH + 1, gpu.device.limits().max_texture_dimension_2d as usize);
        ensure!(
            height <= most,
            "the {what} have {} entries, past this GPU's limit of {}",
            values.len(),
            most * Self::WIDTH
        );
        values.resize(height * Self::WIDTH, T::zeroed());
        let texture =
            gpu.texture(UVec2::new(Self::WIDTH as u32, height as u32), 1, format, &[bytemuck::cast_slice(&values)]);
        Ok(Self::Texture(texture.create_view(&Default::default())))
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
        }
    }
}
