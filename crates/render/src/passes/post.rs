//! Post-processing, from a film to a picture: exposure, bloom, tone mapping and the background.

use super::{
    film::Film,
    post_pipelines::{BLOOM_FORMAT, PostPass, PostPipelines, PostStep},
    timestamps::Timestamps,
};
use crate::device::Gpu;
use gemcube_model::options::{Background, Developing, Look};
use gemcube_shaders::layout;
use glam::{UVec2, Vec4};
use std::sync::OnceLock;
use wgpu::{BindingResource, TextureView};

/// The bloom pyramid's finest level is about this wide, and its coarsest 2⁵ times narrower.
pub const BLOOM_SIDE: f32 = 512.0;
pub const BLOOM_LEVELS: u32 = 6;

pub struct PostProcessor {
    gpu: Gpu,
    sampler: wgpu::Sampler,
    pipelines: PostPipelines,
}

/// The settings of one run of post-processing.
pub struct PostInputs<'a> {
    pub record: layout::Post,
    pub backdrop: Option<&'a TextureView>,
    pub in_compute: bool,
}

/// The bloom pyramid: a picture's highlights, blurred at several scales.
pub struct Bloom {
    levels: Vec<TextureView>,
    /// For compute shaders, which cannot blend: each level but the coarsest, with all coarser levels added.
    sums: OnceLock<Vec<TextureView>>,
    size: UVec2,
}

impl Bloom {
    pub fn new(gpu: &Gpu, picture_size: UVec2) -> Self {
        let side = picture_size.as_vec2().element_product().sqrt();
        // A small picture skips the levels that are finer than its pixels.
        let skipped = ((BLOOM_SIDE / side).log2().ceil() as u32).min(BLOOM_LEVELS - 2);
        let level_size = |level: u32| {
            let size = picture_size.as_vec2() * BLOOM_SIDE / side / (1 << level) as f32;
            size.round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(4096))
        };
        let levels = (skipped..BLOOM_LEVELS).map(|level| gpu.target_view("bloom", level_size(level), BLOOM_FORMAT));
        Self { levels: levels.collect(), sums: OnceLock::new(), size: level_size(skipped) }
    }

    /// The texture that holds a level once the coarser levels are added to it.
    fn sum(&self, gpu: &Gpu, level: usize, in_compute: bool) -> &TextureView {
        let like = |level: &TextureView| {
            gpu.target_view("bloom sum", UVec2::new(level.texture().width(), level.texture().height()), BLOOM_FORMAT)
        };
        let sums = || self.sums.get_or_init(|| self.levels[..self.levels.len() - 1].iter().map(like).collect());
        in_compute.then(|| sums().get(level)).flatten().unwrap_or(&self.levels[level])
    }
}

impl PostProcessor {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            sampler: gpu.linear_sampler(wgpu::AddressMode::ClampToEdge),
            pipelines: PostPipelines::new(gpu),
        }
    }

    /// Builds the bloom from the film if `fills_bloom`, and then writes the final picture if there is a `target`.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        (film, inputs): (&Film, &PostInputs),
        (bloom, fills_bloom): (&Bloom, bool),
        target: Option<&TextureView>,
        timestamps: Timestamps,
    ) {
        let record = layout::Post { has_backdrop: inputs.backdrop.is_some().into(), ..inputs.record };
        let (uniform, levels, mut passes) = (self.uniform(film, &record, bloom), &bloom.levels, Vec::new());
        let sum = |level| bloom.sum(&self.gpu, level, inputs.in_compute);
        let mut post_pass = |step, source, other, target| {
            passes.push(PostPass { step, group: self.group(&uniform, film, source, inputs.backdrop), other, target });
        };
        if fills_bloom && record.bloom > 0.0 {
            // This pass reads only the film, so any level but its target can fill the bloom binding.
            post_pass(PostStep::Highlights, &levels[1], &levels[1], &levels[0]);
            levels.windows(2).for_each(|pair| post_pass(PostStep::Blur, &pair[0], &pair[0], &pair[1]));
            if record.glints > 0.0 {
                post_pass(PostStep::Glints, &levels[1], &levels[1], &levels[0]);
            }
            (0..levels.len() - 1)
                .rev()
                .for_each(|level| post_pass(PostStep::AddBlur, sum(level + 1), &levels[level], sum(level)));
        }
        target.into_iter().for_each(|target| post_pass(PostStep::Picture, sum(0), sum(0), target));
        self.pipelines.record(encoder, &passes, inputs.in_compute, timestamps);
    }

    fn uniform(&self, film: &Film, record: &layout::Post, bloom: &Bloom) -> wgpu::Buffer {
        let [corner, size] = [film.corner, film.size].map(|pixels| pixels.as_vec2() / film.picture_size.as_vec2());
        self.gpu.uniform(
            "post",
            &layout::Post {
                bloom_window: Vec4::from((corner, size)),
                size: film.size,
                bloom_size: bloom.size,
                samples: film.samples.max(1) as f32,
                ..*record
            },
        )
    }

    fn group(
        &self,
        uniform: &wgpu::Buffer,
        film: &Film,
        bloom: &TextureView,
        backdrop: Option<&TextureView>,
    ) -> wgpu::BindGroup {
        let resources = [
            uniform.as_entire_binding(),
            film.output_sums().as_entire_binding(),
            BindingResource::TextureView(bloom),
            BindingResource::Sampler(&self.sampler),
            BindingResource::TextureView(backdrop.unwrap_or(bloom)),
        ];
        self.gpu.bind_group("post", &self.pipelines.layout, &resources)
    }
}

/// The fields of the `Post` uniform that depend only on the settings.
pub fn post_record(look: &Look, developing: &Developing) -> layout::Post {
    let (background, developing) = (look.backdrop.background, developing.for_mode(look.tracing.mode));
    // Glints are drawn into the bloom pyramid, so with bloom off they keep a strength too faint to see.
    let strength = (developing.bloom / BLOOM_LEVELS as f32).max(2e-4 * developing.glints);
    layout::Post {
        background: if let Background::Colour(colour) = background { colour.encoded().extend(1.0) } else { Vec4::ZERO },
        exposure: developing.exposure.exp2(),
        bloom: strength,
        glints: developing.glints / strength.max(1e-9),
        tone_map: developing.tone_map as u32,
        film_has_background: u32::from(background == Background::Environment),
        dither: 1.0 / 255.0,
        ..Default::default()
    }
}
