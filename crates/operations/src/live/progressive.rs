//! Progressive rendering. While things move, frames are path traced if that is quick enough, and otherwise real-time
//! ones at as low a resolution as it takes to stay fluid. At rest samples accumulate until there are enough.

use super::{
    Shots, motion::Motion, path_traced::PathTraced, render_target::RenderTarget, resolution::DynamicResolution,
};
use crate::{Camera, Error, Renderer, Settings, Shot, options::Developing};
use anyhow::Result;
use gemcube_core::internal::{RendererInternals, ShotInternals, public};
use gemcube_model::ErrorKind::Gpu;
use gemcube_render::{Context, Elapsed, Film, Instance};
use glam::{UVec2, Vec2};
use std::{
    pin::Pin,
    task::{Poll, Waker},
    time::Duration,
};
use web_time::Instant;

/// A frame takes as many samples as fit in this time.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// How long the camera must be still to count as resting. A hand pauses for about this long in the middle of a drag.
const PAUSE: Duration = Duration::from_millis(120);
/// The real-time picture only has to look smooth until the path traced one is ready.
const SAMPLES_BEFORE_TRACING: u32 = 8;
const MAX_REAL_TIME_SAMPLES: u32 = 64;
const MAX_SAMPLES_PER_FRAME: u32 = 8;
/// A sample slower than this would make the controls lag, so it waits until they have been idle for `LEFT_ALONE`.
const SLOW_SAMPLE: Duration = Duration::from_millis(40);
const LEFT_ALONE: Duration = Duration::from_millis(400);

/// How far a live picture has been refined.
pub struct Progress {
    /// The picture's size, in pixels.
    pub size: UVec2,
    /// How many samples each pixel has.
    pub samples: u32,
    /// How long one sample takes.
    pub sample_time: Duration,
    /// Whether the picture is path traced.
    pub is_traced: bool,
}

/// The G-buffer's instance number for each pixel.
type InstanceIds = Vec<Option<usize>>;

/// Samples whose GPU time has not been read yet.
struct Submitted {
    elapsed: Elapsed,
    samples: u32,
    downscale: u32,
    is_moving: bool,
    is_traced: bool,
    is_full_size: bool,
    is_new_shot: bool,
}

/// A live picture, refined a little in each frame.
pub struct Progressive {
    /// How long one sample takes at the targets' present size.
    sample_time: Duration,
    generation: u64,
    targets: Vec<RenderTarget>,
    path_traced: PathTraced,
    /// The targets of the other size, kept for the next start or end of a motion.
    spare: Vec<RenderTarget>,
    context: Context,
    resolution: DynamicResolution,
    motion: Motion,
    /// Whether `targets` hold path traced frames.
    moves_traced: bool,
    changed: Instant,
    interrupted: Option<Instant>,
    accumulated_for: Option<(Camera, UVec2)>,
    post_processed: Option<Developing>,
    submitted: Option<Submitted>,
    instance_ids: Option<InstanceIds>,
    readback: Option<Pin<Box<dyn Future<Output = Result<InstanceIds>>>>>,
}

