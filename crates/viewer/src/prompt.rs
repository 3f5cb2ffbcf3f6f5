//! The prompt for a file's name. The name can also be typed, since not every desktop has a file dialog.

use crate::{
    choices::{BAKES, Choices, ENVIRONMENTS, PICTURES, PRESETS},
    host,
    loader::{Report, Reporter},
};
use egui::{Key, TextEdit, Ui, text::CCursor, text::CCursorRange};
use gemcube_operations::Subject;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Preset,
    Picture,
    Bake,
}

pub enum Answer {
    Go(PathBuf),
    Cancel,
}

pub struct Prompt {
    pub purpose: Purpose,
    /// The picture's size, as typed.
    pub size: String,
    pub problem: Option<String>,
    name: String,
    /// The existing file that the user has agreed, or is being asked, to replace.
    replaces: Option<PathBuf>,
    /// The path from the system's dialog or the recent list. It is kept apart from `name`, since it need not be
    /// Unicode.
    chosen: Option<PathBuf>,
    recent: Vec<PathBuf>,
    is_new: bool,
    is_browsing: bool,
}

impl Prompt {
    pub fn new(purpose: Purpose, Choices { input, settings, .. }: &Choices) -> Self {
        let stem = input.file_stem().unwrap_or_default().to_string_lossy();
        let name = match purpose {
            Purpose::Open => String::new(),
            Purpose::Preset => format!("{stem}-look.json"),
            Purpose::Picture => format!("{stem}.png"),
            Purpose::Bake => format!("{stem}.ktx2"),
        };
        let size = settings.sampling.size.to_string();
        let recent = if purpose == Purpose::Open { host::recent_files() } else { Vec::new() };
        Self {
            purpose,
            size,
            recent,
            problem: None,
            name,
            replaces: None,
            chosen: None,
            is_new: true,
            is_browsing: false,
        }
    }

    /// Takes the answer of the system's dialog, which has already asked about replacing an existing file.
    pub fn browsed(&mut self, path: Option<PathBuf>) {
        if std::mem::take(&mut self.is_browsing) {
            path.iter().for_each(|path| self.name = path.display().to_string());
            self.problem = path.is_none().then(|| "No file was chosen. You can type its name.".into());
            (self.replaces, self.chosen) = (path.clone(), path);
        }
    }

    pub fn show(&mut self, context: &egui::Context, reporter: &Reporter) -> Option<Answer> {
        let modal = egui::Modal::new(egui::Id::unique("prompt")).show(context, |ui| self.contents(ui, reporter));
        if modal.should_close() { Some(Answer::Cancel) } else { modal.inner }
    }

    fn contents(&mut self, ui: &mut Ui, reporter: &Reporter) -> Option<Answer> {
        let (title, hint, verb) = match self.purpose {
            Purpose::Open => ("Open", "A model, design, environment, preset or cut", "Open"),
            Purpose::Preset => ("Save a preset", "A .json file", "Save"),
            Purpose::Picture => ("Save a picture", "A .png, .jpg, .webp, .tif or .exr file", "Save"),
            Purpose::Bake => ("Save the stone's bake", "A .ktx2 file", "Save"),
        };
        ui.set_width(380f32.min(ui.ctx().content_rect().width() - 40.0).max(120.0));
        ui.heading(title);
        ui.horizontal(|ui| {
            let id = egui::Id::unique("file name");
            let field = TextEdit::singleline(&mut self.name).id(id).hint_text(hint);
            let field = ui.add(field.desired_width(ui.available_width() - 84.0));
            if field.has_focus() && std::mem::take(&mut self.is_new) && !field.changed() {
                // Select the offered name, so that typing replaces it.
                let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
                state
                    .cursor
                    .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()))));
                state.store(ui.ctx(), id);
                ui.ctx().request_repaint();
            } else if self.is_new || ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if !host::IS_BROWSER && ui.add_enabled(!self.is_browsing, egui::Button::new("Browse…")).clicked() {
                self.is_browsing = true;
                browse(self.purpose, &self.name, reporter);
            }
        });
        if self.purpose == Purpose::Picture {
            ui.horizontal(|ui| {
                ui.label("Size");
                ui.add(TextEdit::singleline(&mut self.size).desired_width(110.0));
            });
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(ui.visuals().warn_fg_color, problem);
        }
        let (go, cancel) = ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
        if !self.recent.is_empty() {
            ui.separator();
        }
        for path in &self.recent {
            let button =
                egui::Button::new(path.file_name().unwrap_or_default().to_string_lossy()).frame(false).truncate();
            if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
                self.chosen = Some(path.clone());
            }
        }
        let entered = !self.is_browsing && ui.input(|input| input.key_pressed(Key::Enter));
        let typed = ((go || entered) && !self.name.is_empty()).then(|| PathBuf::from(&self.name));
        if cancel { Some(Answer::Cancel) } else { self.chosen.take().or(typed).and_then(|path| self.confirm(path)) }
    }

    fn confirm(&mut self, mut path: PathBuf) -> Option<Answer> {
        // In `ring v1.2`, the 2 is not an extension.
        let extension = gemcube_operations::files::extension(&path);
        let has_extension = (3..=4).contains(&extension.len()) && extension.starts_with(char::is_alphabetic);
        if self.purpose != Purpose::Open && !has_extension {
            path.add_extension(self.purpose.files().1[0]);
            self.name = path.display().to_string();
        }
        if self.purpose != Purpose::Open
            && path.is_file()
            && self.replaces.replace(path.clone()).as_ref() != Some(&path)
        {
            self.problem = Some(format!("{} exists. Save again to replace it.", path.display()));
            return None;
        }
        Some(Answer::Go(path))
    }
}

impl Purpose {
    /// The dialog's name for this purpose's files, and their extensions with the usual one first.
    fn files(self) -> (&'static str, Vec<&'static str>) {
        match self {
            Self::Open => ("Models, environments and presets", opened_extensions()),
            Self::Preset => ("Presets", PRESETS.into()),
            Self::Picture => ("Pictures", PICTURES.into()),
            Self::Bake => ("Bakes", BAKES.into()),
        }
    }
}

pub fn opened_extensions() -> Vec<&'static str> {
    [&Subject::extensions(), ENVIRONMENTS, PRESETS].concat()
}

/// Opens the system's dialog.
pub fn browse(purpose: Purpose, name: &str, reporter: &Reporter) {
    let ((kind, extensions), reporter) = (purpose.files(), reporter.clone());
    let name = (purpose != Purpose::Open).then(|| Path::new(name).file_name().unwrap_or_default().to_string_lossy());
    host::browse(kind, &extensions, name.as_deref(), move |path| reporter.send(Report::Browsed(path)));
}
