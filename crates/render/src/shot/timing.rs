//! Times frames with the GPU's own timestamps.

use super::integrate::Shot;
use crate::passes::{Bloom, Film, PICTURE_FORMAT, Timestamps};
use anyhow::Result;
use gemcube_model::{Camera, options::Developing};
use std::time::{Duration, Instant};

/// A GPU needs a moment of load before it runs at full clock.
const WARM_UP: Duration = Duration::from_millis(200);
const MEASURED: Duration = Duration::from_millis(400);
const MIN_FRAMES: usize = 3;
const MAX_FRAMES_PER_BATCH: u32 = 32;

/// The distribution of some timings, in milliseconds.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Spread {
    pub median: f64,
    /// The 10th and 90th percentiles.
    pub low: f64,
    pub high: f64,
}

impl Spread {
    /// `times` must not be empty.
    pub fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let percentile = |share: f64| times[((times.len() - 1) as f64 * share).round() as usize];
        Self { median: percentile(0.5), low: percentile(0.1), high: percentile(0.9) }
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Timing {
    /// The trace and shading alone.
    pub shading_ms: Spread,
    /// Rasterising, shading, any denoising, bloom and tone mapping.
    pub frame_ms: Spread,
    /// The G-buffer pass alone.
    pub surfaces_ms: Spread,
    /// Whether the GPU has timestamp queries. If not, all three timings are the CPU's clock around whole frames.
    pub gpu_timestamps: bool,
}

impl Shot {
    /// Times frames of one sample, as a camera in motion gets them, after a warm-up. The film is left with the last.
    pub fn time_frames(&self, camera: &Camera, developing: &Developing, film: &mut Film) -> Result<Timing> {
        let gpu = self.gpu();
        let bloom = Bloom::new(gpu, film.size);
        let target = gpu.target_view("picture", film.size, PICTURE_FORMAT);
        let mut run = |frames| self.time_batch(camera, developing, film, &bloom, &target, frames);
        // The first frame pays for compiling.
        run(1)?;
        let (start, mut times) = (Instant::now(), run(1)?);
        let frames = (MEASURED.div_duration_f64(start.elapsed()) as u32 / 8).clamp(1, MAX_FRAMES_PER_BATCH);
        while start.elapsed() < WARM_UP {
            times.clear();
            run(frames)?;
        }
        while times.len() < MIN_FRAMES || start.elapsed() < WARM_UP + MEASURED {
            times.extend(run(frames)?);
        }
        let [surfaces_ms, shading_ms, frame_ms] =
            [0, 1, 2].map(|step| Spread::of(times.iter().map(|frame| frame[step]).collect()));
        Ok(Timing { shading_ms, frame_ms, surfaces_ms, gpu_timestamps: self.has_timestamps() })
    }

    fn has_timestamps(&self) -> bool {
        self.gpu().device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Each frame's milliseconds of rasterising, of shading, and in all.
    fn time_batch(
        &self,
        camera: &Camera,
        developing: &Developing,
        film: &mut Film,
        bloom: &Bloom,
        target: &wgpu::TextureView,
        frames: u32,
    ) -> Result<Vec<[f64; 3]>> {
        let gpu = self.gpu();
        let count = frames * Timestamps::PER_FRAME;
        let descriptor = wgpu::QuerySetDescriptor { label: Some("timestamps"), ty: wgpu::QueryType::Timestamp, count };
        let queries = self.has_timestamps().then(|| gpu.device.create_query_set(&descriptor));
        let start = Instant::now();
        gpu.submit("timed frames", |encoder| {
            for frame in 0..frames {
                let timestamps = Timestamps(queries.as_ref().map(|queries| (queries, frame * Timestamps::PER_FRAME)));
                self.start_frame(film);
                self.record_frame(encoder, camera, film, timestamps);
                self.record_post(encoder, film, developing, (bloom, target), timestamps);
            }
        });
        gpu.finish()?;
        let Some(queries) = queries else {
            let each = start.elapsed().as_secs_f64() * 1e3 / f64::from(frames);
            return Ok(vec![[each; 3]]);
        };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = gpu.buffer("timestamps", usage, &vec![0u64; count as usize])?;
        gpu.submit("timestamps", |encoder| encoder.resolve_query_set(&queries, 0..count, &resolved, 0));
        let ticks: Vec<[u64; Timestamps::PER_FRAME as usize]> =
            gemcube_bake::internal::read_buffer(&gpu.device, &gpu.queue, &resolved)?;
        let between =
            |from: u64, to: u64| to.saturating_sub(from) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        Ok(ticks
            .iter()
            .map(|&[start, shading, shaded, end]| {
                [between(start, shading), between(shading, shaded), between(start, end)]
            })
            .collect())
    }
}