impl Progressive {
    /// Makes an empty picture.
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            sample_time: Duration::ZERO,
            generation: 0,
            targets: Vec::new(),
            path_traced: PathTraced::default(),
            spare: Vec::new(),
            resolution: DynamicResolution::starting_at(if renderer.is_software() { 3 } else { 1 }),
            motion: Motion::default(),
            moves_traced: false,
            changed: Instant::now(),
            interrupted: None,
            accumulated_for: None,
            post_processed: None,
            submitted: None,
            instance_ids: None,
            readback: None,
            context: renderer.context().clone(),
        }
    }

    /// Starts the picture again. Call this when the shots have changed.
    pub fn restart(&mut self) {
        self.accumulated_for = None;
    }

    /// Holds back slow work for a moment. Call this while the user works with other controls.
    pub fn give_way(&mut self) {
        self.interrupted = Some(Instant::now());
    }

    /// A count of the pictures begun, so that what was worked out from one picture can be cached until the next.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How far the picture has been refined, or `None` before the first frame.
    pub fn progress(&self) -> Option<Progress> {
        let Film { size, samples, .. } = self.shown().first()?.film;
        let is_traced = self.moves_traced || self.path_traced.shown().is_some();
        Some(Progress { size, samples, sample_time: self.sample_time, is_traced })
    }

    pub(super) fn shown(&self) -> &[RenderTarget] {
        self.path_traced.shown().unwrap_or(&self.targets)
    }

    fn samples(&self) -> u32 {
        self.targets.first().map_or(0, |target| target.film.samples)
    }

    /// Whether the camera has been still for a moment.
    pub fn is_resting(&self) -> bool {
        self.changed.elapsed() >= PAUSE
    }

    /// Draws one frame, and returns whether there is more to do. The settings give the size, the samples and the
    /// post-processing.
    pub fn draw(&mut self, shots: &Shots, camera: &Camera, settings: &Settings) -> Result<bool, Error> {
        public(Gpu, || self.draw_frame(shots, camera, settings))
    }

    fn draw_frame(&mut self, all: &Shots, camera: &Camera, settings: &Settings) -> Result<bool> {
        self.count_time();
        let (size, mut is_new_shot) = (settings.sampling.size.0, self.accumulated_for.is_none());
        let is_changed = self.accumulated_for.replace((*camera, size)) != Some((*camera, size));
        let traced = all.traced().filter(|_| if is_changed { self.motion.is_traced } else { self.moves_traced });
        is_new_shot |= std::mem::replace(&mut self.moves_traced, traced.is_some()) != traced.is_some();
        let shots = traced.unwrap_or(&all.real_time);
        let finest = (size.element_product() as f32 / Film::MAX_PIXELS as f32).sqrt().ceil() as u32;
        let downscale = if is_changed && traced.is_none() { self.resolution.downscale.max(finest) } else { finest };
        let film_size = (size / downscale).max(UVec2::ONE);
        let fits = |targets: &[RenderTarget]| targets.len() == shots.len() && targets[0].film.size == film_size;
        let is_resized = !fits(&self.targets);
        let is_in_the_way = self.interrupted.is_some_and(|time| time.elapsed() < LEFT_ALONE)
            && (is_resized || self.sample_time > SLOW_SAMPLE);
        if !is_changed && (is_in_the_way || (is_resized && !self.is_resting())) {
            self.post_process(shots, &settings.developing);
            return Ok(true);
        }
        if is_resized {
            std::mem::swap(&mut self.targets, &mut self.spare);
            if !fits(&self.targets) {
                self.targets = shots.iter().map(|_| RenderTarget::new(&self.context, film_size)).collect();
            }
        }
        let limit = if all.traced().is_some() { SAMPLES_BEFORE_TRACING } else { MAX_REAL_TIME_SAMPLES };
        let wanted = settings.sampling.at_most(limit);
        if is_changed || is_resized || self.samples() > settings.sampling.at_most(MAX_REAL_TIME_SAMPLES) {
            // A traced frame builds on the earlier frames of its shot.
            if traced.is_none() || is_new_shot || is_resized {
                self.targets.iter_mut().for_each(|target| target.film.restart());
            }
            self.path_traced.restart();
            (self.generation, self.instance_ids, self.readback) = (self.generation + 1, None, None);
        }

        let affordable = (FRAME_BUDGET.div_duration_f32(self.sample_time) as u32).clamp(1, MAX_SAMPLES_PER_FRAME);
        let samples = match traced {
            _ if is_resized || is_new_shot => 1,
            Some(_) if is_changed || !self.is_resting() || self.samples() == 0 => affordable.min(wanted),
            Some(_) => 0,
            None if is_changed => 1,
            None => affordable.min(wanted.saturating_sub(self.samples())),
        };
        if samples > 0 {
            let (elapsed, is_traced) = (self.accumulate(shots, camera, samples)?, self.moves_traced);
            let (is_moving, is_full_size) = (is_changed, downscale == finest);
            self.submitted =
                Some(Submitted { elapsed, samples, downscale, is_moving, is_traced, is_full_size, is_new_shot });
            self.post_processed = None;
        }
        if is_changed {
            self.changed = Instant::now();
        }
        self.post_process(shots, &settings.developing);
        if let Some(traced) = all.traced().filter(|_| samples == 0 && downscale == finest && self.is_resting()) {
            let options = (&settings.sampling, &settings.developing);
            return self.path_traced.draw(&self.context, (traced, &self.targets), camera, options);
        }
        // One more frame follows the last sample, for the status line to count it.
        Ok(samples > 0 || downscale != finest || !self.is_resting())
    }

    fn post_process(&mut self, shots: &[Shot], options: &Developing) {
        if self.post_processed.replace(options.clone()).as_ref() != Some(options) {
            shots.iter().zip(&self.targets).for_each(|(shot, target)| target.post_process(shot, options));
        }
    }

    fn accumulate(&mut self, shots: &[Shot], camera: &Camera, samples: u32) -> Result<Elapsed> {
        // The last frame's painting must not count toward this one's time.
        self.context.gpu.finish()?;
        self.context.gpu.timed(|| {
            for (shot, target) in shots.iter().zip(&mut self.targets) {
                if self.moves_traced {
                    shot.drawing().draw_frame(camera, &mut target.film, samples);
                } else {
                    (0..samples).for_each(|_| shot.drawing().add_sample(camera, &mut target.film));
                }
            }
        })
    }

    fn count_time(&mut self) {
        let Some(submitted) = self.submitted.take() else { return };
        let Some(&elapsed) = submitted.elapsed.get() else { return };
        self.sample_time = elapsed / submitted.samples;
        // A new shot's first time is ignored, since a driver may compile a shader at its first use.
        if submitted.is_new_shot {
            return;
        } else if submitted.is_traced {
            return self.motion.drew_traced(self.sample_time);
        }
        if submitted.is_full_size {
            self.motion.drew_real_time(self.sample_time);
        }
        if submitted.is_moving {
            self.resolution.moved(submitted.downscale, self.sample_time);
        } else {
            self.resolution.rested(submitted.downscale, self.sample_time);
        }
    }

    /// Reads back what each pixel sees. `None` means ask again later: in a browser the answer takes some frames.
    pub fn picking<'a>(&'a mut self, shots: &'a Shots) -> Result<Option<Picking<'a>>, Error> {
        let Some(RenderTarget { film, .. }) = self.targets.first() else { return Ok(None) };
        if self.instance_ids.is_none() {
            let readback = self.readback.get_or_insert_with(|| Box::pin(film.read_instances_async()));
            if let Poll::Ready(ids) = readback.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())) {
                self.readback = None;
                self.instance_ids = Some(public(Gpu, || ids)?);
            }
        }
        Ok(self.instance_ids.as_ref().map(|ids| Picking { size: film.size, ids, instances: &shots.instances }))
    }
}

/// The part that each pixel sees. A `place` in the picture runs from (0, 0) at the top left to (1, 1).
pub struct Picking<'a> {
    /// The picture's size in pixels, which may be less than the window's.
    pub size: UVec2,
    ids: &'a [Option<usize>],
    instances: &'a [Instance],
}

impl Picking<'_> {
    fn instance_at(&self, place: Vec2) -> Option<&Instance> {
        let pixel = (place * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        self.instances.get(self.ids[(pixel.y * self.size.x + pixel.x) as usize]?)
    }

    /// The number of the part that is seen at a place.
    pub fn part_at(&self, place: Vec2) -> Option<usize> {
        self.instance_at(place).map(|instance| instance.part)
    }

    /// The number of the stone that is seen at a place, for [`super::RayCaster`].
    pub fn stone_at(&self, place: Vec2) -> Option<usize> {
        self.instance_at(place)?.stone
    }

    /// Whether each pixel sees `part`, row by row.
    pub fn mask(&self, part: usize) -> Vec<bool> {
        self.ids
            .iter()
            .map(|id| id.and_then(|id| self.instances.get(id)).is_some_and(|seen| seen.part == part))
            .collect()
    }
}
