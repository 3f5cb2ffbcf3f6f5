//! A scene whose bakes may still be on their way.

use super::messages::{Job, Prepared};
use crate::{
    document::name_of,
    host::{self, Task},
};
use anyhow::Result;
use gemcube_operations::{
    Renderer, Scene,
    live::{BakeSupply, LiveScene, Shots},
};
use std::{
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::Duration,
};

/// A bake this quick is worth waiting for: the tracer that would stand in has a shader to compile.
const QUICK_BAKE: Duration = Duration::from_millis(200);

pub struct OpenScene {
    pub live: Arc<LiveScene>,
    renderer: Renderer,
    /// Receives a message when the baking ends, and is `None` after that.
    baked: Option<Receiver<()>>,
}

impl OpenScene {
    pub async fn new(renderer: &Renderer, scene: Scene, baking: &BakeSupply) -> Self {
        // A dragged slider makes scenes faster than they bake. Bakes queue on this lock, and skip a dropped scene.
        static TURN: Mutex<()> = Mutex::new(());
        let live = Arc::new(LiveScene::new(scene));
        let (wanted, (sender, baked)) = (Arc::downgrade(&live), mpsc::channel());
        let (baking, baker) = (baking.clone(), renderer.clone());
        Task::spawn(async move || {
            let _turn = TURN.lock();
            host::announce("Baking the stones");
            wanted.upgrade().into_iter().for_each(|live| baking(&baker, &live.scene));
            _ = sender.send(());
        });
        let mut open = Self { live, renderer: renderer.clone(), baked: Some(baked) };
        open.wait_for_bakes(QUICK_BAKE).await;
        open
    }

    pub fn is_baking(&self) -> bool {
        self.baked.is_some()
    }

    /// Waits up to `patience` for the baking, and returns whether it has just ended.
    pub async fn wait_for_bakes(&mut self, patience: Duration) -> bool {
        let Some(baked) = &self.baked else { return false };
        let has_ended = host::receive(baked, patience).await != Err(RecvTimeoutError::Timeout);
        self.baked.take_if(|_| has_ended).is_some()
    }

    pub async fn prepare(&self, job: &Job, notes: Vec<String>) -> Result<Prepared> {
        host::announce(&format!("Setting up {}", name_of(&job.input)));
        let shots = Shots::prepare(&self.renderer, &self.live, &job.settings, job.other)?;
        let bake = match job.unfolded {
            Some(part) => self.live.bake_of(&self.renderer, part).await?,
            None => None,
        };
        Ok(Prepared { job: job.clone(), shots, notes, bake, baking: self.is_baking() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choices::Choices;
    use gemcube_operations::{Settings, options::Tracer};
    use pollster::block_on;

    #[test]
    fn a_scene_is_drawn_before_its_bakes_and_takes_them_when_they_come() {
        let gate = Arc::new(Mutex::new(()));
        let (closed, waiting) = (gate.lock(), gate.clone());
        let baking: BakeSupply = Arc::new(move |renderer, scene| waiting.lock().map(|_| renderer.bake(scene)).unwrap());
        let renderer = Renderer::headless().unwrap().compiling_on_demand().without_baking();
        let mut open =
            block_on(OpenScene::new(&renderer, Scene::open("round", &Settings::default()).unwrap(), &baking));
        let job = Job::of(&Choices::new("round".into(), Settings::default()));
        let drawn = |open: &OpenScene| {
            block_on(open.prepare(&job, Vec::new()))
                .map(|prepared| (prepared.shots.tracers().to_vec(), prepared.baking))
                .unwrap()
        };
        assert_eq!(drawn(&open), (vec![Tracer::Sdf], true));
        drop(closed);
        assert!(block_on(open.wait_for_bakes(Duration::from_secs(600))));
        assert_eq!(drawn(&open), (vec![Tracer::Baked], false));
    }
}
