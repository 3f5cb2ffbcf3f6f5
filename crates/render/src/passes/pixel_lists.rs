//! A film's stone pixels and prop pixels as lists, with the two indirect dispatches that they size.

use super::timestamps::PassTimestamps;
use crate::device::{Gpu, dispatch};
use glam::UVec2;
use wgpu::{BindGroup, BufferUsages, CommandEncoder, ComputePipeline};

/// The size of `PixelLists::counts` in `pixel_lists.wgsl`: four words for each dispatch.
const COUNT_BYTES: u64 = 32;

pub struct PixelLists {
    size: UVec2,
    lists: wgpu::Buffer,
    /// A copy of the counts: an indirect dispatch cannot take its size from a buffer that it may write.
    dispatches: wgpu::Buffer,
}

impl PixelLists {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("sorted dispatches"),
            size: COUNT_BYTES,
            usage: BufferUsages::COPY_DST | BufferUsages::INDIRECT,
            mapped_at_creation: false,
        };
        let lists = gpu.empty_storage("pixel lists", COUNT_BYTES + 4 * size.as_u64vec2().element_product());
        Self { size, lists, dispatches: gpu.device.create_buffer(&descriptor) }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.lists.as_entire_binding()
    }

    /// The workgroups of this size that cover the film.
    pub fn groups_of(&self, across: u32, down: u32) -> [u32; 2] {
        [self.size.x.div_ceil(across), self.size.y.div_ceil(down)]
    }

    /// Sorts the G-buffer's pixels into the lists, and sizes the dispatches. A fixed order is slower: it takes one
    /// workgroup.
    pub fn fill(
        &self,
        encoder: &mut CommandEncoder,
        [sort, size_dispatches]: [&ComputePipeline; 2],
        (groups, in_fixed_order): (&[&BindGroup], bool),
        timestamps: PassTimestamps,
    ) {
        let sort_size = if in_fixed_order { [1, 1] } else { self.groups_of(4, 64) };
        encoder.clear_buffer(&self.lists, 0, Some(COUNT_BYTES));
        dispatch("sort", encoder, sort, groups, sort_size, timestamps.compute());
        dispatch("size dispatches", encoder, size_dispatches, groups, [1, 1], None);
        encoder.copy_buffer_to_buffer(&self.lists, 0, &self.dispatches, 0, COUNT_BYTES);
    }

    /// One compute pass. Each pipeline comes with the number of the dispatch that sizes it.
    pub fn dispatch<'a>(
        &self,
        label: &str,
        encoder: &mut CommandEncoder,
        pipelines: impl IntoIterator<Item = (&'a ComputePipeline, u64)>,
        groups: &[&BindGroup],
        timestamps: PassTimestamps,
    ) {
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: timestamps.compute() };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        groups.iter().zip(0..).for_each(|(&group, index)| pass.set_bind_group(index, group, &[]));
        for (pipeline, number) in pipelines {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups_indirect(&self.dispatches, number * COUNT_BYTES / 2);
        }
    }
}
