//! A retoucher's passes, as pictures and as the layers of an EXR.

use anyhow::Result;
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Layer, LayerAttributes, Text, WritableImage,
};
use gemcube_model::options::Pass;
use image::{DynamicImage, Rgba32FImage};
use std::io::Cursor;

/// The grey of the farthest point in a picture of depth, which sets it off from the black background.
const FARTHEST_GREY: f32 = 0.1;

/// A pass with its values from 0 to 1. Near is white, and a normal is halved about mid grey.
pub(super) fn shown(pass: &Pass, mut values: Rgba32FImage) -> DynamicImage {
    let depths = || values.pixels().filter(|pixel| pixel[3] > 0.0).map(|pixel| pixel[0]);
    let (near, far) = (depths().fold(f32::MAX, f32::min), depths().fold(0.0, f32::max));
    for pixel in values.pixels_mut() {
        let coverage = pixel[3];
        for value in &mut pixel.0[..3] {
            *value = match pass {
                Pass::Normals => 0.5 + 0.5 * *value,
                Pass::Depth if coverage > 0.0 => {
                    1.0 - (1.0 - FARTHEST_GREY) * (*value - near) / (far - near).max(1e-30)
                }
                _ => *value,
            };
        }
    }
    values.into()
}

/// An EXR of one part: the picture's R, G, B and A, and a layer for each pass.
pub fn layered(picture: &Rgba32FImage, passes: &[(&Pass, Rgba32FImage)]) -> Result<Vec<u8>> {
    let mut channels = Vec::new();
    let mut add = |layer: &str, names: &str, image: &Rgba32FImage| {
        for (index, name) in names.chars().enumerate() {
            let samples = FlatSamples::F32(image.pixels().map(|pixel| pixel[index]).collect());
            channels.push(AnyChannel::new(Text::from_slice_unchecked(format!("{layer}{name}").as_bytes()), samples));
        }
    };
    add("", "RGBA", picture);
    for (pass, values) in passes {
        let names = match pass {
            Pass::Normals => "XYZ",
            Pass::Depth => "Z",
            _ => "A",
        };
        add(&format!("{}.", pass.name()), names, values);
    }
    let size = (picture.width() as usize, picture.height() as usize);
    let layer =
        Layer::new(size, LayerAttributes::default(), Encoding::SMALL_LOSSLESS, AnyChannels::sort(channels.into()));
    let mut bytes = Cursor::new(Vec::new());
    Image::from_layer(layer).write().non_parallel().to_buffered(&mut bytes)?;
    Ok(bytes.into_inner())
}
