//! Sorts the judged solids into the parts that a user can point at.
//!
//! Each stone is a part, and so is each solid that might be one. What is left of a primitive is one more.

use super::body::Body;
use super::hints::Hints;
use super::names::NamedGem;
use super::patch::Patch;
use super::share::{self, Fit};
use super::solid::Solid;
use super::source::Source;
use super::verdict::{Findings, Judged, Verdict};
use super::{limits, prop};
use crate::scene::{GemMaterial, Mesh, Part};
use anyhow::Result;
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The geometry of a part, which the other placements of its mesh share.
pub(super) struct Piece {
    pub solids: Range<usize>,
    props: OnceLock<Vec<PropMesh>>,
}

pub(super) struct PropMesh {
    pub primitive: usize,
    pub mesh: Arc<Mesh>,
    /// Where the mesh's origin lies in the file's mesh.
    pub origin: DVec3,
}

pub(super) struct FoundPart {
    pub part: Part,
    pub piece: usize,
    pub placement: usize,
    pub is_stone: bool,
    /// What it is made of, if it is drawn as a stone.
    pub gem: GemMaterial,
    /// Its stones: known from the start, or once the user has asked for them.
    pub fits: OnceLock<Vec<Fit>>,
}

#[derive(Default)]
pub(super) struct Parts {
    pub solids: Vec<Solid>,
    pub pieces: Vec<Piece>,
    pub list: Vec<FoundPart>,
}

/// What is left of one primitive.
#[derive(Default)]
struct Rest {
    solids: Vec<Solid>,
    /// The triangle count of its largest solid, and that one's first verdict.
    largest: Option<(usize, Verdict)>,
}

impl Parts {
    pub fn new(source: &Source, solids: Vec<Solid>, hints: &Hints, findings: Findings) -> Result<Self> {
        let Findings { judged, bodies } = findings;
        limits::STONES.check(judged.iter().filter(|one| one.verdict.is_stone()).count() as u64)?;
        let mut is_on_metal = vec![false; source.materials.len()];
        for one in judged.iter().filter(|one| matches!(one.verdict, Verdict::NotCompact | Verdict::NamedMetal)) {
            is_on_metal[solids[one.solid].primitive(source).material] = true;
        }
        let fits = fit_stones(source, &solids, &judged, &bodies);
        drop(bodies);

        let (mut parts, mut gems) = (Self::default(), FxHashMap::default());
        let mut add = |solids: Vec<Solid>, placed: &mut dyn Iterator<Item = (Verdict, Option<(&Fit, f64)>)>| {
            let primitive = solids[0].primitive(source);
            for (placement, (verdict, stone)) in placed.enumerate() {
                let (fit, stone_area) = stone.unzip();
                let (material, named) = (primitive.material, hints.of(primitive, placement).gem);
                let gem = *(gems.entry((material, named.map(NamedGem::key))))
                    .or_insert_with(|| source.materials[material].on_stone(named, is_on_metal[material]));
                parts.list.push(FoundPart {
                    part: Part { name: name(source, &solids[0], placement), reason: verdict.reason(), stone_area },
                    piece: parts.pieces.len(),
                    placement,
                    is_stone: verdict.is_stone(),
                    gem,
                    fits: fit.map_or_else(OnceLock::new, |fit| vec![fit.clone()].into()),
                });
            }
            let first = parts.solids.len();
            parts.solids.extend(solids);
            parts.pieces.push(Piece { solids: first..parts.solids.len(), props: OnceLock::new() });
        };

        let mut rests: BTreeMap<usize, Rest> = BTreeMap::new();
        for (solid, placed) in solids.into_iter().zip(judged.chunk_by(|a, b| a.solid == b.solid)) {
            if placed.iter().any(|one| one.verdict.is_stone() || one.verdict == Verdict::Unmarked) {
                let fit = |one: &Judged| fits.get(&one.body.filter(|_| one.verdict.is_stone())?);
                add(vec![solid], &mut placed.iter().map(|one| (one.verdict, fit(one).zip(Some(one.area)))));
                continue;
            }
            if placed[0].verdict == Verdict::Debris {
                continue;
            }
            let size = solid.triangle_count();
            for (primitive, patches) in by_primitive(solid.patches) {
                let rest = rests.entry(primitive).or_default();
                rest.solids.push(Solid { patches });
                if rest.largest.is_none_or(|(largest, _)| size > largest) {
                    rest.largest = Some((size, placed[0].verdict));
                }
            }
        }
        for Rest { solids, largest } in rests.into_values() {
            let placed = (largest.map_or(Verdict::Open, |(_, verdict)| verdict), None);
            let count = solids[0].placements(source).len();
            add(solids, &mut std::iter::repeat_n(placed, count));
        }
        Ok(parts)
    }

    /// A piece's meshes when it is not drawn as stone: one for each of its primitives.
    pub fn props(&self, source: &Source, piece: usize) -> &[PropMesh] {
        let piece = &self.pieces[piece];
        piece.props.get_or_init(|| {
            let mut triangles: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
            for patch in self.solids[piece.solids.clone()].iter().flat_map(|solid| &solid.patches) {
                triangles.entry(patch.primitive).or_default().extend(&patch.triangles);
            }
            let build = |(primitive, triangles): (usize, Vec<u32>)| {
                let (mesh, origin) = prop::mesh(&source.primitives[primitive], &triangles);
                PropMesh { primitive, mesh: Arc::new(mesh), origin }
            };
            triangles.into_iter().map(build).collect()
        })
    }
}

/// The fit of each body that is a stone somewhere.
fn fit_stones(source: &Source, solids: &[Solid], judged: &[Judged], bodies: &[Option<Body>]) -> FxHashMap<usize, Fit> {
    let mut names = BTreeMap::new();
    for one in judged.iter().filter(|one| one.verdict.is_stone()) {
        if let Some((index, body)) = one.body.and_then(|index| Some((index, bodies[index].as_ref()?))) {
            names.entry(index).or_insert_with(|| (body, name(source, &solids[one.solid], one.placement)));
        }
    }
    let named: Vec<(&Body, &str)> = names.values().map(|(body, name)| (*body, name.as_str())).collect();
    names.keys().copied().zip(share::fit(source, solids, &named)).collect()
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
    let names = [&*placement.name, &mesh.name, &placement.parent_name, &source.materials[primitive.material].name];
    names.into_iter().find(|name| !name.is_empty()).map_or_else(|| format!("mesh-{}", primitive.mesh), String::from)
}
