//! Progressive rendering. While things move, the resolution is as low as it takes to stay fluid. At rest it is full,
//! and samples accumulate until there are enough.

use super::{MAX_SAMPLES, Shots, path_traced::PathTraced, render_target::RenderTarget, resolution::DynamicResolution};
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

/// A resting frame takes as many samples as fit in this time.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// How long the camera must be still to count as resting. A hand pauses for about this long in the middle of a drag.
const PAUSE: Duration = Duration::from_millis(120);
/// The real-time picture only has to look smooth until the path traced one is ready.
const SAMPLES_BEFORE_TRACING: u32 = 8;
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
    /// Whether the path traced picture is the one on show.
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
        Some(Progress { size, samples, sample_time: self.sample_time, is_traced: self.path_traced.shown().is_some() })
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
        let (shots, size) = (&all.real_time[..], settings.sampling.size.0);
        let is_new_shot = self.accumulated_for.is_none();
        let is_changed = self.accumulated_for.replace((*camera, size)) != Some((*camera, size));
        let finest = (size.element_product() as f32 / Film::MAX_PIXELS as f32).sqrt().ceil() as u32;
        let downscale = if is_changed { self.resolution.downscale.max(finest) } else { finest };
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
        let wanted = settings.sampling.samples.min(if all.path_traced.is_empty() {
            MAX_SAMPLES
        } else {
            SAMPLES_BEFORE_TRACING
        });
        if is_changed || is_resized || self.samples() > wanted {
            self.targets.iter_mut().for_each(|target| target.film.restart());
            self.path_traced.restart();
            (self.generation, self.instance_ids, self.readback) = (self.generation + 1, None, None);
        }

        let affordable =
            if is_changed { 1 } else { (FRAME_BUDGET.div_duration_f32(self.sample_time) as u32).clamp(1, 8) };
        let samples = if is_resized { 1 } else { affordable.min(wanted - self.samples()) };
        if samples > 0 {
            let elapsed = self.accumulate(shots, camera, samples)?;
            self.submitted = Some(Submitted { elapsed, samples, downscale, is_moving: is_changed, is_new_shot });
            self.post_processed = None;
        }
        if is_changed {
            self.changed = Instant::now();
        }
        self.post_process(shots, &settings.developing);
        if samples == 0 && downscale == finest && self.is_resting() {
            let options = (settings.sampling.samples, &settings.developing);
            return self.path_traced.draw(&self.context, &all.path_traced, (camera, film_size), options);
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
                (0..samples).for_each(|_| shot.drawing().add_sample(camera, &mut target.film));
            }
        })
    }

    fn count_time(&mut self) {
        let Some(Submitted { elapsed, samples, downscale, is_moving, is_new_shot }) = self.submitted.take() else {
            return;
        };
        let Some(&elapsed) = elapsed.get() else { return };
        self.sample_time = elapsed / samples;
        // A new shot's first time is ignored, since a driver may compile a shader at its first use.
        match (is_new_shot, is_moving) {
            (false, true) => self.resolution.moved(downscale, self.sample_time),
            (false, false) => self.resolution.rested(downscale, self.sample_time),
            _ => {}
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
