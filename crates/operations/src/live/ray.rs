//! One ray's path through a stone. Like the `exact` tracer's, the ray is cast against the true triangles, and refracts
//! as green light.

use super::{Hit, Shots};
use gemcube_core::internal::{SceneInternals, ShotInternals};
use gemcube_measure::ray::Solid;
use gemcube_model::stone_optics;
use glam::{DAffine3, DVec3, Vec3};

/// Casts single rays through stones. It caches the last shape's BVH, so use a new caster for a new scene.
#[derive(Default)]
pub struct RayCaster(Option<(usize, Solid)>);

/// A ray's path, in the stone's unit space, where the stone's bounding sphere has a radius of 1.
pub struct RayPath {
    /// The hit where the ray enters the stone, and then each bounce.
    pub hits: Vec<Hit>,
    /// The ray's direction before it enters the stone.
    pub arriving: Vec3,
    /// The transform from the stone's unit space to the scene's space.
    pub world_from_unit: DAffine3,
}

impl RayCaster {
    /// Follows a ray through the stone of this `number`. The ray's origin and direction are in the scene's space.
    pub fn cast(&mut self, shots: &Shots, number: usize, [origin, direction]: [DVec3; 2]) -> RayPath {
        let (scene, look) = (shots.scene().model(), shots.real_time[0].drawing().look());
        let stone = &scene.stones[number];
        self.0.take_if(|(shape, _)| *shape != stone.shape);
        let (_, solid) = self.0.get_or_insert_with(|| (stone.shape, Solid::new(&scene.shapes[stone.shape].mesh)));
        let world_from_unit = scene.world_from_unit(stone);
        let unit_from_world = world_from_unit.inverse();
        let (origin, direction) =
            (unit_from_world.transform_point3(origin), unit_from_world.transform_vector3(direction).normalize());
        // Start the ray near the stone, so that f32 is precise enough.
        let origin = origin + direction * (-origin.dot(direction) - 2.0).max(0.0);
        let (ior, tracing) = (stone_optics(scene, &look.materials)[number].ior.y, &look.tracing);
        let hits = solid.path(origin.as_vec3(), direction.as_vec3(), ior, tracing.lowered_degrees(), tracing.bounces);
        RayPath { hits, arriving: direction.as_vec3(), world_from_unit }
    }
}
