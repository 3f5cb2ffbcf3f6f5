//! Scenes, settings and the renderer, as typed values.
//!
//! This crate is a layer of `gemcube`, which re-exports [`public`]. Only that module is kept stable.
#![warn(missing_docs)]

mod environments;
mod error;
mod integrator;
pub mod internal;
mod noted;
mod overrides;
mod part;
mod preset;
mod renderer;
mod scene;
mod setting;
mod settings;
mod shot;
mod subject;

pub use public::*;

/// The API that `gemcube` re-exports, whichever features are enabled.
pub mod public {
    pub use crate::{
        error::Error,
        noted::Noted,
        overrides::Overrides,
        part::{Part, PartMesh},
        preset::Preset,
        renderer::Renderer,
        scene::Scene,
        settings::Settings,
        shot::{Picture, Shot, Stones},
        subject::Subject,
    };
    pub use gemcube_model::{Absorption, Camera, ErrorKind, Gem, Metal};
    pub use gemcube_read::{Mesh, MeshMaterial, Meshes};
    pub use gemcube_render::{Target, Work};
    pub use {gemcube_bake as bake, glam, wgpu};

    /// The fields of [`Settings`]: one small type for each stage of the work, and the values that they hold.
    pub mod options {
        pub use crate::setting::{Setting, Stage};
        pub use gemcube_model::options::{
            Backdrop, Background, Clarity, ColourGrade, Cut, Developing, EngravingFont, FingerSize, Finish, Fire,
            Fluorescence, Framing, Grade, Ior, Item, Kind, KnownSize, Light, MAX_BOUNCES, Materials, Mode, Named,
            PartChoice, Pass, PieceKind, Quality, Reading, Sale, Sampling, Section, ShadingPath, Size, Slider, Srgb,
            Stance, Surroundings, ToneMap, Tracer, Tracing, Units, View,
        };
    }
}
