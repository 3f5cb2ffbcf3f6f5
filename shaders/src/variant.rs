//! Shader permutations. A variant holds all that specialises a shader, and so is the key to its compiled pipeline.

use gemcube_model::options::{Mode, Tracer};
use strum::VariantArray;

/// A `bool` constant in the shaders, where its name is in capitals.
#[derive(Clone, Copy, Debug, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Switch {
    ExitFire,
    ChannelPaths,
    Spectral,
    Colourless,
    /// Some gem is absorbed by its spectrum.
    Bands,
    Pleochroism,
    Birefringence,
    /// Each sample traces both the ordinary and the extraordinary ray, for a host that takes only one sample.
    BothRays,
    /// A stone that is small in the picture is filtered, likewise for one sample.
    Footprints,
    Inclusions,
    Fluorescence,
    Polish,
    /// Some stone is milky.
    Scattering,
    Clefts,
    Curved,
    LoneStone,
    Props,
    HeadShadow,
    /// Rays walk the piece's BVHs.
    Occlusion,
    Ground,
    /// The G-buffer also holds the scene's reflection in the ground.
    Mirror,
    /// Rays that leave a stone march its visibility probe.
    Probes,
    Panes,
    /// Stones see the metal as white.
    NeutralStones,
    /// Stones refract a backdrop image.
    Backdrop,
    /// What some prop has, and so what a ray's hit must look for.
    Textures,
    SeeThrough,
    Patterns,
    Details,
    /// Each exit of a stone is traced, and paths go on to any depth.
    Branches,
    /// Rays enter some stones by their facet maps and not by their BVHs, or every stone.
    WalksIn,
    AllWalkIn,
    /// Paths can wait between dispatches. See `paused_paths.wgsl`.
    PathsPause,
    Photons,
    /// Paths also accumulate what the denoiser needs.
    Aovs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The [`tracer_bit`] of each tracer in use.
    pub tracers: u32,
    pub mode: Mode,
    switches: u64,
}

/// The kind of GPU resource that holds the tracers' data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum TableForm {
    /// A storage buffer and cube arrays, which a GPU reads fastest.
    Buffers,
    /// Flat textures, for WebGL and for the software adapter, which reads a buffer one lane at a time.
    Textures,
}

impl TableForm {
    /// The width of a flat texture, in texels.
    pub const WIDTH: usize = 2048;
}

pub fn tracer_bit(tracer: Tracer) -> u32 {
    1 << tracer as u32
}

impl Variant {
    pub fn new(tracers: u32, mode: Mode) -> Self {
        Self { tracers, mode, switches: 0 }
    }

    #[must_use]
    pub fn with(self, switch: Switch, is_on: bool) -> Self {
        Self { switches: self.switches & !(1 << switch as u32) | u64::from(is_on) << switch as u32, ..self }
    }

    /// For an engine, which takes one sample of each pixel.
    pub(crate) fn for_one_sample(self) -> Self {
        self.with(Switch::BothRays, true).with(Switch::Footprints, true)
    }

    #[must_use]
    pub fn with_tracers(self, tracers: u32) -> Self {
        Self { tracers, ..self }
    }

    pub fn has(self, switch: Switch) -> bool {
        self.switches >> switch as u32 & 1 == 1
    }

    /// Whether the shader binds the piece's BVHs and materials.
    pub fn reads_piece(self) -> bool {
        self.has(Switch::Occlusion) || self.has(Switch::Probes)
    }

    /// The constants that the light loop and its tracers need.
    pub(crate) fn header(self) -> String {
        let switches = Switch::VARIANTS.iter().map(|&switch| format!("const {switch} = {};\n", self.has(switch)));
        let chosen = format!("const MODE = {}u;\nconst TRACERS = {}u;\n", self.mode as u32, self.tracers);
        switches.chain([constants("MODE", |mode: Mode| mode as u32), constants("TRACER", tracer_bit), chosen]).collect()
    }
}

pub(crate) fn constants<T: VariantArray + ToString + Copy>(prefix: &str, value: impl Fn(T) -> u32) -> String {
    let name = |choice: T| choice.to_string().to_uppercase().replace('-', "_");
    T::VARIANTS.iter().map(|&choice| format!("const {prefix}_{} = {}u;\n", name(choice), value(choice))).collect()
}
