//! Undo and redo, of the input and the settings. Moving the camera is not a step.

use crate::choices::Choices;
use gemcube_operations::Settings;
use std::path::PathBuf;

const MAX_STEPS: usize = 500;

#[derive(PartialEq)]
struct Step(PathBuf, Settings);

pub struct History {
    /// The steps so far. The last is the present state.
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl Step {
    fn of(choices: &Choices) -> Self {
        let mut settings = choices.settings.clone();
        keep_camera(&mut settings, &Settings::default());
        Self(choices.input.clone(), settings)
    }
}

fn keep_camera(settings: &mut Settings, Settings { framing, sampling, .. }: &Settings) {
    let own = &mut settings.framing;
    (own.eye, own.target, own.up, own.focus) = (framing.eye, framing.target, framing.up, framing.focus);
    (own.view, own.azimuth, own.elevation) = (framing.view.clone(), framing.azimuth, framing.elevation);
    (own.camera, settings.sampling.size) = (framing.camera.clone(), sampling.size);
}

impl History {
    pub fn new(choices: &Choices) -> Self {
        Self { done: vec![Step::of(choices)], undone: Vec::new() }
    }

    /// Records the choices as a step, if they have changed. Call this only once they have settled: a slider that is
    /// still held, or a change that may be refused, is not a step yet.
    pub fn record(&mut self, choices: &Choices) {
        let step = Step::of(choices);
        if self.done.last() != Some(&step) {
            self.done.push(step);
            self.done.drain(..self.done.len().saturating_sub(MAX_STEPS));
            self.undone.clear();
        }
    }

    /// Whether there is anything to undo, and to redo.
    pub fn ways(&self) -> [bool; 2] {
        [self.done.len() > 1, !self.undone.is_empty()]
    }

    pub fn undo(&mut self, choices: &mut Choices) {
        self.record(choices);
        if self.ways()[0] {
            self.undone.extend(self.done.pop());
            self.restore(choices);
        }
    }

    pub fn redo(&mut self, choices: &mut Choices) {
        self.record(choices);
        self.done.extend(self.undone.pop());
        self.restore(choices);
    }

    fn restore(&self, choices: &mut Choices) {
        let Some(Step(input, settings)) = self.done.last() else { return };
        let before = std::mem::replace(&mut choices.settings, settings.clone());
        keep_camera(&mut choices.settings, &before);
        choices.input.clone_from(input);
    }
}
