//! Temporal reuse: what a film in motion keeps of its earlier frames.

use super::resolve::Resolver;
use crate::device::dispatch;
use gemcube_shaders::layout;
use glam::{Mat4, Vec2};
use wgpu::{BindingResource::TextureView, Buffer};

pub struct History {
    /// The last frame's blend, and the buffer for the next.
    blends: [Buffer; 2],
    /// The last frame's projection, which includes its subpixel offset.
    clip_from_world: Mat4,
    offset: Vec2,
}

impl Resolver<'_> {
    /// Blends the earlier frames of a motion into the film's output. The arguments are those of its last sample.
    pub fn reuse_history(&mut self, encoder: &mut wgpu::CommandEncoder, clip_from_world: Mat4, offset: Vec2) {
        let earlier = self.film.path_film.as_mut().and_then(|paths| paths.history.take());
        let film = &*self.film;
        let Some(paths) = film.path_film.as_ref().filter(|paths| paths.aovs.guides) else { return };
        let has_history = u32::from(earlier.is_some() && film.earlier_samples > Some(0));
        let earlier = earlier.unwrap_or_else(|| {
            let blends = [(); 2].map(|()| film.gpu.empty_storage("history", film.sums.size()));
            History { blends, clip_from_world, offset }
        });
        let record = layout::Reprojection {
            earlier_clip_from_world: earlier.clip_from_world,
            offset_change: earlier.offset - offset,
            samples: film.samples as f32,
            has_history,
        };
        let (frame, [read, written]) = (film.output_sums(), earlier.blends);
        let output = self.scratch(paths, usize::from(paths.scratch[0].get() == Some(frame)));
        let record = film.gpu.uniform("reprojection", &record);
        let buffers = [&paths.guide_sums, frame, &read, &written, &output].map(Buffer::as_entire_binding);
        let resources = [&[record.as_entire_binding(), TextureView(&film.gbuffer)][..], &buffers].concat();
        let group = film.gpu.bind_group("history", self.pipelines.history_layout(), &resources);
        let size = film.size.map(|side| side.div_ceil(8)).into();
        dispatch("history", encoder, &self.pipelines.reusing_history(), &[&group, &film.view_group], size, None);
        if let Some(paths) = &mut self.film.path_film {
            paths.history = Some(History { blends: [written, read], clip_from_world, offset });
            paths.resolved = Some(output);
        }
    }
}
