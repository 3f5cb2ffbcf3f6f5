//! The benchmark.

use super::{Render, compare::require_one_film};
use crate::{
    Batch, Error, Inputs, Noted, Overrides, Scene, Session, Settings, Subject,
    files::guard::{Guard, read_for},
    options::{Size, Surroundings, Tracer},
};
use anyhow::{Result, ensure};
use gemcube_core::internal::{SceneInternals, public};
use gemcube_export::{output, reports::error_plot};
use gemcube_measure::{
    bench::{self, SceneResult, scenes},
    surroundings,
};
use gemcube_model::{ErrorKind::BadValue, wording::how_to_get_a_stone};
use gemcube_render::{Spread, Timing};
use glam::UVec2;
use serde_json::{Value, json};
use std::{
    path::{Path, PathBuf},
    time::Instant,
};

/// A benchmark that times tracers on the same scenes, and gives the share of pixels right beside each time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bench {
    /// The files, cuts or built-in scenes to time. If the list is empty, all the benchmark's built-in scenes are timed,
    /// and so are a bake and a 4K picture.
    pub inputs: Vec<PathBuf>,
    /// The tracers to time.
    pub tracers: Vec<Tracer>,
    /// Where to write a plot (.svg) of error against time.
    pub plot: Option<PathBuf>,
    /// The choices that override the default settings.
    pub chosen: Overrides,
}

/// A benchmark's figures, as one JSON object.
pub type Timed = Noted<Value>;

impl Bench {
    /// Checks the options, so that bad ones are refused before any work.
    pub fn check(&self) -> Result<(), Error> {
        let size = self.chosen.settings(None, |_| {})?.value.sampling.size;
        public(BadValue, || {
            require_one_film(size)?;
            self.plot.iter().try_for_each(|path| output::require_extension(path, &["svg"]))
        })
    }

    /// Times each tracer's frames on each input. `tell` is called with the figures as text, as they come.
    pub fn frames(&self, session: &Session, tell: &mut dyn FnMut(String)) -> Result<Timed, Error> {
        self.check()?;
        public(BadValue, || self.time_frames(session, tell))
    }

    fn time_frames(&self, session: &Session, tell: &mut dyn FnMut(String)) -> Result<Timed> {
        let real_time = |settings: &mut Settings| settings.tracing.surroundings = Surroundings::Baked;
        let Noted { value: settings, mut notes } = self.chosen.settings(None, real_time)?;
        self.plot.iter().try_for_each(|path| output::check_writable(path))?;
        let (renderer, guard) = (session.renderer()?, Guard::default());
        let (adapter, bounces) = (renderer.adapter(), settings.tracing.bounces);
        let built_in: Vec<PathBuf> = scenes::SCENES.iter().map(|scene| scene.0.into()).collect();
        let inputs = if self.inputs.is_empty() { &built_in } else { &self.inputs };
        tell(format!("{adapter}, {bounces} bounces. Milliseconds are the median, with the 10th and 90th percentiles."));
        let mut results = Vec::new();
        for (input, done) in inputs.iter().zip(1u16..) {
            let (name, scene) = (input.display().to_string(), scene(input, &settings, &mut notes)?);
            guard.add(&read_for(input, &scene, &settings));
            let own = self.chosen.settings(None, |settings| {
                real_time(settings);
                settings.sampling.size = bench::default_size(renderer, &scene);
            })?;
            let result = bench::measure(renderer, &name, &scene, &own.value, &self.tracers)?;
            session.progress("benchmark", f32::from(done) / inputs.len() as f32);
            tell(
                table(&result)
                    + surroundings::table(&result.surroundings, surroundings::usual_samples(renderer)).trim_end(),
            );
            results.push(result);
        }
        let ratios = ratios(&results);
        ratios
            .iter()
            .for_each(|(_, label, ratio)| tell(format!("Trace and shading, {label}: {ratio:.2} times as long")));
        let ratios: serde_json::Map<_, _> =
            ratios.into_iter().map(|(key, _, ratio)| (key.into(), ratio.into())).collect();
        let mut jobs = Value::Null;
        if self.inputs.is_empty() {
            let (mut large, size) =
                (settings.clone(), Size(UVec2::new(3840, 2160) / if renderer.is_software() { 16 } else { 1 }));
            (large.sampling.size, large.sampling.samples) = (size, 64);
            let brilliant = Scene::from_model(scenes::brilliant()?);
            let (bake, still) = (bench::bake_ms(renderer, &brilliant)?, bench::still_ms(renderer, &brilliant, &large)?);
            let (bake_text, still_text) = (spread(bake), spread(still));
            tell(format!(
                "\nOne bake of the brilliant: {bake_text}\nThe brilliant at {size} with 64 samples: {still_text}"
            ));
            jobs = json!({ "bake_ms": bake, "still_size": size.0, "still_ms": still });
        }
        if let Some(path) = &self.plot {
            guard.check(path, true)?;
            output::write(path, error_plot::svg(&adapter, &results)?.as_bytes())?;
        }
        Ok(Noted::new(json!({ "adapter": adapter, "scenes": results, "ratios": ratios, "jobs": jobs }), notes))
    }

