//! The driver's compiled pipelines, as bytes that a later run can start from. Only Vulkan offers them.

use super::gpu::Gpu;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

fn checksum(data: &[u8]) -> [u8; 8] {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(data).to_le_bytes()
}

impl Gpu {
    /// A file name for this adapter's pipelines, or `None` if it cannot keep them.
    pub fn pipeline_cache_name(&self) -> Option<String> {
        let is_offered = self.device.features().contains(wgpu::Features::PIPELINE_CACHE);
        wgpu::util::pipeline_cache_key(&self.device.adapter_info()).filter(|_| is_offered)
    }

    /// Starts keeping pipelines. `saved` is what [`Self::kept_pipelines`] gave in an earlier run; other bytes are ignored.
    pub fn keep_pipelines(&self, saved: &[u8]) {
        let data = saved.split_first_chunk().filter(|(sum, data)| **sum == checksum(data)).map(|(_, data)| data);
        let descriptor = wgpu::PipelineCacheDescriptor { label: Some("pipelines"), data, fallback: true };
        // SAFETY: the checksum shows that the data is whole, and wgpu checks that it is this driver's.
        self.pipeline_cache.get_or_init(|| unsafe { self.device.create_pipeline_cache(&descriptor) });
    }

    pub fn kept_pipelines(&self) -> Option<Vec<u8>> {
        let data = self.check().ok().and(self.pipeline_cache.get())?.get_data()?;
        Some([&checksum(&data)[..], &data].concat())
    }

    pub(crate) fn cache(&self) -> Option<&wgpu::PipelineCache> {
        self.pipeline_cache.get()
    }
}
