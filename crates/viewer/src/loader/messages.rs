//! What the window and the loader's thread say to each other.

use crate::choices::Choices;
use gemcube_operations::{
    Session, Settings,
    bake::Bake,
    live::{Estimate, Facts, Saving, Shots},
    options::Tracer,
};
use std::{
    path::PathBuf,
    sync::{Arc, mpsc::Sender},
};

/// What the window wants prepared.
#[derive(Clone, Debug)]
pub struct Job {
    pub input: PathBuf,
    pub settings: Settings,
    /// The second tracer of a wipe or a difference.
    pub other: Option<Tracer>,
    /// `Some` while a bake is on show. The inner value is the bake's part, or `None` for the largest stone.
    pub unfolded: Option<Option<usize>>,
}

impl Job {
    pub fn of(choices: &Choices) -> Self {
        Self {
            input: choices.input.clone(),
            settings: choices.settings.clone(),
            other: choices.show.has_two_tracers().then_some(choices.other),
            unfolded: choices.show.is_bake().then_some(choices.part),
        }
    }
}

/// Jobs compare only the settings that a scene, a shot and a price are made from. The window applies the rest by itself.
impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        (&self.input, self.other, self.unfolded) == (&other.input, other.other, other.unfolded)
            && self.settings.shares_a_shot_with(&other.settings)
            && Estimate::basis(&self.settings) == Estimate::basis(&other.settings)
    }
}

/// A job, ready to draw. If `baking` is set, a second `Prepared` follows when the bakes arrive.
pub struct Prepared {
    pub job: Job,
    pub shots: Shots,
    /// Notes on the scene. The shots have their own notes.
    pub notes: Vec<String>,
    pub bake: Option<(String, Arc<Bake>)>,
    pub baking: bool,
}

/// The weight and the price of one model with one [`Estimate::basis`].
pub struct Estimated {
    pub input: PathBuf,
    pub basis: Settings,
    pub estimate: Estimate,
}

pub enum Request {
    Prepare(Box<Job>),
    /// Keeps measuring this part's stone, or else the largest.
    Measure(Option<usize>),
    /// Saves a file in a session of its own, which the window can cancel.
    Save(Box<Saving>, Arc<Session>),
    /// Saves the bake of this part's stone, or else of the largest.
    SaveBake(PathBuf, Option<usize>),
}

pub enum Report {
    Ready(Box<Prepared>),
    /// The path traced shots of a job that was ready have come too.
    Traced,
    /// The job has failed, and the scene stays as it was.
    Refused(Box<Job>, anyhow::Error),
    Failed(anyhow::Error),
    Measured(Option<Facts>),
    Estimated(Box<Estimated>),
    /// The fraction done of the file that is being saved.
    Saving(f32),
    Saved(anyhow::Result<PathBuf>),
    /// The answer of the system's file dialog.
    Browsed(Option<PathBuf>),
}

/// Sends a report from any thread, and wakes the window for it.
#[derive(Clone)]
pub struct Reporter {
    pub reports: Sender<Report>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Reporter {
    pub fn send(&self, report: Report) {
        _ = self.reports.send(report);
        (self.wake)();
    }
}

#[test]
fn a_choice_that_leaves_the_picture_alone_is_still_weighed() {
    let job = |key, value| Job::of(&Choices::new("ring".into(), Settings::default().with(key, value).unwrap()));
    assert!(job("engrave-font", "script") != job("engrave-font", "plain"));
    assert!(job("prices", "ours.toml") != job("prices", "theirs.toml"));
    assert!(job("customer", "Ann") == job("eye", "1,2,3"));
}
