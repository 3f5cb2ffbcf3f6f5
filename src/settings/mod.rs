//! How the user wants a scene drawn. Flags, the viewer's panel and presets are three views of this
//! one type, so a field's comment is also its flag's help.

mod check;
mod choices;
mod cut;
mod grades;
mod materials;
mod mode;
mod preset;
mod quality;
mod values;

pub use check::{MAX_BOUNCES, gem_named, metal_named, within};
pub use choices::*;
pub use cut::{Cut, Grade};
pub use grades::*;
pub use materials::{CHANNEL_SPREAD, StoneOptics};
pub use mode::Mode;
pub use preset::BUILT_IN_PRESETS;
pub(crate) use preset::Preset;
pub use values::{Background, Ior, PartChoice, Size, Srgb, Triple};

use glam::UVec2;

/// A group of settings. Each field gives its flag's options in brackets, then its default.
macro_rules! group {
    ($(#[$about:meta])* $heading:literal pub struct $name:ident {
        $($(#[$help:meta])* [$($flag:tt)*] $field:ident: ($($kind:tt)*) = $default:expr,)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {$(
            $(#[$help])*
            #[cfg_attr(feature = "cli", arg(long, help_heading = $heading, $($flag)*))]
            pub $field: $($kind)*,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}
pub(crate) use group;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[cfg_attr(feature = "cli", command(flatten))]
    pub tracing: Tracing,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub stones: Stones,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub cut: Cut,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub grades: Grades,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub parts: Parts,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub light: Light,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub camera: Framing,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub picture: Picture,
}

group! {
    "Tracing" pub struct Tracing {
        /// What a stone's colour shows
        [] mode: (Mode) = Mode::Beauty,
        /// How the next inner facet is found
        [] tracer: (Tracer) = Tracer::Auto,
        /// The most inner facet hits on a path, up to 64
        [value_name = "N"] bounces: (u32) = 7,
        /// Lowers the angle beyond which light stays inside: 3 to 10 gives a badly cut stone its
        /// sparkle back. Physical by default, and 7 for `cheap`
        [value_name = "DEG"] critical_angle: (Option<f32>) = None,
        /// How dispersion is traced
        [] fire: (Fire) = Fire::Exit,
        /// The kind of shader that runs the light loop
        [] path: (ShadingPath) = ShadingPath::Auto,
        /// Draws the stylised iolite of `--preset pleochroic` in place of the input
        [action = clap::ArgAction::Set, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", hide_possible_values = true, hide = true]
        showpiece: (bool) = false,
    }
}

group! {
    "Stones" pub struct Stones {
        /// Replaces every stone's material with a named gem
        [value_name = "NAME"] gem: (Option<String>) = None,
        /// Overrides the refractive index. R,G,B sets each channel's
        [value_name = "N"] ior: (Option<Ior>) = None,
        /// Overrides the dispersion: the gemmologist's B to G interval, 0.044 for diamond
        [value_name = "D"] dispersion: (Option<f32>) = None,
        /// Overrides the body colour: Beer–Lambert coefficients per unit of the file's length
        [value_name = "R,G,B"] absorption: (Option<Triple>) = None,
        /// Overrides the body colour, so that the stone shows about this colour face up
        [value_name = "#RRGGBB", visible_alias = "color"] colour: (Option<Srgb>) = None,
        /// Turns a pleochroic crystal in its stone: degrees about the length, the table's normal, then the width
        [value_name = "X,Y,Z", allow_hyphen_values = true] crystal_axes: (Triple) = Triple(glam::DVec3::ZERO),
    }
}

group! {
    "Parts (centre, sides, or a name or number that `inspect` lists)" pub struct Parts {
        /// Replaces every metal: yellow-gold, white-gold, rose-gold, platinum or silver
        [value_name = "NAME"] metal: (Option<String>) = None,
        /// Makes a part a stone
        [value_name = "PART"] stone: (Vec<String>) = Vec::new(),
        /// Makes a part no stone
        [value_name = "PART"] not_stone: (Vec<String>) = Vec::new(),
        /// Gives a part its own gem, and so makes it a stone
        [value_name = "PART=GEM"] part_gem: (Vec<PartChoice>) = Vec::new(),
        /// Gives a part its own metal, and so makes it no stone
        [value_name = "PART=METAL"] part_metal: (Vec<PartChoice>) = Vec::new(),
    }
}

group! {
    "Light" pub struct Light {
        /// A built-in room, an equirectangular .hdr or .exr, or a .ktx2 cubemap
        [value_name = "FILE|NAME"] env: (String) = "studio".into(),
        /// Another environment for the metal. By default it has the stones', and a room's lights are diffused for it
        [value_name = "FILE|NAME"] metal_env: (Option<String>) = None,
        /// Turns a file about +Y, and a room about the line of sight
        [value_name = "DEG", allow_negative_numbers = true] env_rotation: (f64) = 0.0,
        /// Multiplies the light
        [value_name = "FACTOR"] env_gain: (f32) = 1.0,
        /// Tints the light. By default a room has its own, and a file is used as it is
        [value_name = "KELVIN"] temperature: (Option<f32>) = None,
        /// Whether the viewer's head blocks the light. By default it does in a room, and not in a file
        [action = clap::ArgAction::Set, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", hide_possible_values = true]
        head_shadow: (Option<bool>) = None,
        /// Whether the metal shades and mirrors itself
        [action = clap::ArgAction::Set, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", hide_possible_values = true]
        occlusion: (bool) = true,
    }
}

group! {
    "Camera" pub struct Framing {
        /// Where the camera stands, by the subject's own shape. `render` takes several
        [value_delimiter = ','] view: (Vec<View>) = vec![View::Hero],
        /// The share of the frame that is left clear on each side
        [value_name = "SHARE"] margin: (f64) = 0.1,
        /// The camera's place in the file's world, in place of a view
        [value_name = "X,Y,Z", allow_hyphen_values = true] eye: (Option<Triple>) = None,
        /// The point that the camera looks at; by default the middle of the scene
        [value_name = "X,Y,Z", allow_hyphen_values = true] target: (Option<Triple>) = None,
        /// The direction that is up in the picture
        [value_name = "X,Y,Z", allow_hyphen_values = true] up: (Option<Triple>) = None,
        /// The vertical field of view
        [value_name = "DEG"] fov: (f64) = 14.0,
    }
}

group! {
    "Picture" pub struct Picture {
        /// The picture's size in pixels
        [value_name = "WxH"] size: (Size) = Size(UVec2::splat(1024)),
        /// Samples a pixel
        [value_name = "N"] samples: (u32) = 32,
        /// What is seen where nothing is hit: env, transparent or '#rrggbb'. It lights nothing
        [] background: (Background) = Background::Environment,
        /// Brightens or darkens, in stops
        [value_name = "STOPS", allow_negative_numbers = true] exposure: (f32) = 0.0,
        /// The strength of the glow around highlights; 0 for none
        [value_name = "AMOUNT"] bloom: (f32) = 0.25,
        /// The strength of the stars on the brightest flashes; 1 is plain to see
        [value_name = "AMOUNT"] glints: (f32) = 0.0,
        /// How dark a soft shadow on the ground is, from 0 to 1
        [value_name = "AMOUNT"] shadow: (f32) = 0.0,
        /// How linear light is fitted to a display
        [] tone_map: (ToneMap) = ToneMap::Neutral,
    }
}
