//! The native module that `gemcube/__init__.py` calls. Settings come in as JSON, and reports go out as JSON.

mod watching;

use anyhow::{Result, bail};
use gemcube_operations::{
    self as gemcube, Analyze, Baking, Engine, Export, Gem, Inspect, Measure, Metal, Noted, Operation, Overrides, Page,
    Render, SaveOrder, Session, Settings, Subject, files, listings,
};
use pyo3::{
    exceptions::PyException,
    prelude::*,
    types::{PyByteArray, PyBytes},
};
use serde_json::{Map, Value, json};
use std::{
    collections::HashMap,
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, LazyLock},
};
use watching::Watcher;

pyo3::create_exception!(
    gemcube,
    Error,
    PyException,
    "A file, a setting or the GPU failed. The text says which, and why."
);

/// A report as JSON, the notes on it, and any arrays' bytes.
type Outcome = (Value, Vec<String>, Vec<Vec<u8>>);
type Answer<'py> = PyResult<(String, Vec<String>, Vec<Bound<'py, PyByteArray>>)>;

fn raised(error: impl Into<anyhow::Error>) -> PyErr {
    Error::new_err(format!("{:#}", error.into()))
}

static SESSION: LazyLock<Arc<Session>> = LazyLock::new(|| Session::default().compiling_ahead().into());

fn overrides(text: &str) -> Result<Overrides> {
    let given: Map<String, Value> = serde_json::from_str(text)?;
    Ok(given.into_iter().try_fold(Overrides::default(), |chosen, (key, value)| chosen.with(&key, value))?)
}

/// A report as JSON, with the digits that the command prints. Converted straight to a `Value`, an f32 would gain more.
fn as_printed(report: &impl serde::Serialize) -> Result<Value> {
    Ok(serde_json::from_str(&serde_json::to_string(report)?)?)
}

#[pyclass(frozen)]
struct Model {
    subject: Subject,
    /// The file that was opened: the subject's own, or an order that names it.
    input: PathBuf,
}

impl Model {
    /// Runs `work` with the settings in `text`. The GIL is released meanwhile, so other Python threads run.
    fn answer<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        work: impl FnOnce(&Settings) -> Result<Outcome> + Send,
    ) -> Answer<'py> {
        answered(py, || {
            let settings = overrides(text)?.settings(Some(&self.input), |_| {})?;
            let (report, notes, arrays) = work(&settings.value)?;
            Ok((report, [settings.notes, notes].concat(), arrays))
        })
    }

    /// Runs an operation that writes files, with its own defaults. The report lists the files.
    fn write_with(&self, session: &Session, operation: &impl Operation, text: &str) -> Result<Outcome> {
        let settings = gemcube::settings_for(operation, &overrides(text)?, &self.input)?;
        let done = session.run(operation, &self.subject, &settings.value)?;
        let files = done.written.iter().map(|path| path.to_string_lossy()).collect();
        Ok((files, [settings.notes, done.notes].concat(), Vec::new()))
    }

    fn made(py: Python, name: &str, make: impl FnOnce() -> Result<Subject> + Send) -> PyResult<Self> {
        py.detach(make).map(|subject| Self { subject, input: name.into() }).map_err(raised)
    }
}

fn answered<'py>(py: Python<'py>, work: impl FnOnce() -> Result<Outcome> + Send) -> Answer<'py> {
    let (report, notes, arrays) = py.detach(work).map_err(raised)?;
    Ok((report.to_string(), notes, arrays.iter().map(|bytes| PyByteArray::new(py, bytes)).collect()))
}

fn reported(Noted { value, notes }: Noted<impl serde::Serialize>) -> Result<Outcome> {
    Ok((as_printed(&value)?, notes, Vec::new()))
}

fn drawn<Channel: bytemuck::Pod>(Noted { value: picture, notes }: Noted<gemcube::Picture<Channel>>) -> Outcome {
    (json!([picture.width, picture.height]), notes, vec![bytemuck::pod_collect_to_vec(&picture.rgba)])
}

#[pymethods]
impl Model {
    #[new]
    fn open(py: Python, input: PathBuf) -> PyResult<Self> {
        // An order is read again at each call, and the working folder may have changed by then.
        let input = if gemcube::Preset::is_order(&input) { std::path::absolute(input).map_err(raised)? } else { input };
        py.detach(|| gemcube::subject_of(&input)).map(|subject| Self { subject, input }).map_err(raised)
    }

