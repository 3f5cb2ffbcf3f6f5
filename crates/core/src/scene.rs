use crate::{
    error::{Error, public},
    part::Part,
    settings::{Settings, check_gem},
};
use anyhow::{Result, anyhow, ensure};
use gemcube_bake::{Bake, GemMesh};
use gemcube_model::{
    self as model, Camera, ErrorKind::BadValue, Gem, Metal, Shape, Stone, Turntable, error, options::Item,
    wording::setting,
};
use glam::{DAffine3, DMat3, DVec3};
use std::sync::Arc;

/// Stones and the metal around them, in glTF's space: right-handed, +Y up. The default scene is empty.
///
/// A clone is cheap, and shares its meshes and their bakes.
#[derive(Clone, Debug, Default)]
pub struct Scene(pub(crate) Arc<model::Scene>);

impl Scene {
    /// Adds a stone of a named gem at each placement, each as a new part. The stones share one bake.
    ///
    /// A placement may turn, mirror, move and scale evenly. Apply uneven scale to the mesh itself.
    pub fn add_stones(&mut self, mesh: GemMesh, gem: &str, placements: &[DAffine3]) -> Result<(), Error> {
        let named = public(BadValue, || Gem::parse(gem).map_err(|cause| anyhow!(cause)))?;
        self.add(Shape::from_mesh(gem, mesh), named, placements)
    }

    /// Adds stones as [`Self::add_stones`] does, but takes any [`Gem`] in place of a name.
    pub fn add_stones_of(&mut self, mesh: GemMesh, gem: Gem, placements: &[DAffine3]) -> Result<(), Error> {
        self.add(Shape::from_mesh(gem.name().unwrap_or("stone"), mesh), gem, placements)
    }

    fn add(&mut self, shape: Shape, material: Gem, placements: &[DAffine3]) -> Result<(), Error> {
        public(BadValue, || {
            check_gem(&material)?;
            if let Some(number) = placements.iter().position(|placed| !scales_evenly(*placed)) {
                return Err(anyhow!("placement {number} does not scale evenly: apply that scale to the mesh"));
            }
            if placements.is_empty() {
                return Ok(());
            }
            let scene = Arc::make_mut(&mut self.0);
            scene.framed_as = None;
            for &world_from_shape in placements {
                let (part, shape_from_mesh) = (scene.parts.len(), DAffine3::IDENTITY);
                scene.stones.push(Stone {
                    part,
                    piece: 0,
                    shape: scene.shapes.len(),
                    world_from_shape,
                    shape_from_mesh,
                    material,
                });
                scene.parts.push(model::Part {
                    name: shape.name.clone(),
                    rule: "given",
                    reason: "it was added as a stone".into(),
                    stone_area: Some((shape.mesh.radius() * world_from_shape.x_axis.length()).powi(2)),
                });
            }
            scene.shapes.push(Arc::new(shape));
            Ok(())
        })
    }

    /// The names of the file's sets of materials. The `variant` setting picks one.
    pub fn variants(&self) -> &[String] {
        &self.0.variants
    }

