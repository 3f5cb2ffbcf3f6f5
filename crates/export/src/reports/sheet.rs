//! Labelled pages, drawn as SVG and saved as SVG, PNG or PDF.

pub(super) use crate::fonts::text_width;
use crate::{images::picture, output};
use anyhow::{Context, Result};
use base64::Engine;
use glam::{DVec2, UVec2};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};
use std::path::Path;

/// An A4 page, at 150 pixels an inch.
pub(super) const A4: [u32; 2] = [1240, 1754];
pub(super) const MARGIN: u32 = 60;
pub(super) const FAINT: &str = "#555";

/// How text is written.
#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub height: f64,
    pub ink: &'a str,
    pub anchor: Anchor,
    /// Whether the text runs up the page.
    pub is_turned: bool,
}

/// Which point of a text's baseline is placed.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl<'a> Pen<'a> {
    pub const fn new(height: f64, ink: &'a str) -> Self {
        Self { height, ink, anchor: Anchor::Start, is_turned: false }
    }
}

pub struct Sheet {
    size: [u32; 2],
    paper: &'static str,
    /// The SVG elements of the current page.
    elements: String,
    earlier_pages: Vec<String>,
}

impl Sheet {
    /// An empty sheet. `paper`, like every colour here, is a CSS colour.
    pub fn new(size: [u32; 2], paper: &'static str) -> Self {
        Self { size, paper, elements: String::new(), earlier_pages: Vec::new() }
    }

    pub fn turn_page(&mut self) {
        self.earlier_pages.push(std::mem::take(&mut self.elements));
    }

    pub fn page_count(&self) -> usize {
        self.earlier_pages.len() + 1
    }

    /// Adds to a page that may have been turned already, counted from 0.
    pub fn on_page(&mut self, number: usize, draw: impl FnOnce(&mut Self)) {
        let mut added = Self::new(self.size, self.paper);
        draw(&mut added);
        *self.earlier_pages.get_mut(number).unwrap_or(&mut self.elements) += &added.elements;
    }

    /// Adds SVG of our own. Text from a user's file must go through [`Self::text`].
    pub fn svg(&mut self, element: &str) {
        self.elements += element;
        self.elements.push('\n');
    }

    /// Adds text whose baseline starts at `[x, y]`.
    pub fn text(&mut self, [x, y]: [u32; 2], height: u32, ink: &str, text: &str) {
        self.write(DVec2::new(x.into(), y.into()), Pen::new(height.into(), ink), text);
    }

