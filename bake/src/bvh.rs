//! True ray casts against triangles: the ground truth that a bake is tested against.
//!
//! The tree is one flat table of `Vec4`, so that a shader can walk the same data:
//!
//! - A node is four rows: the low and high corners of one child's box, then of the other's. Each
//!   low corner's w is the child's first row; each high corner's w is its triangle count, 0 for a node.
//! - A triangle is three rows: its plane, and two that give a point's barycentric u and v.

use glam::{Vec3, Vec3A, Vec4};
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, leaf_collapser::collapse, node::Bvh2Node, reinsertion::ReinsertionOptimizer},
    ploc::PlocBuilder,
};
use rayon::prelude::*;

/// How far behind its origin a ray still hits, and how far outside a triangle's edges. Without
/// this slack a ray that starts or ends on an edge slips out.
const SLACK: f32 = 1e-4;
/// A tree with more triangles than this is built as subtrees, in parallel.
const MAX_IN_A_PART: usize = 1 << 16;

/// A bounding volume hierarchy over triangles of about unit extent.
#[derive(Clone, Debug)]
pub struct Bvh {
    /// The nodes, then the triangles. The root is at row 0.
    pub rows: Vec<Vec4>,
    /// The row of the first triangle.
    pub first_triangle_row: usize,
    /// For each stored triangle, its index in the input.
    pub order: Vec<u32>,
}

/// Builds with PLOC, then optimises by reinsertion. obvhs' ready-made builder reads a clock, which a browser lacks.
fn build_ploc(boxes: &[Aabb], effort: BvhBuildParams) -> Bvh2 {
    const MAX_IN_A_LEAF: u32 = 4;
    const NODE_COST: f32 = 1.5;
    let BvhBuildParams { ploc_search_distance, sort_precision, search_depth_threshold: depth, .. } = effort;
    let numbers = (0..boxes.len() as u32).collect();
    let mut tree =
        PlocBuilder::with_capacity(boxes.len()).build(ploc_search_distance, boxes, numbers, sort_precision, depth);
    let (mut optimiser, share) = (ReinsertionOptimizer::default(), effort.reinsertion_batch_ratio);
    optimiser.run(&mut tree, share, None);
    collapse(&mut tree, MAX_IN_A_LEAF, NODE_COST);
    optimiser.run(&mut tree, share * effort.post_collapse_reinsertion_batch_ratio_multiplier, None);
    tree
}

/// A hierarchy of boxes, for finding those that overlap another.
pub struct BoxTree(Bvh2);

impl BoxTree {
    /// Each box is that around some points.
    pub fn new<const N: usize>(shapes: impl Iterator<Item = [Vec3; N]>) -> Self {
        let boxes: Vec<Aabb> = shapes.map(|points| Aabb::from_points(&points.map(Vec3A::from))).collect();
        let BvhBuildParams { ploc_search_distance, sort_precision, .. } = BvhBuildParams::fastest_build();
        let numbers = (0..boxes.len() as u32).collect();
        Self(PlocBuilder::with_capacity(boxes.len()).build(ploc_search_distance, &boxes, numbers, sort_precision, 0))
    }

    /// The numbers of up to `limit` boxes that lie within `margin` of the box around some points.
    pub fn near<const N: usize>(&self, points: [Vec3; N], margin: f32, limit: usize) -> Vec<usize> {
        let (around, mut found) = (Aabb::from_points(&points.map(Vec3A::from)), Vec::new());
        self.0.aabb_traverse(Aabb::new(around.min - margin, around.max + margin), |tree, leaf| {
            found.push(tree.primitive_indices[tree.nodes[leaf as usize].first_index as usize] as usize);
            found.len() < limit
        });
        found
    }
}

impl Bvh {
    /// The greatest depth of any leaf, and so the stack size that a traversal needs.
    pub const MAX_DEPTH: u32 = 32;
    /// Padding for each box, since a triangle is intersected on its facet's plane and not on its own.
    pub const BOX_MARGIN: f32 = 2e-5;

