use super::{
    batch::{self, Batch, Job},
    flags::SettingsFlags,
    say,
    staging::{self, BakeSource, LazyRenderer},
    turntable::Loop,
    usage,
};
use crate::{
    export::{output, picture::Format},
    render::Shot,
    scene::{Camera, Turntable},
    settings::{Framing, Mode, Settings},
};
use anyhow::Result;
use serde_json::{Value, json};

const PROGRESS_STEPS: f32 = 1000.0;

/// Write a picture (.png, .jpg, .webp or .exr) or a turntable, with no window
///
/// In the output's name, {name} stands for the input's name, {view} for the view and {frame} for a frame's number.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    bakes: BakeSource,
    #[command(flatten)]
    flags: SettingsFlags,
    #[command(flatten)]
    looping: Loop,
}

pub fn run(mut args: Args) -> Result<()> {
    let settings = args.flags.settings()?;
    if settings.tracing.showpiece && args.batch.inputs.is_empty() {
        args.batch.inputs.push("round".into());
    }
    if settings.camera.eye.is_some() && settings.camera.view.len() > 1 {
        return Err(usage(anyhow::anyhow!(
            "--eye places the camera, so every --view would be the same picture: leave one out"
        )));
    }
    let mut patterns = Vec::new();
    for view in &settings.camera.view {
        let pattern = batch::filled(&args.batch.output, "{view}", &view.to_string());
        let named = match args.looping.turntable {
            Some(count) => args.looping.patterns(count, &pattern, &settings.picture),
            None if ["gif", "apng"].contains(&output::extension(&pattern).as_str()) => {
                Err(anyhow::anyhow!("{} would be an animation: add --turntable FRAMES", pattern.display()))
            }
            None => Format::of(&pattern, &settings.picture).map(|_| vec![pattern]),
        };
        patterns.extend(named.map_err(usage)?);
    }
    let (renderer, jobs) = (LazyRenderer::default(), args.batch.jobs(&patterns)?);
    if jobs.len() > 1 {
        // A bad environment is one fault, and not one for each input.
        renderer.get()?.stone_lighting(&settings.light)?;
    }
    args.batch.run(&jobs, |job| render(job, &args, &args.flags.settings_for(&job.input)?, &renderer))
}

fn render(job: &Job, args: &Args, settings: &Settings, renderer: &LazyRenderer) -> Result<Value> {
    let scene = staging::scene(&job.input, settings)?;
    let environments = settings.light.metal_env.iter().chain([&settings.light.env]).map(std::path::Path::new);
    batch::refuse_overwriting(&job.outputs, scene.side_files.iter().map(AsRef::as_ref).chain(environments))?;
    let stage = args.bakes.stage(renderer, scene, settings.tracing.tracer)?;
    let shot = Shot::new(&stage, settings)?;
    say::notes(&shot.notes);
    let (views, aspect) = (&settings.camera.view, settings.picture.size.aspect());
    let mut pictures = Vec::new();
    for (&view, outputs) in views.iter().zip(job.outputs.chunks(job.outputs.len() / views.len())) {
        let framing = Framing { view: vec![view], ..settings.camera.clone() };
        let camera = if let Some(count) = args.looping.turntable {
            let mut turntable = Turntable::new(&stage.scene, &framing, aspect);
            turntable.first.orthographic |= settings.tracing.mode != Mode::Beauty;
            args.looping.render(count, &shot, &turntable, &args.batch.output, outputs)?;
            turntable.camera(0, count)
        } else {
            let mut camera = Camera::new(&stage.scene, &framing, aspect);
            camera.orthographic |= settings.tracing.mode != Mode::Beauty;
            still(&shot, &camera, &outputs[0])?;
            camera
        };
        let files: Vec<String> = outputs.iter().map(|path| path.display().to_string()).collect();
        say::status(format!(
            "wrote {}{}",
            files[0],
            if files.len() > 1 { format!(" to {}", files[files.len() - 1]) } else { String::new() }
        ));
        pictures
            .push(json!({ "files": files, "view": view, "eye": camera.eye, "target": camera.target, "up": camera.up }));
    }
    Ok(json!({ "input": job.input.display().to_string(), "pictures": pictures, "notes": shot.notes }))
}

fn still(shot: &Shot, camera: &Camera, path: &std::path::Path) -> Result<()> {
    let bar = say::progress(PROGRESS_STEPS as u64).with_message(say::printable(path.display()));
    let format = Format::of(path, &shot.settings.picture)?;
    output::write(path, &format.render(shot, camera, &mut |done| bar.set_position((done * PROGRESS_STEPS) as u64))?)
}
