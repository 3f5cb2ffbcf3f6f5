//! Builds the binary tree from which a [`super::Bvh`] is widened.

use super::Face;
use glam::{Vec3, Vec3A};
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{leaf_collapser::collapse, node::Bvh2Node, reinsertion::ReinsertionOptimizer},
    ploc::PlocBuilder,
};

/// A tree with more triangles than this is built as subtrees, in parallel.
const MAX_IN_A_PART: usize = 1 << 16;
/// In triangle tests. Either is one step of a traversal.
const NODE_COST: f32 = 1.0;

pub struct Binary {
    /// The root is first, and siblings are neighbours.
    pub nodes: Vec<Bvh2Node>,
    /// For each triangle of the leaves, its index in the input.
    pub order: Vec<u32>,
}

impl Binary {
    /// The tree, and for each node the number of levels below it.
    pub fn with_heights(faces: &[Face], max_depth: u32) -> (Self, Vec<u32>) {
        let centres = faces.iter().zip(0..).map(|(face, number)| (face.0.iter().sum(), number));
        let mut tree = Self::of_places(faces, &mut centres.collect::<Vec<_>>());
        let (mut heights, leaves) = heights_and_leaves(&tree.nodes);
        if heights[0] > max_depth {
            limit_depth(&mut tree.nodes, (&heights, &leaves), max_depth);
            heights = heights_and_leaves(&tree.nodes).0;
        }
        (tree, heights)
    }

    fn of_places(faces: &[Face], places: &mut [(Vec3, u32)]) -> Self {
        if places.len() <= MAX_IN_A_PART {
            return Self::in_one_part(faces, places.iter().map(|place| place.1).collect());
        }
        let [first, second] = halved(places);
        Self::joined(rayon::join(|| Self::of_places(faces, first), || Self::of_places(faces, second)).into())
    }

    /// Builds with PLOC, then optimises by reinsertion. obvhs' ready-made builder reads a clock, which a browser lacks.
    fn in_one_part(faces: &[Face], numbers: Vec<u32>) -> Self {
        let around = |&number: &u32| Aabb::from_points(&faces[number as usize].0.map(Vec3A::from));
        let boxes: Vec<Aabb> = numbers.iter().map(around).collect();
        let effort = BvhBuildParams::fast_build();
        let BvhBuildParams { ploc_search_distance, sort_precision, search_depth_threshold: depth, .. } = effort;
        let places = (0..boxes.len() as u32).collect();
        let mut tree =
            PlocBuilder::with_capacity(boxes.len()).build(ploc_search_distance, &boxes, places, sort_precision, depth);
        ReinsertionOptimizer::default().run(&mut tree, effort.reinsertion_batch_ratio, None);
        collapse(&mut tree, super::MAX_IN_A_LEAF, NODE_COST);
        Self { nodes: tree.nodes, order: tree.primitive_indices.iter().map(|&place| numbers[place as usize]).collect() }
    }

    fn joined(parts: [Self; 2]) -> Self {
        let root = Bvh2Node::new(parts[0].nodes[0].aabb().union(parts[1].nodes[0].aabb()), 0, 1);
        let mut tree = Self { nodes: vec![root; 3], order: Vec::new() };
        for (side, Self { nodes, order }) in parts.into_iter().enumerate() {
            let (nodes_before, triangles_before) = (tree.nodes.len() as u32 - 1, tree.order.len() as u32);
            let moved = |node: &Bvh2Node| {
                let first_index = node.first_index + if node.is_leaf() { triangles_before } else { nodes_before };
                Bvh2Node { first_index, ..*node }
            };
            tree.nodes.extend(nodes[1..].iter().map(moved));
            tree.nodes[1 + side] = moved(&nodes[0]);
            tree.order.extend(order);
        }
        tree
    }
}

pub fn children(node: &Bvh2Node) -> Option<[usize; 2]> {
    (!node.is_leaf()).then(|| [0, 1].map(|side| node.first_index as usize + side))
}

/// Splits triangles at the median centroid, along the longest axis of the centroids' bounds.
fn halved(places: &mut [(Vec3, u32)]) -> [&mut [(Vec3, u32)]; 2] {
    let (low, high) =
        places.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), place| (low.min(place.0), high.max(place.0)));
    let (axis, middle) = ((high - low).max_position(), places.len() / 2);
    places.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    places.split_at_mut(middle).into()
}

/// The nodes of a subtree, each before its children.
fn downward(nodes: &[Bvh2Node], root: usize) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        found.push(node);
        pending.extend(children(&nodes[node]).into_iter().flatten());
    }
    found
}

fn heights_and_leaves(nodes: &[Bvh2Node]) -> (Vec<u32>, Vec<u32>) {
    let (mut heights, mut leaves) = (vec![0; nodes.len()], vec![1; nodes.len()]);
    for node in downward(nodes, 0).into_iter().rev() {
        if let Some([left, right]) = children(&nodes[node]) {
            (heights[node], leaves[node]) = (1 + heights[left].max(heights[right]), leaves[left] + leaves[right]);
        }
    }
    (heights, leaves)
}

/// Rebalances the subtrees that exceed the depth limit, as low in the tree as possible, and leaves the rest alone.
fn limit_depth(nodes: &mut [Bvh2Node], (heights, leaves): (&[u32], &[u32]), max_depth: u32) {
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
