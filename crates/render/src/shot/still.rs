//! Whole pictures of any size, drawn in tiles and read back.

use super::integrate::Shot;
use crate::device::{Route, view_as};
use crate::passes::{Bloom, DENOISER_REACH, Film, PICTURE_FORMAT, PostInputs, Timestamps, post_record};
use anyhow::{Context, Result};
use gemcube_model::{
    Camera,
    options::{Background, Developing, Sampling},
};
use glam::{UVec2, Vec4};
use image::{ImageBuffer, Pixel, Rgba, Rgba32FImage, RgbaImage};
use std::time::Duration;

/// A tile of this side fits WebGPU's default limits, and keeps each submission short enough for a driver's watchdog.
const TILE_SIDE: u32 = 2048;
/// A picture of several tiles takes its bloom from a small render of the whole frame.
const BLOOM_SOURCE_SIDE: u32 = 1024;
const BLOOM_SOURCE_SAMPLES: u32 = 16;
/// Sampling until clean counts as half done at this many samples, since its end is not known.
const HALFWAY_SAMPLES: u32 = 32;
/// How long one submission of the path tracer should take. Windows resets a GPU after 2 seconds.
const SUBMISSION: Duration = Duration::from_millis(100);

/// A callback that receives the fraction of the picture that is done.
pub type Progress<'a> = &'a mut dyn FnMut(f32);

/// A channel of a finished picture, of 8 or 16 bits.
pub trait Channel: image::Primitive {
    /// The format that post-processing writes, and one texel of it.
    const FORMAT: wgpu::TextureFormat;
    type Texel: bytemuck::Pod;
    /// The gap between two values, on a scale from 0 to 1.
    const STEP: f32;

    fn from_texels(texels: Vec<Self::Texel>) -> Vec<Self>;
}

impl Channel for u8 {
    const FORMAT: wgpu::TextureFormat = PICTURE_FORMAT;
    type Texel = [u8; 4];
    const STEP: f32 = 1.0 / 255.0;

    fn from_texels(texels: Vec<[u8; 4]>) -> Vec<u8> {
        texels.into_flattened()
    }
}

impl Channel for u16 {
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
    type Texel = [f32; 4];
    const STEP: f32 = 1.0 / 65_535.0;

    fn from_texels(texels: Vec<[f32; 4]>) -> Vec<u16> {
        texels.as_flattened().iter().map(|value| (value / Self::STEP).round() as u16).collect()
    }
}

impl Shot {
    /// Linear radiance, before exposure, bloom and tone mapping. Alpha is premultiplied.
    pub async fn linear_picture(
        &self,
        camera: &Camera,
        sampling: &Sampling,
        progress: Progress<'_>,
    ) -> Result<Rgba32FImage> {
        self.linear_picture_with(camera, sampling, progress, None).await
    }

    /// As [`Self::linear_picture`]. `preview` gets a picture of one tile whenever its samples have doubled.
    pub async fn linear_picture_with(
        &self,
        camera: &Camera,
        &Sampling { size, samples, .. }: &Sampling,
        progress: Progress<'_>,
        mut preview: Option<&mut dyn FnMut(Vec<f32>)>,
    ) -> Result<Rgba32FImage> {
        let background = self.look().backdrop.background;
        let over_background = |pixel: Vec4| match background {
            Background::Transparent => pixel,
            Background::Colour(colour) => (pixel.truncate() + colour.linear() * (1.0 - pixel.w).max(0.0)).extend(1.0),
            _ => pixel.with_w(1.0),
        };
        let denoises = self.look().tracing.denoise == Some(true);
        let previews = preview.is_some() && size.0.max_element() <= TILE_SIDE;
        self.tiled((size.0, denoises), progress, async |film, progress| {
            film.is_linear = true;
            loop {
                let pause = if previews { (2 * film.samples).max(1) } else { u32::MAX };
                self.accumulate_until(camera, film, (samples, pause), progress).await?;
                let rgba = film.read_with(over_background).await?.into_flattened();
                match preview.as_mut().filter(|_| !self.is_done(film, samples)) {
                    Some(preview) => preview(rgba),
                    None => return Ok(rgba),
                }
            }
        })
        .await
    }

