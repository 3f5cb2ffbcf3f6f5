//! Gemstones for Bevy. Add [`GemPlugin`], and give a mesh a [`Gemstone`] or load a glTF that has stones.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_gemcube::{Gem, GemPlugin, Gemstone};
//!
//! fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
//!     commands.spawn((Mesh3d(meshes.add(Tetrahedron::default())), Gemstone::of(Gem::diamond())));
//! }
//! App::new().add_plugins((DefaultPlugins, GemPlugin::default())).add_systems(Startup, spawn).run();
//! ```
//!
//! Stones show the camera's `EnvironmentMapLight`, under its exposure, fog and tone mapping.
#![warn(missing_docs)]

mod baking;
mod gltf;
mod material;

use bevy::prelude::*;
pub use gemcube_model::{Absorption, Gem};
pub use material::GemMaterial;

/// Bakes each [`Gemstone`]'s mesh off the main thread, and then gives it a [`GemMaterial`].
pub struct GemPlugin {
    /// Whether a glTF's stones get a [`Gemstone`] by themselves. It is on by default.
    pub finds_gltf_stones: bool,
}

impl Default for GemPlugin {
    fn default() -> Self {
        Self { finds_gltf_stones: true }
    }
}

impl Plugin for GemPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((material::plugin, baking::plugin));
        if self.finds_gltf_stones {
            app.add_systems(Update, gltf::find_stones.before(baking::assign_materials));
        }
    }
}

/// Makes this entity's mesh one faceted stone. Equal stones of one mesh share a material, and are drawn as instances.
///
/// The entity may be turned, mirrored, moved and scaled evenly. Change or remove the component at any time.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gemstone {
    /// The gem that the stone is made of.
    pub gem: Gem,
    /// The most bounces that a path takes inside the stone.
    pub bounces: u8,
    /// Whether the stone shows the scene behind it, from Bevy's transmission buffer.
    pub see_through: bool,
}

impl Gemstone {
    /// A stone of this gem, with 7 bounces.
    pub fn of(gem: Gem) -> Self {
        Self { gem, bounces: 7, see_through: false }
    }

    /// This stone, showing the scene behind it.
    #[must_use]
    pub fn see_through(self) -> Self {
        Self { see_through: true, ..self }
    }
}
