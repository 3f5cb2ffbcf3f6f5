//! The clues that are weighed for a solid which no rule has settled.
//!
//! A new clue is a row of [`CLUES`], and one of the table in `docs/files.md`.

use super::features::Features;
use super::form::Form;
use super::peers::Peers;
use super::verdict::Verdict;

/// A solid whose clues add up to this is a stone.
const STONE_SCORE: i32 = 3;
/// A score closer than this to the threshold, on either side, is a close call.
const SURE_MARGIN: i32 = 2;
/// A faceted solid with less than this fraction of the metal's area may be a bead. A 3 mm stone
/// in a thin band has enough.
const MIN_FACETED_SHARE: f64 = 0.03;
/// A dome with less than this fraction of the metal's area is a rivet or a grain, unless its colour says otherwise.
const MIN_DOME_SHARE: f64 = 0.01;
const CUT: &str = "cut";
const WEARS_METAL: &str = "wears-metal";
const NAMED_METAL: &str = "named-metal";

pub(crate) struct Evidence<'a> {
    pub solid: &'a Features,
    pub form: &'a Form,
    pub peers: Peers,
}

pub(crate) struct Clue {
    pub name: &'static str,
    pub weight: i32,
    /// The clue in words, to follow "it" in a sentence.
    reason: &'static str,
    test: fn(&Evidence) -> bool,
}

#[rustfmt::skip]
pub(crate) static CLUES: &[Clue] = &[
    Clue { name: CUT, weight: 4, reason: "is cut with a table, a crown and a pointed pavilion", test: |it| it.is_cut() },
    Clue { name: "many-facets", weight: 2, reason: "has many facets", test: |it| it.form.has_many_facets() },
    Clue { name: "many-tiers", weight: 3, reason: "has many tiers", test: |it| it.form.has_many_tiers() },
    Clue {
        name: "named-stone", weight: 5, reason: "is named as a stone",
        test: |it| it.solid.is_named_stone() && it.peers.primitive.is_all_stones(),
    },
    Clue {
        name: "see-through-material", weight: 5, reason: "has a see-through material",
        test: |it| it.solid.material_is_see_through && it.peers.material.is_all_stones(),
    },
    Clue {
        name: "material-of-cut-stones", weight: 5, reason: "has the material of the cut stones",
        // Require a shank or setting of another material: a file's only material may be on posts and prongs too.
        test: |Evidence { solid, form, peers }| {
            form.table_normal().is_none() && !solid.is_named_metal() && solid.material_is_defined
                && peers.file.has_metal && peers.material.has_cut_stone && peers.material.is_all_stones()
        },
    },
    Clue {
        name: "layer-of-stones", weight: 3, reason: "is in a layer or a group that is named for stones",
        test: |it| it.solid.group_is_named_stone && it.peers.group.is_all_stones(),
    },
    Clue {
        name: "fancy-cut", weight: 3, reason: "is faceted like a stone, and too large for a bead",
        test: |it| !it.is_cut() && !it.solid.file_marks_stones && it.outweighs(MIN_FACETED_SHARE) && it.form.is_fancy_cut(),
    },
    Clue {
        name: "copy-of-stone", weight: 3, reason: "has the shape of a solid that is marked as a stone",
        test: |it| !it.solid.is_marked_stone() && it.peers.copies.has_marked_stone && (it.is_cut() || it.form.is_fancy_cut()),
    },
    Clue {
        name: "dome", weight: 2, reason: "is a smooth dome",
        test: |it| could_be_cabochon(it.solid, it.peers.file.metal_area) && it.form.dome().is_some(),
    },
    Clue { name: "held", weight: 2, reason: "is held by a setting", test: |it| it.solid.is_held },
    Clue {
        name: "gem-colour", weight: 2, reason: "has a colour that no metal has",
        test: |it| it.solid.has_gem_colour && it.peers.material.is_all_stones() && (it.is_cut() || it.form.dome().is_some()),
    },
    Clue {
        name: NAMED_METAL, weight: -6, reason: "is named as metal or as part of a setting",
        // A name that also covers the shank is about the whole jewel, unless the stones are elsewhere.
        test: |it| it.solid.is_itself_named_metal && (it.peers.primitive.is_all_stones() || it.peers.stones_have_own_mesh),
    },
    Clue { name: WEARS_METAL, weight: -5, reason: "has the metal's material, where the stones have another", test: |it| it.wears_metal() },
    Clue {
        name: "metal-material", weight: -2, reason: "has a material that is named as metal",
        test: |it| !it.wears_metal() && !it.is_cut() && it.solid.is_named_metal(),
    },
    Clue {
        name: "among-metal", weight: -3, reason: "is in the metal's layer, group or mesh, where the stones have another",
        test: |Evidence { solid, peers, .. }| {
            let is_blank_like_metal = !solid.material_is_chosen && peers.material.has_metal && peers.stones_have_own_material;
            let in_group = (peers.group.has_metal || solid.group_is_named_metal) && peers.stones_have_own_group;
            !wears_metal(solid, peers) && !solid.is_marked_stone() && (is_blank_like_metal || in_group)
        },
    },
    Clue {
        name: "copy-of-metal", weight: -3, reason: "has the shape of a solid that is named as metal",
        test: |it| !it.solid.is_itself_named_metal && !it.solid.is_marked_stone() && it.peers.copies.has_named_metal,
    },
    Clue { name: "post", weight: -3, reason: "stands at a larger stone's rim like a post", test: |it| it.solid.is_post },
];

