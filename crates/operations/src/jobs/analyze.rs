//! Analysing: one stone's Light Return, proportions and size, its tilt curves, and a sweep of its angles.

use super::open::{measured_stone, require_clear_gems};
use crate::{
    Overrides, Scene, Settings,
    options::{Cut, Setting, Size, Stage, View},
    task::{Steps, Task},
};
use anyhow::{Context, Result, ensure};
use gemcube_core::internal::{PictureInternals, SceneInternals};
use gemcube_export::{
    images::picture::Format,
    output,
    reports::{curves, heat_map, report::Report},
};
pub use gemcube_measure::{appraisal::Measure, sweep::Objective};
use gemcube_measure::{
    appraisal::{Appraisal, Loose},
    scope::Scope,
    sweep::{Plan, Sweep},
    tilt::Tilted,
};
use gemcube_model::{self as model, options::within, size::Scale, wording::setting};
use glam::{DAffine3, UVec2};
use image::RgbaImage;
use std::{fmt, ops::RangeInclusive, path::PathBuf};

const MAP_SIDE: u32 = 768;
const SAMPLES: u32 = 8;
const DEFAULT_MAX_TILT: f64 = 30.0;

/// An operation that measures one stone, which may lie any way up. By default it writes no file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Analyze {
    /// A selector for the part whose stone is measured. By default the largest stone is measured.
    pub part: Option<String>,
    /// The stone's known weight, width or length. By default the file's own size gives the weight.
    pub measure: Option<Measure>,
    /// Where to write the bare face-up Light Return map.
    pub map: Option<PathBuf>,
    /// Where to write a report with the cutting sheet (.pdf, .png or .svg).
    pub report: Option<PathBuf>,
    /// Where to write the tilt curves (.png, .svg or .csv).
    pub curves: Vec<PathBuf>,
    /// The largest tilt in the curves, in degrees. The default is 30.
    pub max_tilt: Option<f64>,
    /// A sweep that tries every pair of crown and pavilion angles.
    pub sweep: Option<Sweeping>,
}

/// The options for a sweep of a stone's crown and pavilion angles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweeping {
    /// Where to write the scores of the pairs of angles (.png, .svg or .csv).
    pub outputs: Vec<PathBuf>,
    /// The score that the best pair of angles maximises.
    pub objective: Objective,
    /// How many angles are tried on each axis.
    pub steps: usize,
    /// The crown angles to try. By default they span 10 degrees on each side of the stone's own.
    pub crown: Option<RangeInclusive<f64>>,
    /// The pavilion angles to try. By default they span 5 degrees on each side of the stone's own.
    pub pavilion: Option<RangeInclusive<f64>>,
    /// How many degrees the stone is tilted about its length while each pair is scored.
    pub tilt: f64,
}

impl Default for Sweeping {
    fn default() -> Self {
        Self { outputs: Vec::new(), objective: Objective::default(), steps: 21, crown: None, pavilion: None, tilt: 0.0 }
    }
}

/// What [`Analyze`] has measured. Its `Display` is for people.
#[derive(serde::Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Light Return, proportions, size and weight.
    #[serde(flatten)]
    pub appraisal: Appraisal,
    /// The tilt curves. The list is empty unless curves or a report were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<Tilted>,
    /// The sweep's results, if a sweep was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
}

impl Analyze {
    fn has_curves(&self) -> bool {
        !self.curves.is_empty() || self.report.is_some()
    }

    fn sweep_outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.sweep.iter().flat_map(|sweep| &sweep.outputs)
    }

    fn analyze(&self, task: &mut Task) -> Result<Analysis> {
        let (scene, settings, session) = (task.scene.clone(), task.settings, task.session);
        let stone = measured_stone(&scene, settings, self.part.as_deref())?;
        let scope = Scope { renderer: session.renderer()?, ior: stone.ior };
        let (measure, is_assumed) = self.measure.map(|given| (given, false)).unwrap_or_else(|| {
            let scale = Scale::of(scene.model(), &settings.materials);
            task.notes.extend(scale.note());
            (stone.own_measure(scene.model(), scale), scale.is_assumed())
        });
        let appraisal = stone.appraise(scope.renderer, measure, is_assumed)?;
        task.notes.extend(appraisal.warning.clone());
        let title = format!("{}, in {} (index {})", appraisal.name, appraisal.gem, appraisal.ior);
        let (mut files, names) = (output::Together::default(), task.names);
        let mut add = |pattern: &PathBuf, bytes: Vec<u8>| files.add(&names.fill(pattern)?, &bytes);
        let counting = |what: &'static str, steps: usize| {
            let mut done = 0;
            move |more: usize| {
                done += more;
                session.progress(what, done as f32 / steps as f32);
            }
        };

        if let Some(path) = &self.map {
            let (shot, camera) = scope.map(&stone.shape, settings)?;
            add(path, Format::of(path, settings)?.render(&shot, &camera, &mut |_| {})?)?;
        }
        let mut tilted = Vec::new();
        if self.has_curves() {
            let degrees = self.max_tilt.unwrap_or(DEFAULT_MAX_TILT);
            tilted = Tilted::curves(&scope, &stone.shape, degrees, &mut counting("tilt curves", Tilted::WORK))?;
            self.curves.iter().try_for_each(|path| add(path, curves::encoded_for(path, &title, &tilted)?))?;
        } else if self.max_tilt.is_some() {
            task.notes.push(format!("{} has no effect, since no curves are written", setting("max-tilt")));
        }
        let sweep = self.sweep.clone().map(|Sweeping { objective, steps, crown, pavilion, tilt, .. }| {
            let plan = Plan { objective, steps, crown, pavilion, tilt_degrees: tilt };
            Sweep::run(&scope, &stone.shape, &plan, &mut counting("sweep", steps * steps + 1))
        });
        let sweep = sweep.transpose()?;
        for (path, sweep) in self.sweep_outputs().zip(sweep.iter().cycle()) {
            add(path, heat_map::encoded_for(path, &title, sweep)?)?;
        }
        if let Some(path) = &self.report {
            let mut small = settings.clone();
            small.sampling.size = Size(UVec2::splat(Report::PICTURE_SIDE));
            let (map_shot, camera) = scope.map(&stone.shape, &small)?;
            let report = Report {
                appraisal: &appraisal,
                shape: &stone.shape,
                design: stone.design(task.subject, settings),
                picture: portrait(&scope, scene.model(), &stone, &small)?,
                map: map_shot.picture(&camera, drop)?.into_image(),
                curves: &tilted,
            };
            add(path, report.sheet()?.encoded_for(path)?)?;
        }
        task.commit(files)?;
        Ok(Analysis { appraisal, curves: tilted, sweep })
    }
}

