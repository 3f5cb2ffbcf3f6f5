//! Named looks.

use super::{Background, Fire, Settings, Srgb, Tracer, Tracing};

/// Each built-in preset's name, and its settings.
pub static BUILT_IN_PRESETS: &[(&str, fn() -> Settings)] =
    &[("default", Settings::default), ("classic", classic), ("pleochroic", pleochroic), ("catalogue", catalogue)];

/// The original trick, whole: seven fetches, a lowered critical angle and exit dispersion.
fn classic() -> Settings {
    let tracing = Tracing {
        tracer: Tracer::Cheap,
        bounces: 7,
        critical_angle: Some(7.0),
        fire: Fire::Exit,
        ..Tracing::default()
    };
    Settings { tracing, ..Settings::default() }
}

fn pleochroic() -> Settings {
    let mut settings = Settings::default();
    (settings.tracing.showpiece, settings.camera.margin) = (true, 0.12);
    (settings.picture.background, settings.picture.bloom) = (Background::Colour(Srgb([4, 4, 9])), 0.6);
    settings
}

/// A product picture on pure white.
fn catalogue() -> Settings {
    let mut settings = Settings::default();
    (settings.light.env, settings.picture.background) = ("lightbox".into(), Background::Colour(Srgb([255; 3])));
    settings
}

impl Settings {
    /// A built-in preset.
    pub fn preset(name: &str) -> anyhow::Result<Self> {
        let names = || BUILT_IN_PRESETS.iter().map(|preset| preset.0).collect::<Vec<_>>().join(", ");
        let preset = BUILT_IN_PRESETS.iter().find(|preset| preset.0 == name);
        preset
            .map(|preset| preset.1())
            .ok_or_else(|| anyhow::anyhow!("there is no preset called `{name}`; the presets are {}", names()))
    }
}
