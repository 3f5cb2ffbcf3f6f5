use super::{Error, Settings, public};
use crate::{
    scene::{self, Part, Shape, Stone},
    settings::gem_named,
    subject::Subject,
};
use anyhow::ensure;
use gemcube_bake::GemMesh;
use glam::{DAffine3, DMat3, DVec3};
use std::{path::Path, sync::Arc};

/// Stones, and the metal around them, in glTF's space: right-handed, +Y up. By default it is empty.
#[derive(Clone, Debug, Default)]
pub struct Scene(pub(super) Arc<scene::Scene>);

impl Scene {
    /// Opens a file, or makes a built-in cut such as `round`. The settings shape the cut, and say which parts are stones.
    pub fn open(input: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        public(|| Ok(Self(Arc::new(Subject::open(input.as_ref())?.scene(&settings.0)?))))
    }

    /// Adds a stone of a named gem at each placement. They share one bake.
    ///
    /// A placement may turn, mirror, move and scale evenly. Apply uneven scale to the mesh itself.
    pub fn add_stones(&mut self, mesh: GemMesh, gem: &str, placements: &[DAffine3]) -> Result<(), Error> {
        public(|| {
            let material = gem_named(gem)?.material();
            for (number, placed) in placements.iter().enumerate() {
                let turn = placed.matrix3 / placed.x_axis.length();
                let is_even = placed.is_finite() && (turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, 1e-4);
                ensure!(is_even, "placement {number} does not scale evenly: apply that scale to the mesh");
            }
            let scene = Arc::make_mut(&mut self.0);
            let shape = scene.shapes.len();
            scene.shapes.push(Arc::new(Shape::from_mesh(gem, mesh)));
            for &world_from_shape in placements {
                let (part, shape_from_mesh) = (scene.parts.len(), DAffine3::IDENTITY);
                let stone_area = Some((scene.shapes[shape].mesh.radius() * world_from_shape.x_axis.length()).powi(2));
                scene.parts.push(Part { name: gem.into(), reason: "it was added as a stone".into(), stone_area });
                scene.stones.push(Stone { part, shape, world_from_shape, shape_from_mesh, material });
            }
            Ok(())
        })
    }

    /// The centre and the radius of a sphere around everything, or `None` for an empty scene.
    pub fn bounds(&self) -> Option<(DVec3, f64)> {
        self.0.points().next().map(|_| self.0.bounds())
    }

    /// What was skipped or guessed while reading the file.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }
}
