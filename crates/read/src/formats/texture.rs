//! Decodes textures and backdrops, within a memory budget.

use anyhow::{Context, Result, ensure};
use image::{ImageReader, RgbaImage};
use std::io::Cursor;
use std::sync::Arc;

/// Larger textures are scaled down until their longest side is this.
pub(super) const LONGEST_SIDE: u32 = 4096;
const MAX_PIXELS: u64 = 256 << 20;

pub fn open_picture(path: &std::path::Path) -> Result<Arc<RgbaImage>> {
    let picture = crate::file::read(path).and_then(|bytes| TextureBudget::default().decode(&bytes));
    picture.with_context(|| format!("cannot open the picture {}", path.display()))
}

#[derive(Default)]
pub(super) struct TextureBudget {
    pixels: u64,
}

impl TextureBudget {
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Arc<RgbaImage>> {
        let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let (width, height) = reader()?.into_dimensions()?;
        let pixels = u64::from(width) * u64::from(height);
        ensure!(pixels > 0, "the image is empty");
        ensure!(self.pixels + pixels <= MAX_PIXELS, "the textures are past the limit of {MAX_PIXELS} pixels");
        self.pixels += pixels;
        let image = reader()?.decode()?;
        let fits = width.max(height) <= LONGEST_SIDE;
        Ok(Arc::new(if fits { image } else { image.thumbnail(LONGEST_SIDE, LONGEST_SIDE) }.into_rgba8()))
    }
}
