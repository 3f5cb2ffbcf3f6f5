//! The built-in presets as looks: they change the light and the finish, and the jewel stays as the user has made it.

use crate::{Preset, Settings};

/// A built-in preset, applied to the user's jewel.
pub struct Look {
    /// The preset's name.
    pub name: &'static str,
    /// The preset's settings, with the user's own parts, cut and materials.
    pub settings: Settings,
    /// Whether this look is the one that the user sees now.
    pub is_in_use: bool,
}

/// Lists one look for each built-in preset, applied to the jewel in the user's `own` settings.
pub fn looks(own: &Settings) -> impl Iterator<Item = Look> {
    Preset::built_in().map(|(name, preset)| {
        let settings = preset.with_piece_of(own);
        Look { name, is_in_use: settings.shares_a_shot_with(own) && settings.developing == own.developing, settings }
    })
}
