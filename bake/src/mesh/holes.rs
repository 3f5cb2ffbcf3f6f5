//! Closes holes and cracks, through which light would otherwise escape unrefracted.

use super::edges;
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The search for the best patch takes cubic time, so a hole with more edges than this gets a triangle fan.
const LONGEST_SEARCHED_RIM: usize = 96;

/// Patches every hole in a consistently wound mesh of about unit extent. Returns the number of holes.
pub(super) fn fill(points: &[DVec3], triangles: &mut Vec<[u32; 3]>) -> usize {
    let rims = rims(triangles);
    for rim in &rims {
        if rim.len() <= LONGEST_SEARCHED_RIM {
            patch(points, rim, triangles);
        } else {
            triangles.extend(rim[1..].windows(2).map(|pair| [rim[0], pair[0], pair[1]]));
        }
    }
    rims.len()
}

/// The boundary loops (simple loops of edges that lack an opposite), wound as their patches must be.
fn rims(triangles: &[[u32; 3]]) -> Vec<Vec<u32>> {
    let mut balance: FxHashMap<(u32, u32), i32> = FxHashMap::default();
    for (a, b) in triangles.iter().flat_map(|&triangle| edges(triangle)) {
        *balance.entry((a.min(b), a.max(b))).or_default() += if a < b { 1 } else { -1 };
    }
    let mut open: Vec<_> = balance.into_iter().filter(|&(_, surplus)| surplus != 0).collect();
    open.sort_unstable();
    let mut leaving: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for ((low, high), surplus) in open {
        let (from, to) = if surplus > 0 { (high, low) } else { (low, high) };
        leaving.entry(from).or_default().extend((0..surplus.abs()).map(|_| to));
    }

    let mut rims = Vec::new();
    for start in leaving.keys().copied().collect::<Vec<_>>() {
        let mut path = vec![start];
        let mut place_in_path = FxHashMap::from_iter([(start, 0)]);
        while let Some(next) = leaving.get_mut(&path[path.len() - 1]).and_then(Vec::pop) {
            if let Some(&place) = place_in_path.get(&next) {
                rims.push(path[place..].to_vec());
                path.drain(place + 1..).for_each(|vertex| _ = place_in_path.remove(&vertex));
            } else {
                place_in_path.insert(next, path.len());
                path.push(next);
            }
        }
    }
    rims
}

/// Fills a hole with its minimum-weight triangulation (Barequet and Sharir). A triangle's weight is its area, reduced
/// for planes far from the mesh's middle: a crack gets slivers, and a hole across two facets gets its ridge back.
fn patch(points: &[DVec3], rim: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let weight = |corners: [usize; 3]| {
        let [a, b, c] = corners.map(|i| points[rim[i] as usize]);
        let twice_area = (b - a).cross(c - a);
        twice_area.length() - twice_area.dot(a)
    };
    let count = rim.len();
    let mut best = vec![vec![(0.0, 0); count]; count];
    for span in 2..count {
        for first in 0..count - span {
            let last = first + span;
            best[first][last] = (first + 1..last)
                .map(|apex| (best[first][apex].0 + best[apex][last].0 + weight([first, apex, last]), apex))
                .fold((f64::INFINITY, first + 1), |a, b| if b.0 < a.0 { b } else { a });
        }
    }
    let mut spans = vec![(0, count - 1)];
    while let Some((first, last)) = spans.pop() {
        if last - first >= 2 {
            let apex = best[first][last].1;
            triangles.push([rim[first], rim[apex], rim[last]]);
            spans.extend([(first, apex), (apex, last)]);
        }
    }
}
