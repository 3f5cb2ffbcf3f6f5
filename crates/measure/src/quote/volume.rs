//! The volume of solids that overlap, from the lengths of many parallel rays inside them.
//!
//! The method needs no mended meshes, and so suits files as they are: unwelded, inside out, or split into faces.

use glam::{DMat3, DVec2, DVec3, EulerRot, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap as HashMap;

/// About how many times the rays of one direction cross a surface.
const CROSSINGS: f64 = 400_000.0;
const MAX_RAYS_ACROSS: f64 = 4096.0;
/// Euler angles for the rays' frame, chosen so that no modelled face lies along one of its axes.
const ASKEW: [f64; 3] = [0.613, 0.271, 0.917];

/// A triangle, its solid, and the group whose volume it counts toward.
pub struct Face {
    pub corners: [DVec3; 3],
    pub solid: usize,
    /// The connected surface that the face is on, numbered across all solids.
    pub shell: usize,
    pub group: usize,
}

pub struct Volumes {
    /// Each group's volume. An overlap counts toward the first of its groups.
    pub of_groups: Vec<f64>,
    /// The fraction of the total that holes leave uncertain.
    pub doubt: f64,
}

#[derive(Clone, Copy)]
struct Crossing {
    ray: [i32; 2],
    depth: f64,
    solid: usize,
    shell: usize,
    group: usize,
    /// 1 or −1, by the way that the face is wound.
    winding: i32,
}

/// The volume of the faces' union: the median of three ray directions, since a hole spoils mostly the
/// rays that look through it.
pub fn union(faces: &[Face], groups: usize) -> Volumes {
    let turn = DMat3::from_euler(EulerRot::XYZ, ASKEW[0], ASKEW[1], ASKEW[2]);
    let [x, y, z] = [turn.x_axis, turn.y_axis, turn.z_axis];
    let views = [[x, y, z], [y, z, x], [z, x, y]].map(|[a, b, c]| DMat3::from_cols(a, b, c).transpose());
    let mut tries: Vec<Volumes> = views.par_iter().map(|&view| along(faces, groups, view)).collect();
    let total = |volumes: &Volumes| volumes.of_groups.iter().sum::<f64>();
    tries.sort_by(|a, b| total(a).total_cmp(&total(b)));
    let spread = (total(&tries[2]) - total(&tries[0])) / total(&tries[1]).max(f64::MIN_POSITIVE);
    let open = tries.iter().map(|volumes| volumes.doubt).fold(0.0, f64::max);
    Volumes { doubt: spread.max(open), ..tries.swap_remove(1) }
}

fn along(faces: &[Face], groups: usize, view: DMat3) -> Volumes {
    let seen = || faces.iter().map(|face| (face, face.corners.map(|corner| view * corner)));
    let (low, high) = gemcube_model::points::corners(seen().flat_map(|(_, corners)| corners));
    let area: f64 = seen().map(|(_, [a, b, c])| (b - a).xy().perp_dot((c - a).xy()).abs() / 2.0).sum();
    let spacing = (area / CROSSINGS).sqrt().max((high - low).max_element() / MAX_RAYS_ACROSS);
    let mut crossings = Vec::new();
    for (face, corners) in seen() {
        cross(face, corners.map(|corner| (corner - low) / spacing), &mut crossings);
    }
    crossings.sort_unstable_by(|a, b| (a.ray, a.solid).cmp(&(b.ray, b.solid)).then(a.depth.total_cmp(&b.depth)));

    turn_inverted_shells(&mut crossings);

    let (mut lengths, mut open, mut rays) = (vec![0.0; groups], 0.0, 0.0);
    for ray in crossings.chunk_by(|a, b| a.ray == b.ray) {
        let (mut spans, mut loose) = (Vec::new(), Vec::new());
        for solid in ray.chunk_by(|a, b| a.solid == b.solid) {
            if is_closed(solid) { add_spans(solid, &mut spans) } else { loose.extend(solid) }
        }
        // Faces that are open alone may close each other.
        loose.sort_by(|a: &Crossing, b| a.depth.total_cmp(&b.depth));
        if is_closed(&loose) {
            add_spans(&loose, &mut spans);
        } else {
            spans.extend(loose.as_chunks::<2>().0);
        }
        (open, rays) = (open + (loose.len() % 2) as f64, rays + 1.0);
        add_lengths(spans, &mut lengths);
    }
    let of_groups = lengths.into_iter().map(|length| length * spacing.powi(3)).collect();
    Volumes { of_groups, doubt: open / f64::max(rays, 1.0) }
}

/// Rasterises a face, adding a crossing for each ray that hits it. The rays lie at integer x and y.
fn cross(face: &Face, corners: [DVec3; 3], crossings: &mut Vec<Crossing>) {
    let flat = corners.map(|corner| corner.xy());
    let (low, high) = (flat[0].min(flat[1]).min(flat[2]), flat[0].max(flat[1]).max(flat[2]));
    for row in low.y.ceil() as i32..=high.y.floor() as i32 {
        let y = f64::from(row);
        let intersect =
            |(a, b): (DVec2, DVec2)| ((a.y > y) != (b.y > y)).then(|| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
        let ends = [(flat[0], flat[1]), (flat[1], flat[2]), (flat[2], flat[0])].into_iter().filter_map(intersect);
        let (left, right) = ends.fold((high.x, low.x), |(left, right), x| (left.min(x), right.max(x)));
        for column in (left - 1e-6).ceil() as i32..=(right + 1e-6).floor() as i32 {
            // Two faces get exactly opposite values for their shared edge, so no ray slips between them.
            let [a, b, c] = flat.map(|corner| corner - DVec2::new(column.into(), y));
            let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                let depth = weights.dot(corners.map(|corner| corner.z).into()) / weights.element_sum();
                let winding = weights.x.signum() as i32;
                crossings.push(Crossing {
                    ray: [row, column],
                    depth,
                    solid: face.solid,
                    shell: face.shell,
                    group: face.group,
                    winding,
                });
            }
        }
    }
}

fn is_closed(crossings: &[Crossing]) -> bool {
    crossings.iter().map(|crossing| crossing.winding).sum::<i32>() == 0
}

/// Flips the shells that are inside out. A shell wound against the rest of its solid is a cavity if it lies within the
/// solid, and inside out if not.
fn turn_inverted_shells(crossings: &mut [Crossing]) {
    let (mut volumes, mut entries) = (HashMap::<usize, f64>::default(), HashMap::<usize, [u32; 2]>::default());
    let closed = || crossings.chunk_by(|a, b| (a.ray, a.solid) == (b.ray, b.solid)).filter(|run| is_closed(run));
    for crossing in closed().flatten() {
        *volumes.entry(crossing.solid).or_default() -= f64::from(crossing.winding) * crossing.depth;
    }
    for run in closed() {
        let (inward, mut winding) = (volumes[&run[0].solid].signum() as i32, 0);
        for crossing in run {
            // Count how often a ray from outside the solid enters this shell by a front face, and by a back face.
            entries.entry(crossing.shell).or_default()[usize::from(crossing.winding != inward)] +=
                u32::from(winding == 0);
            winding += crossing.winding;
        }
    }
    let is_inverted = |shell: usize| entries.get(&shell).is_some_and(|[rightly, wrongly]| wrongly > rightly);
    crossings.iter_mut().filter(|crossing| is_inverted(crossing.shell)).for_each(|crossing| crossing.winding *= -1);
}

/// Adds the spans of a ray where the winding number is not 0.
fn add_spans(crossings: &[Crossing], spans: &mut Vec<[Crossing; 2]>) {
    let mut winding = 0;
    for &[from, to] in crossings.array_windows() {
        winding += from.winding;
        spans.extend((winding != 0).then_some([from, to]));
    }
}

/// Adds the spans' lengths to their groups, counting overlaps once. A span between two groups' faces is split evenly.
fn add_lengths(mut spans: Vec<[Crossing; 2]>, lengths: &mut [f64]) {
    spans.sort_by_key(|[from, to]| from.group.min(to.group));
    let mut counted: Vec<[f64; 2]> = Vec::new();
    for [from, to] in spans {
        let (mut length, mut joined) = (to.depth - from.depth, [from.depth, to.depth]);
        for [start, end] in counted.extract_if(.., |&mut [start, end]| start <= to.depth && end >= from.depth) {
            length -= end.min(to.depth) - start.max(from.depth);
            joined = [joined[0].min(start), joined[1].max(end)];
        }
        counted.push(joined);
        [from, to].iter().for_each(|end| lengths[end.group] += length / 2.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cuboid(low: DVec3, size: DVec3) -> Vec<[DVec3; 3]> {
        let corner = |number: usize| low + size * DVec3::from([1, 2, 4].map(|bit| f64::from(number & bit != 0)));
        let sides = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|face| face.map(corner)).collect()
    }

    fn measured(solids: &[Vec<[DVec3; 3]>], groups: usize) -> Volumes {
        let faces = solids.iter().enumerate().flat_map(|(solid, faces)| {
            faces.iter().enumerate().map(move |(face, &corners)| Face {
                corners,
                solid,
                shell: 2 * solid + face / 12,
                group: solid % groups,
            })
        });
        union(&faces.collect::<Vec<_>>(), groups)
    }

    #[test]
    fn two_boxes_count_their_overlap_once_however_they_are_stored() {
        let mut random = fastrand::Rng::with_seed(7);
        for case in 0..6 {
            let mut vector = || DVec3::from([(); 3].map(|()| random.f64()));
            let (a, b, offset) = (1.0 + vector(), 1.0 + vector(), vector());
            let whole = a.element_product() + b.element_product() - (a.min(offset + b) - offset).element_product();
            let (first, second) = (cuboid(DVec3::ZERO, a), cuboid(offset, b));
            let solids = match case % 3 {
                0 => vec![first, second.into_iter().map(|[a, b, c]| [a, c, b]).collect()],
                1 if case > 3 => vec![[first, second].concat()],
                1 => vec![first.into_iter().chain(second.into_iter().map(|[a, b, c]| [a, c, b])).collect()],
                _ => [first, second].concat().chunks(2).map(Vec::from).collect(),
            };
            let volumes = measured(&solids, if case == 0 { 2 } else { 1 });
            assert!(
                (volumes.of_groups.iter().sum::<f64>() / whole - 1.0).abs() < 2e-3 && volumes.doubt < 5e-3,
                "{case}"
            );
            assert!(case > 0 || (volumes.of_groups[0] / a.element_product() - 1.0).abs() < 2e-3);
        }
    }

    #[test]
    fn a_cavity_is_empty_and_a_missing_side_is_doubt() {
        let cavity = cuboid(DVec3::ONE, DVec3::ONE).into_iter().map(|[a, b, c]| [a, c, b]);
        let outer = cuboid(DVec3::ZERO, DVec3::splat(3.0));
        assert!((measured(&[outer.iter().copied().chain(cavity).collect()], 1).of_groups[0] - 26.0).abs() < 0.05);
        assert!(measured(&[outer[2..].to_vec()], 1).doubt > 0.1);
    }
}