    /// Builds the tree from each triangle's corners and plane. There must be at least one triangle.
    pub fn new(faces: &[([Vec3; 3], Vec4)]) -> Self {
        match faces.len().div_ceil(MAX_IN_A_PART).next_power_of_two().ilog2() {
            0 => Self::in_one_part(faces, Self::MAX_DEPTH),
            halvings => Self::in_parts(faces, halvings),
        }
    }

    fn in_parts(faces: &[([Vec3; 3], Vec4)], halvings: u32) -> Self {
        let mut places: Vec<(Vec3, u32)> =
            faces.iter().zip(0..).map(|(face, number)| (face.0.iter().sum(), number)).collect();
        let mut halves = vec![&mut places[..]];
        for _ in 0..halvings {
            halves = halves.into_par_iter().flat_map_iter(halved).collect();
        }
        let part = |places: &&mut [(Vec3, u32)]| {
            let own: Vec<_> = places.iter().map(|place| faces[place.1 as usize]).collect();
            let mut part = Self::in_one_part(&own, Self::MAX_DEPTH - halvings);
            part.order.iter_mut().for_each(|number| *number = places[*number as usize].1);
            part
        };
        Self::joined(&halves.par_iter().map(part).collect::<Vec<_>>())
    }

    /// Joins subtrees under a full binary tree, whose child `n` lies at row `2n` and has the
    /// children `2n + 2` and `2n + 3`.
    fn joined(parts: &[Self]) -> Self {
        let inner_nodes = parts.len() - 2;
        let mut rows = vec![Vec4::ZERO; 2 * (inner_nodes + parts.len())];
        let first_triangle_row = rows.len() + parts.iter().map(|part| part.first_triangle_row).sum::<usize>();
        rows.reserve(parts.iter().map(|part| part.rows.len()).sum());
        let link = |rows: &mut [Vec4], child: usize, node: usize| {
            rows[2 * child] = rows[node].min(rows[node + 2]).with_w(node as f32);
            rows[2 * child + 1] = rows[node + 1].max(rows[node + 3]).with_w(0.0);
        };
        let mut triangles_row = first_triangle_row;
        for (part, child) in parts.iter().zip(inner_nodes..) {
            let root = rows.len();
            for &[low, high] in part.rows[..part.first_triangle_row].as_chunks().0 {
                let moved = if high.w == 0.0 { root } else { triangles_row - part.first_triangle_row };
                rows.extend([low.with_w((low.w as usize + moved) as f32), high]);
            }
            link(&mut rows, child, root);
            triangles_row += 3 * part.order.len();
        }
        (0..inner_nodes).rev().for_each(|child| link(&mut rows, child, 4 * child + 4));
        parts.iter().for_each(|part| rows.par_extend(&part.rows[part.first_triangle_row..]));
        Self { rows, first_triangle_row, order: parts.iter().flat_map(|part| &part.order).copied().collect() }
    }

    fn in_one_part(faces: &[([Vec3; 3], Vec4)], max_depth: u32) -> Self {
        let boxes: Vec<Aabb> = faces.iter().map(|(corners, _)| Aabb::from_points(&corners.map(Vec3A::from))).collect();
        let effort =
            if faces.len() < 20_000 { BvhBuildParams::medium_build() } else { BvhBuildParams::fastest_build() };
        let mut tree = build_ploc(&boxes, effort);
        limit_depth(&mut tree.nodes, max_depth);
        // The builder may move the root's children, but traversal starts at the first pair of nodes.
        tree.reorder_in_stack_traversal_order();

        // Siblings are neighbours in `tree.nodes`, from node 1 on, so each pair becomes one of our nodes.
        let children = if tree.nodes.len() == 1 { vec![tree.nodes[0]; 2] } else { tree.nodes[1..].to_vec() };
        let first_triangle_row = 2 * children.len();
        let mut rows = Vec::with_capacity(first_triangle_row + 3 * faces.len());
        for child in children {
            let first = child.first_index as usize;
            let row = if child.is_leaf() { first_triangle_row + 3 * first } else { 2 * (first - 1) };
            rows.push((child.min - Bvh::BOX_MARGIN).extend(row as f32));
            rows.push((child.max + Bvh::BOX_MARGIN).extend(child.prim_count as f32));
        }
        rows.extend(tree.primitive_indices.iter().flat_map(|&index| triangle_rows(faces[index as usize])));
        Self { rows, first_triangle_row, order: tree.primitive_indices }
    }

