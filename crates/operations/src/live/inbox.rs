//! The files that are dropped or opened, in whichever order they come. An order waits here until its files have come.

use super::Order;
use crate::{Error, Noted, Overrides, Preset, Subject, files};
use std::path::{Path, PathBuf};

/// What a file opens as, which its extension tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as the manual names it")]
pub enum FileKind {
    Model,
    Order,
    Environment,
    PriceList,
}

impl FileKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Model, Self::Order, Self::Environment, Self::PriceList];

    /// The extensions of this kind's files, the usual one first.
    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Model => Subject::extensions(),
            Self::Order => Preset::EXTENSIONS.into(),
            Self::Environment => vec!["hdr", "exr", "ktx2"],
            Self::PriceList => vec!["toml"],
        }
    }

    /// A file's kind. A model's side file and a cut's name have none.
    pub fn of(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.extensions().contains(&files::extension(path).as_str()))
    }
}

/// Something that is ready to be opened.
pub enum Arrival {
    /// A model, and any that came with it, which are to be added to it.
    Models(PathBuf, Vec<PathBuf>),
    /// An order with all its files, or a preset that names no model, on the open piece. The notes are warnings.
    Order(Box<Noted<Order>>),
    /// An open order again, now that its environments and its backdrop have come. Only those are new.
    Surroundings(Box<Order>),
    /// A room to light the piece with.
    Environment(PathBuf),
    /// A shop's price list.
    PriceList(PathBuf),
    /// An order that cannot be read.
    Refused(Error),
}

/// An order that lacks a file.
#[derive(Clone)]
pub struct Waiting {
    /// The order's own file.
    pub file: PathBuf,
    /// Whether the piece has been opened meanwhile, since only an environment or a backdrop is missing.
    pub is_open: bool,
    preset: Preset,
    /// What was chosen over the order on the command line.
    chosen: Overrides,
}

impl Waiting {
    /// The files that have yet to come.
    pub fn missing(&self) -> Vec<&Path> {
        self.preset.missing()
    }

    /// Whether the model itself has yet to come.
    pub fn lacks_its_model(&self) -> bool {
        self.preset.model().is_some_and(|model| self.missing().contains(&model))
    }

    /// The order as it can be opened now, without the files that are missing.
    fn opened_without(mut self, open: &Path) -> Arrival {
        self.preset.forget_missing();
        self.opened(open, false)
    }

    /// The order on its own model or, if it has none, on the `open` one. Only an order that is `whole` stays its file's.
    fn opened(self, open: &Path, is_whole: bool) -> Arrival {
        let own = self.preset.model().filter(|_| !self.lacks_its_model()).map(PathBuf::from);
        let (file, model) = ((is_whole && own.is_some()).then_some(self.file), own.unwrap_or_else(|| open.into()));
        match self.chosen.over_order(self.preset, Some(&model), |_| {}) {
            Ok(Noted { value: settings, notes }) => {
                Arrival::Order(Noted::new(Order { file, model, settings }, notes).into())
            }
            Err(error) => Arrival::Refused(error),
        }
    }
}

/// Sorts the files that arrive.
#[derive(Default)]
pub struct Inbox {
    /// Every file so far, since an order may come after the files that it names.
    arrived: Vec<PathBuf>,
    waiting: Option<Waiting>,
}

impl Inbox {
    /// Takes files that have come together while a model is `open`, and returns what to open, in turn. An order among
    /// them is overridden by what is `chosen`.
    pub fn take(&mut self, paths: &[PathBuf], open: &Path, chosen: &Overrides) -> Vec<Arrival> {
        let (orders, mut others): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| Preset::is_order(path));
        let (mut refusals, mut arrivals) = (Vec::new(), Vec::new());
        self.arrived.retain(|path| path != open && !others.contains(path));
        self.arrived.extend([open.into()].into_iter().chain(others.clone()));
        for file in orders {
            match Preset::read(&file) {
                Ok(preset) => self.waiting = Some(Waiting { file, is_open: false, preset, chosen: chosen.clone() }),
                Err(error) => refusals.push(Arrival::Refused(error)),
            }
        }
        if let Some(Waiting { preset, .. }) = &mut self.waiting {
            let claimed: Vec<_> = self.arrived.iter().rev().filter(|path| preset.offer(path)).collect();
            others.retain(|path| !claimed.contains(&path));
        }

