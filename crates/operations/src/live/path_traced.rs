//! The path traced picture that fades in over the moving one while the camera rests.

use super::render_target::RenderTarget;
use crate::{
    Camera, Shot,
    options::{Developing, Sampling},
};
use anyhow::Result;
use gemcube_core::internal::ShotInternals;
use gemcube_render::Context;
use std::time::Duration;
use web_time::Instant;

/// Each frame traces for about this long, so input never waits.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
const SLOW_SAMPLE: Duration = Duration::from_millis(50);
/// The fade ends at this many samples.
const FADE_SAMPLES: u32 = 16;

#[derive(Default)]
pub struct PathTraced {
    targets: Vec<RenderTarget>,
    /// The samples that the targets are working toward.
    samples: u32,
    /// The options that the targets were last post-processed with, or `None` while the targets are not ready to show.
    post_processed: Option<Developing>,
    /// When the sample that is under way began.
    sample_start: Option<Instant>,
}

impl PathTraced {
    pub fn restart(&mut self) {
        self.targets.iter_mut().for_each(|target| target.film.restart());
        (self.post_processed, self.sample_start) = (None, None);
    }

    pub fn shown(&self) -> Option<&[RenderTarget]> {
        self.post_processed.as_ref().map(|_| &self.targets[..])
    }

    /// Traces a little more, and returns whether there is more to do. `moving` are the pictures to fade from.
    pub fn draw(
        &mut self,
        context: &Context,
        (shots, moving): (&[Shot], &[RenderTarget]),
        camera: &Camera,
        (sampling, options): (&Sampling, &Developing),
    ) -> Result<bool> {
        let (size, samples) = (moving[0].film.size, sampling.samples);
        if self.targets.len() != shots.len() || self.targets.iter().any(|target| target.film.size != size) {
            *self =
                Self { targets: shots.iter().map(|_| RenderTarget::new(context, size)).collect(), ..Self::default() };
        }
        if std::mem::replace(&mut self.samples, samples) != samples {
            self.restart();
        }
        let is_done = |shot: &Shot, target: &RenderTarget| shot.drawing().is_done(&target.film, samples);
        let unfinished = shots.iter().zip(&mut self.targets).filter(|(shot, target)| !is_done(shot, target));
        let next = unfinished.min_by_key(|(_, target)| target.film.samples);
        let (has_work, mut is_worth_showing) = (next.is_some(), self.post_processed.as_ref() != Some(options));
        if let Some((shot, target)) = next {
            let (before, start) = (target.film.samples, Instant::now());
            let since = *self.sample_start.get_or_insert(start);
            target.film.is_awaited = is_worth_showing;
            shot.drawing().advance(camera, &mut target.film, samples, FRAME_BUDGET)?;
            let count = target.film.samples;
            self.sample_start.take_if(|_| count > before);
            // Where a sample is slow, so is denoising, which then waits until the samples have doubled.
            let is_due = since.elapsed() < SLOW_SAMPLE || count.is_power_of_two() || is_done(shot, target);
            // Show only whole samples: in the middle of one, some pixels have one more sample than others.
            is_worth_showing = count > before && (is_due || is_worth_showing);
        }
        if is_worth_showing && self.targets.iter().all(|target| target.film.samples > 0 && target.film.is_settled()) {
            for ((shot, target), moving) in shots.iter().zip(&mut self.targets).zip(moving) {
                shot.drawing().resolve(&mut target.film);
                let weight = target.film.samples as f32 / sampling.at_most(FADE_SAMPLES) as f32;
                if weight < 1.0 {
                    shot.drawing().fade_from(&mut target.film, &moving.film, weight);
                }
                target.post_process(shot, options);
            }
            self.post_processed = Some(options.clone());
        }
        Ok(has_work)
    }
}
