//! A page's images: the poster that it shows until it can draw, and its textures.

use super::site::Site;
use anyhow::Result;
use gemcube_core::internal::PictureInternals;
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_export::images::picture;
use gemcube_model::options::{Background, Size, Srgb};
use glam::UVec2;
use image::{DynamicImage, RgbaImage, codecs::jpeg::JpegEncoder};

const LONGEST_JPEG_SIDE: u32 = 720;
/// Smaller than the JPEG's side, since a PNG takes several times the bytes.
const LONGEST_PNG_SIDE: u32 = 400;
const LONGEST_TEXTURE_SIDE: u32 = 1024;
const SAMPLES: u32 = 8;
const QUALITY: u8 = 85;

pub struct Poster {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// The CSS colour that continues the poster's background.
    pub surround: String,
    /// A CSS text colour that is legible on `surround`.
    pub ink: &'static str,
}

pub async fn render(
    renderer: &Renderer,
    scene: &Scene,
    settings: &Settings,
    progress: impl FnMut(f32),
) -> Result<Poster> {
    let mut settings = settings.clone();
    let camera = &scene.camera(&settings);
    let (size, is_transparent) = (settings.sampling.size.0, settings.backdrop.background == Background::Transparent);
    let longest = size.max_element().min(if is_transparent { LONGEST_PNG_SIDE } else { LONGEST_JPEG_SIDE });
    settings.sampling.size = Size((size * longest / size.max_element()).max(UVec2::ONE));
    settings.sampling.samples = settings.sampling.at_most(SAMPLES);
    let poster = renderer.prepare(scene, &settings)?.picture_async(camera, progress).await?.into_image();
    if is_transparent {
        return Ok(Poster {
            name: "poster.png",
            bytes: picture::png(&poster)?,
            surround: "transparent".into(),
            ink: "CanvasText",
        });
    }
    let [red, green, blue, _] = poster.get_pixel(0, 0).0;
    Ok(Poster {
        name: "poster.jpg",
        bytes: jpeg(poster)?,
        surround: Srgb([red, green, blue]).to_string(),
        ink: if green > 127 { "#111" } else { "#eee" },
    })
}

fn jpeg(picture: RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DynamicImage::from(picture).into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, QUALITY))?;
    Ok(bytes)
}

/// Adds a texture and returns its address. Data maps are PNG, since JPEG would blur one channel into another.
pub fn add_texture(site: &mut Site, image: &RgbaImage, is_data: bool) -> Result<String> {
    let side = image.width().max(image.height()).min(LONGEST_TEXTURE_SIDE);
    let image = DynamicImage::from(image.clone()).thumbnail(side, side).into_rgba8();
    let is_exact = is_data || side <= 256 || image.pixels().any(|pixel| pixel[3] < 255);
    Ok(if is_exact { site.add("texture.png", picture::png(&image)?) } else { site.add("texture.jpg", jpeg(image)?) })
}
