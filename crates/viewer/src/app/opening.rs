//! Opening files and quitting, which both ask before they lose changes.

use super::App;
use crate::{
    actions::Action,
    document::name_of,
    host,
    prompt::Purpose,
    questions::{self, Reply},
};
use anyhow::{Context, Result};
use gemcube_operations::{
    Error, ErrorKind, Noted, Overrides, files,
    live::{Arrival, Estimate, FileKind, Folder, Order},
};
use std::path::{Path, PathBuf};

pub enum Step {
    Open(Arrival),
    /// Opens what is left of a refused step, with no second question about changes.
    Retry(Arrival),
    /// Opens the first good one of models that were refused together, and then adds the rest one by one.
    FirstGood(Vec<PathBuf>),
    /// Takes another version of a model that is open.
    Renew(PathBuf),
    /// Asks which of a folder's pieces to open.
    Choose(Folder),
    /// Brings a model in beside the open one.
    Add(PathBuf),
    Quit,
}

impl App {
    /// Opens files that have come together: models, orders, environments and price lists.
    pub fn take(&mut self, paths: &[PathBuf]) {
        self.take_with(paths, &Overrides::default());
    }

    /// Opens the piece in a folder or a zip, or asks which one. `name` is the folder's own.
    pub fn take_folder(&mut self, name: &str, paths: Vec<PathBuf>) {
        self.inbox.note(&paths);
        self.notices.dismiss();
        match Folder::of(name, paths) {
            Ok(folder) if folder.pieces.len() > 1 => self.steps.push_back(Step::Choose(folder)),
            Ok(folder) => self.take(&folder.to_open(folder.pieces.first().map(PathBuf::as_path))),
            Err(error) => self.notices.complain(&error.into()),
        }
    }

    /// Tells of a file that could not even be taken.
    pub fn refuse(&mut self, error: &anyhow::Error) {
        self.notices.complain_too(error);
    }

    /// Takes the files that the page's picker was opened for.
    pub fn take_picked(&mut self, paths: &[PathBuf]) {
        self.take_for(self.picking, paths);
    }

    pub(super) fn take_for(&mut self, purpose: Purpose, paths: &[PathBuf]) {
        let is_side_file = |path: &&PathBuf| paths.len() > 1 && FileKind::of(path) != Some(FileKind::Model);
        self.notices.dismiss();
        match purpose {
            Purpose::Add => self.steps.extend(paths.iter().filter(|path| !is_side_file(path)).cloned().map(Step::Add)),
            Purpose::Prices => {
                let list = paths.iter().find(|path| FileKind::of(path) == Some(FileKind::PriceList)).or(paths.first());
                self.steps.extend(list.map(|path| Step::Open(Arrival::PriceList(path.clone()))));
            }
            _ => self.take(paths),
        }
    }

    pub(super) fn take_with(&mut self, paths: &[PathBuf], chosen: &Overrides) {
        let are_side_files = host::IS_BROWSER && paths.iter().all(|path| Purpose::is_side_file(path));
        if let Some(first) = paths.first().filter(|_| are_side_files && self.inbox.waiting().is_none()) {
            // The loader finds a file that was missing. A changed one comes with a new version of its model.
            let model = first.with_file_name(name_of(&self.choices.input));
            self.steps.extend(self.choices.has_version_of(&model).then_some(Step::Renew(model)));
            self.inbox.note(paths);
            self.notices.report(Ok(Some(format!("{} is kept for any file that names it", name_of(first)))));
        } else if !paths.is_empty() {
            self.notices.dismiss();
            self.prompt.take_if(|prompt| prompt.purpose.opens());
            let mut arrivals = self.inbox.take(paths, &self.choices.input, chosen);
            // A model may come after the order that has found it already, and must not then replace that order.
            arrivals.retain(|arrival| match arrival {
                Arrival::Models(first, others) => !others.iter().chain([first]).all(|path| self.choices.has_open(path)),
                _ => true,
            });
            self.steps.extend(arrivals.into_iter().map(|arrival| match arrival {
                Arrival::Models(path, others) if others.is_empty() && self.choices.has_version_of(&path) => {
                    Step::Renew(path)
                }
                arrival => Step::Open(arrival),
            }));
        }
    }

    /// The step whose turn it is. Each waits until the one before is on screen, so that a bad file costs only itself.
    pub(super) fn next_step(&self) -> Option<&Step> {
        let is_idle = self.second_tries.is_none() && self.loader.shown.is_some();
        self.steps.front().filter(|step| is_idle || matches!(step, Step::Quit))
    }

    /// Tells why the loader has refused the choices and, if they were a step's, goes on with what is left of that step.
    pub(super) fn try_again(&mut self, error: &anyhow::Error) {
        let Some(mut tries) = self.second_tries.take() else { return self.notices.complain(error) };
        self.notices.complain_too(error);
        let is_unreadable = |error: &Error| [ErrorKind::BadFile, ErrorKind::TooLarge].contains(&error.kind());
        tries.retain(|step| !(matches!(step, Step::Open(_)) && error.downcast_ref().is_some_and(is_unreadable)));
        if let [Step::FirstGood(models)] = &tries[..] {
            self.steps.retain(|step| !matches!(step, Step::Add(model) if models.contains(model)));
        }
        tries.into_iter().rev().for_each(|step| self.steps.push_front(step));
    }

