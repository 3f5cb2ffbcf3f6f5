//! True ray casts against triangles: the ground truth that a bake is tested against.
//!
//! The tree is one flat table of `Vec4`, so that a shader can walk the same data. Every entry is three rows, so a step
//! makes the same fetches whatever it has reached:
//!
//! - A node has a row for each of its three children: the box in xyz (see [`packed_span`]), and a link in w. The link
//!   is four times the child's first entry, plus its number of triangles, which is 0 for a node.
//! - A triangle has its plane, and two rows that give a point's barycentric u and v.

mod binary;
mod box_tree;

pub use box_tree::BoxTree;

use binary::{Binary, children};
use glam::{Vec3, Vec3A, Vec4};
use obvhs::bvh2::node::Bvh2Node;
use rayon::prelude::*;

/// How far behind its origin a ray still hits, and how far outside a triangle's edges. Without
/// this slack a ray that starts or ends on an edge slips out.
const SLACK: f32 = 1e-4;
const MAX_IN_A_LEAF: u32 = 3;

/// A triangle's corners and its plane.
type Face = ([Vec3; 3], Vec4);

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

impl Bvh {
    /// The most links that a traversal has pending.
    pub const MAX_PENDING: u32 = 32;
    /// Padding for each box, since a triangle is intersected on its facet's plane and not on its own.
    pub const BOX_MARGIN: f32 = 2e-5;
    /// The bits of the least half size that a box can have.
    pub const LEAST_HALF_SIZE: u32 = 110 << 23;
    /// Boxes end this far from the origin. Only a floor goes on, and no ray from the subject would tell.
    pub const REACH: f32 = 30_000.0;
    /// The box of a node's missing child: a point that no ray finds.
    pub const NOWHERE: Vec3 = Vec3::new(1e15, -3e14, 7e13);

    /// Builds the tree from each triangle's corners and plane. There must be at least one triangle.
    pub fn new(faces: &[Face]) -> Self {
        let (tree, heights) = Binary::with_heights(faces, Self::MAX_PENDING);
        let wide = widened(&tree.nodes, &heights);
        let row = |child: &Option<(u32, u32)>| {
            // A missing child links to a true triangle all the same.
            let Some((node, entry)) = *child else { return Self::NOWHERE.extend((4 * wide.len() + 1) as f32) };
            let node = tree.nodes[node as usize];
            let entry = if node.is_leaf() { wide.len() + node.first_index as usize } else { entry as usize };
            let spans = [0, 1, 2].map(|axis| packed_span(node.min[axis], node.max[axis]));
            Vec3::from(spans).extend((4 * entry + node.prim_count as usize) as f32)
        };
        let nodes = wide.par_iter().map(|children| children.each_ref().map(row));
        let triangles = tree.order.par_iter().map(|&index| triangle_rows(faces[index as usize]));
        let rows = nodes.chain(triangles).collect::<Vec<_>>().into_flattened();
        Self { rows, first_triangle_row: 3 * wide.len(), order: tree.order }
    }

