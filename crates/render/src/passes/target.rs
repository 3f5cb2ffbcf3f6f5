//! Describes the application's own render pass.

use gemcube_shaders::sources::Encoding;
use wgpu::{CompareFunction, TextureFormat};

/// The attachments of the render pass that stones are drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(super) colour: TextureFormat,
    pub(super) depth: Option<(TextureFormat, CompareFunction)>,
    pub(super) samples: u32,
}

impl Target {
    /// One colour attachment, with no depth and no multisampling.
    ///
    /// A float format gets linear radiance times the exposure, for your own tone mapping. Any other format gets the
    /// settings' tone map as well, in sRGB.
    pub fn new(colour: TextureFormat) -> Self {
        Self { colour, depth: None, samples: 1 }
    }

    /// With a depth attachment, which the stones test and write. `Greater` and `GreaterEqual` mean reversed depth.
    #[must_use]
    pub fn with_depth(self, format: TextureFormat, compare: CompareFunction) -> Self {
        Self { depth: Some((format, compare)), ..self }
    }

    /// With this many samples a pixel in each attachment.
    #[must_use]
    pub fn with_sample_count(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    pub(super) fn encoding(self) -> Encoding {
        match self.colour {
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat => Encoding::Linear,
            format if format.is_srgb() => Encoding::ToneMapped,
            _ => Encoding::Srgb,
        }
    }

    pub(crate) fn has_reversed_depth(self) -> bool {
        matches!(self.depth, Some((_, CompareFunction::Greater | CompareFunction::GreaterEqual)))
    }
}
