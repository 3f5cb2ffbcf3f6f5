//! The saves that take long: a picture, a film, a quote, a listing or a page of what is on screen. A [`Session`] runs
//! and cancels them.

use super::{ShopPage, listing};
use crate::{
    Error, Inspect, QuotePages, Render, Scene, Session, Settings, Subject, Turntable, files, options::PieceKind,
    task::Steps,
};
use gemcube_core::internal::{PictureInternals, SceneInternals, public};
use gemcube_export::images::animation;
use gemcube_model::ErrorKind::BadValue;
use image::RgbaImage;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A browser can neither block, write files nor run `ffmpeg`.
const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// What is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Product {
    /// The picture on screen, at any size.
    Picture,
    /// A loop round the piece, at [`Product::FRAMES_A_SECOND`].
    Film(Turntable),
    /// The quote, with pictures of its own.
    Quote(QuotePages),
    /// A zip of the pictures for a listing, on white.
    Listing,
    /// A zip of the folder for a shop's site.
    Page(ShopPage),
}

impl Product {
    /// A film's rate.
    pub const FRAMES_A_SECOND: u16 = 25;
    /// The extensions of a picture, the usual one first.
    pub const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "tif", "tiff", "exr"];
    /// The extensions of a film.
    pub const FILMS: &[&str] = if IS_BROWSER { &["mp4", "gif", "apng"] } else { &["mp4", "webm", "gif", "apng"] };
    /// The extensions of a quote.
    pub const QUOTES: &[&str] = &["pdf", "png", "svg", "csv"];
    /// The extension of a listing and of a page.
    pub const FOLDERS: &[&str] = &["zip"];
}

/// One file to make. It can be serialised, since a browser makes it in a worker of its own.
#[derive(Serialize, Deserialize)]
pub struct Saving {
    /// The file's name.
    pub path: PathBuf,
    product: Product,
    /// The choices that the file is made with.
    pub settings: Settings,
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
            Product::Listing | Product::Page(_) => files::require_extension(&saving.path, Product::FOLDERS)?,
        }
        Ok(saving)
    }

    /// Makes the file from the scene on screen. Returns the file's bytes, or `None` if a job has written it already.
    /// A browser makes its own `.mp4`, from [`Self::frames`].
    pub async fn make(&self, session: &Session, subject: &Subject, scene: &Scene) -> Result<Option<Vec<u8>>, Error> {
        let (mut settings, renderer) = (self.settings.clone(), session.renderer()?);
        let mut progress = |done| session.progress(&self.path.to_string_lossy(), done);
        let name = crate::batch::Names::of(subject.input()).stem();
        let bytes = match &self.product {
            Product::Picture => Render::encoded_still(&self.path, (renderer, scene, &settings), &mut progress).await?,
            Product::Film(_) if IS_BROWSER => self.animation(session, scene).await?,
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
            Product::Listing => listing::zipped((renderer, subject, &settings), &name, progress).await?,
            Product::Page(page) => page.zipped((renderer, subject, scene), settings, &name, &mut progress).await?,
        };
        session.check_wanted().map(|()| Some(bytes))
    }

    fn film(&self, turntable: &Turntable) -> Render {
        Render { turntable: Some(turntable.clone()), fps: Some(Product::FRAMES_A_SECOND), ..Render::to(&self.path) }
    }

    /// Draws a film's frames, and hands each to `take`. Any other product has none.
    pub async fn frames<E: From<Error>>(
        &self,
        session: &Session,
        scene: &Scene,
        mut take: impl AsyncFnMut(RgbaImage) -> Result<(), E>,
    ) -> Result<(), E> {
        let Product::Film(turntable) = &self.product else { return Ok(()) };
        let shot = session.renderer()?.prepare(scene, &self.settings)?;
        for (done, camera) in turntable.cameras(scene, &self.settings).iter().enumerate() {
            session.progress(&self.path.to_string_lossy(), done as f32 / turntable.frames as f32);
            take(shot.picture_async(camera, drop).await?.into_image()).await?;
        }
        Ok(())
    }

    async fn animation(&self, session: &Session, scene: &Scene) -> Result<Vec<u8>, Error> {
        let mut frames = Vec::new();
        let keep = async |frame| {
            frames.push(frame);
            Ok::<(), Error>(())
        };
        self.frames(session, scene, keep).await?;
        let encode = if files::extension(&self.path) == "gif" { animation::gif } else { animation::apng };
        public(BadValue, || encode(&frames, Product::FRAMES_A_SECOND))
    }
}
