//! How close `none` and `baked` surroundings come to `traced`, for stones and metal apart.

use crate::compare::{mean_on, tone_mapped};
use anyhow::Result;
use gemcube_core::internal::{RendererInternals, SceneInternals, ShotInternals};
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_model::options::Surroundings;
use image::RgbaImage;

/// Enough samples to antialias a picture that has no noise.
const MAX_SHADED_SAMPLES: u32 = 64;

#[derive(serde::Serialize)]
pub struct Lit {
    pub surroundings: Surroundings,
    #[serde(skip)]
    pub picture: RgbaImage,
    /// The mean difference from `traced`, in per cent of the mean brightness. `None` if no pixel shows a stone.
    pub stones_error: Option<f64>,
    pub metal_error: Option<f64>,
    /// The time of a whole frame of one sample.
    pub frame_milliseconds: f64,
}

/// Renders with `traced` surroundings, which take `samples` samples, then with `baked` and with `none`.
pub fn compare(renderer: &Renderer, scene: &Scene, settings: &Settings, samples: u32) -> Result<Vec<Lit>> {
    let camera = gemcube_model::framed_camera(
        scene.model(),
        &settings.framing,
        &settings.materials,
        settings.sampling.size.aspect(),
    );
    let (mut film, mut truth) = (renderer.context().film(settings.sampling.size.0), None);
    let light = |surroundings| {
        let mut settings = settings.clone();
        settings.tracing.surroundings = surroundings;
        let shot = renderer.prepare(scene, &settings)?;
        let (shot, is_truth) = (shot.drawing(), surroundings == Surroundings::Traced);
        let timing = shot.time_frames(&camera, &settings.developing, &mut film)?;
        let instances = film.read_instances()?;
        shot.accumulate(
            &camera,
            &mut film,
            if is_truth { samples } else { samples.min(MAX_SHADED_SAMPLES) },
            &mut |_| {},
        )?;
        shot.denoise(&mut film);
        let pixels = tone_mapped(&film)?;
        let truth = truth.get_or_insert_with(|| pixels.clone());
        let difference: Vec<f32> =
            pixels.iter().zip(&*truth).map(|(got, want)| (got - want).abs().element_sum()).collect();
        let brightness: Vec<f32> = truth.iter().map(|want| want.element_sum()).collect();
        let [stones_error, metal_error] = [true, false].map(|of_stones| {
            let is_counted = |number: usize| (number < scene.model().stones.len()) == of_stones;
            let mask: Vec<bool> = instances.iter().map(|instance| instance.is_some_and(is_counted)).collect();
            mask.contains(&true).then(|| 100.0 * mean_on(&mask, &difference) / mean_on(&mask, &brightness).max(1e-12))
        });
        let picture = shot.read_picture(&film, &settings.developing)?;
        Ok(Lit { surroundings, picture, stones_error, metal_error, frame_milliseconds: timing.frame_ms.median })
    };
    [Surroundings::Traced, Surroundings::Baked, Surroundings::None].into_iter().map(light).collect()
}

impl Lit {
    /// The errors for stones and for metal, as text.
    pub fn errors(&self) -> [String; 2] {
        [self.stones_error, self.metal_error].map(|error| error.map_or("-".into(), |error| format!("{error:.2}%")))
    }
}
