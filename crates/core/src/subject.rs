use crate::{
    error::{Error, public},
    integrator,
    internal::{SceneInternals, SettingsInternals},
    scene::Scene,
    settings::Settings,
};
use gemcube_model::{
    ErrorKind::{BadFile, BadValue},
    options::Recipe,
};
use gemcube_read::Meshes;
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

/// A model, a faceting design or a built-in cut, read once. It gives a [`Scene`] for any settings, with no more
/// reading.
pub struct Subject {
    pub(crate) read: gemcube_read::Subject,
    input: PathBuf,
    pub(crate) is_from_memory: bool,
    last: Mutex<Option<(Recipe, Scene)>>,
    /// The last scene whose edges were rounded, with the radius and the result. A quote weighs the one and shows the other.
    last_rounded: Mutex<Option<(Scene, f64, Scene)>>,
}

impl Subject {
    /// Reads a file or, if there is none of that name, takes a built-in cut such as `round`.
    pub fn open(input: impl AsRef<Path>) -> Result<Self, Error> {
        public(BadFile, || gemcube_read::Subject::open(input.as_ref()))
            .map(|read| Self::new(read, input.as_ref(), false))
    }

    /// Reads a file that is in memory, and touches no disk. The extension of `name` tells the format.
    ///
    /// `side_files` is asked for each file that the model names, such as a `.bin`, an `.mtl` or a texture.
    pub fn from_bytes(
        name: &str,
        bytes: impl Into<Vec<u8>>,
        side_files: impl Fn(&str) -> Option<Vec<u8>> + Sync,
    ) -> Result<Self, Error> {
        public(BadFile, || gemcube_read::Subject::from_bytes(name, bytes.into(), &side_files))
            .map(|read| Self::new(read, name.as_ref(), true))
    }

    /// Takes meshes that are in memory, and finds their stones as in a file. `name` stands where a file's would.
    pub fn from_meshes(name: &str, meshes: Meshes) -> Result<Self, Error> {
        public(BadValue, || gemcube_read::Subject::from_meshes(name, meshes))
            .map(|read| Self::new(read, name.as_ref(), true))
    }

    fn new(read: gemcube_read::Subject, input: &Path, is_from_memory: bool) -> Self {
        Self { read, input: input.into(), is_from_memory, last: Mutex::default(), last_rounded: Mutex::default() }
    }

    /// The path or the name that the subject was opened by.
    pub fn input(&self) -> &Path {
        &self.input
    }

    /// Makes the subject's scene. The settings shape a cut, and say which parts are stones. While those settings stay
    /// equal the same scene is returned, so a renderer keeps all that it has cached for the scene.
    pub fn scene(&self, settings: &Settings) -> Result<Scene, Error> {
        settings.check()?;
        let scene = integrator::own_scene(settings)?.cloned().map_or_else(|| self.made(settings.recipe()), Ok)?;
        if let Some(name) = &settings.framing.camera {
            public(BadValue, || scene.model().file_camera(name))?;
        }
        Ok(scene)
    }

    pub(crate) fn made(&self, mut recipe: Recipe) -> Result<Scene, Error> {
        let radius = std::mem::take(&mut recipe.edge_radius_mm);
        let cast = self.as_cast(recipe)?;
        if radius == 0.0 {
            return Ok(cast);
        }
        let last = || self.last_rounded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, _, rounded)) = last().as_ref().filter(|own| own.0.is_clone_of(&cast) && own.1 == radius) {
            return Ok(rounded.clone());
        }
        let mut rounded = cast.clone();
        gemcube_read::round_edges(Arc::make_mut(&mut rounded.0), radius);
        *last() = Some((cast, radius, rounded.clone()));
        Ok(rounded)
    }

    fn as_cast(&self, mut recipe: Recipe) -> Result<Scene, Error> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if !matches!(self.read, gemcube_read::Subject::File(_)) {
            recipe.roles.clear();
        }
        if !matches!(self.read, gemcube_read::Subject::Cut(_) | gemcube_read::Subject::Ring(_)) {
            recipe.suited_ior = None;
        }
        if let Some((_, scene)) = last().as_ref().filter(|(made_from, _)| *made_from == recipe) {
            return Ok(scene.clone());
        }
        let mut model = public(BadValue, || self.read.scene(&recipe))?;
        // Shapes that the cut's angles have scaled are made anew. Reuse the last scene's equal ones, to keep their
        // bakes.
        if let Some((_, before)) = last().as_ref().filter(|(made_from, _)| made_from.cut == recipe.cut) {
            for (shape, kept) in model.shapes.iter_mut().zip(&before.model().shapes) {
                let [new, old] = [&shape.mesh, &kept.mesh].map(|mesh| (mesh.centre(), mesh.radius(), mesh.positions()));
                if new == old && shape.name == kept.name {
                    *shape = kept.clone();
                }
            }
        }
        let scene = Scene::from_model(model);
        *last() = Some((recipe, scene.clone()));
        Ok(scene)
    }

    /// The extensions of the files that can be read, in lower case.
    pub fn extensions() -> Vec<&'static str> {
        gemcube_read::Subject::extensions()
    }

    /// The names of the built-in inputs, which need no file.
    pub fn names() -> Vec<&'static str> {
        gemcube_read::Subject::names()
    }
}

impl Scene {
    /// Opens a file, or makes a built-in cut such as `round`. The settings shape the cut, and say which parts are
    /// stones.
    pub fn open(input: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        Subject::open(input)?.scene(settings)
    }

    /// Opens a file that is in memory, as [`Self::open`] opens one on disk. The extension of `name` tells the format. A
    /// model that names other files needs [`Subject::from_bytes`].
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>, settings: &Settings) -> Result<Self, Error> {
        Subject::from_bytes(name, bytes, |_| None)?.scene(settings)
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Subject").finish_non_exhaustive()
    }
}
