//! Gems that light does not pass through cleanly.

/// The form that such a gem takes in place of a faceted stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueForm {
    Ball,
    Dome,
    /// The stone keeps its facets.
    Any,
}

/// What the structure of a milky gem does with light, besides scattering it evenly. `phenomena.wgsl` draws each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Phenomenon {
    #[default]
    None,
    /// The colour lies in clouds, as jade's does.
    Veils,
    /// Layers of nacre reflect softly, with an overtone.
    Lustre,
    /// Grains of stacked spheres each reflect one wavelength.
    PlayOfColour,
    /// Layers of feldspar scatter a blue sheen.
    Adularescence,
    /// One set of needles draws a band of light.
    Eye,
    /// Three sets of needles draw six rays.
    Star,
}
