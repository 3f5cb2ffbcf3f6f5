//! How a texture lies on its UVs. The renderer only repeats, so a transform is put into the UVs, and any other wrap mode
//! into a larger picture.

use super::source::Source;
use super::texture::LONGEST_SIDE;
use glam::{Affine2, Vec2};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A clamped texture is extended by at most this many of its widths on a side.
const MAX_MARGIN: f32 = 3.0;
/// UVs that stray less than this from the picture need no margin.
const SLACK: f32 = 2e-3;
/// The pixels that all the larger pictures may have.
const MAX_PIXELS: u64 = 128 << 20;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Mapping {
    /// From the stored UVs to the picture's, with v down.
    pub transform: Affine2,
    pub wrap: [Wrap; 2],
}

impl Mapping {
    /// For a format whose v runs up. Its reader has turned the UVs over.
    pub(super) fn with_v_up(transform: Affine2, wrap: [Wrap; 2]) -> Self {
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        Self { transform: if transform.is_finite() { flip * transform * flip } else { Affine2::IDENTITY }, wrap }
    }
}

impl Wrap {
    /// Where the larger picture starts and how long it is, in quarters of the texture, for UVs in this range.
    fn window(self, low: f32, high: f32) -> [i32; 2] {
        let margin = |stray: f32| (4.0 * (stray - SLACK).clamp(0.0, MAX_MARGIN)).ceil() as i32;
        match self {
            Self::Clamp => [-margin(-low), 4 + margin(-low) + margin(high - 1.0)],
            Self::Mirror if low < -SLACK || high > 1.0 + SLACK => [0, 8],
            Self::Mirror | Self::Repeat => [0, 4],
        }
    }

    fn apply(self, at: f32) -> f32 {
        match self {
            Self::Repeat => at,
            Self::Clamp => at.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (1.0 - at).abs(),
        }
    }
}

pub(super) fn apply(source: &mut Source) {
    let Source { primitives, materials, .. } = source;
    let mut uvs = FxHashMap::<usize, Vec<&mut Vec2>>::default();
    for primitive in primitives {
        let others = primitive.alternatives.iter_mut().map(|other| (other.material, &mut other.uvs));
        for (material, own) in others.chain([(primitive.material, &mut primitive.uvs)]) {
            if materials[material].mapping != Mapping::default() {
                uvs.entry(material).or_default().extend(own);
            }
        }
    }
    let (mut made, mut pixels) = (FxHashMap::default(), 0);
    for (material, mut uvs) in uvs {
        let Mapping { transform, wrap } = materials[material].mapping;
        uvs.iter_mut().for_each(|uv| **uv = transform.transform_point2(**uv));
        let (low, high) = uvs.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), uv| (low.min(**uv), high.max(**uv)));
        let window = [0, 1].map(|axis| wrap[axis].window(low[axis], high[axis]));
        if window == [[0, 4]; 2] || pixels > MAX_PIXELS {
            continue;
        }
        let [start, length] = [0, 1].map(|which| Vec2::from(window.map(|own| own[which] as f32 / 4.0)));
        for uv in uvs {
            let within = ((*uv - start) / length).to_array();
            *uv = [0, 1]
                .map(|axis| if wrap[axis] == Wrap::Clamp { within[axis].clamp(0.0, 1.0) } else { within[axis] })
                .into();
        }
        let own = &mut materials[material];
        let detail = own.surface.detail.iter_mut().map(Arc::make_mut);
        let maps = detail.flat_map(|detail| [&mut detail.normals, &mut detail.finish, &mut detail.occlusion]);
        for image in maps.chain([&mut own.surface.texture, &mut own.transmission_map]).flatten() {
            // The entry keeps the old picture, so that no other takes its address.
            let (_, larger) = made.entry((Arc::as_ptr(image), window, wrap)).or_insert_with(|| {
                let larger = unrolled(image, wrap, start, length);
                pixels += larger.pixels().len() as u64;
                (image.clone(), Arc::new(larger))
            });
            *image = larger.clone();
        }
    }
    if pixels > MAX_PIXELS {
        source.note("some clamped or mirrored textures are repeated instead, since there are too many");
    }
}

fn unrolled(image: &RgbaImage, wrap: [Wrap; 2], start: Vec2, length: Vec2) -> RgbaImage {
    let own = glam::UVec2::from(image.dimensions());
    let size = (own.as_vec2() * length).ceil().as_uvec2().min(glam::UVec2::splat(LONGEST_SIDE));
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = start + length * (Vec2::new(x as f32, y as f32) + 0.5) / size.as_vec2();
        let texel = (Vec2::new(wrap[0].apply(at.x), wrap[1].apply(at.y)) * own.as_vec2()).as_uvec2().min(own - 1);
        image[(texel.x, texel.y)]
    })
}
