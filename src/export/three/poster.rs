//! The picture that the page shows until it can draw.

use crate::{
    export::picture,
    render::{Shot, Stage},
    scene::Camera,
    settings::{Background, Settings, Size, Srgb},
};
use anyhow::Result;
use glam::UVec2;
use image::{DynamicImage, codecs::jpeg::JpegEncoder};

const LONGEST_JPEG_SIDE: u32 = 720;
/// PNG weighs several times as much.
const LONGEST_PNG_SIDE: u32 = 400;
const SAMPLES: u32 = 8;
const QUALITY: u8 = 85;

pub struct Poster {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// The CSS colour that continues it.
    pub surround: String,
}

pub fn render(stage: &Stage, settings: &Settings, camera: &Camera) -> Result<Poster> {
    let mut settings = settings.clone();
    let (size, is_transparent) = (settings.picture.size.0, settings.picture.background == Background::Transparent);
    let longest = size.max_element().min(if is_transparent { LONGEST_PNG_SIDE } else { LONGEST_JPEG_SIDE });
    settings.picture.size = Size((size * longest / size.max_element()).max(UVec2::ONE));
    settings.picture.samples = settings.picture.samples.min(SAMPLES);
    let poster = Shot::new(stage, &settings)?.picture(camera, &mut |_| {})?;
    if is_transparent {
        return Ok(Poster { name: "poster.png", bytes: picture::png(&poster)?, surround: "transparent".into() });
    }
    let (poster, mut bytes) = (DynamicImage::from(poster).into_rgb8(), Vec::new());
    poster.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, QUALITY))?;
    Ok(Poster { name: "poster.jpg", bytes, surround: Srgb(poster.get_pixel(0, 0).0).to_string() })
}
