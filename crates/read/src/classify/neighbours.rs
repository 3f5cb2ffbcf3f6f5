//! What a solid's neighbours tell about it: a setting that holds it, a stone that it props, or a stone that it lies in.

use super::features::Features;
use super::form::Form;
use super::judge::Judged;
use super::verdict::Verdict;
use crate::formats::source::Source;
use crate::topology::solid::Solid;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

/// The sweep direction: along no axis or diagonal, so that few solids have the same sort key.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);
/// Bounds the search where very many solids lie on top of each other.
const MAX_TRIED: usize = 1024;
/// Only this many of the largest domes are searched for a setting.
const MAX_DOMES: usize = 64;
/// The greatest distance from a stone's centre to a post's, in the stone's radii.
const POST_REACH: f64 = 1.3;
/// A post's greatest area, as a fraction of its stone's.
const LARGEST_POST: f64 = 0.5;
/// A post's flat side is at least 60° off its stone's table.
const MAX_POST_COSINE: f64 = 0.5;
/// A duplicate of a stone, as made for its back faces, is off centre and off size by at most this fraction.
const COPY_SLACK: f64 = 0.1;
/// The tolerance on size for a duplicate that is inside out, which may be smaller still.
const INVERTED_SLACK: f64 = 0.3;

pub(super) struct Neighbours<'a> {
    source: &'a Source,
    solids: &'a [Solid],
    forms: &'a [Option<Form>],
    judged: &'a [Judged],
    /// Each solid's position along the sweep, and its index in `judged`.
    swept: Vec<(f64, usize)>,
}

impl<'a> Neighbours<'a> {
    pub fn new(source: &'a Source, solids: &'a [Solid], forms: &'a [Option<Form>], judged: &'a [Judged]) -> Self {
        let mut swept: Vec<_> = judged.iter().map(|one| one.features.middle.dot(SWEEP)).zip(0..).collect();
        swept.retain(|(place, _)| place.is_finite());
        swept.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { source, solids, forms, judged, swept }
    }

    /// Small, coarse cuts that stand at the rim of a stone, and face another way.
    pub fn posts(&self) -> Vec<usize> {
        self.around_stones(POST_REACH, |stone, other| {
            other.features.area_in_world < LARGEST_POST * stone.features.area_in_world
                && self.form(other).is_some_and(|form| !form.has_many_facets())
                && self.table(stone).zip(self.table(other)).is_some_and(|(a, b)| a.dot(b).abs() < MAX_POST_COSINE)
        })
    }

    /// A second copy of a stone in its place, and any body inside it that is not cut.
    pub fn inside_stones(&self) -> Vec<usize> {
        self.around_stones(1.0, |stone, other| {
            let (own, theirs) = (&stone.features, &other.features);
            let radii = own.radius.min(theirs.radius) / own.radius.max(theirs.radius);
            let slack =
                if self.faces_outward(stone) == self.faces_outward(other) { COPY_SLACK } else { INVERTED_SLACK };
            if other.verdict.is_stone()
                && own.middle.distance(theirs.middle) < COPY_SLACK * own.radius
                && radii > 1.0 - slack
            {
                return self.rank(stone) > self.rank(other);
            }
            // Cut stones may float in a glass locket.
            let is_shard = theirs.radius < own.radius && (self.table(other).is_none() || !other.verdict.is_stone());
            // The hull of a jade bangle holds more than the bangle does.
            is_shard
                && self.form(stone).filter(|form| form.faces_outward || own.material == theirs.material).is_some_and(
                    |form| {
                        let into_stone = self.unit_from_world(own, form);
                        self.points(theirs).all(|point| form.nearly_holds(into_stone.transform_point3(point).as_vec3()))
                    },
                )
        })
    }

