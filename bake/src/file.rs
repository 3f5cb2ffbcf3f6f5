//! A bake as a KTX2 file: the cubemap is the image, and the rest is key-value data.

use crate::{Bake, Error, FORMAT_VERSION, FacetMap, RESOLUTIONS, cube};
use glam::{DVec3, Vec3};
use ktx2::{Format, Header, Index, LevelIndex, SupercompressionScheme, dfd};

const DESCRIPTION_KEY: &str = "gemcube";
const CELLS_KEY: &str = "gemcube.cells";
const ENTRIES_KEY: &str = "gemcube.entries";
const TEXEL_BYTES: usize = 8;

#[derive(serde::Serialize, serde::Deserialize)]
struct Description {
    version: u32,
    centre: DVec3,
    radius: f64,
    cells_size: u32,
    cleft: Vec3,
}

/// The format version, parsed first and alone, since a newer version may have changed the other fields.
#[derive(serde::Deserialize)]
struct Version {
    version: u32,
}

impl Bake {
    /// Encodes the bake as a `.ktx2` file, with an uncompressed image that any KTX2 reader opens.
    pub fn to_ktx2(&self) -> Vec<u8> {
        self.ktx2_around(bytemuck::cast_slice(&self.texels), None)
    }

    /// Like [`Self::to_ktx2`], with the image compressed by Zstandard.
    pub fn to_ktx2_compressed(&self) -> Vec<u8> {
        let image = crate::zstandard::compress(bytemuck::cast_slice(&self.texels));
        self.ktx2_around(&image, Some(SupercompressionScheme::Zstandard))
    }

    fn ktx2_around(&self, image: &[u8], compression: Option<SupercompressionScheme>) -> Vec<u8> {
        let format = Format::R16G16B16A16_SFLOAT;
        let (basic, type_size) = dfd::Basic::from_format(format).expect("RGBA16F has a standard descriptor");
        let block = dfd::Block::Basic(basic).to_vec();
        let descriptor = [&(4 + block.len() as u32).to_le_bytes()[..], &block].concat();
        let pairs = self.key_value_data();

        let descriptor_at = Header::LENGTH + LevelIndex::LENGTH;
        let pairs_at = descriptor_at + descriptor.len();
        let image_at = (pairs_at + pairs.len()).next_multiple_of(if compression.is_some() { 1 } else { TEXEL_BYTES });
        let header = Header {
            format: Some(format),
            type_size,
            pixel_width: self.resolution,
            pixel_height: self.resolution,
            pixel_depth: 0,
            layer_count: 0,
            face_count: 6,
            level_count: 1,
            supercompression_scheme: compression,
            index: Index {
                dfd_byte_offset: descriptor_at as u32,
                dfd_byte_length: descriptor.len() as u32,
                kvd_byte_offset: pairs_at as u32,
                kvd_byte_length: pairs.len() as u32,
                sgd_byte_offset: 0,
                sgd_byte_length: 0,
            },
        };
        let level = LevelIndex {
            byte_offset: image_at as u64,
            byte_length: image.len() as u64,
            uncompressed_byte_length: (self.texels.len() * TEXEL_BYTES) as u64,
        };
        let mut file = [&header.as_bytes()[..], &level.as_bytes(), &descriptor, &pairs].concat();
        file.resize(image_at, 0);
        file.extend(image);
        file
    }

    fn key_value_data(&self) -> Vec<u8> {
        let Self { centre, radius, ref facets, .. } = *self;
        let description =
            Description { version: FORMAT_VERSION, centre, radius, cells_size: facets.size(), cleft: facets.cleft() };
        let description = serde_json::to_string(&description).expect("plain numbers serialise") + "\0";
        // KTX2 wants the keys sorted.
        let pairs: [(&str, &[u8]); 4] = [
            ("KTXwriter", concat!("gemcube-bake ", env!("CARGO_PKG_VERSION"), "\0").as_bytes()),
            (DESCRIPTION_KEY, description.as_bytes()),
            (CELLS_KEY, bytemuck::cast_slice(facets.cells())),
            (ENTRIES_KEY, bytemuck::cast_slice(facets.entries())),
        ];
        let mut data = Vec::new();
        for (key, value) in pairs {
            let length = (key.len() + 1 + value.len()) as u32;
            data.extend([&length.to_le_bytes(), key.as_bytes(), &[0], value].concat());
            data.resize(data.len().next_multiple_of(4), 0);
        }
        data
    }

    /// Decodes a `.ktx2` bake that this or an earlier version of the crate wrote.
    pub fn from_ktx2(bytes: &[u8]) -> Result<Self, Error> {
        let reader =
            ktx2::Reader::new(bytes).map_err(|cause| malformed(format!("it is cut off or not KTX2 ({cause})")))?;
        let value = |wanted: &str| {
            let pair = reader.key_value_data().find(|(key, _)| *key == wanted);
            pair.map(|(_, value)| value).ok_or_else(|| malformed(format!("it has no `{wanted}` data")))
        };
        let description = value(DESCRIPTION_KEY)?;
        let description = description.strip_suffix(&[0]).unwrap_or(description);
        let Version { version } = serde_json::from_slice(description).map_err(malformed)?;
        if version > FORMAT_VERSION {
            return Err(Error::NewerVersion(version));
        }
        let Description { centre, radius, cells_size, cleft, .. } =
            serde_json::from_slice(description).map_err(malformed)?;
        let cells = bytemuck::pod_collect_to_vec(value(CELLS_KEY)?);
        let entries = bytemuck::pod_collect_to_vec(value(ENTRIES_KEY)?);
        let facets = FacetMap::from_parts(cells_size, cells, entries, cleft)?;

        let header = reader.header();
        let resolution = header.pixel_width;
        let is_cube = header.face_count == 6 && header.pixel_height == resolution && RESOLUTIONS.contains(&resolution);
        let level = reader.levels().next().filter(|_| is_cube && header.format == Some(Format::R16G16B16A16_SFLOAT));
        let level = level.ok_or_else(|| malformed("its image is not an RGBA16F cubemap"))?;
        let count = cube::texel_count(resolution);
        let texels: Vec<_> = match header.supercompression_scheme {
            None => bytemuck::pod_collect_to_vec(level.data),
            Some(SupercompressionScheme::Zstandard) => bytemuck::pod_collect_to_vec(
                &crate::zstandard::decompress(level.data, count * TEXEL_BYTES).map_err(malformed)?,
            ),
            Some(other) => return Err(malformed(format!("it is compressed with {other:?}"))),
        };
        if texels.len() != count || radius <= 0.0 {
            return Err(malformed("its image or its radius has the wrong size"));
        }
        Ok(Self { centre, radius, resolution, texels, facets })
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::Malformed(cause.to_string())
}
