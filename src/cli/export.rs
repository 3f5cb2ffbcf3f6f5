use super::{
    batch::{Batch, Job},
    flags::SettingsFlags,
    say, staging, usage,
};
use crate::{
    export::{gltf, output},
    settings::Settings,
};
use anyhow::Result;
use serde_json::{Value, json};

/// Write a cut, a design or a model as glTF (.glb)
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    flags: SettingsFlags,
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.flags.settings()?;
    output::require_extension(&args.batch.output, &["glb"]).map_err(usage)?;
    let jobs = args.batch.jobs(std::slice::from_ref(&args.batch.output))?;
    args.batch.run(&jobs, |job| export(job, &settings))
}

fn export(job: &Job, settings: &Settings) -> Result<Value> {
    let path = &job.outputs[0];
    output::write(path, &gltf::glb(&staging::scene(&job.input, settings)?, settings)?)?;
    say::status(format!("wrote {}", path.display()));
    Ok(json!({ "input": job.input.display().to_string(), "file": path.display().to_string() }))
}
