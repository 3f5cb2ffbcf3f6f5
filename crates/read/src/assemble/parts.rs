//! Sorts the judged solids into the parts that a user can select.
//!
//! Each stone is a part, and so is each solid that might be a stone. The rest of a primitive is one more part.

use super::scene::BOX_TRIANGLES;
use super::shapes::{self, Fit};
use super::{appearance, prop};
use crate::classify::form::Form;
use crate::classify::hints::Hints;
use crate::classify::judge::{Findings, Judged};
use crate::classify::names::NamedGem;
use crate::classify::rules::{OPAQUE_GEM, PEARL};
use crate::classify::verdict::Verdict;
use crate::formats::source::Source;
use crate::topology::patch::Patch;
use crate::topology::solid::Solid;
use anyhow::Result;
use gemcube_model::{Gem, Mesh, Part, wording};
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The geometry of a part, which the other placements of its mesh share.
pub(crate) struct PartBody {
    pub solids: Range<usize>,
    props: OnceLock<Vec<PropMesh>>,
}

pub(crate) struct PropMesh {
    pub primitive: usize,
    pub material: usize,
    pub mesh: Arc<Mesh>,
    /// Where the mesh's origin lies in the file's mesh.
    pub origin: DVec3,
}

pub(crate) struct FoundPart {
    pub part: Part,
    pub piece: usize,
    pub placement: usize,
    pub verdict: Verdict,
    pub is_close_call: bool,
    /// Whether the part is a pearl or a cabochon that light enters. It is drawn as a stone, though it is not cut like one.
    pub is_milky: bool,
    /// The part's gem, if the part is drawn as a stone.
    pub gem: Gem,
    /// The shapes of the part's stones: known from the start, or built once the user forces the part to be a stone.
    pub fits: OnceLock<Vec<Fit>>,
}

#[derive(Default)]
pub(crate) struct Parts {
    pub solids: Vec<Solid>,
    pub pieces: Vec<PartBody>,
    pub list: Vec<FoundPart>,
    pub notes: Vec<String>,
}

/// The solids of one primitive that are not parts of their own.
struct Leftover<'a> {
    solids: Vec<Solid>,
    /// The leftover solid with the most triangles, in its first placement.
    largest: &'a Judged,
}

impl Parts {
    pub fn new(source: &Source, solids: Vec<Solid>, hints: &Hints, findings: Findings) -> Result<Self> {
        let Findings { mut judged, forms } = findings;
        let mut parts = Self { notes: notes(&judged, &forms), ..Self::default() };
        judged.retain(|one| one.skipped.is_none());
        let fits = fit_stones(source, &solids, &judged, &forms);
        drop(forms);

        let mut optics = FxHashMap::default();
        let mut add = |solids: Vec<Solid>, placed: &mut dyn Iterator<Item = (usize, &Judged)>| {
            let (primitive, material) = (solids[0].primitive(source), solids[0].material());
            for (placement, one) in placed {
                let (is_stone, hint) = (one.verdict.is_stone(), hints.of(primitive, placement));
                let fit = one.form.filter(|_| is_stone).and_then(|form| fits.get(&form));
                let own = optics.entry((material, hint.gem.map(NamedGem::key))).or_insert_with(|| {
                    appearance::on_stone(&source.materials[material], hint.gem, one.features.material_is_on_metal)
                });
                parts.notes.extend(own.note.take_if(|_| is_stone));
                let (name, layer) =
                    (name(source, &solids[0], placement), &solids[0].placements(source)[placement].group);
                let named = (one.rule_name() == OPAQUE_GEM)
                    .then(|| appearance::opaque_gem(&source.materials[material], [&name, layer]));
                let pearl = || Gem::named("pearl").filter(|_| one.rule_name() == PEARL);
                let milky = named.flatten().or_else(pearl).filter(|gem| gem.scattering > 0.0);
                parts.list.push(FoundPart {
                    part: Part {
                        name,
                        reason: one.reason(),
                        rule: one.rule_name(),
                        stone_area: (fit.is_some() || milky.is_some()).then_some(one.features.area_in_world),
                    },
                    piece: parts.pieces.len(),
                    placement,
                    verdict: one.verdict,
                    is_close_call: one.is_close_call(),
                    is_milky: milky.is_some(),
                    gem: milky.unwrap_or_else(|| own.of_area(one.features.area_in_world)),
                    fits: fit.map_or_else(OnceLock::new, |fit| vec![fit.clone()].into()),
                });
            }
            let first = parts.solids.len();
            parts.solids.extend(solids);
            parts.pieces.push(PartBody { solids: first..parts.solids.len(), props: OnceLock::new() });
        };

        let mut solids: Vec<Option<Solid>> = solids.into_iter().map(Some).collect();
        let mut leftovers: BTreeMap<(usize, bool), Leftover> = BTreeMap::new();
        for placed in judged.chunk_by(|a, b| a.features.solid == b.features.solid) {
            let first = &placed[0];
            let Some(solid) = solids[first.features.solid].take() else { continue };
            if placed.iter().any(|one| one.verdict.may_be_stone() || one.verdict != first.verdict) {
                add(vec![solid], &mut placed.iter().map(|one| (one.features.placement, one)));
                continue;
            }
            for (primitive, patches) in by_primitive(solid.patches) {
                let key = (primitive, first.verdict == Verdict::Backdrop);
                let leftover = leftovers.entry(key).or_insert(Leftover { solids: Vec::new(), largest: first });
                leftover.solids.push(Solid { patches });
                if first.features.triangle_count > leftover.largest.features.triangle_count {
                    leftover.largest = first;
                }
            }
        }
        for Leftover { solids, largest } in leftovers.into_values() {
            let count = solids[0].placements(source).len();
            add(solids, &mut std::iter::repeat_n(largest, count).enumerate());
        }
        Ok(parts)
    }

