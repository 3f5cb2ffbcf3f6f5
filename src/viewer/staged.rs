//! A scene on the GPU whose bakes may still be on their way.

use super::{
    Baking,
    facts::stone_of,
    order::{Delivery, Order},
};
use crate::{
    render::{Renderer, ShapeBake, Shot, Stage, resolved_tracer},
    scene::{Pose, Scene},
    settings::Tracer,
};
use anyhow::Result;
use gemcube_bake::{Bake, DEFAULT_RESOLUTION};
use glam::DVec3;
use std::{
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::Duration,
};

/// A bake this quick is worth waiting for: the tracer that would stand in has a shader to compile.
const QUICK_BAKE: Duration = Duration::from_millis(200);

pub struct Staged {
    pub stage: Stage,
    up: DVec3,
    bakes: Option<Receiver<Vec<Option<ShapeBake>>>>,
}

impl Staged {
    pub fn new(renderer: &Renderer, scene: Scene, baking: &Baking) -> Result<Self> {
        // A dragged slider makes scenes faster than they bake. They queue, and one that is gone is skipped.
        static TURN: Mutex<()> = Mutex::new(());
        let scene = Arc::new(scene);
        let (wanted, baking, (sender, bakes)) = (Arc::downgrade(&scene), baking.clone(), mpsc::channel());
        std::thread::spawn(move || {
            let _turn = TURN.lock();
            wanted.upgrade().map(|scene| sender.send(baking(&scene)))
        });
        let mut staged = Self { up: Pose::of(&scene).up, stage: Stage::new(renderer, scene)?, bakes: Some(bakes) };
        staged.collect_bakes(QUICK_BAKE);
        Ok(staged)
    }

    pub fn is_baking(&self) -> bool {
        self.bakes.is_some()
    }

    /// Whether the baking has just ended.
    pub fn collect_bakes(&mut self, patience: Duration) -> bool {
        match self.bakes.as_ref().map(|bakes| bakes.recv_timeout(patience)) {
            None | Some(Err(RecvTimeoutError::Timeout)) => return false,
            Some(bakes) => bakes.into_iter().for_each(|bakes| self.stage.set_bakes(bakes)),
        }
        self.bakes = None;
        true
    }

    pub fn deliver(&self, order: &Order) -> Result<Delivery> {
        let (stage, wanted) = (&self.stage, order.settings.tracing.tracer);
        let shot = |tracer: Tracer| {
            let mut settings = order.settings.clone();
            settings.tracing.tracer = tracer;
            Shot::new(stage, &settings)
        };
        let shapes = stage.scene.shapes.iter().zip(stage.bakes());
        let mut tracers: Vec<_> = shapes.map(|(shape, bake)| resolved_tracer(wanted, shape, bake.as_ref()).0).collect();
        tracers.sort();
        tracers.dedup();
        Ok(Delivery {
            order: order.clone(),
            scene: stage.scene.clone(),
            shots: [wanted].into_iter().chain(order.other).map(shot).collect::<Result<_>>()?,
            tracers,
            instances: stage.instances().collect(),
            up: self.up,
            bake: order.unfolded.and_then(|part| self.bake_of(part)).transpose()?,
            baking: self.is_baking(),
        })
    }

    fn bake_of(&self, part: Option<usize>) -> Option<Result<(String, Arc<Bake>)>> {
        let Stage { scene, renderer, .. } = &self.stage;
        let stone = &scene.stones[stone_of(scene, part)?];
        let (shape, bake) = (&scene.shapes[stone.shape], &self.stage.bakes()[stone.shape]);
        let saved = bake.as_ref().and_then(|bake| bake.saved.clone());
        let bake = saved.map_or_else(|| renderer.baker().bake(&shape.mesh, DEFAULT_RESOLUTION).map(Arc::new), Ok);
        Some(bake.map(|bake| (shape.name.clone(), bake)).map_err(Into::into))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{render::bake_shapes, settings::Settings, testing};

    #[test]
    fn a_scene_is_delivered_before_its_bakes_and_takes_them_when_they_come() {
        let gate = Arc::new(Mutex::new(()));
        let (closed, waiting) = (gate.lock(), gate.clone());
        let baking: Baking = Arc::new(move |scene| waiting.lock().map(|_| bake_shapes(scene)).unwrap());
        let mut staged = Staged::new(&testing::white_room(), testing::scene("round"), &baking).unwrap();
        let order = Order { input: "round".into(), settings: Settings::default(), other: None, unfolded: None };
        let drawn =
            |staged: &Staged| staged.deliver(&order).map(|delivery| (delivery.tracers, delivery.baking)).unwrap();
        assert_eq!(drawn(&staged), (vec![Tracer::Sdf], true));
        drop(closed);
        assert!(staged.collect_bakes(Duration::from_secs(600)));
        assert_eq!(drawn(&staged), (vec![Tracer::Baked], false));
    }
}
