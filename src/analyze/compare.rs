//! How close each tracer comes to `exact`, and how fast.

use crate::{
    environment::PROBE,
    render::{Film, Shot, Stage, Timing},
    scene::{Camera, Pose},
    settings::{Background, Framing, Light, Settings, Tracer},
};
use anyhow::Result;
use glam::Vec4;
use image::RgbaImage;

/// A pixel is right when every channel is this close to `exact`'s, in linear light.
const RIGHT_WITHIN: f32 = 0.02;
const PROBE_TILT_DEGREES: f64 = 20.0;
/// Off every mirror plane of the common cuts.
const PROBE_AZIMUTH_DEGREES: f64 = 25.0;

/// The fixed scene for pixels right and for times: one sample, with the subject filling the frame
/// 20° off face up, in a room where each direction has its own colour.
pub struct Probe<'a> {
    stage: &'a Stage,
    settings: Settings,
    camera: Camera,
    film: Film,
    truth: Vec<Vec4>,
    /// For each pixel, whether it sees a stone.
    on_stone: Vec<bool>,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Score {
    /// Per cent of the stones' pixels.
    pub pixels_right: f64,
    #[serde(flatten)]
    pub timing: Timing,
}

impl<'a> Probe<'a> {
    pub fn new(stage: &'a Stage, settings: &Settings) -> Result<Self> {
        let mut settings = settings.clone();
        settings.light = Light { env: PROBE.into(), ..Light::default() };
        settings.picture.background = Background::Transparent;
        let Pose { up, front, .. } = Pose::of(&stage.scene);
        let (sin, cos) = PROBE_TILT_DEGREES.to_radians().sin_cos();
        let toward_eye = up * cos + front.rotate_axis(up, PROBE_AZIMUTH_DEGREES.to_radians()) * sin;
        let size = settings.picture.size.0;
        let framing = Framing { margin: 0.0, ..Framing::default() };
        let camera =
            Camera::fitting(|| stage.scene.points(), toward_eye, -front, &framing, settings.picture.size.aspect());

        let mut film = Film::new(&stage.renderer, size);
        Shot::new(stage, &with_tracer(&settings, Tracer::Exact))?.add_sample(&camera, &mut film);
        let on_stone = stone_pixels(stage, &film)?;
        Ok(Self { stage, settings, camera, truth: film.read()?, on_stone, film })
    }

    pub fn stone_pixels(&self) -> usize {
        self.on_stone.iter().filter(|&&on_stone| on_stone).count()
    }

    /// Times and accuracy come from the same frames.
    pub fn score(&mut self, tracer: Tracer) -> Result<Score> {
        let timing =
            Shot::new(self.stage, &with_tracer(&self.settings, tracer))?.time_frames(&self.camera, &mut self.film)?;
        Ok(Score { pixels_right: self.share_right_on_film()?, timing })
    }

    /// Per cent, without the time that timing takes.
    #[cfg(test)]
    pub fn pixels_right(&mut self, tracer: Tracer) -> Result<f64> {
        self.film.samples = 0;
        Shot::new(self.stage, &with_tracer(&self.settings, tracer))?.add_sample(&self.camera, &mut self.film);
        self.share_right_on_film()
    }

    fn share_right_on_film(&self) -> Result<f64> {
        let pixels = self.film.read()?;
        let right =
            on_stone(&self.on_stone, &pixels, &self.truth).filter(|(got, want)| got.abs_diff_eq(*want, RIGHT_WITHIN));
        Ok(100.0 * right.count() as f64 / self.stone_pixels().max(1) as f64)
    }
}

fn with_tracer(settings: &Settings, tracer: Tracer) -> Settings {
    let mut settings = settings.clone();
    settings.tracing.tracer = tracer;
    settings
}

fn stone_pixels(stage: &Stage, film: &Film) -> Result<Vec<bool>> {
    Ok(film
        .read_instances()?
        .into_iter()
        .map(|instance| instance.is_some_and(|number| number < stage.scene.stones.len()))
        .collect())
}