    /// The distance to the nearest back face that the ray hits, and that triangle's plane.
    pub fn exit(&self, origin: Vec3, direction: Vec3) -> Option<(f32, Vec4)> {
        let inverse_direction = direction.map(obvhs::ray::safe_inverse);
        let (mut nearest, mut plane) = (f32::INFINITY, None);
        let mut pending = smallvec::SmallVec::<[usize; 32]>::from_slice(&[0]);
        while let Some(node) = pending.pop() {
            for &[low, high] in self.rows[node..node + 4].as_chunks().0 {
                let (a, b) =
                    ((low.truncate() - origin) * inverse_direction, (high.truncate() - origin) * inverse_direction);
                if a.min(b).max_element().max(-SLACK) > a.max(b).min_element().min(nearest) {
                    continue;
                }
                let (first, count) = (low.w as usize, high.w as usize);
                if count == 0 {
                    pending.push(first);
                }
                for &[face, u_row, v_row] in self.rows[first..first + 3 * count].as_chunks().0 {
                    let approach = face.truncate().dot(direction);
                    let distance = (face.w - face.truncate().dot(origin)) / approach;
                    let point = (origin + distance * direction).extend(1.0);
                    let (u, v) = (u_row.dot(point), v_row.dot(point));
                    if approach > 0.0 && distance > -SLACK && distance < nearest && u.min(v).min(1.0 - u - v) > -SLACK {
                        (nearest, plane) = (distance, Some(face));
                    }
                }
            }
        }
        plane.map(|plane| (nearest, plane))
    }
}

/// Splits triangles at the median centroid, along the longest axis of the centroids' bounds.
fn halved(places: &mut [(Vec3, u32)]) -> [&mut [(Vec3, u32)]; 2] {
    let (low, high) =
        places.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), place| (low.min(place.0), high.max(place.0)));
    let (axis, middle) = ((high - low).max_position(), places.len() / 2);
    places.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    places.split_at_mut(middle).into()
}

/// Rebalances the subtrees that exceed the depth limit, as low in the tree as possible, and leaves the rest alone.
fn limit_depth(nodes: &mut [Bvh2Node], max_depth: u32) {
    let children = |node: &Bvh2Node| (!node.is_leaf()).then(|| [0, 1].map(|side| node.first_index as usize + side));
    let downward = |nodes: &[Bvh2Node], root: usize| {
        let (mut found, mut pending) = (Vec::new(), vec![root]);
        while let Some(node) = pending.pop() {
            found.push(node);
            pending.extend(children(&nodes[node]).into_iter().flatten());
        }
        found
    };
    let (mut heights, mut leaves) = (vec![0; nodes.len()], vec![1usize; nodes.len()]);
    for node in downward(nodes, 0).into_iter().rev() {
        if let Some([left, right]) = children(&nodes[node]) {
            (heights[node], leaves[node]) = (1 + heights[left].max(heights[right]), leaves[left] + leaves[right]);
        }
    }
    let mut pending = vec![(0, max_depth)];
    while let Some((node, room)) = pending.pop() {
        let Some(pair) = children(&nodes[node]).filter(|_| heights[node] > room) else { continue };
        if pair.iter().all(|&child| leaves[child].next_power_of_two().ilog2() < room) {
            pending.extend(pair.map(|child| (child, room - 1)));
            continue;
        }
        let (ends, inner_nodes): (Vec<_>, Vec<_>) =
            downward(nodes, node).into_iter().map(|node| nodes[node]).partition(Bvh2Node::is_leaf);
        nodes[node] = balanced(nodes, &ends, &mut inner_nodes.iter().map(|inner| inner.first_index));
    }
}

