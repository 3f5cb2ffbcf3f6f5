//! One ray through one stone, on the CPU.
//!
//! The shaders' bounce loop keeps only a sum of light, and needs a device. This module keeps every hit, for display and
//! for measures that run with no GPU.

use gemcube_bake::{GemMesh, internal::Bvh};
use glam::Vec3;

/// A path ends when its throughput falls below this, as in `light.wgsl`.
const MIN_THROUGHPUT: f32 = 0.003;

/// A stone's triangles, to be intersected from outside and from inside.
pub struct Solid {
    outside: Bvh,
    inside: Bvh,
}

/// One hit, in the stone's unit space. `leaving` and `kept` hold fractions of the incident light, ignoring absorption.
#[derive(Debug)]
pub struct Hit {
    pub point: Vec3,
    /// The angle of incidence, from the facet's normal.
    pub degrees: f32,
    pub leaving: Option<(Vec3, f32)>,
    pub kept: f32,
}

impl Solid {
    pub fn new(mesh: &GemMesh) -> Self {
        let tree =
            |side: f32| Bvh::new(&mesh.faces().map(|(corners, plane)| (corners, plane * side)).collect::<Vec<_>>());
        Self { outside: tree(-1.0), inside: tree(1.0) }
    }

    /// Traces a ray: the hit where it enters, and then each hit inside the stone.
    pub fn path(
        &self,
        mut point: Vec3,
        mut direction: Vec3,
        ior: f32,
        lowered_degrees: Option<f32>,
        bounces: u32,
    ) -> Vec<Hit> {
        let (mut hits, mut kept) = (Vec::new(), 1.0);
        for bounce in 0..=bounces {
            let (tree, ratio) = if bounce == 0 { (&self.outside, ior.recip()) } else { (&self.inside, ior) };
            let Some((distance, plane)) = tree.exit(point, direction).filter(|_| kept >= MIN_THROUGHPUT) else { break };
            point += direction * distance;
            let ahead = plane.truncate();
            let (reflected, refracted) = (direction.reflect(ahead), direction.refract(-ahead, ratio));
            let (cos_before, cos_after) = (direction.dot(ahead).min(1.0), refracted.dot(ahead));
            let amplitude = |a: f32, b: f32| (a - b) / (a + b);
            let fresnel = amplitude(ratio * cos_before, cos_after)
                .powi(2)
                .midpoint(amplitude(cos_before, ratio * cos_after).powi(2));
            let degrees = cos_before.acos().to_degrees();
            let is_trapped = refracted == Vec3::ZERO || lowered_degrees.is_some_and(|lowered| degrees > lowered);
            let (onward, leaving) = match bounce {
                0 => (refracted, Some((reflected, fresnel))),
                _ => (reflected, (!is_trapped).then_some((refracted, kept * (1.0 - fresnel)))),
            };
            (direction, kept) = (onward, kept - leaving.map_or(0.0, |(_, share)| share));
            hits.push(Hit { point, degrees, leaving, kept });
        }
        hits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_core::internal::SceneInternals;
    use gemcube_core::{Scene, Settings};
    use glam::Vec3Swizzles;

    fn down_through_the_table(lowered_degrees: Option<f32>) -> Vec<Hit> {
        let scene = Scene::open("round", &Settings::default()).unwrap();
        Solid::new(&scene.model().shapes[0].mesh).path(Vec3::new(0.1, 2.0, 0.0), Vec3::NEG_Y, 2.417, lowered_degrees, 3)
    }

    #[test]
    fn a_ray_down_a_brilliant_reflects_totally_off_two_mains_and_leaves_by_the_table() {
        let hits = down_through_the_table(None);
        // With mains at p: 0, p, 180 − 3p and 180 − 4p.
        for (hit, degrees) in hits.iter().zip([0.0, 40.75, 57.75, 17.0]) {
            assert!((hit.degrees - degrees).abs() < 0.1, "{hits:?}");
        }
        assert!((hits[0].kept - (1.0 - (1.417f32 / 3.417).powi(2))).abs() < 1e-4);
        assert!(hits[1].leaving.is_none() && hits[2].leaving.is_none());
        let (toward, _) = hits[3].leaving.unwrap();
        assert!((toward.xz().length() - 2.417 * 17f32.to_radians().sin()).abs() < 1e-3 && toward.y > 0.0);
    }

    #[test]
    fn a_lowered_critical_angle_keeps_that_ray_inside() {
        assert!(down_through_the_table(Some(7.0))[3].leaving.is_none());
    }
}
