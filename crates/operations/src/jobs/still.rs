//! One picture with its passes: the files that they take, and drawing and encoding them.

use super::dimensions;
use crate::{Camera, Settings, Shot, batch::filled, options::Pass, task::Task};
use anyhow::{Result, ensure};
use gemcube_core::internal::PictureInternals;
use gemcube_export::{
    images::{passes, picture::Format},
    output::Together,
};
use gemcube_model::wording::setting;
use std::path::{Path, PathBuf};

const PASS: &str = "{pass}";
/// What `{pass}` stands for in the name of the picture itself.
const PICTURE: &str = "picture";

#[derive(Clone, Copy)]
pub struct Still<'a> {
    format: Format,
    passes: &'a [Pass],
    /// Whether the passes are layers of the picture's EXR, and not files.
    is_layered: bool,
    settings: &'a Settings,
}

impl<'a> Still<'a> {
    pub fn new(render: &'a super::Render, settings: &'a Settings) -> Result<Self> {
        let (format, passes) = (Format::of(&render.output, settings)?.with_bits(render.bit_depth)?, &render.passes[..]);
        let has_shadow = settings.backdrop.shadow > 0.0;
        ensure!(
            has_shadow || !passes.contains(&Pass::Shadow),
            "the `shadow` pass would be empty: give {}",
            setting("shadow")
        );
        for (number, pass) in passes.iter().enumerate() {
            let is_new = passes[..number].iter().all(|earlier| earlier.name() != pass.name());
            ensure!(is_new, "two of {} would be called {}", setting("passes"), pass.name());
        }
        let is_layered = format.is_linear() && !passes.is_empty() && !render.output.to_string_lossy().contains(PASS);
        Ok(Self { format, passes, is_layered, settings })
    }

    /// The picture's name, and then each pass's.
    pub fn patterns(&self, pattern: &Path) -> Vec<PathBuf> {
        let of_pass = |pass: &Pass| {
            if pattern.to_string_lossy().contains(PASS) {
                return filled(pattern, PASS, &pass.name());
            }
            let mut name = pattern.with_extension("").into_os_string();
            name.push(format!("-{}", pass.name()));
            PathBuf::from(name).with_added_extension(pattern.extension().unwrap_or_default())
        };
        let files = self.passes.iter().filter(|_| !self.is_layered).map(of_pass);
        [filled(pattern, PASS, PICTURE)].into_iter().chain(files).collect()
    }

    /// Does the GPU's part, and returns the rest of the work, which writes `outputs` together.
    pub fn draw(
        self,
        (task, shot): (&'a Task, &Shot),
        camera: &Camera,
        outputs: &'a [PathBuf],
        progress: &mut dyn FnMut(f32),
    ) -> Result<impl FnOnce() -> Result<()> + Send + use<'a>> {
        dimensions::check(&task.scene, self.settings, camera)?;
        let draw_pass = |pass| Ok((pass, shot.pass(camera, pass)?.into_image()));
        let passes = self.passes.iter().map(draw_pass).collect::<Result<Vec<_>>>()?;
        let picture =
            dimensions::marked(self.format.draw(shot, camera, progress)?, &task.scene, self.settings, camera)?;
        Ok(move || {
            let mut files = Together::default();
            if self.is_layered {
                files.add(&outputs[0], &passes::layered(&picture.into_rgba32f(), &passes)?)?;
            } else {
                files.add(&outputs[0], &self.format.encode(picture)?)?;
                for ((pass, values), path) in passes.into_iter().zip(&outputs[1..]) {
                    files.add(path, &self.format.encode_pass(pass, values)?)?;
                }
            }
            task.commit(files)
        })
    }
}
