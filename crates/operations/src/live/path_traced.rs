//! The path traced picture that takes the real-time one's place while the camera rests.

use super::render_target::RenderTarget;
use crate::{Camera, Shot, options::Developing};
use anyhow::Result;
use gemcube_core::internal::ShotInternals;
use gemcube_render::Context;
use glam::UVec2;
use std::time::Duration;

/// Each frame traces for about this long, so input never waits.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// With fewer samples than this, the real-time picture is the better one.
const MIN_SAMPLES_SHOWN: u32 = 16;

#[derive(Default)]
pub struct PathTraced {
    targets: Vec<RenderTarget>,
    /// The options that the targets were last post-processed with, or `None` while the targets are not ready to show.
    post_processed: Option<Developing>,
}

impl PathTraced {
    pub fn restart(&mut self) {
        self.targets.iter_mut().for_each(|target| target.film.restart());
        self.post_processed = None;
    }

    pub fn shown(&self) -> Option<&[RenderTarget]> {
        self.post_processed.as_ref().map(|_| &self.targets[..])
    }

    /// Traces a little more, and returns whether there is more to do.
    pub fn draw(
        &mut self,
        context: &Context,
        shots: &[Shot],
        (camera, size): (&Camera, UVec2),
        (samples, options): (u32, &Developing),
    ) -> Result<bool> {
        if self.targets.len() != shots.len() || self.targets.iter().any(|target| target.film.size != size) {
            *self = Self {
                targets: shots.iter().map(|_| RenderTarget::new(context, size)).collect(),
                post_processed: None,
            };
        }
        let next = shots.iter().zip(&mut self.targets).min_by_key(|(_, target)| target.film.samples);
        let Some((shot, target)) = next else { return Ok(false) };
        let before = target.film.samples;
        if before < samples {
            shot.drawing().advance(camera, &mut target.film, samples, FRAME_BUDGET)?;
        }
        // Show only whole samples: in the middle of one, some pixels have one more sample than others.
        let is_new = target.film.samples > before;
        let is_whole = is_new || before >= samples;
        let is_ready = self.targets.iter().all(|target| target.film.samples >= samples.min(MIN_SAMPLES_SHOWN));
        if is_whole && is_ready && (is_new || self.post_processed.as_ref() != Some(options)) {
            for (shot, target) in shots.iter().zip(&mut self.targets) {
                shot.drawing().denoise(&mut target.film);
                target.post_process(shot, options);
            }
            self.post_processed = Some(options.clone());
        }
        Ok(before < samples)
    }
}