    #[staticmethod]
    fn from_bytes(py: Python, name: &str, bytes: &[u8], side_files: HashMap<String, Bound<PyBytes>>) -> PyResult<Self> {
        let given: HashMap<_, _> = side_files.iter().map(|(name, bytes)| (&name[..], bytes.as_bytes())).collect();
        Self::made(py, name, || Ok(Subject::from_bytes(name, bytes, |name| given.get(name).map(|own| own.to_vec()))?))
    }

    #[staticmethod]
    fn from_meshes(py: Python, name: &str, meshes: &str) -> PyResult<Self> {
        Self::made(py, name, || Ok(Subject::from_meshes(name, serde_json::from_str(meshes)?)?))
    }

    /// The report has each part's name, and the arrays its positions in the scene and its triangles.
    fn meshes<'py>(&self, py: Python<'py>, settings: &str) -> Answer<'py> {
        self.answer(py, settings, |settings| {
            let Noted { value: scene, notes } = gemcube::open(&self.subject, settings)?;
            let arrays = |part: &gemcube::Part| {
                let (mesh, placed) = (part.mesh(), part.transform());
                let positions: Vec<_> = mesh.positions.iter().map(|&own| placed.transform_point3(own)).collect();
                [bytemuck::pod_collect_to_vec(&positions), bytemuck::pod_collect_to_vec(&mesh.triangles)]
            };
            let parts = scene.parts();
            Ok((parts.iter().map(|part| part.name()).collect(), notes, parts.iter().flat_map(arrays).collect()))
        })
    }

    fn parts<'py>(&self, py: Python<'py>, settings: &str) -> Answer<'py> {
        self.answer(py, settings, |settings| reported(gemcube::parts(&self.subject, settings)?))
    }

    fn quote<'py>(&self, py: Python<'py>, settings: &str) -> Answer<'py> {
        self.answer(py, settings, |settings| reported(gemcube::quote(&self.subject, settings)?))
    }

    fn render<'py>(&self, py: Python<'py>, settings: &str, progress: Py<PyAny>) -> Answer<'py> {
        let watcher = Watcher::new(SESSION.child(), progress);
        watcher.raising(
            self.answer(py, settings, |settings| Ok(drawn(watcher.session().picture(&self.subject, settings)?))),
        )
    }

    fn render_linear<'py>(
        &self,
        py: Python<'py>,
        settings: &str,
        progress: Py<PyAny>,
        preview: Option<Py<PyAny>>,
    ) -> Answer<'py> {
        let watcher = Watcher::new(SESSION.child(), progress);
        watcher.raising(self.answer(py, settings, |settings| {
            let Some(preview) = preview else {
                return Ok(drawn(watcher.session().linear_picture(&self.subject, settings)?));
            };
            let show = |picture: gemcube::Picture<f32>| {
                let bytes = bytemuck::cast_slice(&picture.rgba);
                watcher.call(|py| preview.call1(py, ((picture.width, picture.height), PyByteArray::new(py, bytes))));
            };
            Ok(drawn(watcher.session().linear_picture_with_previews(&self.subject, settings, show)?))
        }))
    }

    fn render_pass<'py>(&self, py: Python<'py>, settings: &str, name: &str) -> Answer<'py> {
        self.answer(py, settings, |settings| {
            Ok(drawn(SESSION.pass(&self.subject, settings, &name.parse().map_err(anyhow::Error::msg)?)?))
        })
    }

    /// `job` is `picture`, `bake`, `quote`, `export`, or an engine to export for.
    fn write<'py>(
        &self,
        py: Python<'py>,
        settings: &str,
        job: &str,
        path: PathBuf,
        progress: Py<PyAny>,
    ) -> Answer<'py> {
        let watcher = Watcher::new(SESSION.child(), progress);
        let (session, mut export, mut inspect) = (watcher.session(), Export::to(&path), Inspect::default());
        watcher.raising(answered(py, || {
            export.engine = match job {
                "picture" => return self.write_with(session, &Render::to(path), settings),
                "bake" => return self.write_with(session, &Baking::to(path), settings),
                "quote" => {
                    inspect.outputs.push(path);
                    return self.write_with(session, &inspect, settings);
                }
                "export" => None,
                "web" => Some(Engine::Web(Page::default())),
                "unity" => Some(Engine::Unity),
                "generic" => Some(Engine::Generic),
                _ => bail!("the engine {job:?} is not one of web, unity, generic"),
            };
            self.write_with(session, &export, settings)
        }))
    }

    fn analyze<'py>(&self, py: Python<'py>, settings: &str, part: Option<String>, carat: Option<f64>) -> Answer<'py> {
        self.answer(py, settings, |settings| {
            let mut analyze = Analyze::default();
            (analyze.part, analyze.measure) = (part, carat.map(Measure::Carats));
            let done = SESSION.run(&analyze, &self.subject, settings)?;
            Ok((as_printed(&done)?, done.notes, Vec::new()))
        })
    }

    fn save<'py>(&self, py: Python<'py>, settings: &str, path: PathBuf) -> Answer<'py> {
        self.answer(py, settings, |settings| {
            Ok((Value::Null, SESSION.run(&SaveOrder::to(path), &self.subject, settings)?.notes, Vec::new()))
        })
    }

    /// Notes on those of a call's own settings that have no effect on its job.
    fn idle<'py>(&self, py: Python<'py>, settings: &str, own: &str, job: &str) -> Answer<'py> {
        self.answer(py, settings, |settings| {
            let own = &overrides(own)?;
            let notes = match job {
                "quote" => gemcube::idle_notes(&Inspect::default(), own, settings),
                "analyze" => gemcube::idle_notes(&Analyze::default(), own, settings),
                name => gemcube::idle_notes(&Render::to(name), own, settings),
            };
            Ok((Value::Null, notes, Vec::new()))
        })
    }

    fn bake<'py>(&self, py: Python<'py>, settings: &str, part: Option<&str>, resolution: u32) -> Answer<'py> {
        self.answer(py, settings, |settings| {
            let Noted { value: bake, notes } = SESSION.bake_stone(&self.subject, settings, part, resolution)?;
            let arrays = vec![bytemuck::pod_collect_to_vec(bake.texels()), bake.to_ktx2()];
            let mut inputs = files::read_for(self.subject.input(), &self.subject.scene(settings)?, settings);
            inputs.push(self.input.clone());
            let inputs: Vec<_> = inputs.iter().map(|path| path.to_string_lossy()).collect();
            Ok((json!({ "centre": bake.centre(), "radius": bake.radius(), "inputs": inputs }), notes, arrays))
        })
    }
}

