//! What a jeweller needs to price a piece: its stones, its metal and its size.

mod metal;
mod stones;
mod volume;

pub use metal::{MetalBasis, Weighings};
pub use stones::{Body, StoneRow, colour_word};

use crate::price::Price;
use gemcube_model::{
    Gem, Metal, Pose, Scene, StoneOptics,
    options::{FingerSize, Materials, PieceKind},
    prop_metals,
    size::{Basis, Bore, RingSize, Scale},
    stone_optics,
    wording::{setting, some_of},
};
use glam::DVec3;
use metal::Weighed;
use std::collections::BTreeSet;

/// Below this fraction, the uncertainty from holes in the mesh is less than a casting varies.
const MIN_DOUBT: f64 = 0.02;

#[derive(serde::Serialize)]
pub struct Quote {
    /// What the first piece is.
    pub kind: PieceKind,
    pub mm_per_unit: f64,
    /// How `mm_per_unit` is known.
    pub unit_basis: Basis,
    /// Whether the sizes and weights are only an example.
    pub is_assumed: bool,
    /// The piece's width, height and depth, as it stands.
    pub piece_size_mm: DVec3,
    pub stone_list: Vec<StoneRow>,
    /// The weight of all the stones but pearls.
    pub total_carats: f64,
    pub metal_volume_mm3: f64,
    pub metal_is_unsure: bool,
    /// All the metal, by what each part is of: the metals that were chosen, and then the file's own.
    pub chosen_metals: Vec<MetalRow>,
    /// The weight of all the piece's metal, in each alloy.
    pub metal_grams: Vec<MetalRow>,
    /// The first piece's bore, if it is a ring or a bangle.
    pub ring_inner_diameter_mm: Option<f64>,
    pub ring_size: Option<RingSize>,
    /// The separate pieces, the one with the largest stone first. The figures above are of them all.
    pub pieces: Vec<PieceRow>,
    /// What is guessed or unsure in these figures.
    pub caveats: Vec<String>,
    /// The same doubts in a customer's words, with no flags or names from the file. Each makes a price an estimate.
    #[serde(skip)]
    pub doubts: Vec<&'static str>,
    /// Whether text has been cut into a ring.
    #[serde(skip)]
    pub is_engraved: bool,
    /// What the customer pays, if there is a price list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<Price>,
}

#[derive(serde::Serialize)]
pub struct PieceRow {
    pub kind: PieceKind,
    /// The names of the clues that speak for the kind.
    pub kind_clues: Vec<&'static str>,
    pub size_mm: DVec3,
    pub stones: usize,
    pub total_carats: f64,
    pub metal_volume_mm3: f64,
    pub chosen_metals: Vec<MetalRow>,
    pub ring_inner_diameter_mm: Option<f64>,
    pub ring_size: Option<RingSize>,
    #[serde(skip)]
    pub is_resized: bool,
    #[serde(skip)]
    has_sprue: bool,
}

#[derive(serde::Serialize)]
pub struct MetalRow {
    pub metal: String,
    /// How a part's metal is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<MetalBasis>,
    pub volume_mm3: f64,
    /// `None` for a metal of the user's own, which has no density, and where the scale is only assumed.
    pub grams: Option<f64>,
}

impl PieceRow {
    /// Whether the ring is so near this size that ordering it changes nothing.
    pub fn needs_no_sizing_for(&self, size: &FingerSize) -> bool {
        self.ring_inner_diameter_mm.is_some_and(|mm| (mm - size.diameter_mm()).abs() < FingerSize::NEAR_ENOUGH_MM)
    }

    /// Whether the piece is a ring of this size, within a quarter of a US size.
    pub fn is_of_size(&self, size: &FingerSize) -> bool {
        let is_near = |mm: f64| (mm - size.diameter_mm()).abs() < 0.2;
        self.kind == PieceKind::Ring && self.ring_inner_diameter_mm.is_some_and(is_near)
    }
}

/// What every figure of a quote depends on.
#[derive(Clone, Copy)]
struct Quoting<'a> {
    materials: &'a Materials,
    scale: Scale,
}

