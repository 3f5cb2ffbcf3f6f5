//! Pictures that are measurements.

use super::{Background, Fire, Picture, Settings, Srgb, ToneMap, choice};

/// A ray that is still inside after this many hits counts as leakage.
const MEASURING_BOUNCES: u32 = 18;
/// It shows both black and white on the stone.
const GREY: Srgb = Srgb([200; 3]);

choice! {
    /// What a stone's colour shows.
    pub enum Mode {
        /// The stone as it looks
        #[default]
        Beauty,
        /// Where its light comes from (ASET): blue overhead, red from 45 to 75 degrees, green lower, black none
        LightReturn,
        /// White where you see straight through it
        Window,
    }
}

impl Settings {
    /// With what the mode fixes: a measurement's colours are not exposed, bloomed or tone mapped.
    pub fn for_mode(&self) -> Self {
        let mut settings = self.clone();
        if self.tracing.mode != Mode::Beauty {
            settings.tracing.bounces = MEASURING_BOUNCES;
            settings.tracing.fire = Fire::Exit;
            let background = match self.picture.background {
                Background::Environment => Background::Colour(GREY),
                chosen => chosen,
            };
            settings.picture = Picture {
                background,
                exposure: 0.0,
                bloom: 0.0,
                glints: 0.0,
                tone_map: ToneMap::Clip,
                ..settings.picture
            };
        }
        settings
    }
}
