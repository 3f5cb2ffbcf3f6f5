//! Picture files.

use super::passes;
use crate::output;
use anyhow::{Result, ensure};
use gemcube_core::internal::PictureInternals;
use gemcube_core::{Settings, Shot};
use gemcube_model::{
    Camera,
    options::{Background, Pass},
    wording::setting,
};
use image::codecs::{jpeg::JpegEncoder, tiff::TiffEncoder, webp::WebPEncoder};
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, Rgba32FImage, RgbaImage};
use std::{io::Cursor, path::Path};
use tiff::encoder::{
    TiffValue,
    colortype::{ColorType, RGBA8, RGBA16},
};
use tiff::tags::{ExtraSamples, Tag};

/// High enough that facet edges do not ring.
const JPEG_QUALITY: u8 = 95;
const WIDEST_WEBP: u32 = 16_383;

#[derive(Clone, Copy, Debug)]
pub struct Format {
    file: ImageFormat,
    /// Whether a channel has 16 bits, and not 8.
    is_deep: bool,
    is_opaque: bool,
}

impl Format {
    /// The format that a file's name asks for, if it can hold this picture.
    pub fn of(path: &Path, settings: &Settings) -> Result<Self> {
        output::require_extension(path, &["png", "jpg", "jpeg", "webp", "tif", "tiff", "exr"])?;
        let format = ImageFormat::from_path(path)?;
        let is_opaque = settings.backdrop.background != Background::Transparent || settings.backdrop.backdrop.is_some();
        ensure!(
            is_opaque || format != ImageFormat::Jpeg,
            "JPEG cannot be transparent: write .png or .webp, or choose a {} colour",
            setting("background")
        );
        ensure!(
            format != ImageFormat::WebP || settings.sampling.size.0.max_element() <= WIDEST_WEBP,
            "WebP holds at most {WIDEST_WEBP} pixels a side"
        );
        Ok(Self { file: format, is_deep: false, is_opaque })
    }

    /// This format with 8 or 16 bits a channel, if that is chosen.
    pub fn with_bits(self, bits: Option<u8>) -> Result<Self> {
        let (key, is_deep) = (setting("bit-depth"), bits == Some(16));
        ensure!(matches!(bits, None | Some(8 | 16)), "{key} is 8 or 16");
        ensure!(bits.is_none() || !self.is_linear(), "an .exr holds floats: leave {key} out");
        let can_be_deep = [ImageFormat::Png, ImageFormat::Tiff].contains(&self.file);
        ensure!(!is_deep || can_be_deep, "only .png and .tif hold 16 bits: write one of them, or leave {key} out");
        Ok(Self { is_deep, ..self })
    }

    pub fn is_linear(self) -> bool {
        self.file == ImageFormat::OpenExr
    }

    /// Renders and encodes a picture. EXR is linear radiance; the other formats are what the viewer shows.
    pub fn render(self, shot: &Shot, camera: &Camera, progress: &mut dyn FnMut(f32)) -> Result<Vec<u8>> {
        self.encode(self.draw(shot, camera, progress)?)
    }

    /// The GPU's part of [`Self::render`].
    pub fn draw(self, shot: &Shot, camera: &Camera, progress: &mut dyn FnMut(f32)) -> Result<DynamicImage> {
        pollster::block_on(self.draw_async(shot, camera, progress))
    }

    pub async fn draw_async(self, shot: &Shot, camera: &Camera, progress: &mut dyn FnMut(f32)) -> Result<DynamicImage> {
        Ok(match self.file {
            _ if self.is_deep => shot.deep_picture(camera, progress)?.into_image::<Rgba<u16>>().into(),
            ImageFormat::OpenExr => shot.linear_picture_async(camera, progress).await?.into_image::<Rgba<f32>>().into(),
            _ => shot.picture_async(camera, progress).await?.into_image::<Rgba<u8>>().into(),
        })
    }

    /// The CPU's part of [`Self::render`].
    pub fn encode(self, image: DynamicImage) -> Result<Vec<u8>> {
        let image = match image {
            DynamicImage::ImageRgba8(_) if self.is_opaque => image.into_rgb8().into(),
            DynamicImage::ImageRgba16(_) if self.is_opaque => image.into_rgb16().into(),
            _ => image,
        };
        self.write(&image, true)
    }

