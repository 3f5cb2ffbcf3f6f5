//! Rendering: to files, or to memory.

use super::{BakeSource, Turntable, dimensions, still::Still};
use crate::{
    Camera, Error, Noted, Picture, Renderer, Scene, Session, Settings, Shot, Subject,
    batch::filled,
    options::{Pass, Setting, Stage, View},
    task::{Steps, Task},
};
use anyhow::{Result, bail, ensure};
use gemcube_core::internal::{PictureInternals, SceneInternals, public};
use gemcube_export::{images::picture::Format, output};
use gemcube_model::{ErrorKind::BadValue, size::Scale, wording::setting};
use glam::DVec3;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// An operation that writes a picture (.png, .jpg, .webp, .tif or .exr) or a turntable of each of the settings' views.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Render {
    /// The file to write, whose extension picks the format. `{view}` stands for the view, and `{frame}` for a frame's
    /// number.
    pub output: PathBuf,
    /// The loop to render. `None` renders a still.
    pub turntable: Option<Turntable>,
    /// Frames a second, for a turntable in one file. The default is 25.
    pub fps: Option<u16>,
    /// Masks and maps for a retoucher. Each is a layer of an EXR, or else a file: its name takes the place of `{pass}`,
    /// or follows the picture's.
    pub passes: Vec<Pass>,
    /// The bits of a channel: 8, or 16 in a PNG or a TIFF.
    pub bit_depth: Option<u8>,
    /// Where the stones' bakes come from.
    pub bakes: BakeSource,
}

/// What [`Render`] has drawn.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Rendered {
    /// The input's path or name, as it was given.
    pub input: String,
    /// The files and the camera of each view.
    pub pictures: Vec<RenderedView>,
}

/// One view's files, and its first camera.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the camera's are as in `Camera`")]
pub struct RenderedView {
    pub files: Vec<String>,
    pub view: View,
    pub eye: DVec3,
    pub target: DVec3,
    pub up: DVec3,
}

impl Render {
    /// A render of a still to `output`.
    pub fn to(output: impl Into<PathBuf>) -> Self {
        Self { output: output.into(), ..Self::default() }
    }

    /// A good [`crate::Batch::at_once`] for pictures: half the cores, up to 8. Each job holds a model in memory, and
    /// more jobs would only wait for the GPU.
    pub fn usual_jobs() -> usize {
        (std::thread::available_parallelism().map_or(1, usize::from) / 2).clamp(1, 8)
    }
}

impl Steps for Render {
    type Report = Rendered;

    const ALWAYS_DRAWS: bool = true;

    fn adjust(&self, input: &Path, settings: &mut Settings) {
        self.bakes.keep_its_angles(input, settings);
        super::keep_places(settings, settings.framing.eye.is_some() || settings.framing.camera.is_some());
    }

    /// An EXR holds the true light, before post-processing.
    fn uses(&self, setting: &Setting) -> bool {
        setting.stage != Stage::Developing && setting.key != "neutral-stones"
            || output::extension(&self.output) != "exr"
    }

    fn reads(&self) -> Result<Vec<PathBuf>> {
        self.bakes.files()
    }

    fn patterns(&self, settings: &Settings) -> Result<Vec<PathBuf>> {
        let own = &settings.framing;
        let is_placed_by_hand = own.eye.is_some() || own.camera.is_some();
        let is_placed = is_placed_by_hand || own.azimuth.and(own.elevation).is_some();
        let [eye, camera, view] = ["eye", "camera", "view"].map(setting);
        ensure!(
            !is_placed || own.view.len() == 1,
            "{eye}, {camera} or both angles place the camera, so every {view} would be the same picture: leave one out"
        );
        ensure!(
            !own.view.contains(&View::Dimensions)
                || !is_placed_by_hand && self.turntable.is_none() && output::extension(&self.output) != "exr",
            "the `dimensions` view is a still with figures on it: it takes no {eye}, {camera} or {}, and is no .exr",
            setting("turntable")
        );
        gemcube_model::options::within("fps", self.fps, 1..=50)?;
        let mut patterns = Vec::new();
        for view in &own.view {
            let pattern = filled(&self.output, "{view}", &view.to_string());
            patterns.extend(match &self.turntable {
                Some(turntable) => turntable.patterns(self, &pattern, settings)?,
                None if ["gif", "apng", "mp4", "webm"].contains(&output::extension(&pattern).as_str()) => {
                    bail!("{} would be an animation: add {} FRAMES", pattern.display(), setting("turntable"))
                }
                None => Still::new(self, settings)?.patterns(&pattern),
            });
        }
        Ok(patterns)
    }

