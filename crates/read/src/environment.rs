//! Environment files: equirectangular pictures and KTX2 cubemaps.

use crate::file;
use anyhow::{Context, Result, bail, ensure};
use gemcube_bake::cube;
use gemcube_model::{
    KindedError,
    environment::{Environment, Purpose, ROOMS},
    error, require,
};
use glam::{Vec2, Vec3};
use half::f16;
use image::{
    DynamicImage, ImageDecoder, ImageResult, Rgb32FImage,
    codecs::{hdr::HdrDecoder, openexr::OpenExrDecoder},
};
use rayon::prelude::*;
use std::{f32::consts::PI, io::Cursor};

const LARGEST_FACE: u32 = 1024;
/// Enough for a picture of 16,384 × 8,192.
const MAX_BYTES: u64 = 2 << 30;

/// Opens an environment file or, if there is no file of that name, a built-in room.
pub fn open(name: &str, purpose: Purpose) -> Result<Environment> {
    if file::is_file(name) {
        return from_bytes(name, &file::read(name.as_ref()).with_context(|| refusal(name))?);
    }
    Environment::built_in(name, purpose).ok_or_else(|| {
        let names: Vec<_> = ROOMS.iter().map(|room| room.name).collect();
        error!(NotFound, "the environment {name} is neither a file nor a room; the rooms are {}", names.join(", "))
    })
}

/// Decodes an environment file. The extension of `name` tells the format.
pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Environment> {
    // Tag the error as a bad file here, since a caller may give untagged errors another kind.
    let tagged = |cause: anyhow::Error| if cause.is::<KindedError>() { cause } else { error!(BadFile, "{cause:#}") };
    crate::guard::guarded(|| decode(name, bytes)).map_err(tagged).with_context(|| refusal(name))
}

/// Takes an equirectangular picture of linear RGB, row by row from the top.
pub fn from_pixels(name: &str, width: u32, rgb: Vec<f32>) -> Result<Environment> {
    let row = 3 * width as usize;
    let is_whole = !rgb.is_empty() && rgb.len().is_multiple_of(row) && 4 * rgb.len() as u64 <= MAX_BYTES;
    let picture = is_whole.then(|| Rgb32FImage::from_raw(width, (rgb.len() / row) as u32, rgb)).flatten();
    let picture = picture.context("it has no pixels, ends inside a row, or is past the limit of 16384 x 8192");
    Ok(from_equirectangular(&picture.with_context(|| refusal(name))?))
}

fn refusal(name: &str) -> String {
    format!("cannot use the environment {name}")
}

fn decode(name: &str, bytes: &[u8]) -> Result<Environment> {
    match file::extension(name.as_ref()).as_str() {
        // Not strict, since writers differ in their signature: `#?RADIANCE`, `#?RGBE` and more.
        "hdr" => from_picture(HdrDecoder::new_nonstrict(Cursor::new(bytes))),
        "exr" => from_picture(OpenExrDecoder::new(Cursor::new(bytes))),
        "ktx2" => from_ktx2(bytes),
        _ => bail!("it is not an .hdr, .exr or .ktx2 file"),
    }
}

fn from_picture(decoder: ImageResult<impl ImageDecoder>) -> Result<Environment> {
    const UNREADABLE: &str = "it is damaged, cut off, or of a kind that cannot be read";
    let decoder = decoder.context(UNREADABLE)?;
    ensure!((1..=MAX_BYTES).contains(&decoder.total_bytes()), "it has no pixels, or is past the limit of 16384 x 8192");
    Ok(from_equirectangular(&DynamicImage::from_decoder(decoder).context(UNREADABLE)?.into_rgb32f()))
}

/// Clamps a texel to a finite, non-negative value. One negative, NaN or infinite texel would spoil every picture.
fn sanitised(texel: Vec3) -> Vec3 {
    texel.map(|channel| if channel > 0.0 { channel.min(1e9) } else { 0.0 })
}

fn from_equirectangular(picture: &Rgb32FImage) -> Environment {
    let size = (picture.width() / 3).next_power_of_two().clamp(256, LARGEST_FACE);
    // Enough taps that a sun of one source pixel is not missed.
    let taps = picture.width().div_ceil(3 * size);
    let texel = |texel| {
        let within = |tap: u32| [tap % taps, tap / taps].map(|step| (step as f32 + 0.5) / taps as f32);
        let sum: Vec3 =
            (0..taps * taps).map(|tap| look_up(picture, cube::direction_within(texel, size, within(tap)))).sum();
        sum / (taps * taps) as f32
    };
    Environment::from_texels(size, (0..cube::texel_count(size)).into_par_iter().map(texel).collect())
}

