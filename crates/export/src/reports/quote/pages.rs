//! A quote on A4: the customer's pages, and then the bench's.

use super::{bench, customer, heading::Heading};
use crate::reports::sheet::{A4, Sheet};
use anyhow::Result;
use gemcube_core::Settings;
use gemcube_measure::{
    price::{Price, PriceList},
    quote::{PieceRow, Quote},
};
use gemcube_model::{
    Scene,
    options::{Finish, PieceKind},
    wording::as_title,
};
use image::RgbaImage;
use std::{collections::HashSet, sync::Arc};

/// The sides of the customer's three pictures in pixels, which are twice as fine as the sheet's.
pub const PICTURE_SIDES: [u32; 3] = [920, 440, 440];

/// The pictures on the customer's page.
pub struct Artwork {
    pub logo: Option<Arc<RgbaImage>>,
    pub views: Vec<RgbaImage>,
}

pub struct Pages<'a> {
    /// The model's file, which only the bench is told.
    pub file_name: &'a str,
    pub sku: Option<&'a str>,
    pub quote: &'a Quote,
    /// The scene that was quoted.
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    /// What the bench should know.
    pub notes: &'a [String],
}

/// What both kinds of page tell of an order.
pub(super) struct Order<'a> {
    pub pages: &'a Pages<'a>,
    pub heading: Heading,
    /// The items in a customer's words. With no price list they have no amounts.
    pub price: &'a Price,
    /// The size, the finish and the engraving, each with its label.
    pub particulars: Vec<(&'static str, String)>,
}

impl Pages<'_> {
    /// The customer's pages are there if their `artwork` is given.
    pub fn sheet(&self, artwork: Option<&Artwork>, has_bench: bool) -> Result<Sheet> {
        let price =
            self.quote.price.clone().unwrap_or_else(|| Price::of(self.quote, self.settings, &PriceList::default()));
        let particulars = self.particulars();
        let heading = Heading::of(&self.settings.sale, &price, &format!("{particulars:?} {:?}", self.sku))?;
        let (order, mut sheet) = (Order { pages: self, heading, price: &price, particulars }, Sheet::new(A4, "white"));
        if let Some(artwork) = artwork {
            sheet = customer::pages(sheet, &order, artwork)?;
            has_bench.then(|| sheet.turn_page());
        }
        if has_bench { bench::pages(sheet, &order) } else { Ok(sheet) }
    }

    fn particulars(&self) -> Vec<(&'static str, String)> {
        let Settings { reading, materials, .. } = self.settings;
        let size = |piece: &PieceRow| match (&piece.ring_size, piece.ring_inner_diameter_mm) {
            (Some(size), _) => match reading.ring_size.as_ref().filter(|ordered| piece.is_of_size(ordered)) {
                Some(ordered) => ("Ring size", ordered.to_string()),
                None => ("Ring size", size.to_string()),
            },
            (None, Some(mm)) => ("Inner diameter", format!("{mm:.1} mm")),
            (None, None) => {
                let [width, height, depth] = piece.size_mm.to_array();
                ("Width, height and depth", format!("{width:.1} × {height:.1} × {depth:.1} mm"))
            }
        };
        // The box around a necklace tells only how its chain was laid.
        let has_size = |piece: &&PieceRow| {
            !self.quote.is_assumed && piece.metal_volume_mm3 > 0.0 && piece.kind != PieceKind::Necklace
        };
        let mut all: Vec<_> = self.quote.pieces.iter().filter(has_size).map(size).collect();
        let finishes = materials.finish.into_iter().chain(materials.part_finish.iter().map(|choice| choice.value));
        let finishes: Vec<String> =
            finishes.filter(|&own| own != Finish::Polished).map(|own| own.to_string()).collect();
        let in_part = if materials.part_finish.is_empty() { "" } else { ", in part" };
        all.extend(finishes.iter().map(|own| ("Finish", as_title(own) + in_part)));
        if let Some(text) = reading.engrave.as_ref().filter(|_| self.quote.is_engraved) {
            let height = reading.engrave_size.map_or(String::new(), |mm| format!(", {mm} mm high"));
            all.push(("Engraving", format!("“{text}”")));
            all.push(("Lettering", as_title(&reading.engrave_font.to_string()) + &height));
        }
        let mut seen = HashSet::new();
        all.retain(|own| seen.insert(own.clone()));
        all
    }
}
