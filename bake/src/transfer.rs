//! Upload to the GPU and readback. On a lost device these functions fail cleanly, where wgpu's own helpers panic.
//!
//! A browser cannot block, so it must await the `_async` forms. Elsewhere those futures are ready when first polled.

use crate::Error;
use bytemuck::Pod;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Creates a buffer that holds `contents`. On a lost device the buffer is invalid, and later work that uses it fails.
pub fn filled_buffer(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
    let size = (contents.len() as u64).max(1).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
    let buffer =
        device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: true });
    let filled =
        buffer.get_mapped_range_mut(..).map(|mut mapped| mapped.slice(..contents.len()).copy_from_slice(contents));
    if filled.is_ok() {
        buffer.unmap();
    }
    buffer
}

/// Blocks until all submitted work is done. In a browser, which cannot block, it returns at once.
pub fn wait(device: &wgpu::Device) -> Result<(), Error> {
    // wgpu has no error for a device that is lost during the wait: it panics, with no lock held.
    let polled = catch_unwind(AssertUnwindSafe(|| device.poll(wgpu::PollType::wait_indefinitely())));
    polled.map_err(|_| gpu_error("the device was lost"))?.map(drop).map_err(gpu_error)
}

/// Reads back all layers of a texture's first mip level, without row padding.
pub fn read_texture<T: Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<T>, Error> {
    pollster::block_on(read_texture_async(device, queue, texture))
}

/// [`read_texture`] for a browser, which cannot block.
pub async fn read_texture_async<T: Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<T>, Error> {
    let size = texture.size();
    let row = size.width * size_of::<T>() as u32;
    let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let bytes = u64::from(padded_row) * u64::from(size.height * size.depth_or_array_layers);
    let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_row),
            rows_per_image: Some(size.height),
        };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
    };
    staged(device, queue, bytes, copy, |padded| {
        let mut texels = bytemuck::zeroed_vec(padded.len() / padded_row as usize * size.width as usize);
        let rows = bytemuck::cast_slice_mut::<T, u8>(&mut texels).chunks_mut(row as usize);
        rows.zip(padded.chunks(padded_row as usize)).for_each(|(to, from)| to.copy_from_slice(&from[..row as usize]));
        texels
    })
    .await
}

/// Reads back a whole buffer.
pub fn read_buffer<T: Pod>(device: &wgpu::Device, queue: &wgpu::Queue, source: &wgpu::Buffer) -> Result<Vec<T>, Error> {
    pollster::block_on(read_buffer_async(device, queue, source))
}

/// [`read_buffer`] for a browser, which cannot block.
pub async fn read_buffer_async<T: Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    source: &wgpu::Buffer,
) -> Result<Vec<T>, Error> {
    let copy =
        |encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer| encoder.copy_buffer_to_buffer(source, 0, to, 0, None);
    staged(device, queue, source.size(), copy, bytemuck::pod_collect_to_vec).await
}

async fn staged<R>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    take: impl FnOnce(&[u8]) -> R,
) -> Result<R, Error> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size,
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("readback") });
    copy(&mut encoder, &staging);
    queue.submit([encoder.finish()]);
    let (sender, receiver) = futures_channel::oneshot::channel();
    staging.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    wait(device)?;
    receiver.await.map_err(gpu_error)?.map_err(gpu_error)?;
    Ok(take(&staging.get_mapped_range(..).map_err(gpu_error)?))
}

fn gpu_error(cause: impl std::fmt::Display) -> Error {
    Error::Gpu(cause.to_string())
}