/// Samples an equirectangular picture bilinearly, with three.js' mapping of directions.
fn look_up(picture: &Rgb32FImage, direction: Vec3) -> Vec3 {
    let uv = Vec2::new(direction.z.atan2(direction.x) / (2.0 * PI) + 0.5, direction.y.clamp(-1.0, 1.0).acos() / PI);
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let place = uv * Vec2::new(width as f32, height as f32) - 0.5;
    let (corner, part) = (place.floor().as_ivec2(), place - place.floor());
    let pixel = |x: i32, y: i32| {
        sanitised(picture.get_pixel(x.rem_euclid(width) as u32, y.clamp(0, height - 1) as u32).0.into())
    };
    let row = |y| pixel(corner.x, y).lerp(pixel(corner.x + 1, y), part.x);
    row(corner.y).lerp(row(corner.y + 1), part.y)
}

fn from_ktx2(bytes: &[u8]) -> Result<Environment> {
    use ktx2::{Format, SupercompressionScheme};
    let reader = ktx2::Reader::new(bytes).context("it is cut off or not KTX2")?;
    let header = reader.header();
    let size = header.pixel_width;
    ensure!(header.face_count == 6 && header.pixel_height == size, "it is not a cubemap");
    require!(size <= 4096, TooLarge, "its faces of {size} are past the limit of 4096");
    ensure!(reader.key_value_data().all(|(key, _)| key != "gemcube"), "it is a stone's bake, and no light");
    let count = cube::texel_count(size);
    let level = reader.levels().next().context("it has no image")?.data;
    let data = match header.supercompression_scheme {
        None => level.to_vec(),
        Some(SupercompressionScheme::Zstandard) => gemcube_bake::internal::decompress(level, count * 16)?,
        Some(other) => bail!("it is compressed with {other:?}; save it plain or with Zstandard"),
    };
    let texels: Vec<Vec3> = match header.format {
        Some(Format::R16G16B16A16_SFLOAT) => {
            unpacked(&data, |[r, g, b, _]: [f16; 4]| Vec3::new(r.into(), g.into(), b.into()))
        }
        Some(Format::R32G32B32A32_SFLOAT) => unpacked(&data, |[r, g, b, _]: [f32; 4]| Vec3::new(r, g, b)),
        Some(Format::E5B9G9R9_UFLOAT_PACK32) => unpacked(&data, |bits: u32| {
            Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * ((bits >> 27) as f32 - 24.0).exp2()
        }),
        other => bail!("its format is {other:?}; save it as RGBA16F, RGBA32F or RGB9E5"),
    };
    ensure!(texels.len() == count, "its image has the wrong length");
    // A KTX cubemap is left-handed, with +Z ahead where glTF has −Z.
    let toward = |direction: Vec3| texels[cube::texel(direction.with_z(-direction.z), size)];
    let own = size.next_power_of_two();
    let texel = |texel| toward(cube::direction_within(texel, own, [0.5; 2]));
    Ok(Environment::from_texels(own, (0..cube::texel_count(own)).into_par_iter().map(texel).collect()))
}

fn unpacked<T: bytemuck::Pod>(data: &[u8], colour: impl Fn(T) -> Vec3) -> Vec<Vec3> {
    data.chunks_exact(size_of::<T>()).map(|texel| sanitised(colour(bytemuck::pod_read_unaligned(texel)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(suffix: &str, bytes: &[u8]) -> Environment {
        from_bytes(&format!("light{suffix}"), bytes).unwrap()
    }

    fn toward(environment: &Environment, direction: Vec3) -> Vec3 {
        let [red, green, blue, _] = environment.levels[0][cube::texel(direction, environment.size)].map(f32::from);
        Vec3::new(red, green, blue) * environment.scale
    }

    #[test]
    fn an_hdr_of_either_signature_keeps_a_sun_brighter_than_a_half_float() {
        for signature in ["#?RADIANCE", "#?RGBE"] {
            // One pixel of 2¹⁷ above one of 1.
            let file = [
                format!("{signature}\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n").as_bytes(),
                &[128, 128, 128, 146, 128, 128, 128, 129],
            ]
            .concat();
            let environment = opened(".HDR", &file);
            assert_eq!([Vec3::Y, Vec3::NEG_Y].map(|direction| toward(&environment, direction).x), [131_072.0, 1.0]);
        }
    }

    #[test]
    fn a_ktx2_cubemap_is_left_handed() {
        let mut file = include_bytes!("../../../bake/tests/data/version-1.ktx2").to_vec();
        let bake = gemcube_bake::Bake::from_ktx2(&file).unwrap();
        // Without its keys a bake is any RGBA16F cubemap.
        file[60..64].fill(0);
        let environment = opened(".ktx2", &file);
        for direction in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| axis + 0.31) {
            let stored = cube::texel(direction.with_z(-direction.z), bake.resolution());
            let [x, y, z, _] = bake.texels()[stored].map(f32::from);
            assert!(toward(&environment, direction).abs_diff_eq(Vec3::new(x, y, z).max(Vec3::ZERO), 1e-3));
        }
    }
}
