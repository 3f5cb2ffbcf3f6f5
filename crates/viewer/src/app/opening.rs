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
    Noted, Overrides,
    live::{Arrival, Estimate, FileKind},
};
use std::path::{Path, PathBuf};

pub enum Step {
    Open(Arrival),
    /// Brings a model in beside the open one.
    Add(PathBuf),
    Quit,
}

impl App {
    /// Opens files that have come together: models, orders, environments and price lists.
    pub fn take(&mut self, paths: &[PathBuf]) {
        self.take_with(paths, &Overrides::default());
    }

    /// Takes the files that the page's picker was opened for.
    pub fn take_picked(&mut self, paths: &[PathBuf]) {
        self.take_for(self.picking, paths);
    }

    pub(super) fn take_for(&mut self, purpose: Purpose, paths: &[PathBuf]) {
        let is_side_file = |path: &&PathBuf| paths.len() > 1 && FileKind::of(path) != Some(FileKind::Model);
        match purpose {
            Purpose::Add => self.steps.extend(paths.iter().filter(|path| !is_side_file(path)).cloned().map(Step::Add)),
            Purpose::Prices => {
                self.steps.extend(paths.first().map(|path| Step::Open(Arrival::PriceList(path.clone()))))
            }
            _ => self.take(paths),
        }
    }

    pub(super) fn take_with(&mut self, paths: &[PathBuf], chosen: &Overrides) {
        if !paths.is_empty() {
            self.notices.dismiss();
            self.prompt.take_if(|prompt| prompt.purpose.opens());
            let mut arrivals = self.inbox.take(paths, &self.choices.input, chosen);
            // A model may come after the order that has found it already, and must not then replace that order.
            arrivals.retain(|arrival| match arrival {
                Arrival::Models(first, others) => !others.iter().chain([first]).all(|path| self.choices.has_open(path)),
                _ => true,
            });
            self.steps.extend(arrivals.into_iter().map(Step::Open));
        }
    }

    /// Takes the steps in turn, until one must wait for the user or for a save.
    pub(super) fn take_steps(&mut self, context: &egui::Context) {
        while let Some(step) = self.steps.front().filter(|_| self.prompt.is_none()) {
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
                    let outcome = self.steps.pop_front().map_or(Ok(()), |step| self.perform(step, context));
                    outcome.err().iter().for_each(|error| self.notices.complain(error));
                }
            }
            context.request_repaint();
        }
    }

    fn perform(&mut self, step: Step, context: &egui::Context) -> Result<()> {
        let settings = &mut self.choices.settings;
        match step {
            Step::Quit => self.is_closing = true,
            Step::Add(path) => settings.reading.add.push(as_text(&path)?),
            Step::Open(Arrival::Refused(error)) => return Err(error.into()),
            Step::Open(Arrival::Environment(path)) => settings.light.env = as_text(&path)?,
            Step::Open(Arrival::PriceList(path)) => {
                Estimate::check_prices(&path)?;
                settings.sale.prices = Some(as_text(&path)?);
                host::remember_prices(Some(&path));
            }
            Step::Open(Arrival::Models(first, others)) => {
                let added = others.iter().map(|path| as_text(path)).collect::<Result<_>>()?;
                self.choices.open_model(first, added);
                self.document.open(&self.choices, None);
                self.notices.warnings.clear();
            }
            Step::Open(Arrival::Order(order)) => {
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

fn as_text(path: &Path) -> Result<String> {
    Ok(path.to_str().with_context(|| format!("the name of {} is not Unicode", path.display()))?.into())
}
