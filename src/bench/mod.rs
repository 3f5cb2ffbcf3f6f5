//! The benchmark: every tracer on the same scenes, with its accuracy beside its time.

pub mod plot;
pub mod scenes;

use crate::{
    analyze::compare::{Probe, Score},
    render::{Film, Renderer, Shot, Spread, Stage},
    scene::{Camera, Scene},
    settings::{Settings, Size, Tracer},
    subject::Subject,
};
use anyhow::Result;
use glam::UVec2;
use std::{path::Path, sync::Arc, time::Instant};

const REPEATS: usize = 7;

#[derive(serde::Serialize)]
pub struct SceneResult {
    pub name: String,
    pub size: UVec2,
    pub stones: usize,
    /// Of the first shape.
    pub facets: usize,
    pub stone_pixels: usize,
    pub tracers: Vec<TracerResult>,
}

#[derive(serde::Serialize)]
pub struct TracerResult {
    pub tracer: Tracer,
    #[serde(flatten)]
    pub score: Score,
}

/// One stone fills a square, and anything more a full HD frame. A software adapter gets a quarter of each side.
pub fn default_size(renderer: &Renderer, scene: &Scene) -> Size {
    let full =
        if scene.stones.len() == 1 && scene.props.is_empty() { UVec2::splat(1024) } else { UVec2::new(1920, 1080) };
    Size(if renderer.gpu.is_software() { full / 4 } else { full })
}

pub fn measure(
    renderer: &Renderer,
    name: &str,
    scene: Scene,
    settings: &Settings,
    tracers: &[Tracer],
) -> Result<SceneResult> {
    let (stones, facets) = (scene.stones.len(), scene.shapes.first().map_or(0, |shape| shape.mesh.planes().len()));
    let stage = Stage::baked(renderer, Arc::new(scene))?;
    let mut probe = Probe::new(&stage, settings)?;
    let tracers = tracers
        .iter()
        .map(|&tracer| Ok(TracerResult { tracer, score: probe.score(tracer)? }))
        .collect::<Result<_>>()?;
    Ok(SceneResult {
        name: name.into(),
        size: settings.picture.size.0,
        stones,
        facets,
        stone_pixels: probe.stone_pixels(),
        tracers,
    })
}

/// By the CPU's clock, after one run that is not counted.
fn timed(mut job: impl FnMut() -> Result<()>) -> Result<Spread> {
    job()?;
    let run = |_| {
        let start = Instant::now();
        job().map(|()| start.elapsed().as_secs_f64() * 1e3)
    };
    Ok(Spread::of((0..REPEATS).map(run).collect::<Result<_>>()?))
}

/// From a mesh to a whole bake in memory: the cubemap drawn and read back, and the facet map.
pub fn bake_ms(renderer: &Renderer, scene: &Scene) -> Result<Spread> {
    timed(|| Ok(renderer.baker().bake(&scene.shapes[0].mesh, gemcube_bake::DEFAULT_RESOLUTION).map(drop)?))
}

/// From a baked scene to a developed picture in memory.
pub fn still_ms(renderer: &Renderer, scene: Scene, settings: &Settings) -> Result<Spread> {
    let stage = Stage::baked(renderer, Arc::new(scene))?;
    let (shot, camera) =
        (Shot::new(&stage, settings)?, Camera::new(&stage.scene, &settings.camera, settings.picture.size.aspect()));
    timed(|| shot.picture(&camera, &mut |_| {}).map(drop))
}

#[derive(serde::Serialize)]
pub struct Loading {
    pub name: String,
    pub stones: usize,
    pub first_frame_ms: f64,
    /// Of this process so far, where the system tells.
    pub peak_megabytes: Option<u64>,
}

/// From a file to its first developed frame: reading, baking, the rooms and the pipelines.
pub fn first_frame(renderer: &Renderer, input: &Path, settings: &Settings) -> Result<Loading> {
    let start = Instant::now();
    let stage = Stage::baked(renderer, Arc::new(Subject::open(input)?.scene(settings)?))?;
    let (shot, mut film) = (Shot::new(&stage, settings)?, Film::new(renderer, settings.picture.size.0));
    shot.add_sample(&Camera::new(&stage.scene, &settings.camera, settings.picture.size.aspect()), &mut film);
    shot.developed(&film)?;
    let first_frame_ms = start.elapsed().as_secs_f64() * 1e3;
    Ok(Loading {
        name: input.display().to_string(),
        stones: stage.scene.stones.len(),
        first_frame_ms,
        peak_megabytes: peak_megabytes(),
    })
}

fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024)
}
