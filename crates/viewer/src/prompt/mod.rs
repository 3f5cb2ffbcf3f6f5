//! The prompt for a file's name. The name can also be typed, since not every desktop has a file dialog.

mod purpose;

pub use purpose::Purpose;

use crate::{choices::Choices, document::name_of, host, loader::Reporter, notices::spoken, panel};
use anyhow::{Result, anyhow};
use egui::{Key, TextEdit, Ui, text::CCursor, text::CCursorRange};
use gemcube_operations::{
    QuotePages, Settings, Turntable, files,
    live::{FileKind, Product, ShopPage},
    options::Size,
};
use std::path::{Path, PathBuf};

/// A film for a phone.
const FILM_SIZE: &str = "1080x1080";
/// All of an animation's frames are held in memory, of which a browser has little.
const ANIMATION_SIZE: &str = "480x480";
/// What shops advise, so that a buyer can zoom.
const LISTING_SIZE: &str = "2048x2048";
const FILM_SECONDS: u32 = 6;
const SWAY_DEGREES: u8 = 15;
const PAGES: [(&str, QuotePages); 3] =
    [("All pages", QuotePages::Both), ("For the customer", QuotePages::Customer), ("For the bench", QuotePages::Bench)];

pub enum Answer {
    Go(PathBuf),
    Cancel,
}

pub struct Prompt {
    pub purpose: Purpose,
    pub problem: Option<String>,
    name: String,
    /// The picture's size, as typed.
    size: String,
    seconds: u32,
    /// Whether a film sways from side to side, and does not go round.
    sways: bool,
    pub pages: QuotePages,
    pub page: ShopPage,
    has_prices: bool,
    /// The existing file that the user has agreed, or is being asked, to replace.
    replaces: Option<PathBuf>,
    /// The path from the system's dialog or the recent list. It is kept apart from `name`, since it need not be
    /// Unicode.
    chosen: Option<PathBuf>,
    recent: Vec<PathBuf>,
    is_new: bool,
    is_browsing: bool,
}

/// A path as it is offered for saving. A download has no folder.
fn as_offered(path: &Path) -> String {
    if host::IS_BROWSER { name_of(path) } else { path.display().to_string() }
}

fn film_size(extension: &str) -> String {
    if extension == "mp4" { FILM_SIZE } else { ANIMATION_SIZE }.into()
}

impl Prompt {
    /// A prompt that offers a name beside the `order`'s file, or else beside the model's.
    pub fn new(purpose: Purpose, Choices { input, settings, .. }: &Choices, order: Option<&Path>) -> Self {
        let named = |ending: &str| {
            let stem = order.unwrap_or(input).with_extension("");
            format!("{}{ending}.{}", as_offered(&stem), purpose.extensions()[0])
        };
        let own = order.filter(|_| purpose == Purpose::Order);
        let name = match purpose {
            _ if purpose.opens() => String::new(),
            Purpose::Order => own.map_or_else(|| named("-order"), as_offered),
            Purpose::Quote => named("-quote"),
            Purpose::Listing => named("-listing"),
            Purpose::Page => named("-page"),
            _ => named(""),
        };
        let is_offered = |path: &PathBuf| match purpose {
            Purpose::Add => FileKind::of(path) == Some(FileKind::Model),
            _ => purpose == Purpose::Open,
        };
        Self {
            purpose,
            problem: None,
            name,
            size: match purpose {
                Purpose::Film => film_size(purpose.extensions()[0]),
                Purpose::Listing => LISTING_SIZE.into(),
                // The page's picture is square, whatever the window's shape.
                Purpose::Page => Settings::default().sampling.size.to_string(),
                _ => settings.sampling.size.to_string(),
            },
            seconds: FILM_SECONDS,
            sways: false,
            pages: QuotePages::default(),
            page: ShopPage { offers_gems: true, offers_metals: true, ..ShopPage::default() },
            has_prices: settings.sale.prices.is_some(),
            replaces: own.map(PathBuf::from),
            chosen: None,
            recent: host::recent_files().into_iter().filter(is_offered).collect(),
            is_new: true,
            is_browsing: false,
        }
    }

    pub fn size(&self) -> Result<Size> {
        self.size.trim().parse().map_err(|cause: String| anyhow!(cause))
    }

