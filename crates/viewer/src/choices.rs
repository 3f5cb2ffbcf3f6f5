//! All that the user has chosen. Keys, the panel and the mouse change these choices, and the loader follows them.

use gemcube_operations::{
    Settings, files,
    live::Order,
    options::{Size, Tracer, View},
};
use std::path::{Path, PathBuf};

pub const MAX_SHARE_OF_SCREEN: f32 = 0.9;

/// A window's size, cut down where the screen is too small for it. An order may come from a larger screen, and the price
/// at the window's foot must not go under a task bar.
pub fn within_screen(size: egui::Vec2, screen: egui::Vec2) -> egui::Vec2 {
    let side = |axis: usize| if size[axis] > screen[axis] { MAX_SHARE_OF_SCREEN * screen[axis] } else { size[axis] };
    egui::vec2(side(0), side(1))
}

/// What the picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Show {
    Picture,
    Wipe,
    Difference,
    Normals,
    Distances,
}

impl Show {
    pub fn has_two_tracers(self) -> bool {
        matches!(self, Self::Wipe | Self::Difference)
    }

    pub fn is_bake(self) -> bool {
        matches!(self, Self::Normals | Self::Distances)
    }
}

#[derive(Clone)]
pub struct Choices {
    pub input: PathBuf,
    pub settings: Settings,
    pub show: Show,
    /// The tracer that a wipe or a difference sets against the chosen one.
    pub other: Tracer,
    /// The selected part.
    pub part: Option<usize>,
    pub spins: bool,
    pub shows_ray: bool,
    /// The model that is being opened with a camera of its own, from an order. Any other model is framed anew.
    pub camera_for: Option<PathBuf>,
}

impl Choices {
    pub fn new(input: PathBuf, settings: Settings) -> Self {
        let (part, spins, shows_ray, camera_for) = Default::default();
        Self { input, settings, show: Show::Picture, other: Tracer::Sdf, part, spins, shows_ray, camera_for }
    }

    /// Whether the model at `path` is on show already, by itself or as an added piece.
    pub fn has_open(&self, path: &Path) -> bool {
        self.models().any(|own| files::is_same(own, path))
    }

    /// Whether `path` is another version of the model, or of an added piece.
    pub fn has_version_of(&self, path: &Path) -> bool {
        self.models().any(|own| files::are_versions(own, path))
    }

    /// Takes another version of the model or of an added piece, and keeps every choice.
    pub fn renew(&mut self, path: &str) {
        let is_earlier = |own: &Path| files::are_versions(own, path.as_ref());
        self.settings.reading.add.iter_mut().filter(|own| is_earlier(own.as_ref())).for_each(|own| *own = path.into());
        if is_earlier(&self.input) {
            self.input = path.into();
        }
    }

    fn models(&self) -> impl Iterator<Item = &Path> {
        let all = self.settings.reading.add.iter().map(Path::new).chain([self.input.as_path()]);
        all.filter(|_| !self.settings.has_own_scene())
    }

    /// Takes another model and any `added` ones, which the loader then reads. The look and the price list stay, but the
    /// parts, the proportions and the customer of one piece are not those of the next.
    pub fn open_model(&mut self, path: PathBuf, added: Vec<String>) {
        let settings = &mut self.settings;
        (self.input, self.camera_for) = (path, None);
        (settings.reading, settings.cut) = (Default::default(), settings.cut.grades_alone());
        settings.retain_choices(|_| false);
        settings.reading.add = added;
        settings.sale.prices = std::mem::take(&mut settings.sale).prices;
    }

    /// Takes an order's model and choices. The shop's price list stays, unless the order names its own.
    pub fn open_order(&mut self, Order { model, mut settings, .. }: Order, context: &egui::Context) {
        settings.sale.prices = settings.sale.prices.or(self.settings.sale.prices.take());
        self.ask_for_size(settings.sampling.size, context);
        self.use_preset(settings);
        (self.camera_for, self.part) = ((model != self.input).then(|| model.clone()), None);
        self.input = model;
    }

    pub fn use_preset(&mut self, preset: Settings) {
        let size = self.settings.sampling.size;
        (self.settings, self.spins) = (preset, false);
        self.settings.sampling.size = size;
    }

    /// Asks the window to resize for a picture of this size. The window decides the picture's size, and may give less.
    pub fn ask_for_size(&self, size: Size, context: &egui::Context) {
        let growth = (size.0.as_vec2() - self.settings.sampling.size.0.as_vec2()) / context.pixels_per_point();
        let wanted = context.viewport_rect().size() + egui::vec2(growth.x, growth.y);
        let screen = context.input(|input| input.viewport().monitor_size).unwrap_or(egui::Vec2::splat(4096.0));
        context.send_viewport_cmd(egui::ViewportCommand::InnerSize(within_screen(wanted, screen)));
    }

    pub fn look_from(&mut self, view: View) {
        let framing = &mut self.settings.framing;
        (framing.view, framing.azimuth, framing.elevation) = (vec![view], None, None);
        self.reset_camera();
    }

    pub fn reset_camera(&mut self) {
        self.settings.framing.forget_place();
        self.spins = false;
    }
}