fn on_stone<'a, T: Copy>(mask: &'a [bool], got: &'a [T], want: &'a [T]) -> impl Iterator<Item = (T, T)> + 'a {
    mask.iter().zip(got.iter().zip(want)).filter(|(on_stone, _)| **on_stone).map(|(_, (&got, &want))| (got, want))
}

/// One tracer's picture of the user's own scene, beside `exact`'s.
pub struct Trial {
    pub tracer: Tracer,
    pub picture: RgbaImage,
    /// For each pixel, the mean channel's difference, from 0 to 1.
    pub difference: Vec<f32>,
    /// The mean difference over the stones, in per cent of their mean brightness.
    pub error: f64,
    /// The mean of NVIDIA's perceptual measure over the stones, from 0 to 1.
    pub flip: Option<f64>,
    pub score: Score,
    pub notes: Vec<String>,
}

/// `exact` comes first, then the other tracers in their order.
pub fn compare(
    stage: &Stage,
    settings: &Settings,
    tracers: &[Tracer],
    mut starting: impl FnMut(Tracer),
) -> Result<Vec<Trial>> {
    let size = settings.picture.size.0;
    let camera = Camera::new(&stage.scene, &settings.camera, settings.picture.size.aspect());
    let mut probe = Probe::new(stage, settings)?;
    let mut film = Film::new(&stage.renderer, size);
    let mut truth = None;
    let mut trials = Vec::new();
    for &tracer in [Tracer::Exact].iter().chain(tracers.iter().filter(|&&tracer| tracer != Tracer::Exact)) {
        starting(tracer);
        let shot = Shot::new(stage, &with_tracer(settings, tracer))?;
        film.samples = 0;
        shot.expose(&camera, &mut film, settings.picture.samples, &mut |_| {})?;
        // x / (1 + x) keeps a few highlights from deciding the error.
        let tamed: Vec<_> = film.read()?.into_iter().map(|pixel| pixel.truncate() / (1.0 + pixel.truncate())).collect();
        let picture = shot.developed(&film)?;
        let mask = stone_pixels(stage, &film)?;
        let (true_tamed, true_picture) = truth.get_or_insert_with(|| (tamed.clone(), picture.clone()));

        let difference: Vec<f32> =
            tamed.iter().zip(&*true_tamed).map(|(got, want)| (got - want).abs().element_sum() / 3.0).collect();
        let brightness: Vec<f32> = true_tamed.iter().map(|want| want.element_sum() / 3.0).collect();
        let error = 100.0 * mean_on(&mask, &difference) / mean_on(&mask, &brightness).max(1e-12);
        let flip = flip(&picture, true_picture).map(|map| mean_on(&mask, &map));
        trials.push(Trial { tracer, picture, difference, error, flip, score: probe.score(tracer)?, notes: shot.notes });
    }
    Ok(trials)
}

fn mean_on(mask: &[bool], values: &[f32]) -> f64 {
    let (sum, count) = on_stone(mask, values, values)
        .fold((0.0, 0.0), |(sum, count), (value, _)| (sum + f64::from(value), count + 1.0));
    sum / f64::max(count, 1.0)
}

#[cfg(feature = "flip")]
fn flip(picture: &RgbaImage, truth: &RgbaImage) -> Option<Vec<f32>> {
    let [picture, truth] = [picture, truth].map(|image| {
        let rgb: image::RgbImage = image::buffer::ConvertBuffer::convert(image);
        nv_flip::FlipImageRgb8::with_data(rgb.width(), rgb.height(), &rgb)
    });
    Some(nv_flip::flip(truth, picture, nv_flip::DEFAULT_PIXELS_PER_DEGREE).to_vec())
}

#[cfg(not(feature = "flip"))]
fn flip(_: &RgbaImage, _: &RgbaImage) -> Option<Vec<f32>> {
    None
}
