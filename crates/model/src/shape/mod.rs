//! One distinct stone shape, shared by all the stones that have it.

mod mirror;
mod outline;
mod trade_name;
pub mod upright;

pub use outline::hull;
pub use trade_name::NAMED_CUTS;

use gemcube_bake::GemMesh;
use glam::{DVec3, DVec4, Vec3};
use mirror::Mirrors;

/// Below this length-to-width ratio, either the length or the width may lie across the picture.
const NEARLY_SQUARE: f64 = 1.15;
/// The least taper, in radii, that makes an end of the stone count as pointed.
const MIN_TAPER: f32 = 0.05;

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    /// The one of [`NAMED_CUTS`] that a name in the file mentions.
    pub named_cut: Option<&'static str>,
    pub mesh: GemMesh,
    pub axes: Axes,
    /// The planes that an analytic cut was made from.
    pub half_spaces: Option<HalfSpaces>,
    /// For a curved stone, such as a cabochon: the normals at each triangle's corners.
    pub corner_normals: Option<Vec<[Vec3; 3]>>,
}

/// The solid n · p ≤ d, for every plane (n, d), in the shape's own space.
#[derive(Clone, Debug, Default)]
pub struct HalfSpaces {
    pub planes: Vec<DVec4>,
    /// Whether the planes describe only the half at x ≥ 0, which is then mirrored. That lets a stone have a cleft.
    pub mirrored_in_x: bool,
}

/// How a stone lies in its own space, and its size there.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    /// Out of the table.
    pub up: DVec3,
    /// Along the length, in the girdle plane.
    pub along: DVec3,
    /// Toward the bottom of the face-up picture: across the length, or to the point of a heart or a trillion.
    pub front: DVec3,
    pub length: f64,
    pub width: f64,
    pub depth: f64,
}

impl Shape {
    /// A faceted shape from a mesh that may lie any way up.
    pub fn from_mesh(name: impl Into<String>, mesh: GemMesh) -> Self {
        let axes = Axes::about(&mesh, upright::up(&mesh));
        Self { name: name.into(), named_cut: None, mesh, axes, half_spaces: None, corner_normals: None }
    }

    pub fn half_widths_per_radius(&self) -> f32 {
        (2.0 * self.mesh.radius() / self.axes.width) as f32
    }
}

impl Axes {
    /// Measures a stone whose table faces `up` and whose length lies `along`.
    pub fn new(mesh: &GemMesh, up: DVec3, along: DVec3) -> Self {
        let [length, width, depth] = [along, up.cross(along), up].map(|direction| extent(mesh, direction));
        let across = along.cross(up);
        let ends =
            [across, -across, along, -along].into_iter().take(if length < NEARLY_SQUARE * width { 4 } else { 2 });
        let pointed = ends.map(|end| (end, taper(mesh, end, up))).filter(|&(_, taper)| taper > MIN_TAPER);
        let front = pointed.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(across, |(end, _)| end);
        Self { up, along, front, length, width, depth }
    }

    /// Measures a stone whose table faces `up`. The width is taken square to a mirror plane if the stone has one, or
    /// else where a calliper finds the stone narrowest.
    pub fn about(mesh: &GemMesh, up: DVec3) -> Self {
        // Rounding makes the first of a symmetric stone's equal widths win.
        let width = |across: &DVec3| (extent(mesh, *across) / mesh.radius() * 1e5).round() as i64;
        let first = DVec3::X.reject_from(up).try_normalize().unwrap_or(DVec3::Z);
        let turned = |from: DVec3, degrees: f64| from.rotate_axis(up, degrees.to_radians());
        let coarse = (0..96).map(|step| turned(first, f64::from(step) * 1.875)).min_by_key(width).unwrap_or(first);
        let near = (0..40).map(|step| turned(coarse, f64::from((step + 1) / 2 * (step % 2 * 2 - 1)) * 0.05));
        let mut across = near.min_by_key(width).unwrap_or(coarse);

        let mirrors = Mirrors::new(mesh, up.as_vec3());
        let is_mirror = |normal: DVec3| mirrors.has(normal.as_vec3());
        if !is_mirror(across) && !is_mirror(across.cross(up)) {
            let normals = mirrors.normals().into_iter().map(|normal| normal.as_dvec3().reject_from(up).normalize());
            across = normals.flat_map(|normal| [normal, normal.cross(up)]).min_by_key(width).unwrap_or(across);
        }
        Self::new(mesh, up, across.cross(up))
    }
}

fn extent(mesh: &GemMesh, direction: DVec3) -> f64 {
    let reaches = mesh.positions().iter().map(|point| point.dot(direction.as_vec3()));
    let (low, high) = reaches.fold((f32::MAX, f32::MIN), |(low, high), reach| (low.min(reach), high.max(reach)));
    f64::from(high - low) * mesh.radius()
}

/// How much narrower the stone is at this end than at the other.
fn taper(mesh: &GemMesh, end: DVec3, up: DVec3) -> f32 {
    let [end, side] = [end, end.cross(up)].map(|direction| direction.as_vec3());
    let reach = |toward: Vec3| mesh.positions().iter().map(|point| point.dot(toward)).fold(f32::MIN, f32::max);
    let shoulders = |end: Vec3| (reach(end + side) + reach(end - side)) / 2.0 - reach(end);
    shoulders(-end) - shoulders(end)
}
