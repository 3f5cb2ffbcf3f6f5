//! Comparing: baked beside raymarched and ray traced, with their errors and times.

use super::BakeSource;
use crate::{
    Overrides, Settings,
    options::{Setting, Size, Surroundings, Tracer},
    task::{Steps, Task},
};
use anyhow::{Result, ensure};
use gemcube_core::internal::SceneInternals;
use gemcube_export::{output, reports::comparison};
use gemcube_measure::{
    compare::{Trial, compare},
    surroundings::{self, Lit},
};
use gemcube_model::{
    options::within,
    wording::{how_to_get_a_stone, setting},
};
use gemcube_render::Film;
use glam::UVec2;
use serde_json::json;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// The tracers that are always shown, first and in this order.
const MAIN_TRACERS: [Tracer; 3] = [Tracer::Baked, Tracer::Sdf, Tracer::Exact];

/// An operation that puts the tracers side by side. For more than a loose stone, it also measures each kind of
/// surroundings against the true picture, at rest and in motion.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compare {
    /// Where to write a labelled sheet (.png or .svg) of the pictures, and of their differences from the ray tracer's.
    pub sheet: Option<PathBuf>,
    /// The tracers to show after `baked`, `sdf` and `exact`.
    pub tracers: Vec<Tracer>,
    /// How many samples the `traced` picture takes. The default is 1,024, or 32 on a software adapter.
    pub traced_samples: Option<u32>,
    /// Where the stones' bakes come from.
    pub bakes: BakeSource,
}

/// What [`Compare`] has measured. Its `Display` is a table for people, and its JSON holds the same figures.
pub struct Comparison {
    input: String,
    adapter: String,
    size: Size,
    method: String,
    trials: Vec<Trial>,
    lit: Vec<Lit>,
    traced_samples: u32,
}

impl Steps for Compare {
    type Report = Comparison;

    fn defaults(&self, _: &Overrides, settings: &mut Settings) {
        (settings.sampling.size, settings.sampling.samples) = (Size(UVec2::splat(384)), 4);
        // Noise would hide the tracers' differences.
        settings.tracing.surroundings = Surroundings::Baked;
    }

    fn adjust(&self, input: &Path, settings: &mut Settings) {
        self.bakes.keep_its_angles(input, settings);
        super::keep_places(settings, settings.framing.eye.is_some() || settings.framing.camera.is_some());
    }

    fn uses(&self, _: &Setting) -> bool {
        true
    }

    fn draws_other_pictures_with(&self, key: &str) -> bool {
        key == "denoise"
    }

    fn reads(&self) -> Result<Vec<PathBuf>> {
        self.bakes.files()
    }

    fn patterns(&self, settings: &Settings) -> Result<Vec<PathBuf>> {
        require_one_film(settings.sampling.size)?;
        within("traced-samples", self.traced_samples, 1..=65_536)?;
        self.sheet.iter().try_for_each(|path| output::require_extension(path, &["png", "svg"]))?;
        Ok(self.sheet.iter().cloned().collect())
    }

    fn work(&self, task: &mut Task) -> Result<Comparison> {
        let (scene, settings, input) = (&task.scene, task.settings, task.input());
        ensure!(!scene.model().stones.is_empty(), "{input} has no stone to compare. {}", how_to_get_a_stone());
        let renderer = self.bakes.renderer(task.session, scene)?;

        let chosen = Some(settings.tracing.tracer).filter(|&tracer| tracer != Tracer::Auto);
        let mut tracers: Vec<Tracer> = MAIN_TRACERS.into_iter().chain(self.tracers.clone()).chain(chosen).collect();
        tracers.sort();
        tracers.dedup();
        let (steps, mut done) = (tracers.len() as f32 + 1.0, 0.0);
        let mut trials = compare(&renderer, scene, settings, &tracers, |tracer| {
            task.session.progress(&tracer.label(), done / steps);
            done += 1.0;
        })?;
        trials.sort_by_key(|trial| MAIN_TRACERS.iter().position(|&main| main == trial.tracer).unwrap_or(usize::MAX));
        task.session.progress("surroundings", 1.0 - 1.0 / steps);
        let traced_samples = self.traced_samples.unwrap_or(surroundings::usual_samples(&renderer));
        let is_piece = surroundings::apply_to(scene, settings);
        let lit =
            if is_piece { surroundings::compare(&renderer, scene, settings, traced_samples)? } else { Vec::new() };
        task.session.progress("surroundings", 1.0);

        let (adapter, size) = (renderer.adapter(), settings.sampling.size);
        let has_timestamps = trials[0].score.timing.gpu_timestamps;
        let clock =
            if has_timestamps { "trace and shading, by GPU timestamps" } else { "whole frames, by the CPU's clock" };
        let method = format!("{size}, {} bounces, on {adapter}. Times are of {clock}.", settings.tracing.bounces);
        task.notes.extend(trials.iter().flat_map(|trial| trial.notes.clone()));
        if self.traced_samples.is_some() && !is_piece {
            task.notes.push(format!("{} has no effect, since there are no surroundings", setting("traced-samples")));
        }
        for path in task.outputs {
            task.write(path, &comparison::sheet(&input, &method, &trials, &lit)?.encoded_for(path)?)?;
        }
        Ok(Comparison { input, adapter, size, method, trials, lit, traced_samples })
    }
}

/// Refuses a size that does not fit one film, since measuring is not done in tiles.
pub fn require_one_film(size: Size) -> Result<()> {
    let fits = size.0.max_element() <= 4096 && size.0.element_product() <= Film::MAX_PIXELS;
    let (key, limit) = (setting("size"), Film::MAX_PIXELS);
    ensure!(fits, "{key} {size} is too large to measure: the limit is 4096 a side, and {limit} pixels");
    Ok(())
}

impl serde::Serialize for Comparison {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |Trial { tracer, error, flip, score, notes, .. }: &Trial| {
            json!({ "tracer": tracer, "error": error, "flip": flip, "pixels_right": score.pixels_right,
                "milliseconds": score.timing.shading_ms.median, "timing": score.timing, "notes": notes })
        };
        // In JSON the ray tracer comes first, since it is the reference.
        let mut trials: Vec<&Trial> = self.trials.iter().collect();
        trials.sort_by_key(|trial| (trial.tracer != Tracer::Exact, trial.tracer));
        let tracers: Vec<_> = trials.into_iter().map(row).collect();
        json!({ "input": self.input, "adapter": self.adapter, "size": self.size.0, "tracers": tracers, "surroundings": self.lit })
            .serialize(serializer)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = |trial: &Trial| trial.score.timing.shading_ms.median;
        let exact = self.trials.iter().find(|trial| trial.tracer == Tracer::Exact).map_or(f64::NAN, time);
        writeln!(out, "tracer               error    FLIP  pixels right         ms   x exact")?;
        for trial in &self.trials {
            let (title, flip) = (trial.title(), trial.flip.map_or("-".into(), |flip| format!("{flip:.4}")));
            let (error, right, time) = (trial.error, trial.score.pixels_right, time(trial));
            writeln!(out, "{title:<18} {error:>6.2}% {flip:>7} {right:>12.2}% {time:>10.3} {:>9.2}", exact / time)?;
        }
        write!(out, "{}\n{}", surroundings::table(&self.lit, self.traced_samples), self.method)
    }
}
