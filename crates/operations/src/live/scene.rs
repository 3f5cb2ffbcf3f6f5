//! A scene that is on screen, and its shots.

use crate::{
    Error, Noted, Renderer, Scene, Settings, Shot, Subject,
    bake::{Bake, DEFAULT_RESOLUTION},
    options::{PieceKind, Surroundings, Tracer},
};
use gemcube_core::internal::{RendererInternals, SceneInternals, SettingsInternals, ShotInternals};
use gemcube_model::{Pose, options::Integrator};
use gemcube_render::{Instance, needed_surroundings, why_untraceable};
use std::sync::{Arc, OnceLock, Weak};

/// A function that gives a renderer the bakes of a scene. It may take long, so it runs off the window's thread.
pub type BakeSupply = Arc<dyn Fn(&Renderer, &Scene) + Send + Sync>;

/// A scene, with what is worked out once for all its shots.
pub struct LiveScene {
    /// The scene itself.
    pub scene: Scene,
    pub(super) pose: Pose,
}

impl LiveScene {
    /// Wraps a scene and finds which way it stands, which is slow for a large scene.
    pub fn new(scene: Scene) -> Self {
        Self { pose: Pose::of(scene.model()), scene }
    }

    /// Whether the piece is a ring, and not a bangle, and so can be ordered in a finger's size.
    pub fn takes_a_finger_size(&self) -> bool {
        self.is_ring() && self.scene.model().kind() == PieceKind::Ring
    }

    /// The scene for other settings, with its notes. While the piece is unchanged this very scene serves, with all that
    /// is cached for it, whichever scene a quote or a film has asked the subject for meanwhile.
    pub fn reopen(&self, subject: &Subject, [last, next]: [&Settings; 2]) -> Result<Noted<Scene>, Error> {
        if last.recipe() == next.recipe() && last.has_own_scene() == next.has_own_scene() {
            return Ok(crate::jobs::noted(self.scene.clone(), next));
        }
        crate::open(subject, next)
    }

    /// Whether the piece has a hole for a finger.
    pub fn is_ring(&self) -> bool {
        self.pose.hole.is_some()
    }

    /// The first stone of this part, or else the largest of all.
    pub(super) fn stone_of(&self, part: Option<usize>) -> Option<usize> {
        let scene = self.scene.model();
        scene.stones.iter().position(|stone| Some(stone.part) == part).or_else(|| scene.largest_stone(|_| true))
    }

    /// The bake of a part's stone, or else of the largest, with its shape's name.
    pub async fn bake_of(
        &self,
        renderer: &Renderer,
        part: Option<usize>,
    ) -> Result<Option<(String, Arc<Bake>)>, Error> {
        let (scene, Some(stone)) = (self.scene.model(), self.stone_of(part)) else { return Ok(None) };
        let shape = &scene.shapes[scene.stones[stone].shape];
        let bake = match renderer.context().bakes.loaded(shape).and_then(|bake| bake.saved.clone()) {
            Some(saved) => saved,
            None => Arc::new(renderer.bake_mesh_async(&shape.mesh, DEFAULT_RESOLUTION).await?),
        };
        Ok(Some((shape.name.clone(), bake)))
    }
}

/// A scene with its settings, ready to draw live.
pub struct Shots {
    /// The scene that the shots show.
    pub live: Arc<LiveScene>,
    pub(super) settings: Settings,
    /// The shot with the settings' tracer, and then the shot with the other tracer, if there is one.
    pub(super) real_time: Vec<Shot>,
    /// The same shots with `traced` surroundings, if the settings ask for those. They may come later.
    pub(super) path_traced: Option<Arc<OnceLock<Vec<Shot>>>>,
    other: Option<Tracer>,
    /// The instances, indexed by their numbers in the G-buffer.
    pub(super) instances: Vec<Instance>,
    tracers: Vec<Tracer>,
}

/// The path traced half of some [`Shots`]. Its shader may take many seconds to compile, so no picture waits for it.
pub struct PendingShots {
    shots: Weak<OnceLock<Vec<Shot>>>,
    live: Arc<LiveScene>,
    settings: Settings,
    other: Option<Tracer>,
}

