//! What the verdicts so far tell about a solid's peers: those that share its primitive, material, group or shape.

use super::features::Features;
use super::form::Form;
use super::judge::Judged;
use super::verdict::Verdict;
use rustc_hash::FxHashMap;

/// A name or material marks stones only if this fraction of the area that it covers may be stones. One that also covers
/// a shank is about the whole jewel.
const MIN_STONE_SHARE: f64 = 0.9;

/// The tallies of one solid's peers. Each tally includes the solid itself.
pub(crate) struct Peers {
    pub primitive: Tally,
    pub material: Tally,
    pub group: Tally,
    pub copies: Tally,
    pub file: Tally,
    /// Whether some stone has a material that no metal has, and that is not named as metal. The next two fields say the
    /// same of a group and of a mesh.
    pub stones_have_own_material: bool,
    pub stones_have_own_group: bool,
    pub stones_have_own_mesh: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    area: f64,
    possible_stone_area: f64,
    /// The area of the metal, in the world.
    pub metal_area: f64,
    pub has_cut_stone: bool,
    /// Whether some stone is marked as one by its material or its name.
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

    /// Whether nearly all of the tallied area is stones, or may be.
    pub fn is_all_stones(&self) -> bool {
        self.possible_stone_area >= MIN_STONE_SHARE * self.area
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PeerKey {
    Primitive(usize),
    Material(usize),
    Group(usize),
    /// The triangle count and the rounded volume at unit radius, which copies share under any rotation or scale.
    Shape(usize, u32),
    File,
}

#[derive(Default)]
pub(super) struct Survey {
    tallies: FxHashMap<PeerKey, Tally>,
    /// Whether the stones have their own material, their own group and their own mesh.
    stones_have_own: [bool; 3],
}

fn peer_keys(solid: &Features, form: Option<&Form>) -> [PeerKey; 5] {
    let volume = form.map_or(0, |form| (200.0 * form.body.volume_at_unit_radius()).round() as u32);
    let shape = PeerKey::Shape(solid.triangle_count, volume);
    [
        PeerKey::Primitive(solid.primitive),
        PeerKey::Material(solid.material),
        PeerKey::Group(solid.group),
        shape,
        PeerKey::File,
    ]
}

impl Survey {
    pub fn new(judged: &[Judged], forms: &[Option<Form>]) -> Self {
        let mut survey = Self::default();
        for one in judged.iter().filter(|one| one.verdict != Verdict::Backdrop && one.skipped.is_none()) {
            // A compact prong should not count against a hint that it shares.
            let verdict =
                if one.is_weighed() && one.verdict == Verdict::Metal { Verdict::Unmarked } else { one.verdict };
            for key in peer_keys(&one.features, one.form.and_then(|form| forms[form].as_ref())) {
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
        self.tallies.get(&PeerKey::File).map_or(0.0, |file| file.metal_area)
    }

    pub fn peers_of(&self, solid: &Features, form: Option<&Form>) -> Peers {
        let [primitive, material, group, copies, file] =
            peer_keys(solid, form).map(|key| self.tallies.get(&key).copied().unwrap_or_default());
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
