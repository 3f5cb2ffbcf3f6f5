//! One BVH over all props, with the vertex attributes that shading a hit needs.

use super::geometry::centring;
use gemcube_bake::internal::Bvh;
use gemcube_model::{Mesh, Prop, Scene, points::corners};
use glam::{DAffine3, DMat3, DVec3, Mat3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

/// A ray starts this far above a triangle, in the BVH's space.
const RAY_OFFSET: f32 = 3e-5;
/// A BVH over its triangle budget is simplified by snapping vertices to a grid. The cell starts at this size, and grows
/// by `COARSER` until the triangles fit.
const FINEST_CELL: f32 = 5e-4;
const COARSER: f32 = 1.5;

pub struct PropTree {
    /// The BVH's rows, and then each triangle's attributes: a row of vertex normals and the prop's number and, if any
    /// prop has uvs, a row of u and a row of v.
    pub rows: Vec<Vec4>,
    pub first_triangle: u32,
    pub first_corners: u32,
    pub corner_rows: u32,
    /// Into the BVH's own unit space, which does not depend on the stones or a floor.
    pub tree_from_world: DAffine3,
    /// The grid that vertices are snapped to, so that the triangles fit the budget. 0 if they all fit.
    pub cell: f32,
    /// One for each of the scene's props.
    pub sides: Vec<Sides>,
}

/// Which side of a prop's triangles is its outside, and whether it has an inside.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sides {
    /// 1 if its triangles, once placed, run anticlockwise as seen from outside. Otherwise -1.
    outward: f64,
    is_solid: bool,
}

/// One prop, in the BVH's space.
struct PropInstance<'a> {
    mesh: &'a Mesh,
    tree_from_mesh: DAffine3,
}

impl PropTree {
    /// A normal is one float: its two octahedral coordinates, each in this many steps, the second times the stride.
    pub const NORMAL_STEPS: f32 = 4094.0;
    pub const NORMAL_STRIDE: f32 = 4096.0;

    /// All but the rows, for a web page that builds those itself. The scene must have a prop.
    pub fn unbuilt(scene: &Scene, max_triangles: usize) -> Self {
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
        let sides = scene.props.iter().map(|prop| {
            let Volume { is_solid, is_inside_out } = volumes[prop.mesh];
            let handedness = prop.world_from_mesh.matrix3.determinant().signum();
            Sides { outward: if is_inside_out { -handedness } else { handedness }, is_solid }
        });
        let props = PropInstance::all(scene, tree_from_world);

        let count = |cell: f32| props.par_iter().map(|prop| prop.triangles(cell).count()).sum::<usize>();
        let mut cell = 0.0;
        if props.iter().map(|prop| prop.mesh.triangles.len()).sum::<usize>() > max_triangles {
            cell = FINEST_CELL;
            while count(cell) > max_triangles {
                cell *= COARSER;
            }
        }
        let corner_rows = if props.iter().all(|prop| prop.mesh.uvs.is_empty()) { 1 } else { 3 };
        let sides = sides.collect();
        Self { rows: Vec::new(), first_triangle: 0, first_corners: 0, corner_rows, tree_from_world, cell, sides }
    }

    /// Builds a BVH of at most `max_triangles`. The scene must have a prop.
    pub fn of(scene: &Scene, max_triangles: usize) -> Self {
        let tree = Self::unbuilt(scene, max_triangles);
        let props = PropInstance::all(scene, tree.tree_from_world);
        let shaded =
            props.par_iter().enumerate().flat_map(|(number, prop)| prop.shaded(number, tree.sides[number], tree.cell));
        let (mut faces, mut corners): (Vec<_>, Vec<_>) = shaded.unzip();
        if faces.is_empty() {
            // The builder needs a triangle, and no ray hits this degenerate one.
            (faces, corners) = (vec![([Vec3::ZERO; 3], Vec4::Y)], vec![[Vec4::ZERO; 3]]);
        }
        let Bvh { mut rows, first_triangle_row, order } = Bvh::new(&faces);
        let (first_corners, corner_rows) = (rows.len() as u32, tree.corner_rows as usize);
        let corner_row = |row: usize| corners[order[row / corner_rows] as usize][row % corner_rows];
        rows.par_extend((0..order.len() * corner_rows).into_par_iter().map(corner_row));
        Self { rows, first_triangle: first_triangle_row as u32, first_corners, ..tree }
    }

    pub fn ray_offset(&self) -> f32 {
        RAY_OFFSET + self.cell
    }

    /// Whether the triangles were simplified to fit the budget.
    pub fn is_coarser(&self) -> bool {
        self.cell > 0.0
    }
}

impl<'a> PropInstance<'a> {
    fn all(scene: &'a Scene, tree_from_world: DAffine3) -> Vec<Self> {
        let placed = |prop: &Prop| Self {
            mesh: &scene.meshes[prop.mesh],
            tree_from_mesh: tree_from_world * prop.world_from_mesh,
        };
        scene.props.iter().map(placed).collect()
    }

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
    fn shaded(
        &self,
        number: usize,
        sides: Sides,
        cell: f32,
    ) -> impl ParallelIterator<Item = (([Vec3; 3], Vec4), [Vec4; 3])> {
        let matrix = self.tree_from_mesh.matrix3;
        let normal_matrix: Mat3 = (matrix.inverse().transpose() * matrix.determinant().abs().cbrt()).as_mat3();
        let owner = (2 * number + usize::from(sides.is_solid)) as f32;
        self.triangles(cell).map(move |(vertices, corners)| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            let face = sides.outward * (b - a).cross(c - a).normalize_or(DVec3::Y);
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
    (oct_encode(normal) * PropTree::NORMAL_STEPS).round().dot(Vec2::new(1.0, PropTree::NORMAL_STRIDE))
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
        assert!(!whole.is_coarser());
        for limit in [triangles(&whole) / 2, 500, 1] {
            let tree = PropTree::of(&ring(), limit);
            assert!(
                tree.is_coarser()
                    && tree.ray_offset() > whole.ray_offset()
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
