//! The models that recent jobs have read. None is used again once one of its files has changed.

use crate::{Error, Preset, Session, Settings, Subject, session::locked};
use gemcube_core::internal::{RendererInternals, SceneInternals, SettingsInternals};
use gemcube_read::file::{Stamp, stamp};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

const MAX_MODELS: usize = 8;
const MAX_NAMED_FILES: usize = 256;

type Stamps = HashMap<PathBuf, Option<Stamp>>;
/// A model has a lock of its own, so that one slow file holds up no other.
type Slot = Arc<Mutex<Option<Model>>>;

#[derive(Default)]
pub struct Kept {
    /// The newest first.
    models: Mutex<Vec<(PathBuf, Slot)>>,
    /// The files that settings have named, such as environments and added pieces.
    named: Mutex<Stamps>,
}

struct Model {
    subject: Arc<Subject>,
    files: Stamps,
}

impl Kept {
    pub fn forget_models(&self) {
        locked(&self.models).clear();
    }

    /// The subject that an input names, as its files are now.
    pub fn subject(&self, session: &Session, input: &Path, settings: &Settings) -> Result<Arc<Subject>, Error> {
        self.check_named_files(session, settings);
        let path = Preset::model_of(input)?;
        let slot = {
            let mut models = locked(&self.models);
            let known = models.iter().position(|model| model.0 == path).map(|place| models.remove(place).1);
            models.insert(0, (path.clone(), known.unwrap_or_default()));
            models.truncate(MAX_MODELS);
            models[0].1.clone()
        };
        let mut slot = locked(&slot);
        let is_current = |model: &Model| model.files.iter().all(|(path, then)| stamp(path) == *then);
        let model = match slot.take().filter(is_current) {
            Some(model) => slot.insert(model),
            None => {
                let files = Stamps::from([(path.clone(), stamp(&path))]);
                slot.insert(Model { subject: Subject::open(&path)?.into(), files })
            }
        };
        // Rounding is slow, needs no file, and is not wanted for a quote.
        let mut as_cast = settings.clone();
        as_cast.reading.round_edges = 0.0;
        for path in model.subject.scene(&as_cast).iter().flat_map(|scene| &scene.model().side_files) {
            model.files.entry(path.clone()).or_insert_with(|| stamp(path));
        }
        Ok(model.subject.clone())
    }

    /// Scenes and environments are cached by their files' names, so all of them go when one of those files changes.
    fn check_named_files(&self, session: &Session, settings: &Settings) {
        let mut settings = settings.clone();
        // A price list is read for each job.
        settings.sale = Default::default();
        let now: Stamps = settings.files().into_iter().map(|path| (path.clone(), stamp(&path))).collect();
        let mut named = locked(&self.named);
        if named.len() > MAX_NAMED_FILES
            || now.iter().any(|(path, now)| named.get(path).is_some_and(|then| then != now))
        {
            named.clear();
            self.forget_models();
            session.opened_renderer().iter().for_each(|renderer| renderer.forget_files());
        }
        named.extend(now);
    }
}