    fn work(&self, task: &mut Task) -> Result<Rendered> {
        let renderer = self.bakes.renderer(task.session, &task.scene)?;
        let (views, mut pictures, mut notes) = (&task.settings.framing.view, Vec::new(), Vec::new());
        // A view may stand the ring on another ground, which takes a shot of its own.
        let mut shots: Vec<(Settings, Arc<Shot>)> = Vec::new();
        for &view in views {
            let mut settings = task.settings.clone();
            settings.framing.view = vec![view];
            let kept = shots.iter().find(|shot| shot.0.shares_a_shot_with(&settings)).map(|shot| shot.1.clone());
            let shot = kept.map_or_else(|| task.prepare(&renderer, &settings).map(Arc::new), Ok)?;
            shots.push((settings, shot));
        }
        if self.fps.is_some() && (self.turntable.is_none() || Turntable::is_numbered(&self.output)) {
            notes.push(format!("{} has no effect, since no film or animation is written", setting("fps")));
        }
        let shared = &*task;
        std::thread::scope(|scope| {
            let mut writers = Vec::new();
            for ((settings, shot), outputs) in
                shots.iter().zip(shared.outputs.chunks(shared.outputs.len() / views.len()))
            {
                let camera = if let Some(turntable) = &self.turntable {
                    turntable.render(shared, (shot, settings), (self, outputs))?
                } else {
                    let (camera, name) = (shared.scene.camera(settings), outputs[0].display().to_string());
                    let (_turn, mut progress) =
                        (shared.session.film_turn(), |done| shared.session.progress(&name, done));
                    // The next view is drawn while this one is encoded.
                    writers.push(scope.spawn(Still::new(self, settings)?.draw(
                        (shared, shot),
                        &camera,
                        outputs,
                        &mut progress,
                    )?));
                    camera
                };
                notes.extend(framing_notes(&shared.scene, &camera, settings));
                let view = settings.framing.first_view();
                let files = outputs.iter().map(|path| path.display().to_string()).collect();
                pictures.push(RenderedView { files, view, eye: camera.eye, target: camera.target, up: camera.up });
            }
            writers
                .into_iter()
                .try_for_each(|writer| writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        task.notes.extend(notes);
        Ok(Rendered { input: task.input(), pictures })
    }
}

fn framing_notes(scene: &Scene, camera: &Camera, settings: &Settings) -> Vec<String> {
    let (scene, framing, aspect) = (scene.model(), &settings.framing, settings.sampling.size.aspect());
    let [eye, target, height] = ["eye", "target", "frame-height"].map(setting);
    if (framing.frame_height.is_some() || framing.is_dimensioned()) && framing.eye.is_none() && framing.camera.is_none()
    {
        let is_cropped = !scene.is_whole_in(camera, framing, aspect);
        let cropped = is_cropped.then(|| format!("the piece is larger than the frame: give a greater {height}"));
        return Scale::of(scene, &Default::default()).note().into_iter().chain(cropped).collect();
    }
    Vec::from_iter(scene.is_unseen_by(camera, aspect).then(|| {
        format!("the camera sees nothing of the model: check {eye} and {target}, which are in the file's own units")
    }))
}

impl Session {
    /// Renders in memory the picture that [`Render`] writes as PNG: sRGB, with straight alpha.
    pub fn picture(&self, subject: &Subject, settings: &Settings) -> Result<Noted<Picture<u8>>, Error> {
        self.still(subject, settings, |scene, shot, camera| {
            let mut picture = shot.picture(camera, |done| self.progress("picture", done))?;
            if settings.framing.is_dimensioned() {
                let plain: image::RgbaImage = picture.clone().into_image();
                picture.rgba = dimensions::marked(plain.into(), scene, settings, camera)?.into_bytes();
            }
            Ok(picture)
        })
    }

    /// Renders in memory the picture that [`Render`] writes as EXR: linear radiance, with premultiplied alpha.
    pub fn linear_picture(&self, subject: &Subject, settings: &Settings) -> Result<Noted<Picture<f32>>, Error> {
        self.still(subject, settings, |_, shot, camera| {
            Ok(shot.linear_picture(camera, |done| self.progress("picture", done))?)
        })
    }

    /// Renders [`Self::linear_picture`] as [`Shot::linear_picture_with_previews`] does.
    pub fn linear_picture_with_previews(
        &self,
        subject: &Subject,
        settings: &Settings,
        preview: impl FnMut(Picture<f32>),
    ) -> Result<Noted<Picture<f32>>, Error> {
        self.still(subject, settings, |_, shot, camera| {
            Ok(shot.linear_picture_with_previews(camera, |done| self.progress("picture", done), preview)?)
        })
    }

    /// Renders in memory a pass that lines up with the picture, as [`Shot::pass`] does.
    pub fn pass(&self, subject: &Subject, settings: &Settings, pass: &Pass) -> Result<Noted<Picture<f32>>, Error> {
        self.still(subject, settings, |_, shot, camera| Ok(shot.pass(camera, pass)?))
    }

    fn still<T>(
        &self,
        subject: &Subject,
        settings: &Settings,
        draw: impl FnOnce(&Scene, &Shot, &Camera) -> Result<T>,
    ) -> Result<Noted<T>, Error> {
        public(BadValue, || {
            ensure!(settings.framing.view.len() <= 1, "a picture has one view: render each in turn");
            let Noted { value: scene, notes } = crate::open(subject, settings)?;
            let (shot, camera) = (self.renderer()?.prepare(&scene, settings)?, scene.camera(settings));
            let notes = notes.into_iter().chain(shot.notes().to_vec()).chain(framing_notes(&scene, &camera, settings));
            Ok(Noted::new(draw(&scene, &shot, &camera)?, notes))
        })
    }
}

impl Render {
    /// Refuses a name whose format cannot hold a still with these settings.
    pub fn check_still(name: &Path, settings: &Settings) -> Result<(), Error> {
        settings.check()?;
        public(BadValue, || Format::of(name, settings).map(drop))
    }

    /// Renders a still and encodes it in the format that `name` picks, for a browser, which can neither block nor write
    /// files.
    pub async fn encoded_still(
        name: &Path,
        (renderer, scene, settings): (&Renderer, &Scene, &Settings),
        progress: &mut dyn FnMut(f32),
    ) -> Result<Vec<u8>, Error> {
        let (format, shot) = (public(BadValue, || Format::of(name, settings))?, renderer.prepare(scene, settings)?);
        let camera = scene.camera(settings);
        let picture = format.draw_async(&shot, &camera, progress).await;
        public(BadValue, || format.encode(dimensions::marked(picture?, scene, settings, &camera)?))
    }
}