impl Quoting<'_> {
    fn metal_row(&self, metal: &Metal, basis: Option<MetalBasis>, volume_mm3: f64) -> MetalRow {
        let density = metal.density().filter(|_| !self.scale.is_assumed());
        let name = if basis == Some(MetalBasis::Chosen) { self.materials.metal_name(metal) } else { metal.name() };
        MetalRow {
            metal: name.into(),
            basis,
            volume_mm3,
            grams: density.map(|density| f64::from(density) * volume_mm3 / 1e3),
        }
    }

    fn metal_rows(&self, weighed: &Weighed) -> Vec<MetalRow> {
        weighed.metals.iter().map(|(metal, basis, mm3)| self.metal_row(metal, Some(*basis), *mm3)).collect()
    }

    fn piece_row(&self, piece: &Scene, stones: &[StoneRow], weighed: &Weighed) -> PieceRow {
        let (pose, mm) = (Pose::of(piece), self.scale.mm_per_unit);
        let (bore, (low, high)) = (Bore::of(piece, &pose), pose.bounds(piece));
        let diameter = bore.map(|bore| 2.0 * bore.radius * mm);
        PieceRow {
            kind: piece.kind(),
            kind_clues: piece.pieces.first().map(|own| own.clues.clone()).unwrap_or_default(),
            size_mm: (high - low).max(DVec3::ZERO) * mm,
            stones: stones.iter().map(|row| row.count).sum(),
            total_carats: stones.iter().filter(|row| !row.is_pearl).fold(0.0, |sum, row| sum + row.total_carats()),
            metal_volume_mm3: weighed.volume_mm3(),
            chosen_metals: self.metal_rows(weighed),
            ring_inner_diameter_mm: diameter,
            ring_size: diameter.filter(|_| piece.kind() == PieceKind::Ring).and_then(RingSize::of_diameter),
            is_resized: piece.pieces.iter().any(|own| own.is_resized),
            has_sprue: bore.is_some_and(|bore| bore.has_sprue),
        }
    }
}

impl Quote {
    /// Adds a doubt if a ring could not be brought to the size that was ordered.
    pub fn check_size(&mut self, ordered: &FingerSize) {
        if self.pieces.iter().any(|piece| piece.kind == PieceKind::Ring && !piece.is_of_size(ordered)) {
            self.doubts.push("This design must be altered to come to the ring size that was ordered.");
        }
    }

    /// How many of the pieces that are `counted` there are of each kind.
    pub fn kinds(&self, counted: impl Fn(&PieceRow) -> bool) -> Vec<(PieceKind, usize)> {
        let mut counts: Vec<(PieceKind, usize)> = Vec::new();
        for piece in self.pieces.iter().filter(|piece| counted(piece)) {
            match counts.iter_mut().find(|own| own.0 == piece.kind) {
                Some(own) => own.1 += 1,
                None => counts.push((piece.kind, 1)),
            }
        }
        counts
    }

    pub fn of(scene: &Scene, materials: &Materials) -> Self {
        Self::after(&Weighings::default(), scene, materials)
    }

    /// As [`Self::of`], but it measures no volume that an earlier quote of this same scene has.
    pub fn after(earlier: &Weighings, scene: &Scene, materials: &Materials) -> Self {
        let scene = &*scene.as_cast();
        let scale = Scale::of(scene, materials);
        let (quoting, mm) = (Quoting { materials, scale }, scale.mm_per_unit);
        let measure = |scene: &Scene| (stones::rows(scene, materials, mm), Weighed::of(scene, materials, mm, earlier));
        let (stone_list, weighed) = measure(scene);
        let apart = |number: usize| {
            let piece = scene.piece(number);
            let (stones, weighed) = measure(&piece);
            quoting.piece_row(&piece, &stones, &weighed)
        };
        let pieces: Vec<PieceRow> = match scene.pieces.len() {
            ..2 => vec![quoting.piece_row(scene, &stone_list, &weighed)],
            count => (0..count).map(apart).collect(),
        };
        let (metal_volume_mm3, (low, high)) = (weighed.volume_mm3(), Pose::of(scene).bounds(scene));
        let (doubts, caveats): (Vec<_>, Vec<_>) = caveats(scene, quoting, &pieces, &weighed).into_iter().unzip();
        let alloys = Metal::alloys().filter(|_| metal_volume_mm3 > 0.0);
        Self {
            kind: scene.kind(),
            mm_per_unit: mm,
            unit_basis: scale.basis,
            is_assumed: scale.is_assumed(),
            piece_size_mm: (high - low).max(DVec3::ZERO) * mm,
            total_carats: pieces.iter().fold(0.0, |sum, piece| sum + piece.total_carats),
            stone_list,
            metal_volume_mm3,
            metal_is_unsure: weighed.doubt > MIN_DOUBT || scene.lacks_metal,
            chosen_metals: quoting.metal_rows(&weighed),
            metal_grams: alloys.map(|metal| quoting.metal_row(&metal, None, metal_volume_mm3)).collect(),
            ring_inner_diameter_mm: pieces[0].ring_inner_diameter_mm,
            ring_size: pieces[0].ring_size.clone(),
            caveats: caveats.into_iter().flatten().collect(),
            doubts: doubts.into_iter().flatten().collect(),
            is_engraved: scene.parts.iter().any(|part| part.rule == gemcube_model::ENGRAVED),
            price: None,
            pieces,
        }
    }
}

