//! What a file's name is asked for.

use crate::{
    host,
    loader::{Report, Reporter},
};
use gemcube_operations::live::{FileKind, Product};
use std::path::Path;

const BESIDE: &[&str] = &["zip", "bin", "mtl", "png", "jpg", "jpeg", "webp"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Add,
    Prices,
    Order,
    Picture,
    Film,
    Quote,
    Listing,
    Page,
    Bake,
}

impl Purpose {
    /// Whether the file is read, and not written.
    pub fn opens(self) -> bool {
        matches!(self, Self::Open | Self::Add | Self::Prices)
    }

    /// The prompt's title, and the dialog's name for this purpose's files.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open", "Models, orders, price lists and environments"),
            Self::Add => ("Add a piece", "Models"),
            Self::Prices => ("Choose the shop's price list", "Price lists"),
            Self::Order => ("Save the order", "Orders"),
            Self::Picture => ("Save a picture", "Pictures"),
            Self::Film => ("Save a film", "Films"),
            Self::Quote => ("Save the quote", "Quotes"),
            Self::Listing => ("Save the pictures for a listing", "Zips"),
            Self::Page => ("Save a page for the shop's site", "Zips"),
            Self::Bake => ("Save the stone's bake", "Bakes"),
        }
    }

    /// The extensions of this purpose's files, the usual one first.
    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Open => FileKind::ALL.into_iter().flat_map(FileKind::extensions).collect(),
            Self::Add => FileKind::Model.extensions(),
            Self::Prices => FileKind::PriceList.extensions(),
            Self::Order => FileKind::Order.extensions(),
            Self::Picture => Product::PICTURES.into(),
            Self::Film => Product::FILMS.iter().copied().filter(|&own| own != "mp4" || host::encodes_video()).collect(),
            Self::Listing | Self::Page => Product::FOLDERS.into(),
            Self::Quote => Product::QUOTES.into(),
            Self::Bake => vec!["ktx2"],
        }
    }

    /// The extensions that a page's picker offers too, since a page can read only what it is given.
    fn side_files(self) -> &'static [&'static str] {
        match self {
            Self::Open => BESIDE,
            Self::Add => &BESIDE[1..],
            _ => &BESIDE[3..],
        }
    }

    /// Whether a file is of a kind that only another file names.
    pub fn is_side_file(path: &Path) -> bool {
        Self::Add.side_files().contains(&gemcube_operations::files::extension(path).as_str())
    }

    /// Opens the system's dialog, which offers `name` for a file to save.
    pub fn browse(self, name: &Path, reporter: &Reporter) {
        let (reporter, name) = (reporter.clone(), (!self.opens()).then_some(name));
        let extensions = [&self.extensions()[..], if host::IS_BROWSER { self.side_files() } else { &[] }].concat();
        host::browse(self.words().1, &extensions, name, move |path| reporter.send(Report::Browsed(path)));
    }
}