    /// Takes the steps in turn, until one must wait for the user, the loader or a save.
    pub(super) fn take_steps(&mut self, context: &egui::Context) {
        while let Some(step) = self.next_step().filter(|_| self.prompt.is_none()) {
            if let Step::Choose(folder) = step {
                let Some(chosen) = questions::about_pieces(context, &folder.pieces) else { return };
                let paths = chosen.map(|number| folder.to_open(Some(&folder.pieces[number]))).unwrap_or_default();
                self.steps.pop_front();
                self.take(&paths);
                return context.request_repaint();
            }
            let has_changes = self.document.has_changes(&self.choices);
            let reply = match (step, self.loader.saving.as_ref().filter(|save| !save.is_cancelled)) {
                (Step::Quit, Some(save)) => match questions::about_save(context, save) {
                    // Any unsaved changes are asked about next.
                    Some(Reply::GoOn) => return self.act(Action::CancelSaving, context),
                    reply => reply,
                },
                (Step::Quit, None) if has_changes => questions::about_changes(context, "quit"),
                (Step::Open(Arrival::Models(first, _)), _) if has_changes => {
                    questions::about_changes(context, &format!("open {}", name_of(first)))
                }
                (Step::Open(Arrival::Order(order)), _) if has_changes => {
                    let name = order.value.file.as_deref().map_or("another".into(), name_of);
                    questions::about_changes(context, &format!("open {name}"))
                }
                _ => Some(Reply::GoOn),
            };
            match reply {
                None => return,
                Some(Reply::Mend) => self.act(Action::Ask(Purpose::Order), context),
                Some(Reply::Cancel) => self.steps.clear(),
                Some(Reply::GoOn) => {
                    let Some(step) = self.steps.pop_front() else { return };
                    self.second_tries = Some(second_tries(&step, &self.choices.input));
                    self.perform(step, context).err().iter().for_each(|error| self.notices.complain_too(error));
                }
            }
            context.request_repaint();
        }
    }

    fn perform(&mut self, step: Step, context: &egui::Context) -> Result<()> {
        match step {
            Step::Quit => self.is_closing = true,
            Step::Choose(_) => {}
            Step::FirstGood(mut models) => {
                self.open(Arrival::Models(models.remove(0), Vec::new()), context)?;
                models.into_iter().rev().for_each(|model| self.steps.push_front(Step::Add(model)));
            }
            Step::Add(path) => self.choices.settings.reading.add.push(as_text(&path)?),
            Step::Renew(path) => {
                let had_changes = self.document.has_changes(&self.choices);
                self.choices.renew(&as_text(&path)?);
                if !had_changes {
                    self.document.open(&self.choices, None);
                }
            }
            Step::Open(arrival) | Step::Retry(arrival) => self.open(arrival, context)?,
        }
        Ok(())
    }

    fn open(&mut self, arrival: Arrival, context: &egui::Context) -> Result<()> {
        let settings = &mut self.choices.settings;
        match arrival {
            Arrival::Refused(error) => return Err(error.into()),
            Arrival::Surroundings(order) => {
                let Order { file, settings: own, .. } = *order;
                (settings.light.env, settings.light.metal_env) = (own.light.env, own.light.metal_env);
                settings.backdrop.backdrop = own.backdrop.backdrop;
                if !self.document.has_changes(&self.choices) {
                    self.document.open(&self.choices, file);
                }
            }
            Arrival::Environment(path) => settings.light.env = as_text(&path)?,
            Arrival::PriceList(path) => {
                Estimate::check_prices(&path)?;
                settings.sale.prices = Some(as_text(&path)?);
                host::remember_prices(Some(&path));
            }
            Arrival::Models(first, others) => {
                let added = others.iter().map(|path| as_text(path)).collect::<Result<_>>()?;
                self.choices.open_model(first, added);
                self.document.open(&self.choices, None);
                self.notices.warnings.clear();
            }
            Arrival::Order(order) => {
                let Noted { value: order, notes } = *order;
                let file = order.file.clone();
                self.choices.open_order(order, context);
                self.document.open(&self.choices, file);
                self.notices.warnings = notes;
            }
        }
        Ok(())
    }

    pub(super) fn show_waiting_order(&mut self, context: &egui::Context, picture: egui::Rect) {
        let Some(reply) =
            self.inbox.waiting().and_then(|order| questions::about_missing_files(context, picture, order))
        else {
            return;
        };
        match reply {
            Reply::Mend => self.act(Action::Ask(Purpose::Open), context),
            Reply::GoOn => self.steps.extend(self.inbox.open_anyway(&self.choices.input).map(Step::Open)),
            Reply::Cancel => self.inbox.give_up(),
        }
        context.request_repaint();
    }
}

/// What is still worth trying if the loader refuses a step.
fn second_tries(step: &Step, open: &Path) -> Vec<Step> {
    match step {
        // The choices may not suit the new version.
        Step::Renew(model) if files::are_versions(open, model) => {
            vec![Step::Open(Arrival::Models(model.clone(), vec![]))]
        }
        Step::Open(Arrival::Models(first, others)) if !others.is_empty() => {
            vec![Step::FirstGood([std::slice::from_ref(first), others].concat())]
        }
        Step::FirstGood(models) if models.len() > 1 => vec![Step::FirstGood(models[1..].into())],
        Step::Open(Arrival::Order(order)) => {
            let mut plain = order.clone();
            plain.value.file = None;
            plain.value.settings.forget_surroundings(|name| files::is_file(name.as_ref()));
            Vec::from_iter((plain.value.settings != order.value.settings).then(|| Step::Retry(Arrival::Order(plain))))
        }
        _ => Vec::new(),
    }
}

fn as_text(path: &Path) -> Result<String> {
    Ok(path.to_str().with_context(|| format!("the name of {} is not Unicode", path.display()))?.into())
}
