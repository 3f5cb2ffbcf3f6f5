//! The native module that `gemcube/__init__.py` calls. Settings come in as JSON, and reports go out as JSON.

use anyhow::Result;
use gemcube_operations::{
    self as gemcube, Analyze, Inspect, Measure, Noted, Overrides, Render, SaveOrder, Session, Settings, Subject, files,
};
use pyo3::{exceptions::PyException, prelude::*, types::PyByteArray};
use serde_json::{Map, Value, json};
use std::{ffi::OsString, path::PathBuf, sync::LazyLock};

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

static SESSION: LazyLock<Session> = LazyLock::new(|| Session::default().compiling_ahead());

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
        let outcome = py.detach(|| {
            let settings = overrides(text)?.settings(Some(&self.input), |_| {})?;
            let (report, notes, arrays) = work(&settings.value)?;
            anyhow::Ok((report, [settings.notes, notes].concat(), arrays))
        });
        let (report, notes, arrays) = outcome.map_err(raised)?;
        Ok((report.to_string(), notes, arrays.iter().map(|bytes| PyByteArray::new(py, bytes)).collect()))
    }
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

    fn parts<'py>(&self, py: Python<'py>, settings: &str) -> Answer<'py> {
        self.answer(py, settings, |settings| reported(gemcube::parts(&self.subject, settings)?))
    }

    fn quote<'py>(&self, py: Python<'py>, settings: &str) -> Answer<'py> {
        self.answer(py, settings, |settings| reported(gemcube::quote(&self.subject, settings)?))
    }

    fn render<'py>(&self, py: Python<'py>, settings: &str, is_linear: bool) -> Answer<'py> {
        self.answer(py, settings, |settings| {
            Ok(if is_linear {
                drawn(SESSION.linear_picture(&self.subject, settings)?)
            } else {
                drawn(SESSION.picture(&self.subject, settings)?)
            })
        })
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
    module.add_function(wrap_pyfunction!(write, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
