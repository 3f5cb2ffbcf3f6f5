//! The presets that need no file.

use crate::settings::Settings;
use gemcube_model::options::{Background, Fire, Quality, Srgb, Stance, Surroundings, Tracer, View};

/// A built-in preset's name, and the function that makes its settings.
type BuiltIn = (&'static str, fn() -> Settings);

pub static BUILT_IN_PRESETS: &[BuiltIn] = &[
    ("default", Settings::default),
    ("classic", classic),
    ("pleochroic", pleochroic),
    ("catalogue", catalogue),
    ("hero-black", hero_black),
    ("hero-white", hero_white),
    ("macro", close_up),
];

/// The original cubemap technique in full: seven fetches, a lowered critical angle and exit dispersion.
fn classic() -> Settings {
    let mut settings = Settings::default();
    let tracing = &mut settings.tracing;
    (tracing.tracer, tracing.bounces, tracing.critical_angle, tracing.fire) = (Tracer::Cheap, 7, Some(7.0), Fire::Exit);
    tracing.surroundings = Surroundings::Baked;
    // A ray's direction is all that varies across a facet, so the lens is wide and the light is busy.
    (settings.framing.fov, settings.light.env, settings.developing.glints) = (60.0, "splinters".into(), 0.4);
    settings
}

fn pleochroic() -> Settings {
    let mut settings = Settings::default();
    (settings.reading.showpiece, settings.framing.margin) = (true, 0.12);
    (settings.backdrop.background, settings.developing.bloom) = (Background::Colour(Srgb([4, 4, 9])), 0.6);
    settings
}

/// What every photograph of a piece starts from: polished edges, and white stones that stay white.
fn finished() -> Settings {
    let mut settings = Settings::default();
    (settings.reading.round_edges, settings.light.neutral_stones) = (0.08, 1.0);
    settings
}

/// A product picture on pure white.
fn catalogue() -> Settings {
    let mut settings = finished();
    (settings.light.env, settings.backdrop.background) = ("lightbox".into(), Background::Colour(Srgb([255; 3])));
    settings.backdrop.shadow = 0.9;
    settings
}

fn hero_black() -> Settings {
    let mut settings = finished().with_quality(Quality::High);
    (settings.backdrop.background, settings.framing.margin) = (Background::Colour(Srgb([0; 3])), 0.15);
    (settings.framing.pose, settings.backdrop.reflection) = (Stance::Lie, 0.3);
    (settings.developing.exposure, settings.developing.glints, settings.framing.depth_of_field) = (0.1, 0.5, 0.15);
    settings
}

fn hero_white() -> Settings {
    let mut settings = catalogue().with_quality(Quality::High);
    (settings.framing.pose, settings.framing.margin) = (Stance::Lie, 0.13);
    settings.framing.depth_of_field = 0.15;
    settings
}

fn close_up() -> Settings {
    let mut settings = finished().with_quality(Quality::High);
    (settings.framing.view, settings.framing.margin, settings.framing.depth_of_field) = (vec![View::Head], 0.06, 0.3);
    (settings.developing.exposure, settings.developing.glints) = (0.1, 0.3);
    settings
}