/// Returns the `earlier` keys that the `later` settings undo. Choosing a `view`, for example, undoes an `eye`.
#[pyfunction]
fn superseded(mut earlier: Vec<String>, later: &str) -> PyResult<Vec<String>> {
    let later = overrides(later).map_err(raised)?;
    earlier.retain(|key| later.supersedes(&key.replace('_', "-")));
    Ok(earlier)
}

/// The built-in gems, metals, cuts and rooms, as JSON.
#[pyfunction]
fn built_in() -> String {
    let gem = |gem: Gem| json!({ "name": gem.name(), "ior": gem.ior, "colour": gem.absorption.shown(), "is_opaque": gem.is_opaque() });
    let metal = |metal: Metal| json!({ "name": metal.name(), "colour": metal.colour() });
    let (gems, metals): (Value, Value) = (Gem::all().map(gem).collect(), Metal::all().map(metal).collect());
    json!({ "gems": gems, "metals": metals, "cuts": listings::cuts().json["cuts"], "rooms": listings::rooms().json["rooms"] }).to_string()
}

#[pyfunction]
fn load_environment(py: Python, name: &str, width: u32, rgb: &[u8]) -> PyResult<()> {
    py.detach(|| SESSION.renderer()?.load_environment_pixels(name, width, bytemuck::pod_collect_to_vec(rgb)))
        .map_err(raised)
}

#[pyfunction]
fn unload_environment(name: &str) {
    SESSION.renderer().iter().for_each(|renderer| renderer.unload_environment(name));
}

#[pyfunction]
fn write(path: PathBuf, bytes: &[u8], inputs: Vec<PathBuf>) -> PyResult<()> {
    files::refuse_overwriting(&path, &inputs).and_then(|()| files::write(&path, bytes)).map_err(raised)
}

#[pyfunction]
fn run_command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| gemcube_cli::run(words))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Model>()?;
    module.add("Error", module.py().get_type::<Error>())?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(superseded, module)?)?;
    module.add_function(wrap_pyfunction!(built_in, module)?)?;
    module.add_function(wrap_pyfunction!(load_environment, module)?)?;
    module.add_function(wrap_pyfunction!(unload_environment, module)?)?;
    module.add_function(wrap_pyfunction!(write, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