    /// The distance to the nearest back face that the ray hits, and that triangle's plane.
    pub fn exit(&self, origin: Vec3, direction: Vec3) -> Option<(f32, Vec4)> {
        let inverse_direction = Vec3A::from(direction.map(obvhs::ray::safe_inverse));
        let (entries, mut nearest, mut plane) = (self.rows.as_chunks::<3>().0, f32::INFINITY, None);
        let mut pending = smallvec::SmallVec::<[usize; 32]>::from_slice(&[0]);
        while let Some(node) = pending.pop() {
            for &child in &entries[node] {
                let middle = (Vec3A::from_vec4(child) - Vec3A::from(origin)) * inverse_direction;
                let half = half_size(child) * inverse_direction.abs();
                if (middle - half).max_element().max(-SLACK) > (middle + half).min_element().min(nearest) {
                    continue;
                }
                let (first, count) = (child.w as usize / 4, child.w as usize % 4);
                if count == 0 {
                    pending.push(first);
                }
                for &[face, u_row, v_row] in &entries[first..first + count] {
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

/// Each node's children: their index in the binary tree and, for those that are nodes too, in the result.
///
/// Of a binary node's two children, the larger gives way to its own two, if a traversal has room to keep two pending.
fn widened(nodes: &[Bvh2Node], heights: &[u32]) -> Vec<[Option<(u32, u32)>; 3]> {
    let (mut wide, mut pending) = (vec![[None; 3]], vec![(0, 0, Bvh::MAX_PENDING)]);
    while let Some((node, entry, room)) = pending.pop() {
        let Some([left, right]) = children(&nodes[node]) else { return vec![[Some((0, 0)), None, None]] };
        let size = |node: usize| if nodes[node].is_leaf() { -1.0 } else { nodes[node].aabb().half_area() };
        let [larger, smaller] = if size(left) < size(right) { [right, left] } else { [left, right] };
        let (own, left_pending) = match children(&nodes[larger]).filter(|_| heights[smaller] + 2 <= room) {
            Some([first, second]) => ([Some(smaller), Some(first), Some(second)], 2),
            None => ([Some(smaller), Some(larger), None], 1),
        };
        wide[entry] = own.map(|child| {
            let child = child?;
            if !nodes[child].is_leaf() {
                pending.push((child, wide.len(), room - left_pending));
                wide.push([None; 3]);
            }
            Some((child as u32, wide.len() as u32 - 1))
        });
    }
    wide
}

/// A box along one axis, as one float: its middle, whose last ten bits are a small float of its half size.
fn packed_span(low: f32, high: f32) -> f32 {
    let (low, high) = (low.clamp(-Bvh::REACH, Bvh::REACH), high.clamp(-Bvh::REACH, Bvh::REACH));
    // A GPU may flush a denormal middle to zero, and the half size with it.
    let middle = Some(low.midpoint(high)).filter(|middle| middle.abs() > 1e-20).unwrap_or(1e-20);
    let half = (high - low) / 2.0 + Bvh::BOX_MARGIN + middle.abs() / 16_000.0;
    let small = (half.to_bits() - Bvh::LEAST_HALF_SIZE).div_ceil(1 << 18).min(1023);
    f32::from_bits((middle.to_bits() + 512 - small) & !1023 | small)
}

fn half_size(child: Vec4) -> Vec3A {
    Vec3A::from_vec4(child.map(|span| f32::from_bits(((span.to_bits() & 1023) << 18) + Bvh::LEAST_HALF_SIZE)))
}

/// A triangle's three rows, as in Havel and Herout, "Yet Faster Ray-Triangle Intersection" (2010).
fn triangle_rows((corners, plane): Face) -> [Vec4; 3] {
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

    /// The most links pending below a node, and the input's indices of the triangles there. Each must be in its boxes.
    fn walked(bvh: &Bvh, faces: &[Face], node: usize) -> (u32, Vec<u32>) {
        let own = bvh.rows[3 * node..][..3].iter().filter(|child| child.truncate() != Bvh::NOWHERE);
        let (mut pending, mut all) = (0, Vec::new());
        for &child in own.clone() {
            let (first, count) = (child.w as usize / 4, child.w as usize % 4);
            let (below, found) = match count {
                0 => walked(bvh, faces, first),
                _ => (0, bvh.order[first - bvh.first_triangle_row / 3..][..count].to_vec()),
            };
            let mut corners = found.iter().flat_map(|&number| faces[number as usize].0);
            assert!(corners.all(|corner| (corner - child.truncate()).abs().cmple(half_size(child).into()).all()));
            pending = pending.max(below);
            all.extend(found);
        }
        (pending + own.count() as u32 - 1, all)
    }

    /// Triangles that shrink toward a corner make a tree that is one long branch.
    #[test]
    fn no_tree_is_deeper_than_a_walks_stack_and_none_loses_a_triangle() {
        for (count, shrinking) in [(1, 0.4), (100, 0.8f32), (1000, 0.97), (25_000, 0.999), (140_000, 0.9999)] {
            let face = |number: i32| {
                let size = shrinking.powi(number);
                (
                    [Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::new(1.0, 0.0, 1.0)].map(|corner| corner * size),
                    Vec3::X.extend(size),
                )
            };
            let faces: Vec<_> = (0..count).map(face).collect();
            let bvh = Bvh::new(&faces);
            let (pending, mut triangles) = walked(&bvh, &faces, 0);
            triangles.sort_unstable();
            assert!(pending <= Bvh::MAX_PENDING && triangles.into_iter().eq(0..count as u32), "{count}: {pending}");
            assert!(count != 1000 || pending == Bvh::MAX_PENDING, "this one needed the limit");
            let mut stored = bvh.rows[bvh.first_triangle_row..].iter().step_by(3).zip(&bvh.order);
            assert!(stored.all(|(plane, &number)| *plane == face(number as i32).1));
            let (_, plane) = bvh.exit(Vec3::new(0.5, 0.1, 0.1), Vec3::X).unwrap();
            assert!((0.4999..=0.5 / shrinking).contains(&plane.w), "{plane}");
        }
    }

    #[test]
    fn a_vast_floor_is_found_under_the_origin_wherever_its_middle_lies() {
        let corners = [(-2e5, -1e5), (-2e5, 3e5), (6e5, -1e5)].map(|(x, z)| Vec3::new(x, -1.0, z));
        let hit = Bvh::new(&[(corners, Vec3::NEG_Y.extend(1.0))]).exit(Vec3::ZERO, Vec3::NEG_Y);
        assert_eq!(hit.map(|(distance, _)| distance), Some(1.0));
    }

    #[test]
    fn a_packed_span_holds_its_box_and_little_more_from_a_speck_to_a_floor() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let mut length = || f32::from(random.u8(..8) > 0) * (random.f32() * 36.0 - 24.0).exp2();
            let (middle, half) = (length() - length(), length());
            let span = packed_span(middle - half, middle + half);
            let spare = half_size(Vec4::splat(span)).x - half - (span - middle).abs();
            let most = 0.04 * half + 2.0 * Bvh::BOX_MARGIN + 1e-4 * middle.abs();
            assert!(span.is_normal() && (0.0..most).contains(&spare), "{middle} {half}: {spare}");
        }
    }
}