    pub fn write(&mut self, DVec2 { x, y }: DVec2, Pen { height, ink, anchor, is_turned }: Pen, text: &str) {
        let turn = if is_turned { format!(r#" transform="rotate(-90 {x:.1} {y:.1})""#) } else { String::new() };
        let style = format!(r#"font-size="{height:.1}" fill="{ink}" text-anchor="{anchor}"{turn}"#);
        if !text.is_empty() {
            self.svg(&format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#, escaped(text)));
        }
    }

    pub fn line(&mut self, [from, to]: [DVec2; 2], ink: &str, width: f64) {
        let path = format!("M{:.2} {:.2}L{:.2} {:.2}", from.x, from.y, to.x, to.y);
        self.svg(&format!(r#"<path d="{path}" stroke="{ink}" stroke-width="{width:.2}"/>"#));
    }

    /// A legend's entry: a patch of colour, and its meaning.
    pub fn key(&mut self, [x, y]: [u32; 2], colour: &str, text: &str) {
        self.svg(&format!(r#"<rect x="{x}" y="{}" width="14" height="14" fill="{colour}"/>"#, y - 13));
        self.text([x + 21, y], 16, "black", text);
    }

    /// Adds a whole SVG document of our own, with its top left corner at `[x, y]`.
    pub fn placed(&mut self, [x, y]: [u32; 2], svg: &str) {
        self.svg(&format!(r#"<g transform="translate({x} {y})">{svg}</g>"#));
    }

    /// Adds a picture pixel for pixel, with its top left corner at `at`.
    pub fn picture(&mut self, at: [u32; 2], image: &RgbaImage) -> Result<()> {
        self.image(UVec2::from(at).as_dvec2(), UVec2::from(image.dimensions()).as_dvec2(), image, "optimizeSpeed")
    }

    /// Adds a picture at twice the sheet's resolution, for print.
    pub fn fine_picture(&mut self, at: [u32; 2], image: &RgbaImage) -> Result<()> {
        self.fitted_picture(UVec2::from(at).as_dvec2(), UVec2::from(image.dimensions()).as_dvec2() / 2.0, image)
    }

    pub fn fitted_picture(&mut self, at: DVec2, size: DVec2, image: &RgbaImage) -> Result<()> {
        self.image(at, size, image, "optimizeQuality")
    }

    fn image(&mut self, at: DVec2, size: DVec2, image: &RgbaImage, rendering: &str) -> Result<()> {
        let data = base64::prelude::BASE64_STANDARD.encode(picture::png(image)?);
        let place = format!(r#"x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}""#, at.x, at.y, size.x, size.y);
        self.svg(&format!(r#"<image {place} image-rendering="{rendering}" href="data:image/png;base64,{data}"/>"#));
        Ok(())
    }

    /// Encodes as SVG or PDF by the file's extension, and otherwise as PNG. In SVG and PNG, the pages
    /// lie one under the other.
    pub fn encoded_for(&self, path: &Path) -> Result<Vec<u8>> {
        match output::extension(path).as_str() {
            "svg" => Ok(self.document(&self.pages()).into()),
            "pdf" => {
                super::pdf::encoded(&self.pages().chunks(1).map(|page| self.tree(page)).collect::<Result<Vec<_>>>()?)
            }
            _ => picture::png(&self.pixels()?),
        }
    }

    /// The pages as one picture, one under the other.
    pub fn pixels(&self) -> Result<RgbaImage> {
        let (width, height) = (self.size[0], self.size[1] * self.page_count() as u32);
        let mut pixels = tiny_skia::Pixmap::new(width, height).context("the sheet is too large")?;
        resvg::render(&self.tree(&self.pages())?, Default::default(), &mut pixels.as_mut());
        let straight = pixels.pixels().iter().map(|pixel| pixel.demultiply());
        let channels = straight.flat_map(|own| [own.red(), own.green(), own.blue(), own.alpha()]);
        RgbaImage::from_raw(width, height, channels.collect()).context("the sheet is too large")
    }

    fn pages(&self) -> Vec<&String> {
        self.earlier_pages.iter().chain([&self.elements]).collect()
    }

    fn tree(&self, pages: &[&String]) -> Result<usvg::Tree> {
        let svg = self.document(pages);
        Ok(usvg::Tree::from_str(&svg, &with_fonts_for(&svg))?)
    }

    fn document(&self, pages: &[&String]) -> String {
        let Self { size: [width, each], paper, .. } = self;
        let placed =
            |(page, number): (&&String, u32)| format!("<g transform=\"translate(0 {})\">\n{page}</g>\n", number * each);
        let (height, elements) = (each * pages.len() as u32, pages.iter().zip(0..).map(placed).collect::<String>());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="Ubuntu, sans-serif">
<rect width="100%" height="100%" fill="{paper}"/>
{elements}</svg>
"#
        )
    }
}

/// Uses the embedded font, so that a sheet looks the same on a server with no fonts. System fonts cover other scripts.
fn with_fonts_for(svg: &str) -> usvg::Options<'static> {
    let select_font =
        Box::new(|_: &_, fonts: &mut std::sync::Arc<usvg::fontdb::Database>| fonts.faces().next().map(|face| face.id));
    let mut options =
        usvg::Options { font_resolver: usvg::FontResolver { select_font, ..Default::default() }, ..Default::default() };
    crate::fonts::for_sheet(svg).into_iter().for_each(|font| options.fontdb_mut().load_font_data(font));
    options
}

/// Escapes text for XML's content and attributes.
pub fn escaped(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

pub(super) fn shortened(text: &str, letters: usize) -> String {
    text.char_indices().nth(letters).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