/// Builds a balanced tree over `leaves`. `pairs` yields free pairs of slots in `nodes`: one
/// fewer than there are leaves.
fn balanced(nodes: &mut [Bvh2Node], leaves: &[Bvh2Node], pairs: &mut impl Iterator<Item = u32>) -> Bvh2Node {
    let Some(first) = (leaves.len() > 1).then(|| pairs.next()).flatten() else { return leaves[0] };
    let (left, right) = leaves.split_at(leaves.len() / 2);
    let [left, right] = [left, right].map(|half| balanced(nodes, half, pairs));
    nodes[first as usize..][..2].copy_from_slice(&[left, right]);
    Bvh2Node::new(left.aabb().union(right.aabb()), 0, first)
}

/// A triangle's three rows, as in Havel and Herout, "Yet Faster Ray-Triangle Intersection" (2010).
fn triangle_rows((corners, plane): ([Vec3; 3], Vec4)) -> [Vec4; 3] {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let normal = plane.truncate().as_dvec3();
    let twice_area = (b - a).cross(c - a).dot(normal);
    if twice_area.abs() < 1e-14 {
        return [plane, Vec4::NEG_W, Vec4::NEG_W];
    }
    let row = |gradient: glam::DVec3| (gradient.extend(-gradient.dot(a)) / twice_area).as_vec4();
    [plane, row((c - a).cross(normal)), row(normal.cross(b - a))]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The deepest leaf below a node of rows, and how many triangles are there. Boxes must hold their children.
    fn depth_and_triangles(rows: &[Vec4], node: usize, around: [Vec3; 2]) -> (u32, usize) {
        rows[node..node + 4].as_chunks().0.iter().fold((0, 0), |(deepest, all), &[low, high]| {
            let inside = [low.truncate(), high.truncate()];
            assert!(inside[0].cmpge(around[0]).all() && inside[1].cmple(around[1]).all());
            let (depth, count) =
                if high.w == 0.0 { depth_and_triangles(rows, low.w as usize, inside) } else { (0, high.w as usize) };
            (deepest.max(depth + 1), all + count)
        })
    }

    /// Triangles that shrink toward a corner make a tree that is one long branch.
    #[test]
    fn no_tree_is_deeper_than_a_walks_stack_and_none_loses_a_triangle() {
        for (count, shrinking) in [(100, 0.8f32), (1000, 0.97), (25_000, 0.999), (140_000, 0.9999)] {
            let face = |number: i32| {
                let size = shrinking.powi(number);
                (
                    [Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::new(1.0, 0.0, 1.0)].map(|corner| corner * size),
                    Vec3::X.extend(size),
                )
            };
            let bvh = Bvh::new(&(0..count).map(face).collect::<Vec<_>>());
            let (depth, triangles) = depth_and_triangles(&bvh.rows, 0, [Vec3::MIN, Vec3::MAX]);
            assert!(depth <= Bvh::MAX_DEPTH && triangles == count as usize, "{count}: {depth} deep, {triangles}");
            assert!(count != 1000 || depth == Bvh::MAX_DEPTH, "this one needed the limit");
            let mut stored = bvh.rows[bvh.first_triangle_row..].iter().step_by(3).zip(&bvh.order);
            assert!(stored.all(|(plane, &number)| *plane == face(number as i32).1));
            let (_, plane) = bvh.exit(Vec3::new(0.5, 0.1, 0.1), Vec3::X).unwrap();
            assert!((0.4999..=0.5 / shrinking).contains(&plane.w), "{plane}");
        }
    }
}