    /// Domes that metal grips on every side.
    pub fn held_domes(&self, is_worth_testing: impl Fn(&Features) -> bool + Sync) -> Vec<usize> {
        let dome = |one: &'a Judged| self.form(one).filter(|_| is_worth_testing(&one.features))?.dome();
        let mut domes: Vec<usize> =
            (0..self.judged.len()).into_par_iter().filter(|&at| dome(&self.judged[at]).is_some()).collect();
        domes.sort_by(|&a, &b| self.judged[b].features.radius.total_cmp(&self.judged[a].features.radius));
        domes.truncate(MAX_DOMES);
        let is_held = |&at: &usize| {
            let one = &self.judged[at];
            let (Some(form), Some(own)) = (self.form(one), dome(one)) else { return false };
            let is_near = |other: &Features| {
                other.middle.distance(one.features.middle) < other.radius + 1.5 * one.features.radius
            };
            let metal = self
                .judged
                .iter()
                .filter(|other| !other.verdict.is_stone() && is_near(&other.features) && dome(other).is_none());
            let into_dome = self.unit_from_world(&one.features, form);
            own.is_held_by(
                metal
                    .flat_map(|other| self.points(&other.features))
                    .map(|point| into_dome.transform_point3(point).as_vec3()),
            )
        };
        domes.into_par_iter().filter(is_held).collect()
    }

    /// The solids that lie within `reach` stone radii of some stone, and pass `test` with that stone.
    fn around_stones(&self, reach: f64, test: impl Fn(&Judged, &Judged) -> bool + Sync) -> Vec<usize> {
        let stones =
            self.judged.par_iter().enumerate().filter(|(_, one)| one.verdict.is_stone() && one.skipped.is_none());
        let around = stones.flat_map_iter(|(number, stone)| {
            let (middle, reach, test) = (stone.features.middle, reach * stone.features.radius, &test);
            let first = self.swept.partition_point(|&(place, _)| place < middle.dot(SWEEP) - reach);
            let band =
                self.swept[first..].iter().take(MAX_TRIED).take_while(move |at| at.0 < middle.dot(SWEEP) + reach);
            band.map(|at| at.1).filter(move |&at| {
                at != number
                    && self.judged[at].features.middle.distance(middle) < reach
                    && test(stone, &self.judged[at])
            })
        });
        around.collect()
    }

    /// Ranks two copies of a stone. The one that faces outward stays, or else the better marked,
    /// the larger or the first.
    fn rank(&self, one: &Judged) -> impl PartialOrd {
        let own = &one.features;
        (
            self.faces_outward(one),
            own.refracts_by.is_some(),
            own.is_marked_stone() || own.group_is_named_stone,
            one.verdict == Verdict::CutStone,
            own.radius as f32,
            std::cmp::Reverse((own.solid, own.placement)),
        )
    }

    fn faces_outward(&self, one: &Judged) -> bool {
        self.form(one)
            .is_some_and(|form| 2 * form.body.mesh.repairs().flipped_triangles < form.body.mesh.triangles().len())
    }

    fn form(&self, one: &Judged) -> Option<&'a Form> {
        self.forms[one.form?].as_ref()
    }

    fn world_from_mesh(&self, solid: &Features) -> DAffine3 {
        self.solids[solid.solid].placements(self.source)[solid.placement].world_from_mesh
    }

    fn unit_from_world(&self, solid: &Features, Form { body, .. }: &Form) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(body.mesh.radius().recip()))
            * DAffine3::from_mat3_translation(body.body_from_mesh, -body.mesh.centre())
            * self.world_from_mesh(solid).inverse()
    }

    /// The normal of the solid's table, in the world.
    fn table(&self, one: &Judged) -> Option<DVec3> {
        let form = self.form(one)?;
        let normal = form.table_normal()?.as_dvec3();
        self.unit_from_world(&one.features, form).inverse().transform_vector3(normal).try_normalize()
    }

    fn points(&self, solid: &Features) -> impl Iterator<Item = DVec3> + use<'a> {
        let placed = self.world_from_mesh(solid);
        self.solids[solid.solid].corners(self.source).flatten().map(move |point| placed.transform_point3(point))
    }
}
