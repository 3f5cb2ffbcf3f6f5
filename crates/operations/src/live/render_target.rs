//! The render target of one live picture.

use crate::{Shot, options::Developing};
use gemcube_core::internal::ShotInternals;
use gemcube_render::{Bloom, Context, Film, PICTURE_FORMAT};
use glam::UVec2;

pub struct RenderTarget {
    pub film: Film,
    /// The film after post-processing.
    pub picture: wgpu::TextureView,
    bloom: Bloom,
}

impl RenderTarget {
    pub fn new(context: &Context, size: UVec2) -> Self {
        let picture = context.gpu.target_view("live picture", size, PICTURE_FORMAT);
        let mut film = context.film(size);
        film.will_be_denoised = true;
        Self { film, picture, bloom: Bloom::new(&context.gpu, size) }
    }

    pub fn post_process(&self, shot: &Shot, options: &Developing) {
        shot.drawing().post_process(&self.film, options, &self.bloom, &self.picture);
    }
}
