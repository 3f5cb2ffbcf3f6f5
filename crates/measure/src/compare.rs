//! How close each tracer comes to `exact`, and how fast.

use anyhow::Result;
use gemcube_core::internal::{RendererInternals, SceneInternals, ShotInternals};
use gemcube_core::{Renderer, Scene, Settings, Shot};
use gemcube_model::{
    Camera, Pose,
    environment::PROBE,
    options::{Background, Framing, Tracer},
};
use gemcube_render::{Film, Timing};
use glam::{Vec3, Vec4};
use image::RgbaImage;

/// A pixel is right when every channel is this close to `exact`'s, in linear light.
const RIGHT_WITHIN: f32 = 0.02;
const PROBE_TILT_DEGREES: f64 = 20.0;
/// The camera's azimuth, which is off every mirror plane of the common cuts.
const PROBE_AZIMUTH_DEGREES: f64 = 25.0;

/// Scores tracers for accuracy and time on a fixed setup: one sample, with the subject filling the frame 20° off face
/// up, in an environment where each direction has its own colour.
pub struct Scorer<'a> {
    renderer: &'a Renderer,
    scene: &'a Scene,
    settings: Settings,
    camera: Camera,
    film: Film,
    truth: Vec<Vec4>,
    /// For each pixel, whether it sees a stone.
    on_stone: Vec<bool>,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Score {
    /// The pixels that match `exact`'s, in per cent of the stones' pixels.
    pub pixels_right: f64,
    #[serde(flatten)]
    pub timing: Timing,
}

impl<'a> Scorer<'a> {
    pub fn new(renderer: &'a Renderer, scene: &'a Scene, settings: &Settings) -> Result<Self> {
        let mut settings = settings.clone();
        let occlusion = std::mem::take(&mut settings.light).occlusion;
        (settings.light.env, settings.light.occlusion) = (PROBE.into(), occlusion);
        settings.backdrop.background = Background::Transparent;
        let Pose { up, front, .. } = Pose::of(scene.model());
        let (sin, cos) = PROBE_TILT_DEGREES.to_radians().sin_cos();
        let toward_eye = up * cos + front.rotate_axis(up, PROBE_AZIMUTH_DEGREES.to_radians()) * sin;
        let size = settings.sampling.size.0;
        let mut framing = Framing::default();
        framing.margin = 0.0;
        let camera =
            Camera::fitting(|| scene.model().points(), toward_eye, -front, &framing, settings.sampling.size.aspect());

        let mut film = renderer.context().film(size);
        traced_by(Tracer::Exact, renderer, scene, &settings)?.drawing().add_sample(&camera, &mut film);
        let on_stone = stone_pixels(scene, &film)?;
        Ok(Self { renderer, scene, settings, camera, truth: film.read()?, on_stone, film })
    }

    pub fn stone_pixels(&self) -> usize {
        self.on_stone.iter().filter(|&&on_stone| on_stone).count()
    }

    /// A tracer's time and accuracy, both from the same shot.
    pub fn score(&mut self, tracer: Tracer) -> Result<Score> {
        let shot = traced_by(tracer, self.renderer, self.scene, &self.settings)?;
        let timing = shot.drawing().time_frames(&self.camera, &self.settings.developing, &mut self.film)?;
        Ok(Score { pixels_right: self.share_right(&shot)?, timing })
    }

    /// A tracer's accuracy in per cent, without the cost of timing it.
    pub fn pixels_right(&mut self, tracer: Tracer) -> Result<f64> {
        self.share_right(&traced_by(tracer, self.renderer, self.scene, &self.settings)?)
    }

    fn share_right(&mut self, shot: &Shot) -> Result<f64> {
        self.film.restart();
        shot.drawing().add_sample(&self.camera, &mut self.film);
        let pixels = self.film.read()?;
        let right =
            on_stone(&self.on_stone, &pixels, &self.truth).filter(|(got, want)| got.abs_diff_eq(*want, RIGHT_WITHIN));
        Ok(100.0 * right.count() as f64 / self.stone_pixels().max(1) as f64)
    }
}

fn traced_by(tracer: Tracer, renderer: &Renderer, scene: &Scene, settings: &Settings) -> Result<Shot> {
    let mut settings = settings.clone();
    settings.tracing.tracer = tracer;
    Ok(renderer.prepare(scene, &settings)?)
}

fn stone_pixels(scene: &Scene, film: &Film) -> Result<Vec<bool>> {
    Ok(film
        .read_instances()?
        .into_iter()
        .map(|instance| instance.is_some_and(|number| number < scene.model().stones.len()))
        .collect())
}

