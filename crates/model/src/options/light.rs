use super::{Materials, field::options, values::Background};
use crate::{
    Gem, Scene,
    environment::{Purpose, ROOMS},
    stone_gems,
};

/// A background that is lighter than this in every channel is a page, and not a ground.
const PALEST_GROUND: f32 = 0.7;

options! {
    /// The light around the scene.
    pub struct Light {
        /// A built-in room, an equirectangular .hdr or .exr, or a .ktx2 cubemap
        env: String = "studio".into() => Light.takes("FILE|NAME").label("Room").suggests(rooms);
        /// A separate environment for the metal. By default it shares the stones', with a room's lights diffused
        metal_env: Option<String> = None => Light.takes("FILE|NAME").label("Metal's room").suggests(rooms);
        /// Turns the environment: a file about +Y, and a room about the line of sight
        env_rotation: f64 = 0.0 => Light.takes("DEG").label("Rotation").within(-3600.0, 3600.0).slider(-180.0, 180.0, 0);
        /// Multiplies the environment's brightness
        env_gain: f32 = 1.0 => Light.takes("FACTOR").label("Gain").within(0.0, 1e6).slider(0.0, 4.0, 2);
        /// Tints the light to a colour temperature. By default a room has its own, and a file is used as it is
        temperature: Option<f32> = None => Light.takes("KELVIN").within(1000.0, 40_000.0).slider(1800.0, 12_000.0, 0);
        /// Whether the viewer's head blocks the light. By default it does in a room, and not in a file
        head_shadow: Option<bool> = None => Light;
        /// How far stones see the metal as white, from 0 to 1, which keeps diamonds cool in yellow gold and its crevices from going red. An .exr has the true light
        neutral_stones: f32 = 0.0 => Light.takes("AMOUNT").within(0.0, 1.0).whole_slider(2);
        /// Whether the metal shades and mirrors itself
        occlusion: bool = true => Light;
    }
}

options! {
    /// What is seen behind and beneath the subject.
    pub struct Backdrop {
        /// What is seen where nothing is hit: env, transparent or '#rrggbb'. It lights nothing
        background: Background = Background::Environment => Picture.suggests(backgrounds);
        /// How dark the contact shadow on the ground is, from 0 to 1
        shadow: f32 = 0.0 => Picture.takes("AMOUNT").within(0.0, 1.0).whole_slider(2);
        /// How strongly the ground mirrors the subject, from 0 to 1
        reflection: f32 = 0.0 => Picture.takes("AMOUNT").within(0.0, 1.0).whole_slider(2);
        /// A picture that fills the frame in place of the background. It lights nothing
        backdrop: Option<String> = None => Picture.takes("FILE");
    }
}

impl Backdrop {
    /// Whether the ground shows, as a shadow or a reflection.
    pub fn has_ground(&self) -> bool {
        self.shadow + self.reflection > 0.0
    }

    /// Whether caustics show within the shadow. On a page they would only stain it.
    pub fn shows_caustics(&self) -> bool {
        self.shadow > 0.0
            && match self.background {
                Background::Environment => true,
                Background::Colour(colour) => colour.linear().min_element() < PALEST_GROUND,
                Background::Transparent => false,
            }
    }
}

impl Light {
    /// The colour temperature of the light on the stones. An environment file counts as daylight.
    pub fn kelvin(&self) -> f32 {
        let room = ROOMS.iter().find(|room| crate::names::is_same(room.name, &self.env));
        self.temperature.or(room.map(|room| room.kelvin)).unwrap_or(6500.0)
    }

    /// Each setting that names a room or an environment file.
    pub fn environments_mut(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.env].into_iter().chain(&mut self.metal_env)
    }
}

impl Purpose {
    /// The name of the stones' environment, and the purpose to build it for if it is a room.
    pub fn of_stones(light: &Light, are_coloured: bool) -> (&str, Self) {
        (&light.env, Self::Stones { head_shadow: light.head_shadow != Some(false), are_coloured })
    }

    /// Whether a scene has anything that the metal's environment lights: a prop, or a milky stone.
    pub fn needs_metal_light(scene: &Scene, materials: &Materials) -> bool {
        !scene.props.is_empty() || stone_gems(scene, materials).iter().any(Gem::is_opaque)
    }

    /// The name and purpose of the environment for metal and all other props.
    pub fn of_metal(light: &Light) -> (&str, Self) {
        (light.metal_env.as_ref().unwrap_or(&light.env), Self::Metal)
    }
}

fn rooms() -> Vec<(String, String)> {
    ROOMS.iter().map(|room| (room.name.into(), room.about.into())).collect()
}

fn backgrounds() -> Vec<(String, String)> {
    ["env", "transparent", "#ffffff", "#000000"].map(|name| (name.into(), String::new())).into()
}