/// Each caveat as a customer is told it and as the shop is. Some concern only one of the two.
fn caveats(
    scene: &Scene,
    Quoting { materials, scale }: Quoting,
    pieces: &[PieceRow],
    weighed: &Weighed,
) -> Vec<(Option<&'static str>, Option<String>)> {
    let close_call = scene.pieces.iter().find_map(|piece| Some((piece.kind, piece.close_call?)));
    let close_call = close_call.map(|(kind, other)| {
        format!("a close call: its kind is taken to be `{kind}`. If that is wrong, give {} {other}", setting("kind"))
    });
    let is_metal = scene.metal_test();
    let others = scene.props.iter().zip(prop_metals(scene, materials));
    let others = others
        .filter(|(prop, chosen)| prop.is_solid() && !prop.surface.is_gem() && !is_metal(prop) && chosen.is_none());
    let others = others.filter(|(prop, _)| !scene.is_blackening(prop));
    let others: BTreeSet<String> = others.map(|(prop, _)| format!("{:?}", scene.parts[prop.part].name)).collect();
    let unweighed = (!others.is_empty()).then(|| {
        format!(
            "what does not look like metal is not weighed: {}. If it is metal, give {}",
            some_of(others),
            setting("part-metal")
        )
    });
    let is_in_doubt = |optics: &StoneOptics| {
        gemcube_model::Species::of(&optics.gem) != Some(optics.weighed_as)
            && (optics.ior.y - Gem::diamond().ior).abs() > 0.01
    };
    let fits_no_finger =
        |own: &PieceRow| own.kind == PieceKind::Ring && own.ring_inner_diameter_mm.is_some() && own.ring_size.is_none();
    let of_scale = if scale.is_assumed() {
        "The true size of this design is not yet known, so it has no measurements or weights."
    } else {
        "Sizes and weights rest on a scale that is yet to be confirmed."
    };
    let both = |holds: bool, doubt, caveat: &str| (holds.then_some(doubt), holds.then(|| caveat.to_string()));
    let is_by_colour = weighed.metals.iter().any(|own| own.1 == MetalBasis::Colour);
    vec![
        ((scale.note().is_some() || scene.has_guessed_additions).then_some(of_scale), scale.note()),
        (None, close_call),
        (unweighed.as_ref().map(|_| "Parts that are neither metal nor stone are not included."), unweighed),
        (None, pieces.iter().any(fits_no_finger).then(|| "its bore fits no finger, so it has no ring size".into())),
        both(
            pieces.iter().any(|piece| piece.has_sprue),
            "The weight includes a casting sprue, which will be cut off.",
            "a bar crosses the bore, as a sprue does. It is weighed with the rest",
        ),
        both(
            weighed.doubt > MIN_DOUBT,
            "The weight of the metal is uncertain, and will be confirmed once the piece is made.",
            "the metal's mesh is open, so its volume and weight are unsure. Close its holes, and save it again",
        ),
        both(
            stone_optics(scene, materials).iter().any(is_in_doubt),
            "The kind of one or more stones is yet to be confirmed.",
            "a stone whose gem has no name is weighed as the gem that is nearest in index",
        ),
        (scene.lacks_metal.then_some("Some of the metal could not be weighed, and is not included."), None),
        (is_by_colour.then_some("The metal is yet to be confirmed."), None),
        (scene.misfit.as_ref().map(|_| "The setting must be altered to hold the chosen stone."), None),
    ]
}
