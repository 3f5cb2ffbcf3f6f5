//! Puts shaders together from their files. A variant is a header of constants, so what is switched
//! off is compiled out.

use super::table::Table;
use crate::{
    environment::HEAD_SHADOW_DEGREES,
    settings::{Mode, ToneMap, Tracer},
};
use strum::VariantArray;

macro_rules! wgsl {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl")), "\n"),*) };
}

const LIGHT_LOOP: &str = wgsl!("optics", "effects", "light");
/// The light loop for other engines. It declares no bindings, and asks for light in the stone's own space.
pub const PORTABLE_LIGHT_LOOP: &str = wgsl!("optics", "effects", "light", "unturned");
pub const TONE: &str = wgsl!("tone");
/// The tracers that need only a bake, and so can leave with the light loop. Each defines `NAME_hit`.
pub const WALKS: [(Tracer, &str); 3] = [
    (Tracer::Cheap, wgsl!("tracers/cheap")),
    (Tracer::Distance, wgsl!("tracers/distance")),
    (Tracer::Baked, wgsl!("tracers/cells", "tracers/baked")),
];
const HOST: &str = wgsl!(
    "tracers/cheap",
    "tracers/distance",
    "tracers/baked",
    "tracers/sdf",
    "tracers/bvh",
    "tracers/exact",
    "light_return",
    "host/stones",
    "host/view",
    "host/environment"
);

/// What one shot's light loop has to handle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The [`tracer_bit`] of each tracer in use.
    pub tracers: u32,
    pub exit_fire: bool,
    pub channel_paths: bool,
    pub colourless: bool,
    pub lone_stone: bool,
    pub clefts: bool,
    pub curved: bool,
    pub props: bool,
    pub spectral: bool,
    pub pleochroism: bool,
    pub inclusions: bool,
    pub fluorescence: bool,
    pub polish: bool,
    pub head_shadow: bool,
    pub occlusion: bool,
    pub ground: bool,
    pub showpiece: bool,
    pub mode: Mode,
}

pub fn tracer_bit(tracer: Tracer) -> u32 {
    1 << tracer as u32
}

fn constants<T: std::fmt::Display + Copy>(prefix: &str, choices: &[T], value: impl Fn(T) -> u32) -> String {
    let name = |choice: T| choice.to_string().to_uppercase().replace('-', "_");
    choices.iter().map(|&choice| format!("const {prefix}_{} = {}u;\n", name(choice), value(choice))).collect()
}

/// The constants that [`TONE`] needs.
pub fn tone_map_constants() -> String {
    constants("TONE_MAP", ToneMap::VARIANTS, |tone_map| tone_map as u32)
}

impl Variant {
    /// The constants that the light loop and its tracers need.
    pub fn header(&self) -> String {
        let switches = [
            ("EXIT_FIRE", self.exit_fire),
            ("CHANNEL_PATHS", self.channel_paths),
            ("COLOURLESS", self.colourless),
            ("CLEFTS", self.clefts),
            ("CURVED", self.curved),
            ("PROPS", self.props),
            ("SPECTRAL", self.spectral),
            ("PLEOCHROISM", self.pleochroism),
            ("INCLUSIONS", self.inclusions),
            ("FLUORESCENCE", self.fluorescence),
            ("POLISH", self.polish),
            ("HEAD_SHADOW", self.head_shadow),
            ("OCCLUSION", self.occlusion),
            ("GROUND", self.ground),
            ("SHOWPIECE", self.showpiece),
        ];
        let switches = switches.map(|(name, on)| format!("const {name} = {on};\n")).concat();
        let modes = constants("MODE", Mode::VARIANTS, |mode| mode as u32);
        let switches = format!("{switches}{modes}const MODE = {}u;\n", self.mode as u32);
        format!("{switches}const TRACERS = {}u;\n{}", self.tracers, constants("TRACER", Tracer::VARIANTS, tracer_bit))
    }

    /// Everything up to `shade_stone`, with our own bindings and no entry point.
    pub(super) fn hosted_light_loop(&self, tables_in_textures: bool) -> String {
        let tables = if tables_in_textures {
            &format!("const TABLE_WIDTH = {}u;\n{}", Table::WIDTH, wgsl!("host/textures", "tracers/cells"))
        } else {
            wgsl!("host/buffers")
        };
        let head = format!(
            "const HEAD_RADIANS = radians(vec2f({:?}, {:?}));\n",
            HEAD_SHADOW_DEGREES[0], HEAD_SHADOW_DEGREES[1]
        );
        let stones = if self.lone_stone { wgsl!("host/lone_stone") } else { wgsl!("host/any_stone") };
        [&self.header(), &head, LIGHT_LOOP, tables, stones, HOST].concat()
    }

    pub(super) fn shade_pass(&self, tables_in_textures: bool) -> String {
        self.hosted_light_loop(tables_in_textures)
            + &crate::showpiece::shader_constants()
            + wgsl!("showpiece", "host/props", "host/ground", "host/packing", "passes/fullscreen", "passes/shade")
    }
}

pub(super) fn surfaces_pass() -> String {
    wgsl!("host/view", "host/packing", "passes/surfaces").into()
}

pub(super) fn develop_pass() -> String {
    [&tone_map_constants(), TONE, wgsl!("passes/fullscreen", "passes/develop", "passes/glints")].concat()
}