pub(super) fn could_be_cabochon(solid: &Features, metal_area: f64) -> bool {
    !solid.file_marks_stones
        && (solid.has_gem_colour || metal_area > 0.0 && solid.area_in_world > MIN_DOME_SHARE * metal_area)
}

fn wears_metal(solid: &Features, peers: &Peers) -> bool {
    let is_metals = solid.material_is_chosen && peers.material.has_metal || solid.material_is_named_metal;
    is_metals && peers.stones_have_own_material && !solid.is_named_stone()
}

impl Evidence<'_> {
    fn is_cut(&self) -> bool {
        self.form.table_normal().is_some()
    }

    fn wears_metal(&self) -> bool {
        wears_metal(self.solid, &self.peers)
    }

    fn outweighs(&self, share_of_metal: f64) -> bool {
        self.peers.file.metal_area > 0.0 && self.solid.area_in_world > share_of_metal * self.peers.file.metal_area
    }
}

/// The set of clues that hold, with one bit for each row of [`CLUES`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Weighed(u32);

impl Weighed {
    pub fn of(evidence: &Evidence) -> Self {
        Self(CLUES.iter().zip(0..).map(|(clue, bit)| u32::from((clue.test)(evidence)) << bit).sum())
    }

    fn clues(self) -> impl DoubleEndedIterator<Item = &'static Clue> {
        (0..CLUES.len()).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| &CLUES[bit])
    }

    fn has(self, name: &str) -> bool {
        self.clues().any(|clue| clue.name == name)
    }

    fn score(self) -> i32 {
        self.clues().map(|clue| clue.weight).sum()
    }

    fn is_stone(self) -> bool {
        self.score() >= STONE_SCORE
    }

    pub fn verdict(self) -> Verdict {
        match (self.is_stone(), self.has(CUT)) {
            (true, true) => Verdict::CutStone,
            (true, false) => Verdict::Stone,
            (false, false) if self.has(NAMED_METAL) && !self.is_close_call() => Verdict::Metal,
            (false, _) => Verdict::Unmarked,
        }
    }

    /// Whether the score is near the threshold. A cut that no clue speaks against is never a close call, and a cut that
    /// is rejected for its material alone always is.
    pub fn is_close_call(self) -> bool {
        if self.has(CUT) && !self.is_stone() && self.clues().all(|clue| clue.weight > 0 || clue.name == WEARS_METAL) {
            return true;
        }
        (STONE_SCORE - SURE_MARGIN..STONE_SCORE + SURE_MARGIN).contains(&self.score())
            && !(self.has(CUT) && self.clues().all(|clue| clue.weight > 0))
    }

    /// The name of the first clue that agrees with the verdict.
    pub fn name(self) -> &'static str {
        self.clues().find(|clue| (clue.weight > 0) == self.is_stone()).map_or("unmarked", |clue| clue.name)
    }

    pub fn reason(self) -> String {
        let side = |agrees: bool| {
            let clues = self.clues().filter(|clue| ((clue.weight > 0) == self.is_stone()) == agrees);
            clues.map(|clue| clue.reason).collect::<Vec<_>>().join("; ")
        };
        match (side(true), side(false)) {
            (agreeing, _) if agreeing.is_empty() && self.0 == 0 => {
                "it is not cut like a gem, and no material or name marks it as one".into()
            }
            (agreeing, others) if agreeing.is_empty() => format!("it only {others}"),
            (agreeing, others) if others.is_empty() => format!("it {agreeing}"),
            (agreeing, others) => format!("it {agreeing}. That outweighs that it {others}"),
        }
    }
}
