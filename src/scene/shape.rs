//! One distinct stone shape, shared by all the stones that have it.

use gemcube_bake::GemMesh;
use glam::{DVec3, DVec4, Vec3};

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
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
    /// The planes describe the half at x ≥ 0 and the other is its mirror image, so the stone can have a cleft.
    pub mirrored_in_x: bool,
}

/// How a stone lies in its own space, and its size there.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    /// Out of the table.
    pub up: DVec3,
    /// Along the length, in the girdle plane.
    pub along: DVec3,
    pub length: f64,
    pub width: f64,
    pub depth: f64,
}

impl Shape {
    /// A faceted shape from a mesh that may lie any way up.
    pub fn from_mesh(name: impl Into<String>, mesh: GemMesh) -> Self {
        let axes = Axes::about(&mesh, super::upright::up(&mesh));
        Self { name: name.into(), mesh, axes, half_spaces: None, corner_normals: None }
    }
}

impl Axes {
    /// Measures a stone whose table faces `up` and whose length lies `along`.
    pub fn new(mesh: &GemMesh, up: DVec3, along: DVec3) -> Self {
        let [length, width, depth] = [along, up.cross(along), up].map(|direction| extent(mesh, direction));
        Self { up, along, length, width, depth }
    }

    /// Measures a stone whose table faces `up`. The width is the least that a calliper finds.
    pub fn about(mesh: &GemMesh, up: DVec3) -> Self {
        let first = DVec3::X.reject_from(up).try_normalize().unwrap_or(DVec3::Z);
        let toward = |degrees: f64| DVec3::rotate_axis(first, up, degrees.to_radians());
        // Rounding makes the first of a symmetric stone's equal widths win.
        let narrowest = |angles: &mut dyn Iterator<Item = f64>| {
            angles
                .min_by_key(|&angle| (extent(mesh, toward(angle)) / mesh.radius() * 1e5).round() as i64)
                .unwrap_or(0.0)
        };
        let coarse = narrowest(&mut (0..96).map(|step| f64::from(step) * 1.875));
        let fine = narrowest(&mut (0..40).map(|step| coarse + f64::from((step + 1) / 2 * (step % 2 * 2 - 1)) * 0.05));
        Self::new(mesh, up, toward(fine).cross(up))
    }

    /// How high the outline lies at places all around it, seen along `up`.
    pub(crate) fn rim_heights(points: &[Vec3], up: Vec3) -> [f32; 24] {
        std::array::from_fn(|step| {
            let outward = up.any_orthonormal_vector().rotate_axis(up, (15.0 * step as f32 + 4.0).to_radians());
            let farthest = points.iter().max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward)));
            farthest.map_or(0.0, |point| point.dot(up))
        })
    }
}

fn extent(mesh: &GemMesh, direction: DVec3) -> f64 {
    let reaches = mesh.positions().iter().map(|point| point.dot(direction.as_vec3()));
    let (low, high) = reaches.fold((f32::MAX, f32::MIN), |(low, high), reach| (low.min(reach), high.max(reach)));
    f64::from(high - low) * mesh.radius()
}
