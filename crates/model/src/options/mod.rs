//! What the user can choose: one small type for each stage of the work.
//!
//! A stage is given its own options and no others, so its result holds for as long as they are equal. Each field
//! describes itself, and flags, the viewer's panel and presets are all made from those descriptions.

mod choices;
mod cut;
mod field;
mod finger_size;
mod grades;
mod item;
mod known_size;
mod light;
mod materials;
mod own_names;
mod pass;
mod picture;
mod reading;
mod sale;
mod tracing;
mod values;

pub use choices::{
    EngravingFont, Finish, Fire, Mode, PieceKind, Quality, ShadingPath, Stance, Surroundings, ToneMap, Tracer, Units,
    View,
};
pub use cut::Cut;
pub use field::{About, Field, Options, Section, Slider, Value, within};
pub use finger_size::FingerSize;
pub use grades::{Clarity, ColourGrade, Fluorescence, Grade};
pub use item::{Item, Kind};
pub use known_size::KnownSize;
pub use light::{Backdrop, Light};
pub use materials::Materials;
pub use own_names::{Named, spelled_out};
pub use pass::Pass;
pub use picture::{Developing, Framing, Sampling};
pub use reading::Reading;
pub use sale::Sale;
pub use tracing::{MAX_BOUNCES, Tracing};
pub use values::{Background, Ior, PartChoice, Size, Srgb};

/// In a measuring mode, a ray that is still inside the stone after this many hits counts as leakage.
const MEASURING_BOUNCES: u32 = 18;
/// A measuring mode's default background, against which both black and white show on the stone.
const GREY: Srgb = Srgb([200; 3]);

/// Every option that decides which scene an input gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// Each part that is forced to be a stone (`true`) or not. Later entries win.
    pub roles: Vec<(String, bool)>,
    pub variant: Option<String>,
    pub smooth: bool,
    pub keeps_facets: bool,
    pub edge_radius_mm: f64,
    pub engraving: Option<Engraving>,
    pub ring_size: Option<FingerSize>,
    pub hidden: Vec<String>,
    pub added: Vec<String>,
    pub moved: Vec<PartChoice<glam::DVec3>>,
    pub cut: Cut,
    /// The index that a built-in cut's angles should suit, if its own do not.
    pub suited_ior: Option<f32>,
    /// The material overrides, kept only if they name an opaque gem, which changes its stones' shapes.
    pub opaque_gems: Option<Materials>,
    pub units: Option<Units>,
    pub scale_to: Option<KnownSize>,
    pub kind: Option<PieceKind>,
    pub pair: Option<bool>,
    pub stone_changes: Option<StoneChanges>,
    /// Whether some override names `head` or `band`, so that a ring's metal must be split into the two.
    pub parts_head_from_band: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Engraving {
    pub text: String,
    pub font: EngravingFont,
    /// The height of a capital, or `None` for as much as suits the band.
    pub height_mm: Option<f64>,
}

/// Other cuts, weights and lengths for a model's stones. They depend on each stone's gem.
#[derive(Clone, Debug, PartialEq)]
pub struct StoneChanges {
    pub cuts: Vec<PartChoice<String>>,
    pub carats: Vec<PartChoice<f64>>,
    pub lengths_mm: Vec<PartChoice<f64>>,
    /// Only the overrides that decide each stone's gem.
    pub materials: Materials,
}