    /// A pass as a file of its own. An EXR holds its values as they are, and any other format from black to white.
    pub fn encode_pass(self, pass: &Pass, values: Rgba32FImage) -> Result<Vec<u8>> {
        let image = match (self.is_linear(), self.is_deep, *pass == Pass::Normals) {
            (true, ..) => values.into(),
            (_, false, false) if self.file != ImageFormat::WebP => passes::shown(pass, values).into_luma8().into(),
            (_, false, _) => passes::shown(pass, values).into_rgb8().into(),
            (_, true, false) => passes::shown(pass, values).into_luma16().into(),
            (_, true, true) => passes::shown(pass, values).into_rgb16().into(),
        };
        self.write(&image, false)
    }

    /// A pass is data, and so gets no colour space.
    fn write(self, image: &DynamicImage, is_srgb: bool) -> Result<Vec<u8>> {
        let mut bytes = Cursor::new(Vec::new());
        match self.file {
            ImageFormat::Jpeg => write_with(image, is_srgb, JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?,
            ImageFormat::Png => write_png(image, is_srgb, &mut bytes)?,
            ImageFormat::WebP => write_with(image, is_srgb, WebPEncoder::new_lossless(&mut bytes))?,
            ImageFormat::Tiff => match image {
                DynamicImage::ImageRgba8(own) => write_tiff_with_alpha::<RGBA8>(own.dimensions(), own, &mut bytes)?,
                DynamicImage::ImageRgba16(own) => write_tiff_with_alpha::<RGBA16>(own.dimensions(), own, &mut bytes)?,
                _ => write_with(image, is_srgb, TiffEncoder::new(&mut bytes))?,
            },
            format => image.write_to(&mut bytes, format)?,
        }
        Ok(bytes.into_inner())
    }
}

fn write_png(image: &DynamicImage, is_srgb: bool, bytes: impl std::io::Write) -> Result<()> {
    let (mut encoder, colour) = (png::Encoder::new(bytes, image.width(), image.height()), image.color());
    encoder.set_color(match colour.channel_count() {
        1 => png::ColorType::Grayscale,
        3 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    });
    encoder.set_compression(png::Compression::Fast);
    if is_srgb {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    let deep =
        image.as_flat_samples_u16().map(|deep| Vec::from_iter(deep.samples.iter().flat_map(|one| one.to_be_bytes())));
    encoder.set_depth(if deep.is_some() { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    let mut writer = encoder.write_header()?;
    writer.write_image_data(deep.as_deref().unwrap_or(image.as_bytes()))?;
    Ok(writer.finish()?)
}

/// `image` does not say what a TIFF's fourth channel is, and editors would then ignore it.
fn write_tiff_with_alpha<C: ColorType>(
    (width, height): (u32, u32),
    samples: &[C::Inner],
    bytes: &mut Cursor<Vec<u8>>,
) -> Result<()>
where
    [C::Inner]: TiffValue,
{
    let mut file = tiff::encoder::TiffEncoder::new(bytes)?;
    let mut picture = file.new_image::<C>(width, height)?;
    picture.encoder().write_tag(Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16())?;
    picture.encoder().write_tag(Tag::IccProfile, &srgb_profile()?[..])?;
    Ok(picture.write_data(samples)?)
}

fn srgb_profile() -> Result<Vec<u8>> {
    let mut profile = moxcms::ColorProfile::new_srgb().encode()?;
    // Fix the ICC header's creation time: the same command must give the same file.
    profile[24..36].copy_from_slice(&[2026u16, 1, 1, 0, 0, 0].map(u16::to_be_bytes).concat());
    // Readers want the ICC header's D50 illuminant exact to the last bit.
    profile[68..80].copy_from_slice(&[0xf6d6u32, 0x10000, 0xd32d].map(u32::to_be_bytes).concat());
    Ok(profile)
}

fn write_with(image: &DynamicImage, is_srgb: bool, mut encoder: impl ImageEncoder) -> Result<()> {
    if is_srgb {
        encoder.set_icc_profile(srgb_profile()?)?;
    }
    Ok(encoder.write_image(image.as_bytes(), image.width(), image.height(), image.color().into())?)
}

pub fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}
