//! Frames as a GIF or an APNG that loops for ever.

use anyhow::{Context, Result};
use image::RgbaImage;

/// Enough pixels to learn a palette from.
const PALETTE_SAMPLES: usize = 400_000;
/// Two reserved palette entries: the background (the top left pixel's colour), and transparency.
const CORNER: u8 = 254;
const CLEAR: u8 = 255;

pub fn apng(frames: &[RgbaImage], frames_a_second: u16) -> Result<Vec<u8>> {
    let (width, height) = frames.first().context("there are no frames")?.dimensions();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_animated(frames.len() as u32, 0)?;
    encoder.set_frame_delay(1, frames_a_second)?;
    let mut writer = encoder.write_header()?;
    frames.iter().try_for_each(|frame| writer.write_image_data(frame))?;
    writer.finish()?;
    Ok(bytes)
}

/// Encodes a GIF. All frames share one palette, so that colours do not flicker, and the palette holds the
/// background's colour exactly.
pub fn gif(frames: &[RgbaImage], frames_a_second: u16) -> Result<Vec<u8>> {
    let first = frames.first().context("there are no frames")?;
    let (width, height, corner) = (first.width().try_into()?, first.height().try_into()?, *first.get_pixel(0, 0));
    let step = (frames.len() * first.len() / 4 / PALETTE_SAMPLES) | 1;
    let subject = frames.iter().flat_map(|frame| frame.pixels()).step_by(step).filter(|&&pixel| pixel != corner);
    let samples: Vec<u8> = subject.chain([&corner]).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    let learnt = color_quant::NeuQuant::new(2, CORNER.into(), &samples);
    let palette = [&learnt.color_map_rgb(), &corner.0[..3], &[0; 3]].concat();
    let index = |pixel: &image::Rgba<u8>| match pixel.0 {
        [.., ..128] => CLEAR,
        _ if *pixel == corner => CORNER,
        [red, green, blue, _] => learnt.index_of(&[red, green, blue, 255]) as u8,
    };

    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for frame in frames {
        let indices: Vec<u8> = frame.pixels().map(index).collect();
        let transparent = indices.contains(&CLEAR).then_some(CLEAR);
        // A GIF's delay is in hundredths of a second.
        let delay = (100.0 / f32::from(frames_a_second)).round() as u16;
        let frame = gif::Frame::from_indexed_pixels(width, height, indices, transparent);
        encoder.write_frame(&gif::Frame { delay, dispose: gif::DisposalMethod::Background, ..frame })?;
    }
    Ok(encoder.into_inner()?)
}
