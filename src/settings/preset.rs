//! Named looks.

use super::{Fire, Settings, Tracer, Tracing};

/// Each built-in preset's name, and its settings.
pub static BUILT_IN_PRESETS: &[(&str, fn() -> Settings)] = &[("default", Settings::default), ("classic", classic)];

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
