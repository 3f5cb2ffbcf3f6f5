//! Quoting: what an input holds, what it weighs, and why each part is a stone or not.

use super::{Contents, Quote, QuotePages, quote_files::QuoteFiles};
use crate::{
    Error, Noted, Overrides, Scene, Settings, Subject, files,
    options::{Setting, Stage},
    task::{Steps, Task},
};
use anyhow::Result;
use gemcube_core::internal::{SceneInternals, public};
use gemcube_export::{output, reports::quote};
use gemcube_measure::price::{Price, PriceList};
use gemcube_model::ErrorKind::BadFile;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// An operation that quotes a piece, and lists its contents. By default it writes no file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspect {
    /// Where to write the quote: as .csv, or as pages (.pdf, .png or .svg).
    pub outputs: Vec<PathBuf>,
    /// Which pages those files hold.
    pub pages: QuotePages,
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
    Ok(quoted(subject, settings)?.0)
}

/// The quote, and the scene that it measures.
pub(super) fn quoted(subject: &Subject, settings: &Settings) -> Result<(Noted<Quote>, Scene), Error> {
    // Rounding splits triangles, which would move the points that a bore is fitted to.
    let mut as_cast = settings.clone();
    as_cast.reading.round_edges = 0.0;
    let Noted { value: scene, notes } = crate::open(subject, &as_cast)?;
    let list =
        settings.sale.prices.as_ref().map(|path| public(BadFile, || PriceList::read(path.as_ref()))).transpose()?;
    let mut quote = Quote::of(scene.model(), &settings.materials);
    settings.reading.ring_size.iter().for_each(|ordered| quote.check_size(ordered));
    quote.price = list.map(|list| Price::of(&quote, settings, &list));
    let of_price = quote.price.iter().flat_map(|price| price.notes.clone()).collect();
    let notes = [quote.caveats.clone(), of_price, notes].concat();
    Ok((Noted::new(quote, notes), scene))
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
    fn has_pages(&self) -> bool {
        self.outputs.iter().any(|path| output::extension(path) != "csv")
    }

    fn has_pictures(&self) -> bool {
        self.has_pages() && self.pages != QuotePages::Bench
    }
}

impl Steps for Inspect {
    type Report = Inspection;

    fn defaults(&self, chosen: &Overrides, settings: &mut Settings) {
        // A saved look is the counter's, and seldom suits white paper.
        if chosen.preset().is_none_or(|name| files::is_file(name.as_ref())) {
            *settings = Self::catalogue_look(settings);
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
        key == "prices" || self.has_pages()
    }

    fn draws_other_pictures_with(&self, key: &str) -> bool {
        ["view", "margin"].contains(&key)
    }

    fn patterns(&self, settings: &Settings) -> Result<Vec<PathBuf>> {
        self.outputs.iter().try_for_each(|path| Self::check(path, settings))?;
        Ok(self.outputs.clone())
    }

    fn work(&self, task: &mut Task) -> Result<Inspection> {
        let quoted = QuoteFiles::new(task.subject, task.settings, task.names.sku.as_deref())?;
        task.has_read(quoted.logo());
        let draw = || {
            let mut progress = |done| task.session.progress("the quote's pictures", done);
            pollster::block_on(quoted.artwork(task.session.renderer()?, &mut progress))
        };
        let artwork = self.has_pictures().then(draw).transpose()?;
        let sheet = self.has_pages().then(|| quoted.sheet(artwork.as_ref(), self.pages)).transpose()?;
        let mut files = output::Together::default();
        for path in task.outputs {
            let sheet = sheet.as_ref().filter(|_| output::extension(path) != "csv");
            files.add(path, &sheet.map_or_else(|| quoted.csv(), |sheet| sheet.encoded_for(path))?)?;
        }
        task.commit(files)?;
        task.notes = quoted.quote.notes;
        Ok(Inspection {
            input: task.input(),
            sku: task.names.sku.clone(),
            quote: quoted.quote.value,
            contents: Contents::new(&task.scene, task.settings),
        })
    }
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