fn on_stone<'a, T: Copy>(mask: &'a [bool], got: &'a [T], want: &'a [T]) -> impl Iterator<Item = (T, T)> + 'a {
    mask.iter().zip(got.iter().zip(want)).filter(|(on_stone, _)| **on_stone).map(|(_, (&got, &want))| (got, want))
}

/// One tracer's picture of the user's own scene, beside `exact`'s.
pub struct Trial {
    pub tracer: Tracer,
    pub picture: RgbaImage,
    /// For each pixel, the difference from `exact` averaged over the channels, from 0 to 1.
    pub difference: Vec<f32>,
    /// The mean difference over the stones, in per cent of their mean brightness.
    pub error: f64,
    /// The mean over the stones of FLIP, NVIDIA's perceptual difference, from 0 to 1.
    pub flip: Option<f64>,
    pub score: Score,
    pub notes: Vec<String>,
}

impl Trial {
    /// The trial's caption, such as "raymarched (sdf)".
    pub fn title(&self) -> String {
        let (label, name) = (self.tracer.label(), self.tracer.to_string());
        if label == name { name } else { format!("{label} ({name})") }
    }
}

/// Renders and scores each tracer. `exact` comes first, then the other tracers in their order.
pub fn compare(
    renderer: &Renderer,
    scene: &Scene,
    settings: &Settings,
    tracers: &[Tracer],
    mut starting: impl FnMut(Tracer),
) -> Result<Vec<Trial>> {
    let size = settings.sampling.size.0;
    let camera = gemcube_model::framed_camera(scene.model(), &settings.framing, settings.sampling.size.aspect());
    let mut scorer = Scorer::new(renderer, scene, settings)?;
    let mut film = renderer.context().film(size);
    let mut truth = None;
    let mut trials = Vec::new();
    for &tracer in [Tracer::Exact].iter().chain(tracers.iter().filter(|&&tracer| tracer != Tracer::Exact)) {
        starting(tracer);
        let shot = traced_by(tracer, renderer, scene, settings)?;
        let shot = shot.drawing();
        film.restart();
        shot.accumulate(&camera, &mut film, settings.sampling.samples, &mut |_| {})?;
        let tone_mapped = tone_mapped(&film)?;
        let picture = shot.read_picture(&film, &settings.developing)?;
        let mask = stone_pixels(scene, &film)?;
        let (true_tone_mapped, true_picture) = truth.get_or_insert_with(|| (tone_mapped.clone(), picture.clone()));

        let difference: Vec<f32> = tone_mapped
            .iter()
            .zip(&*true_tone_mapped)
            .map(|(got, want)| (got - want).abs().element_sum() / 3.0)
            .collect();
        let brightness: Vec<f32> = true_tone_mapped.iter().map(|want| want.element_sum() / 3.0).collect();
        let error = 100.0 * mean_on(&mask, &difference) / mean_on(&mask, &brightness).max(1e-12);
        let flip = flip(&picture, true_picture).map(|map| mean_on(&mask, &map));
        trials.push(Trial {
            tracer,
            picture,
            difference,
            error,
            flip,
            score: scorer.score(tracer)?,
            notes: shot.notes().into(),
        });
    }
    Ok(trials)
}

/// The film under Reinhard's curve, x / (1 + x), which keeps a few highlights from dominating an error.
pub(crate) fn tone_mapped(film: &Film) -> Result<Vec<Vec3>> {
    Ok(film.read()?.into_iter().map(|pixel| pixel.truncate() / (1.0 + pixel.truncate())).collect())
}

pub(crate) fn mean_on(mask: &[bool], values: &[f32]) -> f64 {
    let (sum, count) = on_stone(mask, values, values)
        .fold((0.0, 0.0), |(sum, count), (value, _)| (sum + f64::from(value), count + 1.0));
    sum / f64::max(count, 1.0)
}

/// NVIDIA's perceptual difference (FLIP) of each pixel, from 0 to 1. `None` without the `flip` feature.
#[cfg(feature = "flip")]
pub fn flip(picture: &RgbaImage, truth: &RgbaImage) -> Option<Vec<f32>> {
    let [picture, truth] = [picture, truth].map(|image| {
        let rgb: image::RgbImage = image::buffer::ConvertBuffer::convert(image);
        nv_flip::FlipImageRgb8::with_data(rgb.width(), rgb.height(), &rgb)
    });
    Some(nv_flip::flip(truth, picture, nv_flip::DEFAULT_PIXELS_PER_DEGREE).to_vec())
}

#[cfg(not(feature = "flip"))]
pub fn flip(_: &RgbaImage, _: &RgbaImage) -> Option<Vec<f32>> {
    None
}
