//! How close each kind of surroundings comes to the true picture: at rest, for stones and metal apart, and in motion.

use crate::compare::{mean_on, tone_mapped};
use anyhow::Result;
use gemcube_core::internal::{RendererInternals, SceneInternals, ShotInternals};
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_model::{Camera, options::Surroundings};
use gemcube_render::{Film, Shot};
use glam::{DQuat, UVec2, Vec4};
use image::RgbaImage;

/// Enough samples to antialias a picture that has no noise.
const MAX_SHADED_SAMPLES: u32 = 64;
/// The camera's turn, at the pace of a brisk drag: 60° a second at 60 frames a second.
pub const DEGREES_PER_FRAME: f64 = 1.0;
/// More frames than a pixel's history holds.
const MOVING_FRAMES: u32 = 8;

#[derive(serde::Serialize)]
pub struct Lit {
    pub surroundings: Surroundings,
    #[serde(skip)]
    pub picture: RgbaImage,
    /// The mean difference from `traced`, in per cent of the mean brightness. `None` if no pixel shows a stone.
    pub stones_error: Option<f64>,
    pub metal_error: Option<f64>,
    /// The error of a frame of one sample on a turning camera, over stones and metal alike, in blocks of 2 × 2 pixels.
    pub moving_error: Option<f64>,
    /// The time of a whole frame of one sample.
    pub frame_milliseconds: f64,
}

/// Renders with `traced` surroundings, which take `samples` samples, then with `baked` and with `none`.
pub fn compare(renderer: &Renderer, scene: &Scene, settings: &Settings, samples: u32) -> Result<Vec<Lit>> {
    let camera = gemcube_model::framed_camera(scene.model(), &settings.framing, settings.sampling.size.aspect());
    let (mut film, mut truth) = (renderer.context().film(settings.sampling.size.0), None);
    film.will_be_denoised = true;
    let light = |surroundings| {
        let mut settings = settings.clone();
        settings.tracing.surroundings = surroundings;
        let shot = renderer.prepare(scene, &settings)?;
        let (shot, is_truth) = (shot.drawing(), surroundings == Surroundings::Traced);
        let timing = shot.time_frames(&camera, &settings.developing, &mut film)?;
        let moving = moving_frame(shot, &camera, &mut film)?;
        film.restart();
        shot.add_sample(&camera, &mut film);
        let instances = film.read_instances()?;
        shot.accumulate(
            &camera,
            &mut film,
            if is_truth { samples } else { samples.min(MAX_SHADED_SAMPLES) },
            &mut |_| {},
        )?;
        let pixels = tone_mapped(&film)?;
        let linear = film.read()?;
        let (truth, true_linear) = truth.get_or_insert_with(|| (pixels.clone(), linear));
        let moving_error = block_error(&moving, true_linear, film.size);
        let difference: Vec<f32> =
            pixels.iter().zip(&*truth).map(|(got, want)| (got - want).abs().element_sum()).collect();
        let brightness: Vec<f32> = truth.iter().map(|want| want.element_sum()).collect();
        let [stones_error, metal_error] = [true, false].map(|of_stones| {
            let is_counted = |number: usize| (number < scene.model().stones.len()) == of_stones;
            let mask: Vec<bool> = instances.iter().map(|instance| instance.is_some_and(is_counted)).collect();
            mask.contains(&true).then(|| 100.0 * mean_on(&mask, &difference) / mean_on(&mask, &brightness).max(1e-12))
        });
        let picture = shot.read_picture(&film, &settings.developing)?;
        Ok(Lit {
            surroundings,
            picture,
            stones_error,
            metal_error,
            moving_error,
            frame_milliseconds: timing.frame_ms.median,
        })
    };
    [Surroundings::Traced, Surroundings::Baked, Surroundings::None].into_iter().map(light).collect()
}

/// The last of some frames of one sample, on a camera that turns about its target and ends as `last`.
fn moving_frame(shot: &Shot, last: &Camera, film: &mut Film) -> Result<Vec<Vec4>> {
    film.restart();
    let axis = last.up.normalize();
    for to_go in (0..if shot.has_noise() { MOVING_FRAMES } else { 1 }).rev() {
        let turn = DQuat::from_axis_angle(axis, (DEGREES_PER_FRAME * f64::from(to_go)).to_radians());
        let mut camera = *last;
        camera.eye = last.target + turn * (last.eye - last.target);
        shot.draw_frame(&camera, film, 1);
        shot.gpu().finish()?;
    }
    film.read()
}

/// The mean difference in per cent of the mean, after x / (1 + x), over the 2 × 2 blocks that `want` covers wholly.
pub fn block_error(got: &[Vec4], want: &[Vec4], size: UVec2) -> Option<f64> {
    let corners = (0..size.y / 2).flat_map(|y| (0..size.x / 2).map(move |x| 2 * (y * size.x + x)));
    let (mut difference, mut brightness) = (0.0, 0.0);
    for corner in corners {
        let mean =
            |pixels: &[Vec4]| [0, 1, size.x, size.x + 1].map(|at| pixels[(corner + at) as usize] / 4.0).iter().sum();
        let [got, want]: [Vec4; 2] = [got, want].map(mean);
        if want.w > 0.999 {
            let [got, want] = [got, want].map(|block| block.truncate() / (1.0 + block.truncate()));
            difference += f64::from((got - want).abs().element_sum());
            brightness += f64::from(want.element_sum());
        }
    }
    (brightness > 0.0).then(|| 100.0 * difference / brightness)
}

/// How many samples the true picture takes unless the user says.
pub fn usual_samples(renderer: &Renderer) -> u32 {
    if renderer.is_software() { 32 } else { 1024 }
}

/// Whether the scene has more than a loose stone, in a picture that has surroundings.
pub fn apply_to(scene: &Scene, settings: &Settings) -> bool {
    scene.model().stones.len() + scene.model().props.len() > 1 && !settings.tracing.mode.measures()
}

/// The figures as a table for people, or nothing if there are none.
pub fn table(lit: &[Lit], samples: u32) -> String {
    if lit.is_empty() {
        return String::new();
    }
    let row = |lit: &Lit| {
        let ([stones, metal, moving], name) = (lit.errors(), lit.surroundings.to_string());
        format!("{name:<12} {stones:>8} {metal:>8} {moving:>8} {:>11.3}\n", lit.frame_milliseconds)
    };
    let rows: String = lit.iter().map(row).collect();
    format!(
        "\nsurroundings   stones    metal   moving  ms a frame\n{rows}Errors are against `traced` at {samples} samples. \
         A moving frame has one sample, on a camera that turns {DEGREES_PER_FRAME}° a frame.\n"
    )
}

impl Lit {
    /// The errors for stones, for metal and in motion, as text.
    pub fn errors(&self) -> [String; 3] {
        let errors = [self.stones_error, self.metal_error, self.moving_error];
        errors.map(|error| error.map_or("-".into(), |error| format!("{error:.2}%")))
    }
}
