//! A quote as a file: a spreadsheet, or pages for the customer and the bench.

use super::{Inspect, Quote, dimensions, inspect::quoted};
use crate::{
    Error, Noted, Overrides, Renderer, Settings, Subject,
    options::{Size, View},
};
use anyhow::{Context, Result};
use gemcube_core::internal::{PictureInternals, SceneInternals, public};
use gemcube_export::{
    output,
    reports::{
        quote::{self, Artwork, PICTURE_SIDES, Pages},
        sheet::Sheet,
    },
};
use gemcube_model::{ErrorKind::BadValue, options::PieceKind};
use image::RgbaImage;
use std::path::{Path, PathBuf};

/// Which of a quote's pages a file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum QuotePages {
    /// The customer's pages, and then the bench's.
    #[default]
    Both,
    /// The pages with the pictures and the price.
    Customer,
    /// The pages with the drawings and the stone map. They need no GPU.
    Bench,
}

/// A subject that has been quoted, and all that its files are made from.
pub(super) struct QuoteFiles<'a> {
    pub subject: &'a Subject,
    pub settings: &'a Settings,
    pub sku: Option<&'a str>,
    pub quote: Noted<Quote>,
    /// The scene that was measured.
    as_cast: crate::Scene,
}

impl<'a> QuoteFiles<'a> {
    pub fn new(subject: &'a Subject, settings: &'a Settings, sku: Option<&'a str>) -> Result<Self, Error> {
        let (quote, as_cast) = quoted(subject, settings)?;
        Ok(Self { subject, settings, sku, quote, as_cast })
    }

    /// The quote's notes, less those on settings that had no effect.
    fn caveats(&self) -> Vec<String> {
        let Quote { caveats, price, .. } = &self.quote.value;
        let of_price = price.iter().flat_map(|price| &price.notes);
        Noted::new((), caveats.iter().chain(of_price).chain(self.as_cast.notes()).cloned()).notes
    }

    fn file_name(&self) -> String {
        self.subject.input().file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        quote::csv(self.sku.unwrap_or(&self.file_name()), &self.quote.value, &self.caveats())
    }

    pub fn logo(&self) -> Option<&PathBuf> {
        self.quote.value.price.as_ref()?.shop.logo.as_ref()
    }

    /// Opens the logo, and renders the pictures. A bad logo fails before the long work.
    pub async fn artwork(&self, renderer: &Renderer, progress: &mut dyn FnMut(f32)) -> Result<Artwork> {
        let logo = self.logo().map(|path| gemcube_read::open_picture(path)).transpose();
        let logo = logo.context("the price list's logo must be a PNG, a JPEG or a WebP")?;
        let scene = self.subject.scene(self.settings)?;
        Ok(Artwork { logo, views: pictures((renderer, &scene, self.settings), progress).await? })
    }

    /// The customer's pages are drawn if their `artwork` is given.
    pub fn sheet(&self, artwork: Option<&Artwork>, pages: QuotePages) -> Result<Sheet> {
        let Self { settings, sku, quote: Noted { value: quote, .. }, as_cast, .. } = self;
        Pages {
            file_name: &self.file_name(),
            sku: *sku,
            quote,
            scene: as_cast.model(),
            settings,
            notes: &self.caveats(),
        }
        .sheet(artwork, pages != QuotePages::Customer)
    }
}

/// The three views that tell most of a piece.
pub(crate) fn usual_views(scene: &crate::Scene) -> [View; 3] {
    // From the top, what hangs is a thin line.
    let second = match scene.model().kind() {
        PieceKind::Necklace => View::Leaning,
        PieceKind::Pendant | PieceKind::Earrings => View::Side,
        _ => View::Top,
    };
    [View::Hero, second, View::Front]
}

/// Renders the customer's three pictures: the settings' views first, and then the usual ones to fill up.
async fn pictures(
    (renderer, scene, settings): (&Renderer, &crate::Scene, &Settings),
    progress: &mut dyn FnMut(f32),
) -> Result<Vec<RgbaImage>> {
    let (own, usual) = (&settings.framing.view, usual_views(scene));
    let views = own.iter().copied().chain(usual.into_iter().filter(|view| !own.contains(view)));
    let (mut pictures, all, mut before) = (Vec::new(), PICTURE_SIDES.iter().map(|side| side * side).sum::<u32>(), 0);
    for (view, side) in views.zip(PICTURE_SIDES) {
        // Only the first picture keeps any place or angles that the settings give the camera.
        let mut settings = match pictures[..] {
            [] => settings.clone(),
            _ => Overrides::default().with("view", view)?.over(settings.clone())?,
        };
        settings.sampling.size = Size::new(side, side);
        let (shot, camera) = (renderer.prepare(scene, &settings)?, scene.camera(&settings));
        let share = |done: f32| progress((before as f32 + done * (side * side) as f32) / all as f32);
        let picture: RgbaImage = shot.picture_async(&camera, share).await?.into_image();
        pictures.push(dimensions::marked(picture.into(), scene, &settings, &camera)?.into_rgba8());
        before += side * side;
    }
    Ok(pictures)
}

impl Inspect {
    /// The settings of a quote's pictures: the piece and the sale of `own`, in the catalogue's light and views.
    pub fn catalogue_look(own: &Settings) -> Settings {
        let mut settings = Settings::preset("catalogue").unwrap_or_default().with_piece_of(own);
        (settings.framing.margin, settings.sampling.samples) = (0.05, own.sampling.samples);
        settings.tracing.surroundings = own.tracing.surroundings;
        settings
    }

    /// Makes a quote's file in memory, in the format that `name` picks, for a browser, which can neither block nor
    /// write files. The pictures take the [`Self::catalogue_look`] of the settings.
    pub async fn encoded(
        &self,
        name: &Path,
        (renderer, subject, settings): (&Renderer, &Subject, &Settings),
        progress: &mut dyn FnMut(f32),
    ) -> Result<Noted<Vec<u8>>, Error> {
        let settings = Self::catalogue_look(settings);
        let encoded = async {
            Self::check(name, &settings)?;
            let files = QuoteFiles::new(subject, &settings, None)?;
            if output::extension(name) == "csv" {
                return Ok(Noted::new(files.csv()?, files.quote.notes));
            }
            let mut drawn = None;
            if self.pages != QuotePages::Bench {
                drawn = Some(files.artwork(renderer, progress).await?);
            }
            Ok(Noted::new(files.sheet(drawn.as_ref(), self.pages)?.encoded_for(name)?, files.quote.notes))
        };
        let encoded = encoded.await;
        public(BadValue, || encoded)
    }

    /// Refuses a format that no quote has, and a date that is none.
    pub(super) fn check(name: &Path, settings: &Settings) -> Result<()> {
        output::require_extension(name, &["csv", "pdf", "png", "svg"])?;
        quote::stated_date(&settings.sale).map(drop)
    }
}
