//! Cubemaps as the files that engines import: KTX2, DDS, or six faces laid out in one EXR or PNG.

use super::preview::CROSS;
use crate::output;
use anyhow::{Context, Result, ensure};
use gemcube_bake::Bake;
use gemcube_model::{choice, wording::setting};
use half::f16;
use image::{DynamicImage, ImageFormat, Rgba32FImage};
use std::{io::Cursor, path::Path};

choice! {
    /// Where the faces +X, −X, +Y, −Y, +Z and −Z lie in one picture.
    pub enum Layout {
        /// Side by side, 6 × 1: Unity and Godot
        #[default]
        Strip,
        /// One above another, 1 × 6: Bevy, Unity and Godot
        Column,
        /// Unfolded around +Z, 4 × 3: Unity
        Cross,
    }
}

impl Layout {
    /// Each face's column and row.
    fn places(self) -> [[u32; 2]; 6] {
        match self {
            Self::Strip => [0, 1, 2, 3, 4, 5].map(|face| [face, 0]),
            Self::Column => [0, 1, 2, 3, 4, 5].map(|face| [0, face]),
            Self::Cross => CROSS.map(Into::into),
        }
    }

    /// Lays out texels that are in the order of [`gemcube_bake::cube`]. Where there is no face, the picture is zero.
    pub fn picture(self, size: u32, texels: impl IntoIterator<Item = [f32; 4]>) -> Rgba32FImage {
        let places = self.places();
        let [columns, rows] = [0, 1].map(|axis| places.iter().fold(0, |most, place| most.max(place[axis] + 1)));
        let mut picture = Rgba32FImage::new(columns * size, rows * size);
        for (texel, number) in texels.into_iter().zip(0..) {
            let [column, row] = places[(number / (size * size)) as usize];
            picture.put_pixel(column * size + number % size, row * size + number / size % size, texel.into());
        }
        picture
    }
}

#[derive(Clone, Copy)]
pub enum Format {
    Ktx2 { compressed: bool },
    Dds,
    Exr(Layout),
    Png(Layout),
}

impl Format {
    /// The format that a file's name asks for, if the options suit it.
    pub fn of(path: &Path, compressed: bool, layout: Option<Layout>) -> Result<Self> {
        output::require_extension(path, &["ktx2", "dds", "exr", "png"])?;
        let format = match output::extension(path).as_str() {
            "ktx2" => Self::Ktx2 { compressed },
            "dds" => Self::Dds,
            "exr" => Self::Exr(layout.unwrap_or_default()),
            _ => Self::Png(layout.unwrap_or_default()),
        };
        ensure!(!compressed || matches!(format, Self::Ktx2 { .. }), "{} is for .ktx2 only", setting("compress"));
        ensure!(layout.is_none() || format.layout().is_some(), "{} is for .exr and .png only", setting("layout"));
        Ok(format)
    }

    pub fn layout(self) -> Option<Layout> {
        if let Self::Exr(layout) | Self::Png(layout) = self { Some(layout) } else { None }
    }

    pub fn bytes(self, bake: &Bake) -> Result<Vec<u8>> {
        match self {
            Self::Ktx2 { compressed: false } => Ok(bake.to_ktx2()),
            Self::Ktx2 { compressed: true } => Ok(bake.to_ktx2_compressed()),
            Self::Dds => dds(bake),
            Self::Exr(layout) => exr(bake, layout),
            Self::Png(layout) => png(bake, layout),
        }
    }
}

fn dds(bake: &Bake) -> Result<Vec<u8>> {
    let mut file = ddsfile::Dds::new_dxgi(ddsfile::NewDxgiParams {
        height: bake.resolution(),
        width: bake.resolution(),
        depth: None,
        format: ddsfile::DxgiFormat::R16G16B16A16_Float,
        mipmap_levels: None,
        array_layers: Some(6),
        caps2: Some(ddsfile::Caps2::CUBEMAP | ddsfile::Caps2::CUBEMAP_ALLFACES),
        is_cubemap: true,
        resource_dimension: ddsfile::D3D10ResourceDimension::Texture2D,
        alpha_mode: ddsfile::AlphaMode::Custom,
    })?;
    // `ddsfile` also sets the flag for uncompressed RGB, which a FourCC rules out.
    (file.header.spf.flags, file.header.spf.rgb_bit_count) = (ddsfile::PixelFormatFlags::FOURCC, None);
    file.data = bytemuck::cast_slice(bake.texels()).into();
    let mut bytes = Vec::new();
    file.write(&mut bytes)?;
    Ok(bytes)
}

/// A bake as an EXR, with the texels unchanged.
pub fn exr(bake: &Bake, layout: Layout) -> Result<Vec<u8>> {
    encoded(
        layout.picture(bake.resolution(), bake.texels().iter().map(|texel| texel.map(f16::to_f32))),
        ImageFormat::OpenExr,
    )
}

/// A bake as a 16-bit PNG, with the normal stored as ½ + ½ n.
fn png(bake: &Bake, layout: Layout) -> Result<Vec<u8>> {
    let unsigned = bake.texels().iter().map(|texel| {
        let [x, y, z, distance] = texel.map(f16::to_f32);
        [0.5 + 0.5 * x, 0.5 + 0.5 * y, 0.5 + 0.5 * z, distance]
    });
    encoded(DynamicImage::from(layout.picture(bake.resolution(), unsigned)).into_rgba16(), ImageFormat::Png)
}

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).context("cannot encode the picture")?;
    Ok(bytes.into_inner())
}
