//! What the verdicts so far tell about the solids that share something with one.

use super::features::Features;
use super::form::Form;
use super::judge::Judged;
use super::verdict::Verdict;
use rustc_hash::FxHashMap;

/// The share of an area that must be possible stones for a hint on it to mean them.
/// A hint that also covers a shank is about the whole jewel.
const MIN_STONE_SHARE: f64 = 0.9;

/// One solid's standing among the others. Each tally includes it.
pub(crate) struct Peers {
    pub primitive: Tally,
    pub material: Tally,
    pub group: Tally,
    pub copies: Tally,
    pub file: Tally,
    /// Some stone wears a material that no metal does, and that is not named as metal. Likewise for the next two.
    pub stones_have_own_material: bool,
    pub stones_have_own_group: bool,
    pub stones_have_own_mesh: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    area: f64,
    possible_stone_area: f64,
    /// In the world.
    pub metal_area: f64,
    pub has_cut_stone: bool,
    /// A stone by its material or its name.
    pub has_marked_stone: bool,
    pub has_metal: bool,
    pub has_named_metal: bool,
}

impl Tally {
    fn add(&mut self, solid: &Features, verdict: Verdict) {
        let area = solid.area_in_world;
        self.area += area;
        self.possible_stone_area += if verdict.may_be_stone() { area } else { 0.0 };
        self.metal_area += if verdict == Verdict::Metal { area } else { 0.0 };
        self.has_cut_stone |= verdict == Verdict::CutStone;
        self.has_marked_stone |= verdict.is_stone() && solid.is_marked_stone();
        self.has_metal |= verdict == Verdict::Metal;
        self.has_named_metal |= !verdict.is_stone() && solid.is_itself_named_metal;
    }

    /// Nearly all of it is stones, or may be.
    pub fn is_all_stones(&self) -> bool {
        self.possible_stone_area >= MIN_STONE_SHARE * self.area
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Primitive(usize),
    Material(usize),
    Group(usize),
    /// The count of triangles and the rounded volume at unit radius, which copies share however they lie.
    Shape(usize, u32),
    File,
}

#[derive(Default)]
pub(super) struct Survey {
    tallies: FxHashMap<Shared, Tally>,
    /// A material, a group, a mesh.
    stones_have_own: [bool; 3],
}

fn shared(solid: &Features, form: Option<&Form>) -> [Shared; 5] {
    let volume = form.map_or(0, |form| (200.0 * form.body.volume_at_unit_radius()).round() as u32);
    let shape = Shared::Shape(solid.triangle_count, volume);
    [
        Shared::Primitive(solid.primitive),
        Shared::Material(solid.material),
        Shared::Group(solid.group),
        shape,
        Shared::File,
    ]
}

impl Survey {
    pub fn new(judged: &[Judged], forms: &[Option<Form>]) -> Self {
        let mut survey = Self::default();
        for one in judged.iter().filter(|one| one.verdict != Verdict::Backdrop && one.skipped.is_none()) {
            // A compact prong should not count against a hint that it shares.
            let verdict =
                if one.is_weighed() && one.verdict == Verdict::Metal { Verdict::Unmarked } else { one.verdict };
            for key in shared(&one.features, one.form.and_then(|form| forms[form].as_ref())) {
                survey.tallies.entry(key).or_default().add(&one.features, verdict);
            }
        }
        for solid in judged.iter().filter(|one| one.verdict.is_stone()).map(|one| &one.features) {
            let Peers { primitive, material, group, .. } = survey.peers_of(solid, None);
            let [own_material, own_group, own_mesh] = &mut survey.stones_have_own;
            *own_material |= !material.has_metal && !solid.material_is_named_metal;
            *own_group |= !group.has_metal && !solid.group_is_named_metal;
            *own_mesh |= !primitive.has_metal && !solid.is_itself_named_metal;
        }
        survey
    }

    pub fn metal_area(&self) -> f64 {
        self.tallies.get(&Shared::File).map_or(0.0, |file| file.metal_area)
    }

    pub fn peers_of(&self, solid: &Features, form: Option<&Form>) -> Peers {
        let [primitive, material, group, copies, file] =
            shared(solid, form).map(|key| self.tallies.get(&key).copied().unwrap_or_default());
        let [stones_have_own_material, stones_have_own_group, stones_have_own_mesh] = self.stones_have_own;
        Peers {
            primitive,
            material,
            group,
            copies,
            file,
            stones_have_own_material,
            stones_have_own_group,
            stones_have_own_mesh,
        }
    }
}
