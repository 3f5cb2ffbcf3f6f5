//! What the window and the workshop thread say to each other.

use super::facts::Facts;
use crate::{
    render::Shot,
    scene::{Camera, Scene},
    settings::{Mode, Picture, Settings, Tracer},
};
use gemcube_bake::Bake;
use glam::DVec3;
use std::{
    path::PathBuf,
    sync::{Arc, mpsc::Sender},
};

/// All that the window wants drawn, but for what it can change by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub input: PathBuf,
    pub settings: Settings,
    /// The second tracer of a wipe or a difference.
    pub other: Option<Tracer>,
    /// The part whose bake is on show, or else the largest stone's.
    pub unfolded: Option<Option<usize>>,
}

/// `settings`, with those that need no new shot taken from `live`.
pub fn with_live(settings: &Settings, live: &Settings) -> Settings {
    let Picture { size, samples, exposure, bloom, glints, tone_map, .. } = live.picture;
    let picture = Picture { size, samples, exposure, bloom, glints, tone_map, ..settings.picture.clone() };
    Settings { camera: live.camera.clone(), picture, ..settings.clone() }
}

/// A measuring mode takes parallel rays.
pub fn as_drawn(camera: Camera, settings: &Settings) -> Camera {
    Camera { orthographic: settings.tracing.mode != Mode::Beauty, ..camera }
}

/// An order, ready to draw. A second delivery follows one that is still `baking`.
pub struct Delivery {
    pub order: Order,
    pub scene: Arc<Scene>,
    /// The one that the settings ask for, and then that of the other tracer.
    pub shots: Vec<Shot>,
    /// The tracers that really draw the first shot's stones.
    pub tracers: Vec<Tracer>,
    /// For each instance that a film can hold, its part and, if it is one, its stone.
    pub instances: Vec<(usize, Option<usize>)>,
    /// Which way is up when the subject stands as it should.
    pub up: DVec3,
    pub bake: Option<(String, Arc<Bake>)>,
    pub baking: bool,
}

pub enum Request {
    Draw(Order),
    /// Keeps measuring this part's stone, or else the largest.
    Measure(Option<usize>),
    Save {
        path: PathBuf,
        settings: Settings,
        camera: Camera,
    },
}

pub enum Report {
    Ready(Delivery),
    /// The scene stays as it was.
    Refused(Order, anyhow::Error),
    Failed(anyhow::Error),
    Measured(Option<Facts>),
    /// The share of a picture that is done.
    Saving(f32),
    Saved(anyhow::Result<PathBuf>),
    /// The answer of the system's file dialog.
    Browsed(Option<PathBuf>),
}

/// Sends a report from any thread, and wakes the window for it.
#[derive(Clone)]
pub struct Reporter {
    pub reports: Sender<Box<Report>>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Reporter {
    pub fn send(&self, report: Report) {
        _ = self.reports.send(Box::new(report));
        (self.wake)();
    }
}