impl PendingShots {
    /// Prepares the shots, unless their [`Shots`] have been dropped.
    pub fn prepare(self, renderer: &Renderer) -> Result<(), Error> {
        let Some(wanted) = self.shots.upgrade() else { return Ok(()) };
        let shots = prepare_each(renderer, &self.live.scene, &self.settings, self.other)?;
        shots.iter().for_each(|shot| shot.drawing().compile_for_motion());
        _ = wanted.set(shots);
        Ok(())
    }
}

fn prepare_each(
    renderer: &Renderer,
    scene: &Scene,
    settings: &Settings,
    other: Option<Tracer>,
) -> Result<Vec<Shot>, Error> {
    let shot = |tracer: Tracer| {
        let mut settings = settings.clone();
        settings.tracing.tracer = tracer;
        renderer.prepare(scene, &settings)
    };
    [settings.tracing.tracer].into_iter().chain(other).map(shot).collect()
}

impl Shots {
    /// Prepares a scene's real-time shots. With an `other` tracer there are two pictures, for a wipe or a difference.
    pub fn prepare(
        renderer: &Renderer,
        live: &Arc<LiveScene>,
        settings: &Settings,
        other: Option<Tracer>,
    ) -> Result<Self, Error> {
        let is_traced = needed_surroundings(live.scene.model(), &settings.look()) == Surroundings::Traced
            && why_untraceable(&renderer.context().gpu).is_none();
        let mut quick = settings.clone();
        if is_traced {
            quick.tracing.surroundings = Surroundings::Baked;
        }
        let real_time = prepare_each(renderer, &live.scene, &quick, other)?;
        let (instances, tracers) = (real_time[0].drawing().instances(), real_time[0].drawing().tracers());
        let path_traced = is_traced.then(Arc::default);
        Ok(Self { live: live.clone(), settings: settings.clone(), real_time, path_traced, other, instances, tracers })
    }

    /// The path traced shots, if they are still to be prepared. Until then the real-time ones are drawn.
    pub fn pending(&self) -> Option<PendingShots> {
        let shots = Arc::downgrade(self.path_traced.as_ref().filter(|shots| shots.get().is_none())?);
        Some(PendingShots { shots, live: self.live.clone(), settings: self.settings.clone(), other: self.other })
    }

    pub(super) fn traced(&self) -> Option<&[Shot]> {
        self.path_traced.as_ref()?.get().map(Vec::as_slice)
    }

    /// The scene that the shots show.
    pub fn scene(&self) -> &Scene {
        &self.live.scene
    }

    /// Notes on how the shots are drawn, such as that a shape takes a slower tracer.
    pub fn notes(&self) -> &[String] {
        self.real_time[0].notes()
    }

    /// The tracers that really draw the first picture's stones.
    pub fn tracers(&self) -> &[Tracer] {
        &self.tracers
    }

    /// The name, for people, of the tracer or tracers that draw the first picture.
    pub fn tracer_label(&self) -> String {
        self.tracers.iter().map(|tracer| tracer.label()).collect::<Vec<_>>().join(" and ")
    }

    /// Whether the scene is an exhibit (the showpiece), which turns by itself and has no parts to choose.
    pub fn is_exhibit(&self) -> bool {
        self.real_time[0].drawing().look().integrator != Integrator::Physical
    }

    /// Describes how light is traced, in a few phrases for a status line.
    pub fn description(&self) -> Vec<String> {
        let tracing = &self.real_time[0].drawing().look().tracing;
        if self.is_exhibit() {
            return vec!["the showpiece".into()];
        }
        let drawing = self.tracers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        let is_as_asked = self.tracers.iter().all(|&tracer| tracer == tracing.tracer);
        vec![
            if is_as_asked { tracing.tracer.to_string() } else { format!("{}: {drawing}", tracing.tracer) },
            format!("{} bounces", tracing.bounces),
            tracing.lowered_degrees().map_or("physical angle".into(), |degrees| format!("critical angle {degrees}°")),
        ]
    }
}
