//! The cut and symmetry grades: worse makes of one design.

use super::{
    Design, ON_MIRROR, Proportions, Scaling,
    plane::{facing, height_above},
    polytope::{Polytope, area},
};
use crate::options::Grade;
use anyhow::Result;
use glam::{DVec3, DVec4};
use std::f64::consts::TAU;

/// How one cut grade departs from the ideal, as a cutter does to save weight.
struct Make {
    /// Degrees added to the mains.
    crown: f64,
    pavilion: f64,
    /// How much of the way from the table to the girdle the table gains, in per cent.
    table: f64,
    /// The minimum culet size, in per cent. A size is the square root of the facet's area over the girdle's.
    culet: f64,
}

#[rustfmt::skip]
const MAKES: [Make; 5] = [
    Make { crown: 0.0, pavilion: 0.0, table: 0.0,  culet: 0.0 },
    Make { crown: 1.0, pavilion: 0.9, table: 5.0,  culet: 0.0 },
    Make { crown: 2.5, pavilion: 1.8, table: 10.0, culet: 2.0 },
    Make { crown: 4.0, pavilion: 3.0, table: 15.0, culet: 4.0 },
    Make { crown: 6.0, pavilion: 4.5, table: 20.0, culet: 7.0 },
];

const MAX_TILT_DEGREES: [f64; 5] = [0.0, 0.25, 0.6, 1.2, 2.0];
const SYMMETRY_SEED: u64 = 57;

impl Design {
    /// Applies a cut grade. A worse grade is steeper and deeper, with a wider table and culet, at the same weight.
    pub fn with_cut_grade(self, grade: Grade) -> Result<Self> {
        if grade == Grade::Excellent {
            return Ok(self);
        }
        let (make, ideal) = (&MAKES[grade as usize], self.shape()?);
        let now = Proportions::of(&ideal);
        let steeper = |angle: Option<f64>, by: f64| angle.map(|angle| angle + by);
        let (crown, pavilion) = (steeper(now.crown_angle, make.crown), steeper(now.pavilion_angle, make.pavilion));
        let mut design = Scaling::to_angles(&now, crown, pavilion).design(self);
        design.resize_flat("table", DVec3::Y, |size| size + (1.0 - size) * make.table / 100.0);
        design.resize_flat("culet", DVec3::NEG_Y, |size| size.max(make.culet / 100.0));
        let scale = (ideal.mesh.volume() / design.shape()?.mesh.volume()).cbrt();
        design.planes_mut().for_each(|plane| plane.w *= scale);
        Ok(design)
    }

    /// Grinds the table or the culet down until it has the size that `target` asks for.
    fn resize_flat(&mut self, name: &str, normal: DVec3, target: impl Fn(f64) -> f64) {
        let solid = self.half_spaces();
        let polytope = Polytope::new(&solid);
        let girdle = area(&polytope.section(normal.extend(0.0)));
        let size = |distance: f64| (area(&polytope.section(normal.extend(distance))) / girdle).sqrt();
        let end = polytope.faces().iter().flatten().map(|corner| corner.dot(normal)).fold(0.0, f64::max);
        let wanted = target(size(end));
        if wanted <= size(end) {
            return;
        }
        let (distance, _) = (0..40).fold((0.0, end), |(wide, narrow): (f64, f64), _| {
            let middle = wide.midpoint(narrow);
            if size(middle) > wanted { (middle, narrow) } else { (wide, middle) }
        });
        self.tiers.iter_mut().filter(|tier| tier.name == name).for_each(|tier| tier.planes.clear());
        self.add(name, [normal.extend(distance)]);
    }

    /// Applies a symmetry grade: tilts each crown and pavilion facet about its middle, in a seeded random direction.
    pub fn with_symmetry(mut self, grade: Grade) -> Self {
        if grade == Grade::Excellent {
            return self;
        }
        self.symmetry = None;
        let solid = self.half_spaces();
        let middle = |face: Vec<DVec3>| (!face.is_empty()).then(|| face.iter().sum::<DVec3>() / face.len() as f64);
        let middles: Vec<Option<DVec3>> = Polytope::new(&solid).faces().into_iter().map(middle).collect();
        let mut random = fastrand::Rng::with_seed(SYMMETRY_SEED);
        for (plane, own) in self.planes_mut().zip(&middles) {
            let (turn, share) = (TAU * random.f64(), random.f64().sqrt());
            let Some(own) = own.filter(|_| (1e-6..1.0 - 1e-9).contains(&plane.y.abs())) else { continue };
            let normal = plane.truncate();
            // A facet that straddles the mirror plane has to stay one plane, so it may tilt only about X.
            let axis = if solid.mirrored_in_x && normal.x.abs() < ON_MIRROR {
                DVec3::X * turn.cos().signum()
            } else {
                normal.any_orthonormal_vector().rotate_axis(normal, turn)
            };
            let max_tilt = share * MAX_TILT_DEGREES[grade as usize].to_radians();
            let tilted = |halvings: i32| facing(normal.rotate_axis(axis, max_tilt / 2f64.powi(halvings)), own);
            // The tilted plane must clear the middle of every other facet, so that no facet is cut away.
            let spares = |tilted: &DVec4| {
                middles
                    .iter()
                    .flatten()
                    .all(|&other| height_above(*tilted, other) < 0.25 * height_above(*plane, other) + 1e-9)
            };
            *plane = (0..8).map(tilted).find(spares).unwrap_or(*plane);
        }
        self
    }
}