    /// sRGB, as the viewer shows it. Alpha is straight.
    pub async fn picture<C: Channel>(
        &self,
        camera: &Camera,
        sampling: &Sampling,
        developing: &Developing,
        progress: Progress<'_>,
    ) -> Result<ImageBuffer<Rgba<C>, Vec<C>>>
    where
        Rgba<C>: Pixel<Subpixel = C>,
    {
        let size = sampling.size.0;
        if size.max_element() <= TILE_SIDE || self.takes_whole(size) {
            let mut film = self.context().film(size);
            film.will_be_denoised = true;
            self.accumulate_async(camera, &mut film, sampling.samples, progress).await?;
            return self.read_picture_async(&film, developing).await;
        }
        let mut small = self.context().film((size * BLOOM_SOURCE_SIDE / size.max_element()).max(UVec2::ONE));
        small.will_be_denoised = true;
        self.accumulate_async(camera, &mut small, sampling.at_most(BLOOM_SOURCE_SAMPLES), &mut |_| {}).await?;
        let bloom = self.bloom(&small, size, developing);
        self.tiled((size, true), progress, async |film, progress| {
            self.accumulate_async(camera, film, sampling.samples, progress).await?;
            self.read_picture_with(film, developing, &bloom).await
        })
        .await
    }

    /// Whether a picture past the side of a tile is still one film: only a GPU with its own memory has room for it.
    fn takes_whole(&self, size: UVec2) -> bool {
        let device = &self.gpu().device;
        device.adapter_info().device_type == wgpu::DeviceType::DiscreteGpu
            && self.prepared.route == Route::Compute
            && size.as_u64vec2().element_product() <= Film::MAX_PIXELS.into()
            && size.max_element() <= device.limits().max_texture_dimension_2d
    }

    /// Post-processes a film and reads the picture back. The film must be a whole picture, not a tile.
    pub fn read_picture(&self, film: &Film, developing: &Developing) -> Result<RgbaImage> {
        pollster::block_on(self.read_picture_async(film, developing))
    }