    /// A piece's meshes when it is not drawn as stone: one for each of its primitives and colours.
    pub fn props(&self, source: &Source, piece: usize) -> &[PropMesh] {
        let piece = &self.pieces[piece];
        piece.props.get_or_init(|| {
            let mut triangles: BTreeMap<(usize, usize), Vec<u32>> = BTreeMap::new();
            for patch in self.solids[piece.solids.clone()].iter().flat_map(|solid| &solid.patches) {
                triangles.entry((patch.primitive, patch.material)).or_default().extend(&patch.triangles);
            }
            let build = |((primitive, material), triangles): ((usize, usize), Vec<u32>)| {
                let (mesh, origin) = prop::mesh(&source.primitives[primitive], &triangles);
                PropMesh { primitive, material, mesh: Arc::new(mesh), origin }
            };
            triangles.into_iter().map(build).collect()
        })
    }
}

fn notes(judged: &[Judged], forms: &[Option<Form>]) -> Vec<String> {
    let skipped: BTreeSet<&str> = judged.iter().filter_map(|one| one.skipped).collect();
    let has = |test: fn(&Judged) -> bool| judged.iter().any(test);
    let white_balls =
        has(|one| one.rule_name() == PEARL).then(|| "white balls with no name are taken for pearls".into());
    let has_stand = has(|Judged { verdict, features, .. }| {
        *verdict == Verdict::Backdrop && features.is_compact && features.triangle_count > BOX_TRIANGLES
    });
    let stand = has_stand.then(|| "a large solid under the piece is taken for a floor, and is not framed".into());
    let is_plain_ball = |one: &Judged| {
        let form = one.form.and_then(|form| forms[form].as_ref());
        one.verdict.is_stone()
            && one.features.is_only_solid
            && !one.features.is_marked_stone()
            && form.is_some_and(Form::is_ball)
    };
    let pearl =
        || format!("a ball is taken for a clear stone. If it is a pearl, give {} pearl", wording::setting("gem"));
    let ball = judged.iter().any(is_plain_ball).then(pearl);
    let is_open = |one: &Judged| one.verdict.is_stone() && one.features.is_open_dome && one.skipped.is_none();
    let open = judged
        .iter()
        .any(is_open)
        .then(|| "a stone has no back, so it gets a flat one: its depth and weight may be short".into());
    skipped.into_iter().map(String::from).chain([white_balls, stand, ball, open].into_iter().flatten()).collect()
}

/// The fit of each form that is a stone in at least one placement.
fn fit_stones(source: &Source, solids: &[Solid], judged: &[Judged], forms: &[Option<Form>]) -> FxHashMap<usize, Fit> {
    let mut names = BTreeMap::new();
    for one in judged.iter().filter(|one| one.verdict.is_stone()) {
        if let Some((index, form)) = one.form.and_then(|index| Some((index, forms[index].as_ref()?))) {
            names
                .entry(index)
                .or_insert_with(|| (form, name(source, &solids[one.features.solid], one.features.placement)));
        }
    }
    let named: Vec<(&Form, &str)> = names.values().map(|(form, name)| (*form, name.as_str())).collect();
    names.keys().copied().zip(shapes::fit(source, solids, &named)).collect()
}

fn by_primitive(patches: Vec<Patch>) -> BTreeMap<usize, Vec<Patch>> {
    let mut sorted: BTreeMap<usize, Vec<Patch>> = BTreeMap::new();
    patches.into_iter().for_each(|patch| sorted.entry(patch.primitive).or_default().push(patch));
    sorted
}

fn name(source: &Source, solid: &Solid, placement: usize) -> String {
    let primitive = solid.primitive(source);
    let mesh = &source.meshes[primitive.mesh];
    let placement = &mesh.placements[placement];
    let names = [
        &*placement.name,
        &mesh.name,
        &placement.parent_name,
        &source.materials[primitive.material].name,
        &placement.group,
    ];
    names.into_iter().find(|name| !name.is_empty()).map_or_else(|| format!("mesh-{}", primitive.mesh), String::from)
}