impl Steps for Analyze {
    type Report = Analysis;

    fn defaults(&self, _: &Overrides, settings: &mut Settings) {
        (settings.sampling.size, settings.sampling.samples) = (Size(UVec2::splat(MAP_SIDE)), SAMPLES);
        settings.framing.view = vec![View::Top];
    }

    fn uses(&self, setting: &Setting) -> bool {
        match setting.stage {
            Stage::Reading | Stage::Cut | Stage::Materials => true,
            Stage::Light | Stage::Developing => self.report.is_some(),
            _ => self.report.is_some() || self.map.is_some(),
        }
    }

    fn draws_other_pictures_with(&self, _: &str) -> bool {
        self.report.is_some()
    }

    fn patterns(&self, settings: &Settings) -> Result<Vec<PathBuf>> {
        match self.measure {
            Some(Measure::Carats(carats)) => within("carat", [carats], 1e-4..=1e6)?,
            Some(Measure::WidthMm(width)) => within("width-mm", [width], 0.1..=1e3)?,
            Some(Measure::LengthMm(length)) => within("length-mm", [length], 0.1..=1e3)?,
            None => {}
        }
        within("max-tilt", self.max_tilt, 1.0..=80.0)?;
        if let Some(sweep) = &self.sweep {
            within("sweep-tilt", [sweep.tilt], 0.0..=80.0)?;
            within("steps", [sweep.steps], 2..=200)?;
            for (key, angles) in [("crown-range", &sweep.crown), ("pavilion-range", &sweep.pavilion)] {
                within(key, angles.iter().flat_map(|angles| [*angles.start(), *angles.end()]), Cut::ANGLES)?;
                let is_rising = angles.as_ref().is_none_or(|angles| angles.start() + 0.1 <= *angles.end());
                ensure!(is_rising, "{}: the second angle must be the larger, by 0.1 or more", setting(key));
            }
        }
        require_clear_gems(settings)?;
        self.map.iter().try_for_each(|path| Format::of(path, settings).map(drop))?;
        self.report.iter().try_for_each(|path| output::require_extension(path, &["pdf", "png", "svg"]))?;
        let plots = || self.curves.iter().chain(self.sweep_outputs());
        plots().try_for_each(|path| output::require_extension(path, &["png", "svg", "csv"]))?;
        Ok(self.map.iter().chain(&self.report).chain(plots()).cloned().collect())
    }

    fn work(&self, task: &mut Task) -> Result<Analysis> {
        self.analyze(task).with_context(|| format!("cannot analyze {}", task.input()))
    }
}

/// Renders the stone alone, out of any mounting.
fn portrait(scope: &Scope, scene: &model::Scene, loose: &Loose, settings: &Settings) -> Result<RgbaImage> {
    let own = &scene.stones[loose.number];
    let world_from_shape = DAffine3::from_mat3(own.world_from_shape.matrix3);
    let stones = vec![model::Stone { shape: 0, world_from_shape, ..own.clone() }];
    let (parts, shapes) = (scene.parts.clone(), vec![loose.shape.clone()]);
    let alone = Scene::from_model(model::Scene { parts, shapes, stones, ..Default::default() });
    let camera = model::framed_camera(alone.model(), &settings.framing, 1.0);
    Ok(scope.renderer.prepare(&alone, settings)?.picture(&camera, drop)?.into_image())
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shares = self.appraisal.light_return.classes().map(|(name, _, share)| format!("{name} {share:.0}%"));
        let mut figures = self.appraisal.figures();
        figures.push(("light return", shares.join(", ")));
        if let Some(sweep) = &self.sweep {
            let edge = if sweep.best_is_at_the_edge { ", at the edge of the sweep" } else { "" };
            figures.push(("as it is", format!("{} {}", sweep.objective, sweep.own)));
            figures.push(("best", format!("{} {}{edge}", sweep.objective, sweep.best)));
        }
        let lines: String = figures.iter().map(|(label, value)| format!("\n  {label:<14} {value}")).collect();
        write!(out, "{}{lines}", self.appraisal.name)
    }
}
