//! Decides which solids are stones, from materials, names and shape together.

use super::body::{Body, Wanted};
use super::form;
use super::hints::Hints;
use super::names::Says;
use super::solid::{Outline, Solid};
use super::source::{Placement, Source};
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// A solid with more triangles is not examined for a cut, unless something else marks it as a stone.
const MOST_CUT_TRIANGLES: usize = 250_000;
/// A faceted solid with less than this share of the metal's area may be a bead. A stone of 3 mm in a thin band has it.
const LEAST_FACETED_SHARE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Refracts(&'static str),
    Lone,
    Cut,
    Faceted,
    Named,
    SeeThrough,
    LikeCutStones,
    NamedMetal,
    /// It could be a stone, but nothing says so.
    Unmarked,
    NotCompact,
    Open,
    TooFine,
    /// A stray scrap of a stone's own mesh, which is not drawn.
    Debris,
}

impl Verdict {
    pub fn is_stone(self) -> bool {
        use Verdict::{Cut, Faceted, LikeCutStones, Lone, Named, Refracts, SeeThrough};
        matches!(self, Refracts(_) | Lone | Cut | Faceted | Named | SeeThrough | LikeCutStones)
    }

    pub fn reason(self) -> String {
        match self {
            Self::Refracts(extension) => return format!("its material has {extension}"),
            Self::Lone => "it is the only solid, and not shaped like a ring or a setting",
            Self::Cut => "it is cut, with a table, a crown and a pointed pavilion",
            Self::Faceted => "it is faceted like a stone, and too large for a bead",
            Self::Named => "it is a compact solid, named as a stone",
            Self::SeeThrough => "it is a compact solid, with a see-through material",
            Self::LikeCutStones => "it is a compact solid, with the material of the cut stones",
            Self::NamedMetal => "it is named as metal or as part of a setting",
            Self::Unmarked => "it is not cut like a gem, and no material or name marks it as one",
            Self::NotCompact => "it is hollow, open or shaped like a ring or a setting",
            Self::Open | Self::Debris => "it encloses no volume",
            Self::TooFine => "it has more triangles than a stone may have",
        }
        .into()
    }
}

/// A solid in one of its places.
pub(super) struct Judged {
    pub solid: usize,
    pub placement: usize,
    pub verdict: Verdict,
    pub body: Option<usize>,
    /// In the world.
    pub area: f64,
}

pub(super) struct Findings {
    /// By solid, then by placement.
    pub judged: Vec<Judged>,
    pub bodies: Vec<Option<Body>>,
}

/// Area-weighted: how much of a primitive, or of a material, is compact solids.
#[derive(Clone, Copy, Default)]
struct Compactness {
    compact: f64,
    all: f64,
}

impl Compactness {
    fn add(&mut self, area: f64, is_compact: bool) {
        self.all += area;
        self.compact += if is_compact { area } else { 0.0 };
    }

    /// A hint that also covers a shank is about the whole jewel, and not about its stones.
    fn is_all_stones(self) -> bool {
        self.compact >= 0.9 * self.all
    }
}

pub(super) fn judge(source: &Source, solids: &[Solid], hints: &Hints) -> Result<Findings> {
    let outlines = outlines(source, solids);
    let with_depth = solids.iter().zip(&outlines).filter(|(_, outline)| !outline.is_flat);
    let is_lone = with_depth.map(|(solid, _)| solid.placements(source).len()).sum::<usize>() == 1;
    let refracts = |solid: &Solid| {
        solid.patches.iter().find_map(|patch| source.materials[source.primitives[patch.primitive].material].refracts_by)
    };
    let has_stated_stones = solids.iter().any(|solid| refracts(solid).is_some());

    // First what can be said without building a stone's mesh.
    let (mut judged, mut wanted) = (Vec::new(), Wanted::default());
    for (index, (solid, outline)) in solids.iter().zip(&outlines).enumerate() {
        for (placement, Placement { world_from_mesh, .. }) in solid.placements(source).iter().enumerate() {
            let says = hints.of(solid.primitive(source), placement).says;
            let verdict = match refracts(solid) {
                _ if outline.is_flat => Verdict::Open,
                Some(extension) => Verdict::Refracts(extension),
                None if is_lone => Verdict::Lone,
                None if says == Some(Says::Metal) && (has_stated_stones || !outline.is_compact) => Verdict::NamedMetal,
                None if outline.is_compact => Verdict::Unmarked,
                None => Verdict::NotCompact,
            };
            let may_be_stone = says == Some(Says::Stone) || solid.triangle_count() <= MOST_CUT_TRIANGLES;
            let examined = verdict.is_stone() || verdict == Verdict::Unmarked && may_be_stone;
            let body = examined.then(|| wanted.add(solids, index, *world_from_mesh)).transpose()?;
            let area = outline.area * world_from_mesh.matrix3.determinant().abs().cbrt().powi(2);
            judged.push(Judged { solid: index, placement, verdict, body, area });
        }
    }

    let examine = |&wanted: &(usize, _)| {
        let body = Body::new(source, solids, wanted).ok().filter(|body| body.patched < 0.45);
        let form = body.as_ref().map(|body| {
            let is_lump = form::is_lump(&body.mesh);
            (is_lump, is_lump && refracts(&solids[body.solid]).is_none() && form::table(body).is_some())
        });
        (body, form)
    };
    let (bodies, forms): (Vec<_>, Vec<_>) = wanted.list.par_iter().map(examine).unzip();
    for one in &mut judged {
        let Some(body) = one.body else { continue };
        one.verdict = match (one.verdict, forms[body]) {
            (_, None) if solids[one.solid].triangle_count() > gemcube_bake::MAX_TRIANGLES => Verdict::TooFine,
            (_, None) => Verdict::Open,
            (Verdict::Lone | Verdict::Unmarked, Some((false, _))) => Verdict::NotCompact,
            (Verdict::Unmarked, Some((_, true))) => Verdict::Cut,
            (verdict, _) => verdict,
        };
    }
    apply_hints(source, solids, hints, &mut judged);
    if !has_stated_stones {
        mark_faceted(source, solids, &bodies, &mut judged);
    }
    mark_debris(source, solids, &outlines, &mut judged);
    Ok(Findings { judged, bodies })
}

