//! Whole pictures of any size, drawn in tiles and read back.

use super::{Darkroom, Film, Glow, Shot, timing::Marks};
use crate::{scene::Camera, settings::Background};
use anyhow::{Context, Result};
use glam::{UVec2, Vec4};
use image::{ImageBuffer, Pixel, Rgba32FImage, RgbaImage};

/// It fits WebGPU's default limits, and keeps each submission short enough for a driver's watchdog.
const TILE_SIDE: u32 = 2048;
/// A picture of several tiles takes its glow from a small copy of the whole.
const GLOW_SOURCE_SIDE: u32 = 1024;
const GLOW_SOURCE_SAMPLES: u32 = 16;
/// How many samples may be queued before waiting for them.
const QUEUED_SAMPLES: u32 = 8;

/// Hears the share of a picture that is done.
pub type Progress<'a> = &'a mut dyn FnMut(f32);

impl Shot {
    /// Linear radiance, before exposure, bloom and tone mapping. Alpha is premultiplied.
    pub fn linear_picture(&self, camera: &Camera, progress: Progress) -> Result<Rgba32FImage> {
        let background = self.settings.picture.background;
        let over_background = |pixel: Vec4| match background {
            Background::Transparent => pixel,
            Background::Environment => pixel.with_w(1.0),
            Background::Colour(colour) => (pixel.truncate() + colour.linear() * (1.0 - pixel.w).max(0.0)).extend(1.0),
        };
        self.tiled(camera, progress, |film| {
            Ok(film.read()?.into_iter().flat_map(|pixel| over_background(pixel).to_array()).collect())
        })
    }

    /// sRGB, as the viewer shows it. Alpha is straight.
    pub fn picture(&self, camera: &Camera, progress: Progress) -> Result<RgbaImage> {
        let picture = &self.settings.picture;
        let size = picture.size.0;
        if size.max_element() <= TILE_SIDE {
            let mut film = Film::new(&self.renderer, size);
            self.expose(camera, &mut film, picture.samples, progress)?;
            return self.developed(&film);
        }
        let mut small = Film::new(&self.renderer, (size * GLOW_SOURCE_SIDE / size.max_element()).max(UVec2::ONE));
        self.expose(camera, &mut small, picture.samples.min(GLOW_SOURCE_SAMPLES), &mut |_| {})?;
        let glow = self.glow(&small, size);
        self.tiled(camera, progress, |film| self.developed_with(film, &glow))
    }

    /// The picture on a film that is not a tile.
    pub fn developed(&self, film: &Film) -> Result<RgbaImage> {
        let bytes = self.developed_with(film, &self.glow(film, film.size))?;
        RgbaImage::from_raw(film.size.x, film.size.y, bytes).context("the GPU returned too few pixels")
    }

    fn glow(&self, film: &Film, picture_size: UVec2) -> Glow {
        let glow = Glow::new(&self.renderer.gpu, picture_size);
        self.renderer
            .gpu
            .submit(|encoder| self.renderer.darkroom.record_glow(encoder, film, &self.settings.picture, &glow));
        glow
    }

    fn developed_with(&self, film: &Film, glow: &Glow) -> Result<Vec<u8>> {
        let (gpu, darkroom) = (&self.renderer.gpu, &self.renderer.darkroom);
        let target = gpu.target(film.size, 1, Darkroom::FORMAT);
        let view = target.create_view(&Default::default());
        gpu.submit(|encoder| darkroom.record_picture(encoder, film, &self.settings.picture, glow, &view, Marks::NONE));
        gpu.check()?;
        Ok(gemcube_bake::read_texture::<[u8; 4]>(&gpu.device, &gpu.queue, &target)?.into_flattened())
    }

    /// Adds samples until the film has this many.
    pub fn expose(&self, camera: &Camera, film: &mut Film, samples: u32, progress: Progress) -> Result<()> {
        while film.samples < samples {
            self.add_sample(camera, film);
            if film.samples.is_multiple_of(QUEUED_SAMPLES) {
                self.renderer.gpu.finish()?;
                progress(film.samples as f32 / samples as f32);
            }
        }
        Ok(())
    }

    fn tiled<P: Pixel>(
        &self,
        camera: &Camera,
        progress: Progress,
        read: impl Fn(&Film) -> Result<Vec<P::Subpixel>>,
    ) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let (size, samples) = (self.settings.picture.size.0, self.settings.picture.samples);
        let tiles = size.map(|side| side.div_ceil(TILE_SIDE));
        let tile_size = UVec2::new(size.x.div_ceil(tiles.x), size.y.div_ceil(tiles.y));
        let mut film = Film::new(&self.renderer, tile_size);
        film.picture_size = size;
        let mut whole = ImageBuffer::new(size.x, size.y);
        let count = tiles.element_product();
        for tile in 0..count {
            (film.corner, film.samples) = (UVec2::new(tile % tiles.x, tile / tiles.x) * tile_size, 0);
            self.expose(camera, &mut film, samples, &mut |done| progress((tile as f32 + done) / count as f32))?;
            let channels = usize::from(P::CHANNEL_COUNT);
            let [left, width, tile_width] =
                [film.corner.x, size.x, tile_size.x].map(|pixels| pixels as usize * channels);
            let kept = tile_width.min(width - left);
            let rows = whole.chunks_mut(width).skip(film.corner.y as usize);
            for (row, tile_row) in rows.zip(read(&film)?.chunks(tile_width)) {
                row[left..left + kept].copy_from_slice(&tile_row[..kept]);
            }
        }
        Ok(whole)
    }
}
