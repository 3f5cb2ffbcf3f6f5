//! One ray's path through a stone. It is cast against the true triangles and follows green, as the `exact` tracer does.

use super::{Hit, Shots};
use gemcube_core::internal::{SceneInternals, ShotInternals};
use gemcube_measure::ray::Solid;
use gemcube_model::stone_optics;
use glam::{DAffine3, DVec3, Vec3};

/// It keeps the last shape's BVH, so use a new one for a new scene.
#[derive(Default)]
pub struct RayCaster(Option<(usize, Solid)>);

/// In the stone's unit space, where its bounding sphere has a radius of 1.
pub struct RayPath {
    /// Where it enters, and then each bounce.
    pub hits: Vec<Hit>,
    /// Its direction before it enters.
    pub arriving: Vec3,
    /// From that space to the scene's.
    pub world_from_unit: DAffine3,
}

impl RayCaster {
    /// The ray's origin and direction are in the scene's space.
    pub fn cast(&mut self, shots: &Shots, number: usize, [origin, direction]: [DVec3; 2]) -> RayPath {
        let (scene, look) = (shots.scene().model(), shots.real_time[0].drawing().look());
        let stone = &scene.stones[number];
        self.0.take_if(|(shape, _)| *shape != stone.shape);
        let (_, solid) = self.0.get_or_insert_with(|| (stone.shape, Solid::new(&scene.shapes[stone.shape].mesh)));
        let world_from_unit = scene.world_from_unit(stone);
        let unit_from_world = world_from_unit.inverse();
        let (origin, direction) =
            (unit_from_world.transform_point3(origin), unit_from_world.transform_vector3(direction).normalize());
        // It starts near the stone, so that f32 is precise enough.
        let origin = origin + direction * (-origin.dot(direction) - 2.0).max(0.0);
        let (ior, tracing) = (stone_optics(scene, &look.materials)[number].ior.y, &look.tracing);
        let hits = solid.path(origin.as_vec3(), direction.as_vec3(), ior, tracing.lowered_degrees(), tracing.bounces);
        RayPath { hits, arriving: direction.as_vec3(), world_from_unit }
    }
}
