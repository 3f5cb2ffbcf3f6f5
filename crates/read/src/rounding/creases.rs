//! Finds where the metal's surface turns sharply: at a solid's own edges, and where two solids meet.

use crate::topology::edges;
use crate::topology::sheet::Sheet;
use gemcube_bake::internal::BoxTree;
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

/// The cosines between two faces' normals that make a crease: from 150° to 25°.
const CREASE_COSINES: Range<f32> = -0.87..0.9;
/// The narrowest and the widest strip.
const WIDTHS: [f32; 2] = [0.5, 1.3];
/// How far a strip goes on into the other solid, so that its normals are right at the junction itself.
const OVERLAP: f32 = 0.6;
/// The widest gap between two patches of one surface.
const SEAM: f32 = 0.15;
/// No query looks at more than this, however tangled the mesh.
const MAX_NEIGHBOURS: usize = 2000;

/// A straight piece of a crease, as one of its two faces has it.
#[derive(Clone, Copy)]
struct Crease {
    ends: [Vec3; 2],
    /// The normals at the ends: this face's, and the other face's.
    own: [Vec3; 2],
    other: [Vec3; 2],
    /// How far from the crease a fillet meets this face.
    width: f32,
    /// Whether the face goes on, into another solid.
    is_junction: bool,
}

impl Crease {
    fn new(ends: [Vec3; 2], own: [Vec3; 2], other: [Vec3; 2], is_junction: bool) -> Option<Self> {
        let cosine = own[0].dot(other[0]).midpoint(own[1].dot(other[1]));
        let width = ((1.0 - cosine) / (1.0 + cosine)).max(0.0).sqrt().clamp(WIDTHS[0], WIDTHS[1]);
        (CREASE_COSINES.contains(&cosine) && ends[0] != ends[1]).then_some(Self {
            ends,
            own,
            other,
            width,
            is_junction,
        })
    }

    /// For a point in this face's strip: how far across the strip it lies, and the bend at the crease.
    fn across(&self, point: Vec3, normal: Vec3) -> Option<(f32, Vec3)> {
        let (share, offset) = nearest_on(self.ends, point);
        if offset.length_squared() > self.width * self.width {
            return None;
        }
        let [own, other] = [self.own, self.other].map(|ends| ends[0].lerp(ends[1], share).normalize_or_zero());
        let is_on_face = own.dot(normal) > 0.75 && offset.dot(own).abs() < 0.1 + 0.4 * offset.length();
        let is_buried = self.is_junction && offset.dot(other.reject_from_normalized(own)) < 0.0;
        let distance = if is_buried { -offset.length() } else { offset.length() };
        (is_on_face && distance > -OVERLAP * self.width)
            .then(|| (distance / self.width, (own + other).normalize_or_zero() - own))
    }
}

/// The share along a segment of its nearest point, and the offset from there.
fn nearest_on([start, end]: [Vec3; 2], point: Vec3) -> (f32, Vec3) {
    let share = ((point - start).dot(end - start) / start.distance_squared(end).max(1e-20)).clamp(0.0, 1.0);
    (share, point - start.lerp(end, share))
}

pub struct Creases {
    list: Vec<Crease>,
    tree: BoxTree,
}

#[derive(Default)]
pub struct Nearby<'a>(Vec<&'a Crease>);

impl Creases {
    pub fn of(sheets: &[Sheet]) -> Self {
        let (own, rims): (Vec<_>, Vec<_>) = sheets.par_iter().map(within).unzip();
        let list: Vec<Crease> =
            own.into_iter().flatten().chain(at_seams(&rims.concat())).chain(junctions(sheets)).collect();
        let indexed = |list: Vec<Crease>| Self { tree: BoxTree::new(list.iter().map(|crease| crease.ends)), list };
        let all = indexed(list);
        indexed(all.list.par_iter().filter(|crease| !all.is_butt_joint(crease)).copied().collect())
    }

    /// Whether the face goes on beyond a crease, flush, as another solid's. A casting shows no line there.
    fn is_butt_joint(&self, crease: &Crease) -> bool {
        let middle = crease.ends[0].midpoint(crease.ends[1]);
        let is_flush = |other: &Crease| {
            let (share, offset) = nearest_on(other.ends, middle);
            let agreement =
                |own: [Vec3; 2], others: [Vec3; 2]| own[0].midpoint(own[1]).dot(others[0].lerp(others[1], share));
            offset.length() < SEAM
                && agreement(crease.own, other.own) > 0.9
                && agreement(crease.other, other.other) < -0.5
        };
        self.tree.near([middle], SEAM, MAX_NEIGHBOURS).into_iter().any(|other| is_flush(&self.list[other]))
    }

    /// The creases whose strips may reach the box around some points.
    pub fn near<const N: usize>(&self, points: [Vec3; N]) -> Nearby<'_> {
        Nearby(self.tree.near(points, WIDTHS[1], MAX_NEIGHBOURS).into_iter().map(|number| &self.list[number]).collect())
    }
}

impl Nearby<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What rounding adds to a point's normal, or `None` outside every strip. At a corner two creases add up.
    pub fn bend(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let strips = || self.0.iter().filter_map(|crease| crease.across(point, normal));
        let nearer = |a: &(f32, Vec3), b: &(f32, Vec3)| a.0.abs().total_cmp(&b.0.abs());
        let first = strips().min_by(nearer)?;
        let turns_elsewhere =
            |other: &(f32, Vec3)| other.1.reject_from(normal).angle_between(first.1.reject_from(normal)) > 1.1;
        let second = strips().filter(turns_elsewhere).min_by(nearer);
        Some([first].into_iter().chain(second).map(|(across, bend)| (1.0 - across) * bend).sum())
    }

    /// Whether another solid meets a triangle along a curve, which no cuts of its edges alone can follow.
    pub fn curves_through(&self, [a, b, c]: [Vec3; 3]) -> bool {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let holds = |point: Vec3| {
            (point - a).dot(normal).abs() < 0.02
                && [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0)
        };
        let is_inside = |crease: &&&Crease| {
            crease.is_junction
                && crease.own[0].dot(normal).abs() > 0.9
                && holds(crease.ends[0].midpoint(crease.ends[1]))
        };
        let mut others = self.0.iter().filter(is_inside).flat_map(|crease| crease.other);
        others.next().is_some_and(|first| others.any(|other| other.dot(first) < 0.85))
    }
}

