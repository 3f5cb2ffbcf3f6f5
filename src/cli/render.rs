use super::{
    batch::{self, Batch, Job},
    flags::SettingsFlags,
    say,
    staging::{self, BakeSource, LazyRenderer},
    usage,
};
use crate::{
    export::{output, picture::Format},
    render::Shot,
    scene::Camera,
    settings::{Framing, Settings},
};
use anyhow::Result;
use serde_json::{Value, json};

const PROGRESS_STEPS: f32 = 1000.0;

/// Write a picture (.png, .jpg, .webp or .exr), with no window
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    bakes: BakeSource,
    #[command(flatten)]
    flags: SettingsFlags,
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.flags.settings()?;
    let format = Format::of(&args.batch.output, &settings.picture).map_err(usage)?;
    let views = settings.camera.view.iter();
    let patterns: Vec<_> = views.map(|view| batch::filled(&args.batch.output, "{view}", &view.to_string())).collect();
    let renderer = LazyRenderer::default();
    args.batch.run(&args.batch.jobs(&patterns)?, |job| render(job, &args, &settings, format, &renderer))
}

fn render(job: &Job, args: &Args, settings: &Settings, format: Format, renderer: &LazyRenderer) -> Result<Value> {
    let stage = args.bakes.stage(renderer, staging::scene(&job.input, settings)?, settings.tracing.tracer)?;
    let shot = Shot::new(&stage, settings)?;
    say::notes(&shot.notes);
    let mut pictures = Vec::new();
    for (&view, path) in settings.camera.view.iter().zip(&job.outputs) {
        let framing = Framing { view: vec![view], ..settings.camera.clone() };
        let camera = Camera::new(&stage.scene, &framing, settings.picture.size.aspect());
        let bar = say::progress(PROGRESS_STEPS as u64).with_message(say::printable(path.display()));
        output::write(
            path,
            &format.render(&shot, &camera, &mut |done| bar.set_position((done * PROGRESS_STEPS) as u64))?,
        )?;
        drop(bar);
        say::status(format!("wrote {}", path.display()));
        pictures.push(json!({ "file": path.display().to_string(), "view": view, "eye": camera.eye, "target": camera.target, "up": camera.up }));
    }
    Ok(json!({ "input": job.input.display().to_string(), "pictures": pictures, "notes": shot.notes }))
}
