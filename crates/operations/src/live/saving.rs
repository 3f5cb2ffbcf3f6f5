//! The saves that take long: a picture, a film or a quote of what is on screen. A [`Session`] runs and cancels them.

use crate::{
    Error, Inspect, QuotePages, Render, Renderer, Scene, Session, Settings, Subject, Turntable, files,
    options::PieceKind, task::Steps,
};
use gemcube_core::internal::{PictureInternals, SceneInternals, public};
use gemcube_export::images::animation;
use gemcube_model::ErrorKind::BadValue;
use std::path::PathBuf;

/// A browser can neither block, write files nor run `ffmpeg`.
const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// What is saved.
#[derive(Clone, Debug)]
pub enum Product {
    /// The picture on screen, at any size.
    Picture,
    /// A loop round the piece, at [`Product::FRAMES_A_SECOND`].
    Film(Turntable),
    /// The quote, with pictures of its own.
    Quote(QuotePages),
}

impl Product {
    /// A film's rate.
    pub const FRAMES_A_SECOND: u16 = 25;
    /// The extensions of a picture, the usual one first.
    pub const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "tif", "tiff", "exr"];
    /// The extensions of a film.
    pub const FILMS: &[&str] = if IS_BROWSER { &["gif", "apng"] } else { &["mp4", "webm", "gif", "apng"] };
    /// The extensions of a quote. The code that writes a PDF is too large for a browser to download.
    pub const QUOTES: &[&str] = if IS_BROWSER { &["svg", "csv"] } else { &["pdf", "png", "svg", "csv"] };
}

/// One file to make.
pub struct Saving {
    /// The file's name.
    pub path: PathBuf,
    product: Product,
    settings: Settings,
}

impl Saving {
    /// Refuses a name or a size that does not suit the product, before any work.
    pub fn new(product: Product, path: PathBuf, mut settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        settings.framing.view.truncate(1);
        let saving = Self { path, product, settings };
        match &saving.product {
            Product::Picture => Render::check_still(&saving.path, &saving.settings)?,
            Product::Film(turntable) => {
                files::require_extension(&saving.path, Product::FILMS)?;
                public(BadValue, || saving.film(turntable).patterns(&saving.settings))?;
            }
            Product::Quote(_) => files::require_extension(&saving.path, Product::QUOTES)?,
        }
        Ok(saving)
    }

    /// Makes the file from the scene on screen. Returns the file's bytes, or `None` if a job has written it already.
    pub async fn make(&self, session: &Session, subject: &Subject, scene: &Scene) -> Result<Option<Vec<u8>>, Error> {
        let (mut settings, renderer) = (self.settings.clone(), session.renderer()?);
        let mut progress = |done| session.progress(&self.path.to_string_lossy(), done);
        let bytes = match &self.product {
            Product::Picture => Render::encoded_still(&self.path, (renderer, scene, &settings), &mut progress).await?,
            Product::Film(turntable) if IS_BROWSER => self.animation((renderer, scene), turntable, progress).await?,
            Product::Film(turntable) => {
                // With a placed camera, a job would leave earrings as they lie in their file, and not as on screen.
                if scene.model().kind() == PieceKind::Earrings {
                    settings.framing.forget_place();
                }
                return session.run_as_named(&self.film(turntable), (subject, &settings)).map(|()| None);
            }
            &Product::Quote(pages) => {
                let inspect = Inspect { outputs: vec![self.path.clone()], pages };
                if !IS_BROWSER {
                    return session
                        .run_as_named(&inspect, (subject, &Inspect::catalogue_look(&settings)))
                        .map(|()| None);
                }
                inspect.encoded(&self.path, (renderer, subject, &settings), &mut progress).await?.value
            }
        };
        session.check_wanted().map(|()| Some(bytes))
    }

    fn film(&self, turntable: &Turntable) -> Render {
        Render { turntable: Some(turntable.clone()), fps: Some(Product::FRAMES_A_SECOND), ..Render::to(&self.path) }
    }

    async fn animation(
        &self,
        (renderer, scene): (&Renderer, &Scene),
        turntable: &Turntable,
        progress: impl Fn(f32),
    ) -> Result<Vec<u8>, Error> {
        let (shot, mut frames) = (renderer.prepare(scene, &self.settings)?, Vec::new());
        for camera in turntable.cameras(scene, &self.settings) {
            progress(frames.len() as f32 / turntable.frames as f32);
            frames.push(shot.picture_async(&camera, drop).await?.into_image());
        }
        let encode = if files::extension(&self.path) == "gif" { animation::gif } else { animation::apng };
        public(BadValue, || encode(&frames, Product::FRAMES_A_SECOND))
    }
}
