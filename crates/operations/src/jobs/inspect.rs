//! Quoting: what an input holds, what it weighs, and why each part is a stone or not.

use super::{Contents, Quote};
use crate::{
    Error, Noted, Overrides, Settings, Subject,
    options::{Setting, Size, Stage, View},
    task::{Steps, Task},
};
use anyhow::Result;
use gemcube_core::internal::{PictureInternals, SceneInternals, public};
use gemcube_export::{output, reports::quote};
use gemcube_measure::price::{Price, PriceList};
use gemcube_model::ErrorKind::BadFile;
use image::RgbaImage;
use std::{
    fmt,
    path::{Path, PathBuf},
};

const USUAL_VIEWS: [View; 3] = [View::Hero, View::Top, View::Front];

/// An operation that quotes a piece, and lists its contents. By default it writes no file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspect {
    /// Where to write the quote: as .csv, or as one page with pictures (.pdf, .png or .svg).
    pub outputs: Vec<PathBuf>,
}

/// What [`Inspect`] has found. Its `Display` is the quote, for people.
#[derive(serde::Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The input, as it was named.
    pub input: String,
    /// The `sku` cell, if the input is a row of a list that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sku: Option<String>,
    /// The stones, the metal's weights and the ring's size.
    #[serde(flatten)]
    pub quote: Quote,
    /// The shapes and the parts.
    #[serde(flatten)]
    pub contents: Contents,
}

/// Quotes a piece: its stones, the metal's weights and the ring's size. With the `prices` setting it has a price
/// too.
pub fn quote(subject: &Subject, settings: &Settings) -> Result<Noted<Quote>, Error> {
    // Rounding splits triangles, which would move the points that a bore is fitted to.
    let mut as_cast = settings.clone();
    as_cast.reading.round_edges = 0.0;
    let Noted { value: scene, notes } = crate::open(subject, &as_cast)?;
    let list =
        settings.sale.prices.as_ref().map(|path| public(BadFile, || PriceList::read(path.as_ref()))).transpose()?;
    let mut quote = Quote::of(scene.model(), &settings.materials);
    quote.price = list.map(|list| Price::of(&quote, settings, &list));
    let of_price = quote.price.iter().flat_map(|price| price.notes.clone()).collect();
    let notes = [quote.caveats.clone(), of_price, notes].concat();
    Ok(Noted::new(quote, notes))
}

/// A summary of one part, with the settings applied.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the others are as in `Part`")]
pub struct PartSummary {
    pub number: usize,
    pub name: String,
    pub is_stone: bool,
    /// The name of the gem that the stone is weighed as, or `None` if the part is not a stone.
    pub gem: Option<&'static str>,
    pub reason: String,
}

/// Lists a subject's parts, in the order of their numbers. Nothing is measured, so the call is quick.
pub fn parts(subject: &Subject, settings: &Settings) -> Result<Noted<Vec<PartSummary>>, Error> {
    let Noted { value: scene, notes } = crate::open(subject, settings)?;
    let mut gems = vec![None; scene.model().parts.len()];
    let optics = gemcube_model::stone_optics(scene.model(), &settings.materials);
    scene.model().stones.iter().zip(optics).for_each(|(stone, own)| gems[stone.part] = Some(own.weighed_as.name));
    let summary = |(part, gem): (crate::Part, _)| PartSummary {
        number: part.number(),
        name: part.name().into(),
        is_stone: part.is_stone(),
        gem,
        reason: part.reason().into(),
    };
    Ok(Noted::new(scene.parts().into_iter().zip(gems).map(summary).collect(), notes))
}

impl Inspect {
    fn has_pictures(&self) -> bool {
        self.outputs.iter().any(|path| output::extension(path) != "csv")
    }
}

impl Steps for Inspect {
    type Report = Inspection;

    fn defaults(&self, chosen: &Overrides, settings: &mut Settings) {
        if chosen.preset().is_none() {
            *settings = Settings::preset("catalogue").unwrap_or_default();
            (settings.framing.view, settings.framing.margin) = (USUAL_VIEWS.into(), 0.05);
        }
    }

    fn adjust(&self, _: &Path, settings: &mut Settings) {
        if !self.has_pictures() {
            settings.reading.round_edges = 0.0;
        }
    }

    fn uses(&self, setting: &Setting) -> bool {
        matches!(setting.stage, Stage::Reading | Stage::Cut | Stage::Materials)
            || self.has_pictures() && setting.key != "size"
    }

    fn uses_of_sale(&self, key: &str) -> bool {
        key == "prices" || self.has_pictures()
    }

    fn draws_other_pictures_with(&self, key: &str) -> bool {
        ["view", "margin"].contains(&key)
    }

    fn patterns(&self, _: &Settings) -> Result<Vec<PathBuf>> {
        self.outputs.iter().try_for_each(|path| output::require_extension(path, &["csv", "pdf", "png", "svg"]))?;
        Ok(self.outputs.clone())
    }

    fn work(&self, task: &mut Task) -> Result<Inspection> {
        let Noted { value: quote, notes } = self::quote(task.subject, task.settings)?;
        // A customer reads the quote, so its caveats leave out the notes on settings that had no effect.
        let caveats = Noted::new((), [&quote.caveats, task.scene.notes()].concat()).notes;
        let name = task.subject.input().file_name().unwrap_or_default().to_string_lossy();
        let name = task.names.sku.clone().unwrap_or(name.into());
        let (mut files, mut page) = (output::Together::default(), None);
        for path in task.outputs {
            let bytes = match (output::extension(path).as_str(), &page) {
                ("csv", _) => quote::csv(&name, &quote, &caveats)?,
                (_, None) => page.insert(quote::sheet(&name, &quote, &caveats, &pictures(task)?)?).encoded_for(path)?,
                (_, Some(page)) => page.encoded_for(path)?,
            };
            files.add(path, &bytes)?;
        }
        task.commit(files)?;
        task.notes = notes;
        Ok(Inspection {
            input: task.input(),
            sku: task.names.sku.clone(),
            quote,
            contents: Contents::new(&task.scene, task.settings),
        })
    }
}

/// Renders the quote's three pictures: the settings' views first, and then the usual ones to fill up.
fn pictures(task: &Task) -> Result<Vec<RgbaImage>> {
    let mut settings = task.settings.clone();
    settings.sampling.size = Size::new(2 * quote::PICTURE_SIDE, 2 * quote::PICTURE_SIDE);
    let shot = task.session.renderer()?.prepare(&task.scene, &settings)?;
    let own = settings.framing.view.clone();
    let others = USUAL_VIEWS.into_iter().filter(|view| !own.contains(view));
    let picture = |(number, view): (usize, View)| {
        // Only the first picture keeps any place or angles that the settings give the camera.
        let settings = if number == 0 {
            settings.clone()
        } else {
            Overrides::default().with("view", view)?.over(settings.clone())?
        };
        Ok(shot.picture(&task.scene.camera(&settings), drop)?.into_image())
    };
    own.iter().copied().chain(others).take(USUAL_VIEWS.len()).enumerate().map(picture).collect()
}

impl fmt::Display for Inspection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", quote::text(&self.quote))?;
        if !self.contents.variants.is_empty() {
            writeln!(out, "\nvariants: {:?}", self.contents.variants)?;
        }
        write!(out, "\n{}", self.contents.counts())
    }
}
