//! One BVH over all props, with the vertex attributes that shading a hit needs.

use super::geometry::centring;
use gemcube_bake::internal::Bvh;
use gemcube_model::{Mesh, Scene, points::corners};
use glam::{DAffine3, DMat3, DVec3, Mat3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

/// A ray starts this far above a triangle, in the BVH's space.
const RAY_OFFSET: f32 = 3e-5;
/// A BVH over its triangle budget is simplified by snapping vertices to a grid. The cell starts at this size, and grows
/// by `COARSER` until the triangles fit.
const FINEST_CELL: f32 = 5e-4;
const COARSER: f32 = 1.5;
/// The quantisation of boxes and of triangles' gradients, in a BVH for a web page.
const BOX_UNIT: f32 = 1.0 / 512.0;
const GRADIENT_STEPS: f32 = 2048.0;

pub struct PropTree {
    /// The BVH's rows, and then each triangle's attributes: a row of vertex normals and the prop's number and, if any
    /// prop has uvs, a row of u and a row of v.
    pub rows: Vec<Vec4>,
    pub first_triangle: u32,
    pub first_corners: u32,
    pub corner_rows: u32,
    /// Into the BVH's own unit space, which does not depend on the stones or a floor.
    pub tree_from_world: DAffine3,
    pub ray_offset: f32,
    /// Whether the triangles were simplified to fit the budget.
    pub is_coarser: bool,
}

/// One prop, in the BVH's space.
struct PropInstance<'a> {
    mesh: &'a Mesh,
    tree_from_mesh: DAffine3,
    volume: Volume,
}

impl PropTree {
    /// Builds a BVH of at most `max_triangles`. The scene must have a prop.
    pub fn of(scene: &Scene, max_triangles: usize) -> Self {
        let is_all_backdrop = scene.subject_props().next().is_none();
        let points = scene.subject_props().chain(scene.props.iter().filter(|_| is_all_backdrop)).flat_map(|prop| {
            scene.meshes[prop.mesh]
                .positions
                .iter()
                .map(|point| prop.world_from_mesh.transform_point3(point.as_dvec3()))
        });
        let (low, high) = corners(points);
        let tree_from_world = centring(low.midpoint(high), (low.distance(high) / 2.0).max(1e-30));
        let volumes: Vec<Volume> = scene.meshes.par_iter().map(|mesh| Volume::of(mesh)).collect();
        let placed = scene.props.iter().map(|prop| PropInstance {
            mesh: &scene.meshes[prop.mesh],
            tree_from_mesh: tree_from_world * prop.world_from_mesh,
            volume: volumes[prop.mesh],
        });
        let props: Vec<PropInstance> = placed.collect();

        let count = |cell: f32| props.par_iter().map(|prop| prop.triangles(cell).count()).sum::<usize>();
        let mut cell = 0.0;
        if props.iter().map(|prop| prop.mesh.triangles.len()).sum::<usize>() > max_triangles {
            cell = FINEST_CELL;
            while count(cell) > max_triangles {
                cell *= COARSER;
            }
        }
        let shaded = props.par_iter().enumerate().flat_map(|(number, prop)| prop.shaded(number, cell));
        let (mut faces, mut corners): (Vec<_>, Vec<_>) = shaded.unzip();
        if faces.is_empty() {
            // The builder needs a triangle, and no ray hits this degenerate one.
            (faces, corners) = (vec![([Vec3::ZERO; 3], Vec4::Y)], vec![[Vec4::ZERO; 3]]);
        }
        let Bvh { mut rows, first_triangle_row, order } = Bvh::new(&faces);
        let corner_rows = if props.iter().all(|prop| prop.mesh.uvs.is_empty()) { 1 } else { 3 };
        let first_corners = rows.len() as u32;
        let corner_row = |row: usize| corners[order[row / corner_rows] as usize][row % corner_rows];
        rows.par_extend((0..order.len() * corner_rows).into_par_iter().map(corner_row));
        Self {
            rows,
            first_triangle: first_triangle_row as u32,
            first_corners,
            corner_rows: corner_rows as u32,
            tree_from_world,
            ray_offset: RAY_OFFSET + cell,
            is_coarser: cell > 0.0,
        }
    }
}

impl PropTree {
    /// Quantises the BVH so that it compresses well. Boxes only grow, and each triangle's first vertex stays put.
    #[must_use]
    pub fn rounded(mut self) -> Self {
        let (nodes, triangles) = self.rows[..self.first_corners as usize].split_at_mut(self.first_triangle as usize);
        for [low, high] in nodes.as_chunks_mut().0 {
            *low = ((low.truncate() / BOX_UNIT).floor() * BOX_UNIT).extend(low.w);
            *high = ((high.truncate() / BOX_UNIT).ceil() * BOX_UNIT).extend(high.w);
        }
        for [plane, u, v] in triangles.as_chunks_mut().0 {
            let rows =
                DMat3::from_cols_array_2d(&[&plane, &u, &v].map(|row| row.truncate().as_dvec3().into())).transpose();
            let corner = rows.inverse() * Vec3::new(plane.w, -u.w, -v.w).as_dvec3();
            for (row, sign) in [(plane, 1.0), (u, -1.0), (v, -1.0)].into_iter().filter(|_| corner.is_finite()) {
                let unit = row.truncate().abs().max_element().log2().ceil().exp2() / GRADIENT_STEPS;
                let gradient = (row.truncate() / unit).round() * unit;
                *row = gradient.extend((sign * gradient.as_dvec3().dot(corner)) as f32);
            }
        }
        self
    }
}

