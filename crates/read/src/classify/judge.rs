//! Judges every solid in each of its placements, and gathers evidence only as the rules and the clues ask for it.

use super::clues::{Evidence, Weighed, could_be_cabochon};
use super::features::{self, Features};
use super::form::Form;
use super::hints::Hints;
use super::neighbours::Neighbours;
use super::peers::Survey;
use super::rules::{RULES, Rule, Test};
use super::verdict::Verdict;
use crate::formats::source::Source;
use crate::limits;
use crate::topology::body::{Body, BodyRequests};
use crate::topology::solid::Solid;
use anyhow::Result;
use rayon::prelude::*;

/// With this share of its surface patched over holes, a body is not sound.
const MAX_PATCHED_SHARE: f64 = 0.45;
/// The same for an open dome that is marked as a stone. A flat sheet has 0.5.
const MAX_PATCHED_SHARE_OF_DOME: f64 = 0.495;
/// A solid with no volume is debris if its area is below this fraction of that of its primitive's smallest stone.
const DEBRIS_SHARE: f64 = 0.01;

/// A solid in one of its placements, with its verdict.
pub(crate) struct Judged {
    pub features: Features,
    /// The solid's index in [`Findings::forms`], if its shape was examined.
    pub form: Option<usize>,
    pub verdict: Verdict,
    /// Why the solid is not drawn, if it would only spoil a stone.
    pub skipped: Option<&'static str>,
    /// The rule that settled the solid. If there is none, the clues decide.
    rule: Option<&'static Rule>,
    clues: Weighed,
}

impl Judged {
    /// The name of the rule or clue that decided the verdict.
    pub fn rule_name(&self) -> &'static str {
        self.rule.map_or_else(|| self.clues.name(), |rule| rule.name)
    }

    pub fn reason(&self) -> String {
        self.rule.map_or_else(|| self.clues.reason(), |rule| rule.reason(&self.features))
    }

    pub fn is_close_call(&self) -> bool {
        self.clues.is_close_call()
    }

    pub(super) fn is_weighed(&self) -> bool {
        self.rule.is_none()
    }
}

pub(crate) struct Findings {
    /// Ordered by solid, then by placement.
    pub judged: Vec<Judged>,
    /// `None` where no sound body can be made.
    pub forms: Vec<Option<Form>>,
}

pub(crate) fn judge(source: &Source, solids: &[Solid], hints: &Hints) -> Result<Findings> {
    let verdict = Verdict::Unmarked;
    let undecided =
        |features| Judged { features, form: None, verdict, skipped: None, rule: None, clues: Weighed::default() };
    let mut judged: Vec<Judged> = features::measure(source, solids, hints).into_iter().map(undecided).collect();
    let plain_rules = RULES.iter().take_while(|rule| matches!(rule.test, Test::Plain(_))).count();
    let (before_bodies, with_bodies) = RULES.split_at(plain_rules);
    before_bodies.iter().for_each(|rule| apply(rule, &[], &mut judged));
    let forms = examine_undecided(source, solids, &mut judged)?;
    with_bodies.iter().for_each(|rule| apply(rule, &forms, &mut judged));

    // The first weighing finds the likely stones, which the second needs for its clues on neighbours and peers.
    weigh(&Survey::new(&judged, &forms), &forms, &mut judged);
    limits::STONES.check(judged.iter().filter(|one| one.verdict.is_stone()).count() as u64)?;
    skip_what_is_inside_stones(source, solids, &forms, &mut judged);
    let (survey, neighbours) = (Survey::new(&judged, &forms), Neighbours::new(source, solids, &forms, &judged));
    let (posts, held) =
        (neighbours.posts(), neighbours.held_domes(|solid| could_be_cabochon(solid, survey.metal_area())));
    posts.into_iter().for_each(|post| judged[post].features.is_post = true);
    held.into_iter().for_each(|dome| judged[dome].features.is_held = true);
    weigh(&survey, &forms, &mut judged);

    for one in &mut judged {
        one.features.material_is_on_metal = survey.peers_of(&one.features, None).material.has_metal;
    }
    skip_what_is_inside_stones(source, solids, &forms, &mut judged);
    skip_debris(source, &mut judged);
    Ok(Findings { judged, forms })
}

fn apply(rule: &'static Rule, forms: &[Option<Form>], judged: &mut [Judged]) {
    let fits = |one: &Judged| {
        let form = one.form.and_then(|form| forms[form].as_ref());
        match rule.test {
            Test::Plain(test) => test(&one.features),
            Test::Unsound(test) => form.is_none() && test(&one.features),
            Test::Shape(test) => form.is_some_and(|form| test(&one.features, form)),
        }
    };
    let fitting = judged.par_iter_mut().filter(|one| one.rule.is_none() && fits(one));
    fitting.for_each(|one| (one.rule, one.verdict) = (Some(rule), rule.verdict));
}

fn weigh(survey: &Survey, forms: &[Option<Form>], judged: &mut [Judged]) {
    judged.par_iter_mut().filter(|one| one.is_weighed()).for_each(|one| {
        let Some(form) = one.form.and_then(|form| forms[form].as_ref()) else { return };
        one.clues =
            Weighed::of(&Evidence { solid: &one.features, form, peers: survey.peers_of(&one.features, Some(form)) });
        one.verdict = one.clues.verdict();
    });
}

fn examine_undecided(source: &Source, solids: &[Solid], judged: &mut [Judged]) -> Result<Vec<Option<Form>>> {
    let mut requests = BodyRequests::default();
    for one in judged.iter_mut().filter(|one| one.rule.is_none()) {
        let Features { solid, placement, .. } = one.features;
        one.form = Some(requests.add(solids, solid, solids[solid].placements(source)[placement].world_from_mesh)?);
    }
    let mut limits = vec![MAX_PATCHED_SHARE; requests.list.len()];
    let domes = judged.iter().filter(|one| one.features.is_open_dome && one.features.is_marked_stone());
    domes.filter_map(|one| one.form).for_each(|form| limits[form] = MAX_PATCHED_SHARE_OF_DOME);
    let bodies = requests.list.par_iter().map(|&request| Body::new(source, solids, request).ok());
    Ok(bodies.zip(limits).map(|(body, limit)| body.filter(|body| body.patched_share < limit).map(Form::new)).collect())
}

fn skip_what_is_inside_stones(source: &Source, solids: &[Solid], forms: &[Option<Form>], judged: &mut [Judged]) {
    for inner in Neighbours::new(source, solids, forms, judged).inside_stones() {
        judged[inner].skipped = Some("a second copy of a stone in its place, or a body inside it, is skipped");
    }
}

/// Skips scraps that welding left over, which would otherwise show as specks of metal on a stone.
fn skip_debris(source: &Source, judged: &mut [Judged]) {
    let mut smallest_stone = vec![None::<f64>; source.primitives.len()];
    for one in judged.iter().filter(|one| one.verdict.is_stone()) {
        let (smallest, area) = (&mut smallest_stone[one.features.primitive], one.features.area_in_mesh);
        *smallest = Some(smallest.map_or(area, |smallest| smallest.min(area)));
    }
    for one in judged.iter_mut().filter(|one| one.verdict == Verdict::NoVolume) {
        if smallest_stone[one.features.primitive].is_some_and(|least| one.features.area_in_mesh < DEBRIS_SHARE * least)
        {
            one.skipped = Some("stray triangles in a stone's mesh are skipped");
        }
    }
}
