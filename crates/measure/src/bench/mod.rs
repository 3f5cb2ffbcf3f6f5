//! The benchmark: every tracer on the same scenes, with its accuracy beside its time.

pub mod scenes;

use crate::{
    compare::{Score, Scorer},
    surroundings::{self, Lit},
};
use anyhow::Result;
use gemcube_core::internal::{RendererInternals, SceneInternals};
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_model::options::{Size, Tracer};
use gemcube_render::Spread;
use glam::UVec2;
use std::{path::Path, time::Instant};

const REPEATS: usize = 7;

#[derive(serde::Serialize)]
pub struct SceneResult {
    pub name: String,
    pub size: UVec2,
    pub stones: usize,
    /// The facet count of the first shape.
    pub facets: usize,
    pub stone_pixels: usize,
    pub tracers: Vec<TracerResult>,
    /// For more than a loose stone, each kind's errors and frame time, in the settings' own view and light.
    pub surroundings: Vec<Lit>,
}

#[derive(serde::Serialize)]
pub struct TracerResult {
    pub tracer: Tracer,
    #[serde(flatten)]
    pub score: Score,
}

/// The benchmark's picture size: a square for one stone, and full HD for anything more. A software adapter
/// gets a quarter of each side.
pub fn default_size(renderer: &Renderer, scene: &Scene) -> Size {
    let full = if scene.model().stones.len() == 1 && scene.model().props.is_empty() {
        UVec2::splat(1024)
    } else {
        UVec2::new(1920, 1080)
    };
    Size(if renderer.context().gpu.is_software() { full / 4 } else { full })
}

pub fn measure(
    renderer: &Renderer,
    name: &str,
    scene: &Scene,
    settings: &Settings,
    tracers: &[Tracer],
) -> Result<SceneResult> {
    let (stones, facets) =
        (scene.model().stones.len(), scene.model().shapes.first().map_or(0, |shape| shape.mesh.planes().len()));
    let mut scorer = Scorer::new(renderer, scene, settings)?;
    let tracers = tracers
        .iter()
        .map(|&tracer| Ok(TracerResult { tracer, score: scorer.score(tracer)? }))
        .collect::<Result<_>>()?;
    let lit = || surroundings::compare(renderer, scene, settings, surroundings::usual_samples(renderer));
    Ok(SceneResult {
        surroundings: if surroundings::apply_to(scene, settings) { lit()? } else { Vec::new() },
        name: name.into(),
        size: settings.sampling.size.0,
        stones,
        facets,
        stone_pixels: scorer.stone_pixels(),
        tracers,
    })
}

/// Times a job by the CPU's clock, after one warm-up run.
fn timed(mut job: impl FnMut() -> Result<()>) -> Result<Spread> {
    job()?;
    let run = |_| {
        let start = Instant::now();
        job().map(|()| start.elapsed().as_secs_f64() * 1e3)
    };
    Ok(Spread::of((0..REPEATS).map(run).collect::<Result<_>>()?))
}

/// The time from a mesh to a whole bake in memory: the cubemap drawn and read back, and the facet map.
pub fn bake_ms(renderer: &Renderer, scene: &Scene) -> Result<Spread> {
    timed(|| Ok(renderer.bake_mesh(&scene.model().shapes[0].mesh, gemcube_bake::DEFAULT_RESOLUTION).map(drop)?))
}

/// The time from a baked scene to a post-processed picture in memory.
pub fn still_ms(renderer: &Renderer, scene: &Scene, settings: &Settings) -> Result<Spread> {
    let (shot, camera) = (renderer.prepare(scene, settings)?, scene.camera(settings));
    timed(|| Ok(shot.picture(&camera, drop).map(drop)?))
}

#[derive(serde::Serialize)]
pub struct Loading {
    pub name: String,
    pub stones: usize,
    pub first_frame_ms: f64,
    /// Two stages of the first frame: from the file to a scene, then the bakes, BVHs, rooms and pipelines.
    pub reading_ms: f64,
    pub preparing_ms: f64,
    /// This process's peak resident memory so far, if the system reports it.
    pub peak_megabytes: Option<u64>,
}

/// Times the way from a file to its first finished frame: reading, baking, the rooms and the pipelines.
pub fn first_frame(renderer: &Renderer, input: &Path, settings: &Settings) -> Result<Loading> {
    let start = Instant::now();
    let so_far = || start.elapsed().as_secs_f64() * 1e3;
    let (scene, mut one_sample) = (Scene::open(input, settings)?, settings.clone());
    one_sample.sampling.samples = 1;
    let reading_ms = so_far();
    let shot = renderer.prepare(&scene, &one_sample)?;
    let preparing_ms = so_far() - reading_ms;
    shot.picture(&scene.camera(&one_sample), drop)?;
    let first_frame_ms = so_far();
    Ok(Loading {
        name: input.display().to_string(),
        stones: scene.model().stones.len(),
        first_frame_ms,
        reading_ms,
        preparing_ms,
        peak_megabytes: peak_megabytes(),
    })
}

fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024)
}