impl PropInstance<'_> {
    /// The vertex indices and positions of each triangle that does not collapse when snapped to a grid. A `cell` of 0
    /// means no snapping.
    fn triangles(&self, cell: f32) -> impl ParallelIterator<Item = ([usize; 3], [Vec3; 3])> {
        let corner = move |vertex: usize| {
            let point = self.tree_from_mesh.transform_point3(self.mesh.positions[vertex].as_dvec3()).as_vec3();
            if cell > 0.0 { (point / cell).round() * cell } else { point }
        };
        let triangles = self.mesh.triangles.par_iter().map(|triangle| triangle.map(|vertex| vertex as usize));
        triangles
            .map(move |vertices| (vertices, vertices.map(corner)))
            .filter(|(_, [a, b, c])| a != b && b != c && c != a)
    }

    /// Each triangle with its outward plane, and its rows of vertex attributes.
    fn shaded(&self, number: usize, cell: f32) -> impl ParallelIterator<Item = (([Vec3; 3], Vec4), [Vec4; 3])> {
        let matrix = self.tree_from_mesh.matrix3;
        let outward = matrix.determinant().signum() * if self.volume.is_inside_out { -1.0 } else { 1.0 };
        let normal_matrix: Mat3 = (matrix.inverse().transpose() * matrix.determinant().abs().cbrt()).as_mat3();
        let owner = (2 * number + usize::from(self.volume.is_solid)) as f32;
        self.triangles(cell).map(move |(vertices, corners)| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            let face = outward * (b - a).cross(c - a).normalize_or(DVec3::Y);
            let normals =
                vertices.map(|vertex| packed((normal_matrix * self.mesh.normals[vertex]).normalize_or(face.as_vec3())));
            let uvs = vertices.map(|vertex| self.mesh.uvs.get(vertex).copied().unwrap_or_default());
            let [u, v] = [0, 1].map(|axis| Vec3::from(uvs.map(|uv| uv[axis])).extend(0.0));
            ((corners, face.extend(face.dot(a)).as_vec4()), [Vec3::from(normals).extend(owner), u, v])
        })
    }
}

/// Octahedral encoding onto the unit square, matching `oct_encode` in `rays.wgsl`.
pub fn oct_encode(direction: Vec3) -> Vec2 {
    let signed = direction.xy() / direction.abs().element_sum();
    0.5 + 0.5 * if direction.z < 0.0 { (1.0 - signed.yx().abs()) * signed.signum() } else { signed }
}

fn packed(normal: Vec3) -> f32 {
    (oct_encode(normal) * 4094.0).round().dot(Vec2::new(1.0, 4096.0))
}

#[derive(Clone, Copy)]
struct Volume {
    is_solid: bool,
    is_inside_out: bool,
}

impl Volume {
    /// Tests closure by surface integrals and not by shared edges, since a CAD solid's patches seldom share vertices.
    fn of(mesh: &Mesh) -> Self {
        let (low, high) = corners(mesh.positions.iter().map(|point| point.as_dvec3()));
        let (mut gap, mut area, mut volume) = (DVec3::ZERO, 0.0, 0.0);
        // By the divergence theorem, a closed mesh gives the same volume along every axis. An open tube's area vectors
        // sum to zero, but it fails this test.
        let mut by_axis = DMat3::ZERO;
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3() - low.midpoint(high));
            let normal = (b - a).cross(c - a) / 2.0;
            (gap, area, volume) = (gap + normal, area + normal.length(), volume + normal.dot(a) / 3.0);
            by_axis += DMat3::from_cols_array_2d(&((a + b + c) / 3.0).to_array().map(|along| (normal * along).into()));
        }
        let is_solid = gap.length() < 0.02 * area
            && volume.abs() > 1e-4 * area.powf(1.5)
            && (by_axis / volume).abs_diff_eq(DMat3::IDENTITY, 0.4);
        Self { is_solid, is_inside_out: is_solid && volume < 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_model::{cut::CATALOGUE, ring};

    fn ring() -> Scene {
        ring::scene(CATALOGUE[0].design(&Default::default()).unwrap().shape().unwrap())
    }

    #[test]
    fn a_tree_past_its_budget_gets_coarser_until_it_fits() {
        let triangles = |tree: &PropTree| (tree.first_corners - tree.first_triangle) as usize / 3;
        let whole = PropTree::of(&ring(), usize::MAX);
        assert!(!whole.is_coarser);
        for limit in [triangles(&whole) / 2, 500, 1] {
            let tree = PropTree::of(&ring(), limit);
            assert!(
                tree.is_coarser
                    && tree.ray_offset > whole.ray_offset
                    && (limit / 8..=limit).contains(&triangles(&tree))
            );
        }
    }

    #[test]
    fn a_band_is_solid_whichever_way_it_is_wound_and_half_of_it_or_a_tube_is_not() {
        let mut band = Mesh::clone(&ring().meshes[0]);
        let found = |mesh: &Mesh| (Volume::of(mesh).is_solid, Volume::of(mesh).is_inside_out);
        assert_eq!(found(&band), (true, false));
        band.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        assert_eq!(found(&band), (true, true));
        let parts: [fn(Vec3, Vec3) -> bool; 2] =
            [|_, normal| normal.z > 0.0, |at, normal| normal.dot(at.with_z(0.0)) < 0.0];
        for is_kept in parts {
            let mut part = band.clone();
            part.triangles.retain(|&[first, ..]| is_kept(band.positions[first as usize], band.normals[first as usize]));
            assert_eq!(found(&part), (false, false));
        }
    }
}
