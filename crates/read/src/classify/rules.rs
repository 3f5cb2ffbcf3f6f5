//! The rules that settle a solid at once. The first rule that matches decides; if none does, the clues are weighed.
//!
//! A new rule is a row of [`RULES`], and one of the table in `docs/files.md`.

use super::features::Features;
use super::form::Form;
use super::verdict::Verdict;

/// A solid with more triangles is not examined for a cut, unless something else marks it as a stone.
const MAX_CUT_TRIANGLES: usize = 250_000;

pub(crate) struct Rule {
    pub name: &'static str,
    pub verdict: Verdict,
    /// The reason that the user is given. `{extension}` stands for [`Features::refracts_by`].
    reason: &'static str,
    pub test: Test,
}

/// A test, by the evidence that it needs. Bodies are costly, and are built only for the solids that reach the
/// first test that is not `Plain`.
#[derive(Clone, Copy)]
pub(crate) enum Test {
    Plain(fn(&Features) -> bool),
    /// Only for a solid of which no sound body can be made.
    Unsound(fn(&Features) -> bool),
    Shape(fn(&Features, &Form) -> bool),
}

impl Rule {
    pub fn reason(&self, solid: &Features) -> String {
        self.reason.replace("{extension}", solid.refracts_by.unwrap_or_default())
    }
}

pub(crate) const OPAQUE_GEM: &str = "opaque-gem";
pub(crate) const WATCH_GLASS: &str = "watch-glass";
pub(crate) const PEARL: &str = "white-ball";
const NO_VOLUME: &str = "it encloses no volume";
const NOT_COMPACT: &str = "it is hollow, open or shaped like a ring or a setting";

pub(crate) static RULES: &[Rule] = &[
    Rule {
        name: "backdrop",
        verdict: Verdict::Backdrop,
        reason: "it is a floor or a backdrop",
        test: Test::Plain(|solid| solid.is_backdrop),
    },
    Rule {
        name: WATCH_GLASS,
        verdict: Verdict::OtherPart,
        reason: "it is a clear pane over a dial",
        test: Test::Plain(|solid| solid.covers_a_dial),
    },
    Rule { name: "flat", verdict: Verdict::NoVolume, reason: NO_VOLUME, test: Test::Plain(|solid| solid.is_flat) },
    Rule {
        name: "given-opaque",
        verdict: Verdict::Metal,
        reason: "its material is opaque",
        test: Test::Plain(|solid| {
            let may_be_gem = solid.is_marked_stone() || solid.is_named_opaque_gem || solid.is_pearl_white;
            solid.is_given_opaque && (solid.material_is_named_metal || !may_be_gem)
        }),
    },
    Rule {
        name: "plainly-metal",
        verdict: Verdict::Metal,
        reason: "it is named as metal or as part of a setting",
        test: Test::Plain(|solid| {
            !solid.is_presumed_stone() && solid.is_named_metal() && (solid.file_marks_stones || !solid.is_compact)
        }),
    },
    Rule {
        name: "not-compact",
        verdict: Verdict::Metal,
        reason: NOT_COMPACT,
        test: Test::Plain(|solid| !solid.is_presumed_stone() && !solid.is_compact),
    },
    Rule {
        name: "too-fine-to-examine",
        verdict: Verdict::Unmarked,
        reason: "it has too many triangles to examine, and no material or name marks it as a stone",
        test: Test::Plain(|solid| {
            !solid.is_presumed_stone() && !solid.is_named_stone() && solid.triangle_count > MAX_CUT_TRIANGLES
        }),
    },
    Rule {
        name: "too-fine-to-bake",
        verdict: Verdict::TooFine,
        reason: "it has more triangles than a stone may have",
        test: Test::Unsound(|solid| solid.triangle_count > gemcube_bake::MAX_TRIANGLES),
    },
    Rule { name: "beyond-repair", verdict: Verdict::NoVolume, reason: NO_VOLUME, test: Test::Unsound(|_| true) },
    Rule {
        name: "refracting-material",
        verdict: Verdict::Stone,
        reason: "its material has {extension}",
        test: Test::Plain(|solid| solid.refracts_by.is_some()),
    },
    Rule {
        name: "hollow",
        verdict: Verdict::Metal,
        reason: NOT_COMPACT,
        test: Test::Shape(|_, form| !form.faces_outward),
    },
    Rule {
        name: OPAQUE_GEM,
        verdict: Verdict::OtherPart,
        reason: "it is named as a gem that is not clear",
        test: Test::Shape(|solid, form| solid.is_named_opaque_gem && form.table_normal().is_none()),
    },
    Rule {
        name: PEARL,
        verdict: Verdict::OtherPart,
        reason: "it is a white, glossy ball that is not metal",
        test: Test::Shape(|solid, form| solid.is_pearl_white && !solid.is_marked_stone() && form.is_ball()),
    },
    Rule {
        name: "wire-or-plate",
        verdict: Verdict::Unmarked,
        reason: "it is a wire or a flat plate, and no material or name marks it as a stone",
        test: Test::Shape(|solid, form| {
            (!solid.is_marked_stone() || solid.marks_metal_too)
                && !solid.group_is_named_stone
                && form.is_wire_or_plate()
        }),
    },
    Rule {
        name: "only-solid",
        verdict: Verdict::Stone,
        reason: "it is the only solid, and not shaped like a ring or a setting",
        test: Test::Plain(|solid| solid.is_only_solid),
    },
    Rule {
        name: "blended-pane",
        verdict: Verdict::OtherPart,
        reason: "it is a see-through pane",
        test: Test::Shape(|solid, form| solid.is_blended && solid.is_thin && form.table_normal().is_none()),
    },
];
