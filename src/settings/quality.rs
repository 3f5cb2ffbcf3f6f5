//! What each quality level sets.

use super::{Fire, Quality, Settings};

impl Quality {
    pub fn apply(self, settings: &mut Settings) {
        let Settings { tracing, light, picture, .. } = settings;
        (picture.samples, tracing.bounces, tracing.fire, light.occlusion) = match self {
            Self::Draft => (4, 7, Fire::Exit, false),
            Self::Standard => (32, 7, Fire::Exit, true),
            Self::High => (128, 12, Fire::Spectral, true),
            Self::Final => (512, 24, Fire::Spectral, true),
        };
    }
}