impl Recipe {
    /// Collects the options that affect reading. A part's own gem or metal also decides whether the part is a stone.
    /// Beyond that, a gem matters only for a cut's angles, for a changed stone, or if it is opaque.
    pub fn new(reading: &Reading, cut: &Cut, materials: &Materials) -> Self {
        let gems = materials.part_gem.iter().map(|choice| (choice.part.clone(), true));
        let metals = materials.part_metal.iter().map(|choice| (choice.part.clone(), false));
        let stones = reading.stone.iter().map(|part| (part.clone(), true));
        let others = reading.not_stone.iter().map(|part| (part.clone(), false));
        let roles = gems.chain(metals).chain(stones).chain(others).collect();
        let mut gems = materials.part_gem.iter().map(|choice| &choice.value).chain(&materials.gem);
        let opaque_gems = gems.any(|gem| gem.is_opaque()).then(|| materials.clone());
        let centre = materials
            .part_gem
            .iter()
            .rev()
            .find(|choice| [crate::CENTRE, "center", "0"].contains(&choice.part.as_str()));
        let suited_ior = centre.map(|choice| choice.value).or(materials.gem).and_then(|gem| cut.index_to_suit(&gem));
        let text = reading.engrave.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let changed = reading.part_cut.len() + reading.part_carat.len() + reading.part_size.len();
        let stone_changes = (changed > 0).then(|| StoneChanges {
            cuts: reading.part_cut.clone(),
            carats: reading.part_carat.clone(),
            lengths_mm: reading.part_size.clone(),
            materials: Materials {
                gem: materials.gem,
                ior: materials.ior,
                part_gem: materials.part_gem.clone(),
                ..Materials::default()
            },
        });
        Self {
            roles,
            stone_changes,
            units: reading.units,
            scale_to: reading.scale_to,
            kind: reading.kind,
            pair: reading.pair,
            parts_head_from_band: materials
                .selectors()
                .chain(&reading.hide)
                .any(|selector| crate::scene::is_head_or_band(selector)),
            suited_ior,
            opaque_gems,
            engraving: text.map(|text| Engraving {
                text: text.into(),
                font: reading.engrave_font,
                height_mm: reading.engrave_size,
            }),
            ring_size: reading.ring_size.clone(),
            hidden: reading.hide.clone(),
            added: reading.add.clone(),
            moved: reading.move_piece.clone(),
            smooth: reading.smooth,
            keeps_facets: reading.keep_facets,
            edge_radius_mm: reading.round_edges,
            variant: reading.variant.clone(),
            cut: cut.clone(),
        }
    }
}

/// Every option that decides the radiance along a ray through a scene: not the camera, nor post-processing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub materials: Materials,
    pub light: Light,
    pub tracing: Tracing,
    pub backdrop: Backdrop,
    pub ground: Ground,
    pub integrator: Integrator,
    /// Whether small stones are filtered, as in an engine that takes one sample.
    pub filters_small_stones: bool,
}

/// What turns a pixel's first hit into light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Integrator {
    /// Bounces light inside each stone, and between parts as `surroundings` asks.
    #[default]
    Physical,
    /// A stylised shader of its own, which draws only [`crate::showpiece::scene`].
    Showpiece,
}

/// How the ground lies, where there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ground {
    pub stance: Stance,
    pub up: Option<glam::DVec3>,
}

impl Ground {
    /// The ground for a framing. An `up` perpendicular to the line of sight only rolls the picture and is ignored,
    /// since such a ground would be seen edge on.
    pub fn of(framing: &Framing) -> Self {
        let sight = framing.eye.zip(framing.target).map(|(eye, target)| (eye - target).normalize_or_zero());
        let up = framing.up.map(glam::DVec3::normalize_or_zero);
        Self { stance: framing.stance(), up: up.filter(|up| sight.is_none_or(|sight| sight.dot(*up).abs() > 0.02)) }
    }
}

impl Look {
    /// These options with the bounces, fire and background that a measuring mode fixes.
    pub fn for_mode(&self) -> Self {
        let mut look = self.clone();
        if look.tracing.mode.measures() {
            (look.tracing.bounces, look.tracing.fire) = (MEASURING_BOUNCES, Fire::Exit);
            if look.backdrop.background == Background::Environment {
                look.backdrop.background = Background::Colour(GREY);
            }
        }
        look
    }

    pub fn with_tracer(&self, tracer: Tracer) -> Self {
        Self { tracing: Tracing { tracer, ..self.tracing.clone() }, ..self.clone() }
    }
}
