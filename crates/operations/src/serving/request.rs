//! A job's JSON, and the operation that it asks for.

use crate::{Analyze, Baking, Error, ErrorKind, Inspect, Measure, Overrides, QuotePages, Render, Turntable};
use anyhow::ensure;
use gemcube_core::internal::public;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::path::PathBuf;

pub struct Request {
    pub job: Job,
    pub input: PathBuf,
    pub chosen: Overrides,
}

pub enum Job {
    Render(Render),
    Quote(Inspect),
    Analyze(Analyze),
    Bake(Baking),
}

/// What every job has.
#[derive(Deserialize)]
struct Common {
    input: PathBuf,
    #[serde(default)]
    settings: Map<String, Value>,
    #[serde(flatten)]
    own: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "kebab-case", rename_all_fields = "kebab-case", deny_unknown_fields)]
enum Own {
    Render {
        output: PathBuf,
        #[serde(default)]
        passes: Vec<String>,
        bit_depth: Option<u8>,
        turntable: Option<u32>,
        rock: Option<u8>,
        frames: Option<[u32; 2]>,
        fps: Option<u16>,
    },
    #[serde(alias = "inspect")]
    Quote { output: Option<PathBuf>, pages: Option<QuotePages> },
    #[serde(alias = "analyse")]
    Analyze { output: Option<PathBuf>, report: Option<PathBuf>, part: Option<String>, carat: Option<f64> },
    Bake {
        output: PathBuf,
        resolution: Option<u32>,
        #[serde(default)]
        compress: bool,
    },
}

impl Request {
    pub fn of(mut members: Map<String, Value>) -> Result<Self, Error> {
        public(ErrorKind::BadValue, || {
            members.remove("id");
            let Common { input, settings, own } = serde_json::from_value(members.into())?;
            let chosen =
                settings.into_iter().try_fold(Overrides::default(), |chosen, (key, value)| chosen.with(&key, value))?;
            Ok(Self { job: serde_json::from_value::<Own>(own.into())?.job()?, input, chosen })
        })
    }
}

impl Own {
    fn job(self) -> anyhow::Result<Job> {
        Ok(match self {
            Self::Render { output, passes, bit_depth, turntable, rock, frames, fps } => {
                ensure!(
                    turntable.is_some() || rock.is_none() && frames.is_none(),
                    "`rock` and `frames` need `turntable`"
                );
                let only = frames.map(|[first, last]| first..=last);
                let turntable = turntable.map(|frames| Turntable { frames, rock, only });
                let passes =
                    passes.iter().map(|pass| pass.parse().map_err(anyhow::Error::msg)).collect::<Result<_, _>>()?;
                Job::Render(Render { turntable, fps, passes, bit_depth, ..Render::to(output) })
            }
            Self::Quote { output, pages } => {
                Job::Quote(Inspect { outputs: output.into_iter().collect(), pages: pages.unwrap_or_default() })
            }
            Self::Analyze { output, report, part, carat } => Job::Analyze(Analyze {
                map: output,
                report,
                part,
                measure: carat.map(Measure::Carats),
                ..Analyze::default()
            }),
            Self::Bake { output, resolution, compress } => {
                let usual = Baking::to(output);
                Job::Bake(Baking { resolution: resolution.unwrap_or(usual.resolution), compresses: compress, ..usual })
            }
        })
    }
}