/// Tessellation leaves closed specks beside real solids. They count as flat, whatever their shape.
fn outlines(source: &Source, solids: &[Solid]) -> Vec<Outline> {
    let mut outlines: Vec<Outline> = solids.par_iter().map(|solid| solid.outline(source)).collect();
    let mut largest = vec![0f64; source.primitives.len()];
    for (solid, outline) in solids.iter().zip(&outlines).filter(|(_, outline)| !outline.is_flat) {
        let largest = &mut largest[solid.patches[0].primitive];
        *largest = largest.max(outline.area);
    }
    for (solid, outline) in solids.iter().zip(&mut outlines) {
        let is_scrap = solid.triangle_count() < 12;
        outline.is_flat |= outline.area < if is_scrap { 1e-3 } else { 1e-6 } * largest[solid.patches[0].primitive];
    }
    outlines
}

/// Settles the compact solids that are not cut like a gem, such as cabochons, roses and beads.
fn apply_hints(source: &Source, solids: &[Solid], hints: &Hints, judged: &mut [Judged]) {
    let mut of_primitive = vec![Compactness::default(); source.primitives.len()];
    let mut of_material = vec![Compactness::default(); source.materials.len()];
    let mut is_on_cut_stone = vec![false; source.materials.len()];
    for one in judged.iter() {
        let (solid, is_compact) = (&solids[one.solid], one.verdict.is_stone() || one.verdict == Verdict::Unmarked);
        let material = solid.primitive(source).material;
        of_primitive[solid.patches[0].primitive].add(one.area, is_compact);
        of_material[material].add(one.area, is_compact);
        is_on_cut_stone[material] |= one.verdict == Verdict::Cut;
    }
    // Without a shank or a setting in some other material, the one material may be on posts and prongs too.
    let has_metal = judged.iter().any(|one| matches!(one.verdict, Verdict::NotCompact | Verdict::NamedMetal));
    for one in judged.iter_mut().filter(|one| one.verdict == Verdict::Unmarked && one.body.is_some()) {
        let primitive = solids[one.solid].patches[0].primitive;
        let index = source.primitives[primitive].material;
        let (material, on_stones_only) = (&source.materials[index], of_material[index].is_all_stones());
        one.verdict = match hints.of(&source.primitives[primitive], one.placement).says {
            Some(Says::Metal) => Verdict::NamedMetal,
            Some(Says::Stone) if of_primitive[primitive].is_all_stones() => Verdict::Named,
            _ if material.see_through && on_stones_only => Verdict::SeeThrough,
            _ if has_metal && material.defined && is_on_cut_stone[index] && on_stones_only => Verdict::LikeCutStones,
            _ => Verdict::Unmarked,
        };
    }
}

/// Finds the fancy cuts that nothing names. Where other stones have a material of their own, these do not wear the metal's.
fn mark_faceted(source: &Source, solids: &[Solid], bodies: &[Option<Body>], judged: &mut [Judged]) {
    let material = |one: &Judged| solids[one.solid].primitive(source).material;
    let metal = || judged.iter().filter(|one| matches!(one.verdict, Verdict::NotCompact | Verdict::NamedMetal));
    let metal_area: f64 = metal().map(|one| one.area).sum();
    let on_metal: FxHashSet<usize> = metal().map(material).collect();
    let stones_differ = judged.iter().any(|one| one.verdict.is_stone() && !on_metal.contains(&material(one)));
    let is_faceted = |one: &Judged| {
        one.verdict == Verdict::Unmarked
            && !(stones_differ && on_metal.contains(&material(one)))
            && one.area > LEAST_FACETED_SHARE * metal_area
            && one.body.and_then(|body| bodies[body].as_ref()).is_some_and(form::is_faceted)
    };
    if metal_area > 0.0 {
        judged.par_iter_mut().filter(|one| is_faceted(one)).for_each(|one| one.verdict = Verdict::Faceted);
    }
}

/// Scraps that welding left over would otherwise show as specks of metal on a stone.
fn mark_debris(source: &Source, solids: &[Solid], outlines: &[Outline], judged: &mut [Judged]) {
    let mut smallest_stone = vec![None::<f64>; source.primitives.len()];
    for one in judged.iter().filter(|one| one.verdict.is_stone()) {
        let (smallest, area) = (&mut smallest_stone[solids[one.solid].patches[0].primitive], outlines[one.solid].area);
        *smallest = Some(smallest.map_or(area, |smallest| smallest.min(area)));
    }
    for one in judged.iter_mut().filter(|one| one.verdict == Verdict::Open) {
        let smallest = smallest_stone[solids[one.solid].patches[0].primitive];
        if smallest.is_some_and(|smallest| outlines[one.solid].area < 0.01 * smallest) {
            one.verdict = Verdict::Debris;
        }
    }
}