    pub fn turntable(&self) -> Turntable {
        let mut turntable = Turntable::of(self.seconds * u32::from(Product::FRAMES_A_SECOND));
        turntable.rock = self.sways.then_some(SWAY_DEGREES);
        turntable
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
        let (title, kinds) = self.purpose.words();
        let (verb, hint) = match self.purpose {
            Purpose::Open => ("Open", "A model, order, price list, environment or cut".into()),
            _ if self.purpose.opens() => ("Open", format!("{kinds}: a file's name")),
            _ => ("Save", format!("A .{} file", self.purpose.extensions().join(", ."))),
        };
        ui.set_width(380f32.min(ui.ctx().content_rect().width() - 40.0).max(120.0));
        spoken(ui.heading(title));
        ui.horizontal(|ui| {
            let id = egui::Id::unique("file name");
            let field = TextEdit::singleline(&mut self.name).id(id).hint_text(hint);
            let width = ui.available_width() - if host::IS_BROWSER { 0.0 } else { 84.0 };
            let field = panel::named(ui.add(panel::sized(field, ui, width)), "File name");
            if panel::is_for_fingers(ui) {
                // The keyboard would cover the prompt, so it comes only when a field is tapped.
            } else if field.has_focus() && std::mem::take(&mut self.is_new) && !field.changed() {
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
                self.purpose.browse(self.name.as_ref(), reporter);
            }
        });
        if host::IS_BROWSER {
            ui.horizontal_wrapped(|ui| self.formats(ui));
        }
        match self.purpose {
            Purpose::Picture | Purpose::Film | Purpose::Listing => {
                _ = ui.horizontal_wrapped(|ui| self.picture_options(ui))
            }
            Purpose::Quote => {
                ui.horizontal_wrapped(|ui| {
                    PAGES.map(|(label, pages)| ui.selectable_value(&mut self.pages, pages, label))
                });
            }
            Purpose::Page => self.page_options(ui),
            _ => {}
        }
        if let Some(problem) = &self.problem {
            spoken(ui.colored_label(ui.visuals().warn_fg_color, problem));
        }
        let (go, cancel) = ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
        if !self.recent.is_empty() {
            ui.separator();
        }
        for path in &self.recent {
            let button = egui::Button::new(name_of(path)).frame(false).truncate();
            if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
                self.chosen = Some(path.clone());
            }
        }
        // Enter on a button is that button's own.
        let is_on_button = ui.memory(|memory| memory.focused().is_some()) && !ui.ctx().text_edit_focused();
        let entered =
            !(self.is_browsing || host::IS_BROWSER && is_on_button) && ui.input(|input| input.key_pressed(Key::Enter));
        let typed = ((go || entered) && !self.name.is_empty()).then(|| PathBuf::from(&self.name));
        if cancel { Some(Answer::Cancel) } else { self.chosen.take().or(typed).and_then(|path| self.confirm(path)) }
    }

    /// Buttons that change the name's extension, since a download has no dialog to list the formats.
    fn formats(&mut self, ui: &mut Ui) {
        let (all, now) = (self.purpose.extensions(), files::extension(self.name.as_ref()));
        let stem = if all.contains(&now.as_str()) { &self.name[..self.name.len() - now.len() - 1] } else { &self.name }
            .to_owned();
        let is_offered =
            |own: &&&str| all.len() > 1 && !["jpeg", "tiff"].contains(own) && self.purpose != Purpose::Order;
        for extension in all.iter().filter(is_offered).collect::<Vec<_>>() {
            if ui.selectable_label(now == *extension, extension.to_uppercase()).clicked() {
                self.name = format!("{stem}.{extension}");
                if self.purpose == Purpose::Film && self.size == film_size(&now) {
                    self.size = film_size(extension);
                }
            }
        }
    }

    fn page_options(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Title");
            ui.add(panel::sized(TextEdit::singleline(&mut self.page.title), ui, ui.available_width()));
        });
        ui.checkbox(&mut self.page.offers_gems, "Offer diamond, ruby, sapphire and emerald");
        ui.checkbox(&mut self.page.offers_metals, "Offer the golds and platinum");
        ui.checkbox(&mut self.page.offers_engraving, "Let the customer engrave the band");
        ui.add_enabled(self.has_prices, egui::Checkbox::new(&mut self.page.shows_prices, "Show the price"));
        ui.weak("Unzip it onto your site. Anyone who sees the page can download the piece's shape.");
    }

    fn picture_options(&mut self, ui: &mut Ui) {
        ui.label("Size");
        ui.add(panel::sized(TextEdit::singleline(&mut self.size), ui, 110.0));
        if self.purpose == Purpose::Film {
            let length = egui::DragValue::new(&mut self.seconds).range(1..=60).speed(0.05).suffix(" seconds");
            panel::named(ui.add(length), "Length");
            ui.selectable_value(&mut self.sways, false, "Turn");
            ui.selectable_value(&mut self.sways, true, "Sway").on_hover_text("Shows the stone's sparkle");
        }
    }

    fn confirm(&mut self, mut path: PathBuf) -> Option<Answer> {
        if self.purpose.opens() {
            return Some(Answer::Go(path));
        }
        // In `ring v1.2`, the 2 is not an extension.
        let (extension, known) = (files::extension(&path), self.purpose.extensions());
        let looks_like_one = (3..=4).contains(&extension.len()) && extension.starts_with(char::is_alphabetic);
        if !looks_like_one && !known.contains(&extension.as_str()) {
            path.add_extension(known[0]);
            self.name = path.display().to_string();
        }
        if path.is_file() && self.replaces.replace(path.clone()).as_ref() != Some(&path) {
            self.problem = Some(format!("{} exists. Save again to replace it.", path.display()));
            return None;
        }
        Some(Answer::Go(path))
    }
}
