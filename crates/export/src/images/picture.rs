//! Picture files.

use crate::output;
use anyhow::{Result, ensure};
use gemcube_core::internal::{PictureInternals, ShotInternals};
use gemcube_core::{Settings, Shot};
use gemcube_model::{Camera, options::Background, wording::setting};
use image::codecs::{jpeg::JpegEncoder, webp::WebPEncoder};
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, RgbaImage};
use std::{io::Cursor, path::Path};

/// High enough that facet edges do not ring.
const JPEG_QUALITY: u8 = 95;
const WIDEST_WEBP: u32 = 16_383;

#[derive(Clone, Copy, Debug)]
pub struct Format(ImageFormat);

impl Format {
    /// The format that a file's name asks for, if it can hold this picture.
    pub fn of(path: &Path, settings: &Settings) -> Result<Self> {
        output::require_extension(path, &["png", "jpg", "jpeg", "webp", "exr"])?;
        let format = ImageFormat::from_path(path)?;
        let loses_alpha = format == ImageFormat::Jpeg && settings.backdrop.background == Background::Transparent;
        ensure!(
            !loses_alpha,
            "JPEG cannot be transparent: write .png or .webp, or choose a {} colour",
            setting("background")
        );
        ensure!(
            format != ImageFormat::WebP || settings.sampling.size.0.max_element() <= WIDEST_WEBP,
            "WebP holds at most {WIDEST_WEBP} pixels a side"
        );
        Ok(Self(format))
    }

    /// Renders and encodes a picture. EXR is linear radiance; the other formats are what the viewer shows.
    pub fn render(self, shot: &Shot, camera: &Camera, progress: &mut dyn FnMut(f32)) -> Result<Vec<u8>> {
        pollster::block_on(self.render_async(shot, camera, progress))
    }

    pub async fn render_async(self, shot: &Shot, camera: &Camera, progress: &mut dyn FnMut(f32)) -> Result<Vec<u8>> {
        self.encode(shot, self.draw_async(shot, camera, progress).await?)
    }

    /// The GPU's part of [`Self::render`].
    pub fn draw(self, shot: &Shot, camera: &Camera, progress: &mut dyn FnMut(f32)) -> Result<DynamicImage> {
        pollster::block_on(self.draw_async(shot, camera, progress))
    }

    async fn draw_async(self, shot: &Shot, camera: &Camera, progress: &mut dyn FnMut(f32)) -> Result<DynamicImage> {
        Ok(match self.0 {
            ImageFormat::OpenExr => shot.linear_picture_async(camera, progress).await?.into_image::<Rgba<f32>>().into(),
            _ => shot.picture_async(camera, progress).await?.into_image::<Rgba<u8>>().into(),
        })
    }

    /// The CPU's part of [`Self::render`].
    pub fn encode(self, shot: &Shot, image: DynamicImage) -> Result<Vec<u8>> {
        let is_opaque = shot.drawing().look().backdrop.background != Background::Transparent;
        let image = if is_opaque && self.0 != ImageFormat::OpenExr { image.into_rgb8().into() } else { image };
        let mut bytes = Cursor::new(Vec::new());
        match self.0 {
            ImageFormat::Jpeg => write_as_srgb(&image, JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?,
            ImageFormat::Png => write_png(&image, &mut bytes)?,
            ImageFormat::WebP => write_as_srgb(&image, WebPEncoder::new_lossless(&mut bytes))?,
            format => image.write_to(&mut bytes, format)?,
        }
        Ok(bytes.into_inner())
    }
}

fn write_png(image: &DynamicImage, bytes: impl std::io::Write) -> Result<()> {
    let mut encoder = png::Encoder::new(bytes, image.width(), image.height());
    encoder.set_color(if image.color().has_alpha() { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.as_bytes())?;
    Ok(writer.finish()?)
}

fn write_as_srgb(image: &DynamicImage, mut encoder: impl ImageEncoder) -> Result<()> {
    let mut profile = moxcms::ColorProfile::new_srgb().encode()?;
    // Fix the ICC header's creation time: the same command must give the same file.
    profile[24..36].copy_from_slice(&[2026u16, 1, 1, 0, 0, 0].map(u16::to_be_bytes).concat());
    // Readers want the ICC header's D50 illuminant exact to the last bit.
    profile[68..80].copy_from_slice(&[0xf6d6u32, 0x10000, 0xd32d].map(u32::to_be_bytes).concat());
    encoder.set_icc_profile(profile)?;
    Ok(encoder.write_image(image.as_bytes(), image.width(), image.height(), image.color().into())?)
}

pub fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}