        // Beside a file of a known kind, one of no kind is a side file. Alone, it may be a cut's name.
        let unknown = paths.iter().all(|path| FileKind::of(path).is_none()).then_some(FileKind::Model);
        let of_kind = |kind| others.iter().filter(move |path| FileKind::of(path).or(unknown) == Some(kind)).cloned();
        let models: Vec<_> = of_kind(FileKind::Model).collect();
        self.waiting.take_if(|order| order.is_open && !models.is_empty());
        let is_a_look = self.waiting.as_ref().is_some_and(|order| order.preset.model().is_none());
        match (self.ready_order(models.first().map_or(open, PathBuf::as_path)), models.split_first()) {
            // A look and its models open as one, so that the look's camera is the first that is seen.
            (Some(Arrival::Order(mut look)), Some((_, others))) if is_a_look => {
                look.value.settings.reading.add.extend(others.iter().map(|path| path.to_string_lossy().into()));
                arrivals.push(Arrival::Order(look));
            }
            (order, models) => {
                arrivals.extend(models.map(|(first, others)| Arrival::Models(first.clone(), others.into())));
                arrivals.extend(order);
            }
        }
        arrivals.extend(of_kind(FileKind::Environment).map(Arrival::Environment));
        arrivals.extend(of_kind(FileKind::PriceList).map(Arrival::PriceList));
        arrivals.extend(refusals);
        arrivals
    }

    /// The waiting order, if its piece can now be made. It goes on waiting for a missing environment or backdrop.
    fn ready_order(&mut self, open: &Path) -> Option<Arrival> {
        if let Some(whole) = self.waiting.take_if(|order| order.missing().is_empty()) {
            return Some(match (whole.is_open, whole.opened(open, true)) {
                (true, Arrival::Order(order)) => Arrival::Surroundings(order.value.into()),
                (_, arrival) => arrival,
            });
        }
        let order = self.waiting.as_mut().filter(|order| !order.is_open && order.preset.has_its_piece())?;
        order.is_open = true;
        Some(order.clone().opened_without(open))
    }

    /// Notes files that are not to be opened, but that an order may name.
    pub fn note(&mut self, paths: &[PathBuf]) {
        self.arrived.extend_from_slice(paths);
    }

    /// The order that is waiting for a file, if one is.
    pub fn waiting(&self) -> Option<&Waiting> {
        self.waiting.as_ref()
    }

    /// Stops waiting, and gives the order without what is missing. The `open` model stands in for a missing one.
    pub fn open_anyway(&mut self, open: &Path) -> Option<Arrival> {
        self.waiting.take().filter(|order| !order.is_open).map(|order| order.opened_without(open))
    }

    /// Stops waiting, and drops the order.
    pub fn give_up(&mut self) {
        self.waiting = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;

    /// An order of a ring and a band, with a price list. Each file then moves to a folder of its own.
    fn scattered(folder: &Path) -> [PathBuf; 4] {
        let names = ["order.gemcube", "ring.stl", "band.stl", "prices.toml"];
        let [order, ring, band, prices] = names.map(|name| folder.join(name));
        [&ring, &band, &prices].iter().for_each(|path| std::fs::write(path, path.to_str().unwrap()).unwrap());
        let chosen = Overrides::default().with("add", [&band]).unwrap().with("prices", &prices).unwrap();
        let settings = chosen.with("part-gem", "3=ruby").unwrap().over(Settings::default()).unwrap();
        std::fs::write(&order, Preset::text(&settings, &order, &ring).unwrap()).unwrap();
        names.map(|name| {
            let moved = folder.join(format!("in/{name}/its/own")).join(name.replace("ring", "renamed"));
            std::fs::create_dir_all(moved.parent().unwrap()).unwrap();
            std::fs::rename(folder.join(name), &moved).unwrap();
            moved
        })
    }

    fn take(inbox: &mut Inbox, paths: &[PathBuf]) -> Vec<Arrival> {
        inbox.take(paths, "round".as_ref(), &Overrides::default())
    }

    #[test]
    fn an_order_opens_whole_in_whichever_order_its_files_arrive() {
        let folder = tempfile::tempdir().unwrap();
        let files = scattered(folder.path());
        let turns = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
        for turn_of in turns {
            let (mut inbox, mut opened, mut prices) = (Inbox::default(), None, None);
            for turn in 0..4 {
                let together: Vec<_> =
                    (0..4).filter(|&file| turn_of[file] == turn).map(|file| files[file].clone()).collect();
                for arrival in take(&mut inbox, &together) {
                    match arrival {
                        Arrival::Order(order) => {
                            (prices, opened) =
                                (order.value.settings.sale.prices.clone().map(PathBuf::from), Some(order));
                        }
                        Arrival::PriceList(path) => prices = Some(path),
                        _ => assert!(opened.is_none() && inbox.waiting().is_none(), "{turn_of:?}"),
                    }
                }
            }
            let Noted { value: Order { file, model, settings }, notes } = *opened.unwrap();
            let found = [file.unwrap(), model, settings.reading.add[0].clone().into(), prices.unwrap()];
            assert!(found == files && notes.is_empty() && settings.materials.part_gem.len() == 1, "{turn_of:?}");
        }
    }

    #[test]
    fn a_look_opens_with_its_models_and_its_camera_and_takes_its_environment_when_that_comes() {
        let folder = tempfile::tempdir().unwrap();
        let [look, ring, band, room] = ["look.json", "a.stl", "b.stl", "room.hdr"].map(|name| folder.path().join(name));
        let text = r#"{"version": 2, "settings": {"camera": {"eye": "1,2,3"}, "light": {"env": "room.hdr"}}}"#;
        std::fs::write(&look, text).unwrap();
        let mut inbox = Inbox::default();
        let [Arrival::Order(first)] = &take(&mut inbox, &[ring.clone(), look.clone(), band.clone()])[..] else {
            panic!()
        };
        let Order { model, settings, .. } = &first.value;
        assert_eq!((model, Path::new(&settings.reading.add[0])), (&ring, band.as_path()));
        assert!(settings.framing.eye.is_some() && settings.light.env == Settings::default().light.env);
        assert!(inbox.waiting().unwrap().is_open);

        std::fs::write(&room, "").unwrap();
        let [Arrival::Surroundings(whole)] = &take(&mut inbox, std::slice::from_ref(&room))[..] else { panic!() };
        assert!(Path::new(&whole.settings.light.env) == room && inbox.waiting().is_none());

        std::fs::remove_file(&room).unwrap();
        take(&mut inbox, &[ring, look]);
        assert!(inbox.waiting().is_some());
        assert!(matches!(take(&mut inbox, &[band])[..], [Arrival::Models(..)]) && inbox.waiting().is_none());
    }

    #[test]
    fn an_order_says_what_it_lacks_and_can_be_opened_without() {
        let folder = tempfile::tempdir().unwrap();
        let ([order, ring, ..], mut inbox) = (scattered(folder.path()), Inbox::default());
        assert!(take(&mut inbox, std::slice::from_ref(&order)).is_empty());
        let names =
            |order: &Waiting| Vec::from_iter(order.missing().iter().map(|path| path.file_name().unwrap().to_owned()));
        assert_eq!(names(inbox.waiting().unwrap()), ["ring.stl", "band.stl"]);
        let Some(Arrival::Order(on_another)) = inbox.open_anyway("round".as_ref()) else { panic!("it stays shut") };
        assert!(on_another.value.file.is_none() && on_another.notes[0].contains("another model"));

        take(&mut inbox, &[order, ring.clone()]);
        assert_eq!(names(inbox.waiting().unwrap()), ["band.stl"]);
        let Some(Arrival::Order(alone)) = inbox.open_anyway("round".as_ref()) else { panic!("it stays shut") };
        assert!(alone.value.model == ring && alone.value.settings.reading.add.is_empty());
    }
}