    /// The scene's parts, in the order of their numbers.
    pub fn parts(&self) -> Vec<Part<'_>> {
        Part::all(&self.0)
    }

    /// The numbers of the parts that a selector means: a number, a range such as `3-8`, a name, the start of a name
    /// and `*`, or `centre` or `sides` for the largest stones and the others. Letter case is ignored.
    pub fn select(&self, selector: &str) -> Result<Vec<usize>, Error> {
        public(BadValue, || self.0.select_parts(selector))
    }

    /// Gives a stone another gem.
    pub fn set_gem(&mut self, part: usize, gem: Gem) -> Result<(), Error> {
        public(BadValue, || {
            check_gem(&gem)?;
            ensure!(
                self.is_stone(part)?,
                "part {part} is no stone. In a model file, {} makes it one",
                setting("stone")
            );
            let stones = Arc::make_mut(&mut self.0).stones.iter_mut();
            stones.filter(|stone| stone.part == part).for_each(|stone| stone.material = gem);
            Ok(())
        })
    }

    /// Gives another metal to a part that is not a stone.
    pub fn set_metal(&mut self, part: usize, metal: Metal) -> Result<(), Error> {
        public(BadValue, || {
            ensure!(
                !self.is_stone(part)?,
                "part {part} is a stone. In a model file, {} makes it none",
                setting("not-stone")
            );
            let props = Arc::make_mut(&mut self.0).props.iter_mut();
            props.filter(|prop| prop.part == part).for_each(|prop| prop.surface = metal.into());
            Ok(())
        })
    }

    /// Sets a part's [`Part::transform`]. A stone's transform may turn, mirror, move and scale, but only evenly.
    pub fn set_transform(&mut self, part: usize, transform: DAffine3) -> Result<(), Error> {
        public(BadValue, || {
            ensure!(transform.is_finite() && transform.inverse().is_finite(), "the transform is flat or not finite");
            ensure!(!self.is_stone(part)? || scales_evenly(transform), "a stone's transform must scale evenly");
            let scene = Arc::make_mut(&mut self.0);
            scene.framed_as = None;
            let stones =
                scene.stones.iter_mut().filter(|stone| stone.part == part).map(|stone| &mut stone.world_from_shape);
            let props = scene.props.iter_mut().filter(|prop| prop.part == part).map(|prop| &mut prop.world_from_mesh);
            let mut pieces = stones.chain(props);
            let Some(first) = pieces.next() else { return Ok(()) };
            let change = transform * std::mem::replace(first, transform).inverse();
            pieces.for_each(|placed| *placed = change * *placed);
            scene.parts[part].stone_area.iter_mut().for_each(|area| *area *= change.x_axis.length_squared());
            Ok(())
        })
    }

    fn is_stone(&self, part: usize) -> Result<bool> {
        let count = self.0.parts.len();
        let is_stone = || self.0.stones.iter().any(|stone| stone.part == part);
        (part < count).then(is_stone).ok_or_else(|| error!(NotFound, "there is no part {part}: the scene has {count}"))
    }

    /// The camera that the settings ask for.
    pub fn camera(&self, settings: &Settings) -> Camera {
        gemcube_model::framed_camera(&self.0, &settings.framing, settings.sampling.size.aspect())
            .for_mode(settings.tracing.mode)
    }

    /// One camera for each frame of a seamless turn round the subject. The whole subject stays in the frame, unless the
    /// settings place the first camera.
    pub fn turntable(&self, settings: &Settings, frames: u32) -> Vec<Camera> {
        let turntable = Turntable::new(&self.0, &settings.framing, settings.sampling.size.aspect());
        (0..frames).map(|frame| turntable.camera(frame, frames).for_mode(settings.tracing.mode)).collect()
    }

    /// One camera for each frame of a seamless sway, `degrees` to each side of the settings' view.
    pub fn rocking(&self, settings: &Settings, frames: u32, degrees: f64) -> Vec<Camera> {
        let mut turntable = Turntable::new(&self.0, &settings.framing, settings.sampling.size.aspect());
        turntable.first = self.camera(settings);
        (0..frames).map(|frame| turntable.rocking_camera(frame, frames, degrees)).collect()
    }

    /// The centre and the radius of a sphere around everything, or `None` for an empty scene.
    pub fn bounds(&self) -> Option<(DVec3, f64)> {
        self.0.points().next().map(|_| self.0.bounds())
    }

    /// Whether `bake` was made from one of the scene's stones.
    pub fn fits(&self, bake: &Bake) -> bool {
        self.0.shapes.iter().any(|shape| bake.fits(&shape.mesh))
    }

    /// Notes on what was skipped or guessed while reading the file.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The note that says what a setting cannot do for its new stone, if there is one.
    pub fn misfit(&self) -> Option<&str> {
        self.0.misfit.as_deref()
    }

    /// Whether one scene is an unchanged clone of the other, in which case they share a renderer's caches.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

fn scales_evenly(placed: DAffine3) -> bool {
    let turn = placed.matrix3 / placed.x_axis.length();
    placed.is_finite() && (turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, 1e-4)
}