    /// Times each input from its file to its first frame, and gives the peak memory so far.
    pub fn first_frames(&self, session: &Session, tell: &mut dyn FnMut(String)) -> Result<Timed, Error> {
        // The viewer's first frame does not wait for the path tracer.
        let first = self.chosen.settings(None, |settings| settings.tracing.surroundings = Surroundings::Baked)?;
        let (Noted { value: settings, notes }, renderer) = (first, session.renderer()?);
        let loadings = self.inputs.iter().map(|input| bench::first_frame(renderer, input, &settings));
        let (loadings, adapter) = (public(BadValue, || loadings.collect::<Result<Vec<_>>>())?, renderer.adapter());
        for bench::Loading { name, stones, first_frame_ms, reading_ms, preparing_ms, peak_megabytes } in &loadings {
            let memory = peak_megabytes.map_or(String::new(), |peak| format!(", peak memory {peak} MB"));
            let steps = format!("reading {reading_ms:.0}, preparing {preparing_ms:.0}");
            tell(format!(
                "{name}: {stones} stones, first frame after {first_frame_ms:.0} ms on {adapter} ({steps}){memory}"
            ));
        }
        Ok(Noted::new(json!({ "adapter": adapter, "inputs": loadings }), notes))
    }

    /// Times a catalogue of the inputs, from opening the GPU to the last file: four views of each at 2000 × 2000, as
    /// JPEG.
    pub fn catalogue(&self, session: &Session, tell: &mut dyn FnMut(String)) -> Result<Timed, Error> {
        public(BadValue, || {
            let (folder, start) = (output::Temporary::folder()?, Instant::now());
            let chosen =
                Overrides::default().with("view", "hero,top,front,side")?.with("size", 2000)?.then(&self.chosen);
            let render = Render::to(folder.path().join("{name}-{view}.jpg"));
            let mut batch = Batch::new(&render, Inputs::of(&self.inputs, &chosen)?)?;
            batch.at_once = Render::usual_jobs();
            let mut outcomes = Vec::new();
            batch.run(session, |_, outcome| outcomes.push(outcome))?;
            let seconds = start.elapsed().as_secs_f64();
            let done: Vec<_> = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
            let pictures: usize = done.iter().map(|done| done.written.len()).sum();
            let each = seconds / pictures as f64;
            tell(format!("{pictures} pictures in {seconds:.2} s: {each:.3} s a picture"));
            let figures = json!({ "pictures": pictures, "seconds": seconds, "seconds_a_picture": each });
            Ok(Noted::new(figures, done.into_iter().flat_map(|done| done.notes)))
        })
    }
}

fn scene(input: &Path, settings: &Settings, notes: &mut Vec<String>) -> Result<Scene> {
    let scene = match scenes::SCENES.iter().find(|scene| Path::new(scene.0) == input && !input.is_file()) {
        Some((_, make)) => Scene::from_model(make()?),
        None => {
            let opened = crate::open(&Subject::open(input)?, settings)?;
            notes.extend(opened.notes);
            opened.value
        }
    };
    ensure!(!scene.model().stones.is_empty(), "{} has no stone to time. {}", input.display(), how_to_get_a_stone());
    Ok(scene)
}

/// The ratios of `baked`'s trace and shading time: to `cheap`'s, and on 1,000 facets to on the brilliant. A ratio is
/// left out unless both of its rows were timed.
fn ratios(results: &[SceneResult]) -> Vec<(&'static str, &'static str, f64)> {
    let time = |name: &str, tracer: Tracer| {
        let tracers = &results.iter().find(|scene| scene.name == name)?.tracers;
        Some(tracers.iter().find(|result| result.tracer == tracer)?.score.timing.shading_ms.median)
    };
    let (baked, cheap) = (time("brilliant", Tracer::Baked), time("brilliant", Tracer::Cheap));
    let rows = [
        ("baked_over_cheap", "`baked` against `cheap`", baked, cheap),
        ("many_facets_over_few", "1,000 facets against the brilliant", time("1000-facets", Tracer::Baked), baked),
    ];
    rows.into_iter().filter_map(|(key, label, slower, faster)| Some((key, label, slower? / faster?))).collect()
}

fn spread(Spread { median, low, high }: Spread) -> String {
    format!("{median:.3} ({low:.3} to {high:.3})")
}

fn table(scene: &SceneResult) -> String {
    let SceneResult { name, size, stones, facets, stone_pixels, tracers, .. } = scene;
    let exact = tracers.iter().find(|result| result.tracer == Tracer::Exact).map(|result| result.score.timing);
    let mut text =
        format!("\n{name} at {}: stones {stones}, facets {facets}, stone pixels {stone_pixels}\n", Size(*size));
    let row = |[tracer, right, frame, frame_gain, shading, gain, surfaces]: [&str; 7]| {
        format!("  {tracer:<9} {right:>12}  {frame:<28} {frame_gain:>7}  {shading:<28} {gain:>7}  {surfaces}")
    };
    text += &row(["tracer", "pixels right", "whole frame", "x exact", "trace and shading", "x exact", "rasterising"]);
    for bench::TracerResult { tracer, score } in tracers {
        let gain = |of: fn(Timing) -> Spread| {
            exact.map_or("-".into(), |exact| format!("{:.2}", of(exact).median / of(score.timing).median))
        };
        let cells = [
            tracer.to_string(),
            format!("{:.2}%", score.pixels_right),
            spread(score.timing.frame_ms),
            gain(|timing| timing.frame_ms),
            spread(score.timing.shading_ms),
            gain(|timing| timing.shading_ms),
            format!("{:.3}", score.timing.surfaces_ms.median),
        ];
        text = text + "\n" + &row(cells.each_ref().map(String::as_str));
    }
    if tracers.iter().any(|result| !result.score.timing.gpu_timestamps) {
        text += "\n  This adapter has no timestamps, so all times are of whole frames, by the CPU's clock.";
    }
    text
}
