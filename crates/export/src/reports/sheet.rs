//! Labelled pages, drawn as SVG and saved as SVG, PNG or PDF.

use crate::{images::picture, output};
use anyhow::{Context, Result};
use base64::Engine;
use image::RgbaImage;
use resvg::{tiny_skia, usvg};
use std::path::Path;

/// An A4 page, at 150 pixels an inch.
pub(super) const A4: [u32; 2] = [1240, 1754];
pub(super) const MARGIN: u32 = 60;
pub(super) const FAINT: &str = "#555";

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

    /// Adds SVG of our own. Text from a user's file must go through [`Self::text`].
    pub fn svg(&mut self, element: &str) {
        self.elements += element;
        self.elements.push('\n');
    }

    /// Adds text whose baseline starts at `[x, y]`.
    pub fn text(&mut self, [x, y]: [u32; 2], height: u32, ink: &str, text: &str) {
        if !text.is_empty() {
            self.svg(&format!(r#"<text x="{x}" y="{y}" font-size="{height}" fill="{ink}">{}</text>"#, escaped(text)));
        }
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
        self.image(at, image, 1, "optimizeSpeed")
    }

    /// Adds a picture at twice the sheet's resolution, for print.
    pub fn fine_picture(&mut self, at: [u32; 2], image: &RgbaImage) -> Result<()> {
        self.image(at, image, 2, "optimizeQuality")
    }

    fn image(&mut self, [x, y]: [u32; 2], image: &RgbaImage, fineness: u32, rendering: &str) -> Result<()> {
        let (width, height) = (image.width() / fineness, image.height() / fineness);
        let data = base64::prelude::BASE64_STANDARD.encode(picture::png(image)?);
        let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
        self.svg(&format!(r#"<image {place} image-rendering="{rendering}" href="data:image/png;base64,{data}"/>"#));
        Ok(())
    }

    /// Encodes as SVG or PDF by the file's extension, and otherwise as PNG. In SVG and PNG, the pages
    /// lie one under the other.
    pub fn encoded_for(&self, path: &Path) -> Result<Vec<u8>> {
        let pages: Vec<&String> = self.earlier_pages.iter().chain([&self.elements]).collect();
        let whole = self.document(&pages);
        let tree = |svg: &str| usvg::Tree::from_str(svg, &with_fonts_for(svg));
        match output::extension(path).as_str() {
            "svg" => Ok(whole.into()),
            "pdf" => super::pdf::encoded(
                &pages.chunks(1).map(|page| tree(&self.document(page))).collect::<Result<Vec<_>, _>>()?,
            ),
            _ => {
                let pixels = tiny_skia::Pixmap::new(self.size[0], self.size[1] * pages.len() as u32);
                let mut pixels = pixels.context("the sheet is too large")?;
                resvg::render(&tree(&whole)?, Default::default(), &mut pixels.as_mut());
                Ok(pixels.encode_png()?)
            }
        }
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
    options.fontdb_mut().load_font_data(epaint_default_fonts::UBUNTU_LIGHT.into());
    crate::fonts::for_missing_letters(svg).into_iter().for_each(|font| options.fontdb_mut().load_font_data(font.bytes));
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

/// Wraps text into lines of about `letters` characters. There is always at least one line.
pub(super) fn wrapped(text: &str, letters: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_whitespace().map(|word| shortened(word, letters)) {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = word,
            Some(line) if line.chars().count() + word.chars().count() < letters => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines
}
