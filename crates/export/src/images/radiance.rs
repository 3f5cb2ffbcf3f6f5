//! Linear pictures, in the plainest forms of EXR and HDR, which every engine's own loader reads.

use anyhow::Result;
use exr::prelude::{Blocks, Compression, Encoding, Image, LineOrder, SpecificChannels, Vec2, WritableImage};
use image::{ImageFormat, Rgb32FImage, Rgba32FImage};
use std::io::Cursor;

/// 32-bit floats in run-length coded lines: some loaders know no tiles, and others fetch a script to inflate.
pub fn exr(picture: &Rgba32FImage) -> Result<Vec<u8>> {
    let encoding =
        Encoding { compression: Compression::RLE, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };
    let channels =
        SpecificChannels::rgba(|Vec2(x, y)| <(f32, f32, f32, f32)>::from(picture.get_pixel(x as u32, y as u32).0));
    let (size, mut bytes) = ((picture.width() as usize, picture.height() as usize), Cursor::new(Vec::new()));
    Image::from_encoded_channels(size, encoding, channels).write().non_parallel().to_buffered(&mut bytes)?;
    Ok(bytes.into_inner())
}

pub fn hdr(picture: &Rgb32FImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Hdr)?;
    Ok(bytes.into_inner())
}