/// One triangle's side of an edge.
#[derive(Clone, Copy)]
struct Rim {
    ends: [Vec3; 2],
    normals: [Vec3; 2],
}

/// A sheet's creases between two triangles, and the rims that have no one triangle across from them.
fn within(sheet: &Sheet) -> (Vec<Crease>, Vec<Rim>) {
    let (twins, triangles) = (sheet.twins(), &sheet.mesh.triangles);
    let rim = |side: &edges::Side| {
        let own = |end| triangles[side.triangle as usize].into_iter().find(|&vertex| twins[vertex as usize] == end);
        let ends = side.ends().map(|end| own(end).unwrap_or(end));
        Rim { ends: ends.map(|end| sheet.point(end)), normals: ends.map(|end| sheet.normal(end)) }
    };
    let (mut creases, mut rims) = (Vec::new(), Vec::new());
    let sides = edges::sides(triangles.iter().map(|triangle| triangle.map(|vertex| twins[vertex as usize])));
    for on_edge in sides.chunk_by(|a, b| a.edge == b.edge) {
        if let [first, second] = on_edge {
            let [a, b] = [first, second].map(rim);
            creases.extend(
                [(a, b), (b, a)]
                    .iter()
                    .filter_map(|(own, other)| Crease::new(own.ends, own.normals, other.normals, false)),
            );
        } else {
            rims.extend(on_edge.iter().map(rim));
        }
    }
    (creases, rims)
}

/// The creases between patches that share no vertices, as a CAD solid's faces often do not.
fn at_seams(rims: &[Rim]) -> Vec<Crease> {
    let tree = BoxTree::new(rims.iter().map(|rim| rim.ends));
    let across = |(number, rim): (usize, &Rim)| {
        let (middle, way) = (rim.ends[0].midpoint(rim.ends[1]), (rim.ends[1] - rim.ends[0]).normalize_or_zero());
        let others = tree.near([middle], SEAM, MAX_NEIGHBOURS).into_iter().filter(|&other| other != number);
        let runs_beside = |other: &&Rim| (other.ends[1] - other.ends[0]).normalize_or_zero().dot(way).abs() > 0.9;
        let gap = |other: &Rim| nearest_on(other.ends, middle).1.length();
        let other = others.map(|other| &rims[other]).filter(runs_beside).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let normals = rim.ends.map(|end| other.normals[0].lerp(other.normals[1], nearest_on(other.ends, end).0));
        Crease::new(rim.ends, rim.normals, normals, false).filter(|_| gap(other) < SEAM)
    };
    rims.par_iter().enumerate().filter_map(across).collect()
}

/// The creases where triangles pass through each other.
fn junctions(sheets: &[Sheet]) -> Vec<Crease> {
    let faces: Vec<(&Sheet, [u32; 3])> =
        sheets.iter().flat_map(|sheet| sheet.mesh.triangles.iter().map(move |&triangle| (sheet, triangle))).collect();
    let corners: Vec<[Vec3; 3]> =
        faces.par_iter().map(|(sheet, triangle)| triangle.map(|vertex| sheet.point(vertex))).collect();
    let tree = BoxTree::new(corners.iter().copied());
    let of_pair = |pair: [usize; 2]| {
        let ends = crossing(pair.map(|face| corners[face]))?;
        let [own, other] = pair.map(|face| ends.map(|end| faces[face].0.normal_at(faces[face].1, end)));
        Some([Crease::new(ends, own, other, true)?, Crease::new(ends, other, own, true)?])
    };
    let of_face = |face: usize| {
        let later = tree.near(corners[face], 0.0, MAX_NEIGHBOURS).into_iter().filter(move |&other| other > face);
        later.filter_map(move |other| of_pair([face, other])).flatten()
    };
    (0..faces.len()).into_par_iter().flat_map_iter(of_face).collect()
}

/// The segment in which two triangles cross. Those that only touch have none.
fn crossing(pair: [[Vec3; 3]; 2]) -> Option<[Vec3; 2]> {
    const DEPTH: f32 = 2e-3;
    let normals = pair.map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero());
    let way = normals[0].cross(normals[1]);
    let through_plane = |own: usize| {
        let (corners, heights) = (pair[own], pair[own].map(|corner| (corner - pair[1 - own][0]).dot(normals[1 - own])));
        if Vec3::from(heights).min_element() > -DEPTH || Vec3::from(heights).max_element() < DEPTH {
            return None;
        }
        let crossed = [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| (heights[a] < 0.0) != (heights[b] < 0.0));
        let mut points = crossed.map(|(a, b)| corners[a].lerp(corners[b], heights[a] / (heights[a] - heights[b])));
        let (first, second) = (points.next()?, points.next()?);
        Some(if (second - first).dot(way) < 0.0 { [second, first] } else { [first, second] })
    };
    let (first, second) = (through_plane(0)?, through_plane(1)?);
    let start = if (first[0] - second[0]).dot(way) > 0.0 { first[0] } else { second[0] };
    let end = if (first[1] - second[1]).dot(way) < 0.0 { first[1] } else { second[1] };
    ((end - start).dot(way) > DEPTH).then_some([start, end])
}
