use super::{
    batch::{Batch, Job},
    engine::{self, Engine},
    flags::SettingsFlags,
    say, staging, usage,
};
use crate::{
    export::{gltf, output, shaders::Language},
    settings::Settings,
};
use anyhow::Result;
use serde_json::{Value, json};

/// Write a cut, a design or a model as glTF (.glb), its shader (.wgsl, .glsl, .hlsl), or a kit for an engine
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Writes a kit for this engine, with OUT as its folder
    #[arg(long)]
    engine: Option<Engine>,
    #[command(flatten)]
    flags: SettingsFlags,
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.flags.settings()?;
    if let Some(engine) = args.engine {
        return engine::export_kits(&args.batch, &settings, engine);
    }
    if let Some(language) = Language::of_extension(&output::extension(&args.batch.output)) {
        return engine::export_shaders(&args.batch, &settings, language);
    }
    output::require_extension(&args.batch.output, &["glb", "wgsl", "glsl", "hlsl"]).map_err(usage)?;
    let jobs = args.batch.jobs(std::slice::from_ref(&args.batch.output))?;
    args.batch.run(&jobs, |job| export(job, &settings))
}

fn export(job: &Job, settings: &Settings) -> Result<Value> {
    let path = &job.outputs[0];
    output::write(path, &gltf::glb(&staging::scene(&job.input, settings)?, settings)?)?;
    say::status(format!("wrote {}", path.display()));
    Ok(json!({ "input": job.input.display().to_string(), "file": path.display().to_string() }))
}