    async fn read_picture_async<P: Pixel<Subpixel: Channel>>(
        &self,
        film: &Film,
        developing: &Developing,
    ) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let channels = self.read_picture_with(film, developing, &self.bloom(film, film.size, developing)).await?;
        ImageBuffer::from_raw(film.size.x, film.size.y, channels).context("the GPU returned too few pixels")
    }

    /// Post-processes a film into a target of the film's size and of [`PICTURE_FORMAT`], without waiting.
    pub fn post_process(&self, film: &Film, developing: &Developing, bloom: &Bloom, target: &wgpu::TextureView) {
        self.gpu()
            .submit("post", |encoder| self.record_post(encoder, film, developing, (bloom, target), Timestamps::NONE));
    }

    pub(super) fn record_post(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        film: &Film,
        developing: &Developing,
        (bloom, target): (&Bloom, &wgpu::TextureView),
        timestamps: Timestamps,
    ) {
        self.context().post.record(encoder, (film, &self.inputs(developing)), (bloom, true), Some(target), timestamps);
    }

    fn inputs(&self, developing: &Developing) -> PostInputs<'_> {
        let record = post_record(self.look(), developing);
        PostInputs {
            record,
            backdrop: self.prepared.backdrop.as_ref(),
            in_compute: self.prepared.route == Route::Compute,
        }
    }

    fn bloom(&self, film: &Film, picture_size: UVec2, developing: &Developing) -> Bloom {
        let (bloom, inputs) = (Bloom::new(self.gpu(), picture_size), &self.inputs(developing));
        let post = &self.context().post;
        self.gpu()
            .submit("bloom", |encoder| post.record(encoder, (film, inputs), (&bloom, true), None, Timestamps::NONE));
        bloom
    }

    async fn read_picture_with<C: Channel>(
        &self,
        film: &Film,
        developing: &Developing,
        bloom: &Bloom,
    ) -> Result<Vec<C>> {
        let (gpu, post, mut inputs) = (self.gpu(), &self.context().post, self.inputs(developing));
        inputs.record.dither = C::STEP;
        let (target, inputs) = (gpu.target("picture", film.size, 1, C::FORMAT), &inputs);
        let view = view_as("picture", &target, wgpu::TextureViewDimension::D2);
        gpu.submit("post", |encoder| {
            post.record(encoder, (film, inputs), (bloom, false), Some(&view), Timestamps::NONE)
        });
        gpu.check()?;
        let texels = gemcube_bake::internal::read_texture_async(&gpu.device, &gpu.queue, &target).await?;
        Ok(C::from_texels(texels))
    }

    /// Adds samples until the film has this many, which may be [`Sampling::UNTIL_CLEAN`], and resolves it.
    pub fn accumulate(&self, camera: &Camera, film: &mut Film, samples: u32, progress: Progress) -> Result<()> {
        pollster::block_on(self.accumulate_async(camera, film, samples, progress))
    }

    async fn accumulate_async(
        &self,
        camera: &Camera,
        film: &mut Film,
        samples: u32,
        progress: Progress<'_>,
    ) -> Result<()> {
        self.accumulate_until(camera, film, (samples, u32::MAX), progress).await
    }

    /// Stops early once the film has `pause` samples.
    async fn accumulate_until(
        &self,
        camera: &Camera,
        film: &mut Film,
        (samples, pause): (u32, u32),
        progress: Progress<'_>,
    ) -> Result<()> {
        while !self.is_done(film, samples) && film.samples < pause {
            self.context().check_wanted()?;
            self.advance(camera, film, samples, SUBMISSION)?;
            self.gpu().finish_async().await?;
            let total = if samples == Sampling::UNTIL_CLEAN { film.samples + HALFWAY_SAMPLES } else { samples };
            progress(if self.is_done(film, samples) { 1.0 } else { film.samples as f32 / total as f32 });
        }
        self.resolve(film);
        Ok(())
    }

    /// Puts a picture together from tiles. `draw` fills a restarted film, and reads it.
    pub(super) async fn tiled<P: Pixel>(
        &self,
        (size, denoises): (UVec2, bool),
        progress: Progress<'_>,
        mut draw: impl AsyncFnMut(&mut Film, Progress) -> Result<Vec<P::Subpixel>>,
    ) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        // Tiles overlap by what the denoiser reads, and start at multiples of that, so that their seams do not show.
        let overlap = if denoises && self.has_noise() { DENOISER_REACH } else { 0 };
        let tiles = size.map(|side| if side <= TILE_SIDE { 1 } else { side.div_ceil(TILE_SIDE - 2 * overlap) });
        let step = ((size + tiles - 1) / tiles).map(|side| side.next_multiple_of(DENOISER_REACH));
        let mut film = self.context().film((step + 2 * overlap).min(size));
        (film.picture_size, film.will_be_denoised) = (size, denoises);
        let count = tiles.element_product();
        if count == 1 {
            let drawn = draw(&mut film, progress).await?;
            return ImageBuffer::from_raw(size.x, size.y, drawn).context("the GPU returned too few pixels");
        }
        let mut whole = ImageBuffer::new(size.x, size.y);
        for tile in 0..count {
            let first = UVec2::new(tile % tiles.x, tile / tiles.x) * step;
            film.corner = first.saturating_sub(UVec2::splat(overlap));
            film.restart();
            let drawn = draw(&mut film, &mut |done| progress((tile as f32 + done) / count as f32)).await?;
            let (skipped, kept) = (first - film.corner, step.min(size - first));
            let [left, width, film_left, film_width, kept_width] = [first.x, size.x, skipped.x, film.size.x, kept.x]
                .map(|pixels| pixels as usize * usize::from(P::CHANNEL_COUNT));
            let rows = whole.chunks_mut(width).skip(first.y as usize).take(kept.y as usize);
            for (row, film_row) in rows.zip(drawn.chunks(film_width).skip(skipped.y as usize)) {
                row[left..][..kept_width].copy_from_slice(&film_row[film_left..][..kept_width]);
            }
        }
        Ok(whole)
    }
}
