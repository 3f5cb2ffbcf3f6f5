//! The prompt's answers: saving the order, a picture, a film, the quote or a bake.

use super::App;
use crate::{
    document::{Document, name_of},
    host,
    prompt::{Answer, Prompt, Purpose},
};
use anyhow::Result;
use gemcube_operations::{
    SaveOrder, files,
    live::{Product, Saving},
};
use std::path::{Path, PathBuf};

impl App {
    /// Runs the prompt, if there is one. The prompt stays open if its file name cannot be saved to.
    pub(super) fn ask(&mut self, context: &egui::Context) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let outcome = match prompt.show(context, &self.loader.reporter) {
            None => return self.prompt = Some(prompt),
            Some(Answer::Cancel) => Ok(()),
            Some(Answer::Go(path)) if prompt.purpose.opens() => {
                self.take_for(prompt.purpose, &[path]);
                Ok(())
            }
            Some(Answer::Go(path)) => self.save(&prompt, path),
        };
        if let Err(error) = outcome {
            prompt.problem = Some(format!("{error:#}"));
            self.prompt = Some(prompt);
        }
        context.request_repaint();
    }

    fn save(&mut self, prompt: &Prompt, path: PathBuf) -> Result<()> {
        files::require_extension(&path, &prompt.purpose.extensions())?;
        self.notices.dismiss();
        let mut settings = self.choices.settings.clone();
        let product = match prompt.purpose {
            Purpose::Picture => Product::Picture,
            Purpose::Film => Product::Film(prompt.turntable()),
            Purpose::Quote => Product::Quote(prompt.pages),
            Purpose::Listing => Product::Listing,
            Purpose::Page => Product::Page(prompt.page.clone()),
            Purpose::Bake => return self.loader.save_bake(&self.choices, path),
            _ => return self.save_order(path),
        };
        settings.sampling.size = prompt.size()?;
        self.loader.save(&self.choices, Saving::new(product, path, settings)?)
    }

    fn save_order(&mut self, path: PathBuf) -> Result<()> {
        // A download has no folder, so the order names its files as if it lay beside the model.
        let beside_model = || self.choices.input.with_file_name(name_of(&path));
        let place = if host::IS_BROWSER { beside_model() } else { path.clone() };
        let piece = (self.choices.input.as_path(), self.loader.check_output(&self.choices, &path)?);
        host::save(&path, SaveOrder::text(&place, piece, &self.choices.settings)?.as_bytes())?;
        host::remember(&path);
        self.notices.warnings.clear();
        self.notices.report(Ok(saved(&path)));
        self.document = Document::new(&self.choices, Some(path));
        Ok(())
    }

    pub(super) fn hear_of_save(&mut self, outcome: Result<PathBuf>) {
        match outcome {
            Ok(path) => self.notices.report(Ok(saved(&path))),
            Err(error) => {
                // A window that was waiting to quit stays, so that the error can be read.
                self.steps.clear();
                self.notices.complain(&error);
            }
        }
    }
}

fn saved(path: &Path) -> Option<String> {
    Some(format!("Saved {}", path.display()))
}
