//! The running weight and price: the quote's own figures, in a few words.

use super::shown_carats;
use crate::{Error, Price, Quote, Settings, Subject};
use gemcube_core::internal::public;
use gemcube_measure::price::PriceList;
use gemcube_model::ErrorKind::BadFile;
use std::path::Path;

/// What a jeweller reads out while the customer chooses.
#[derive(Clone, Debug, Default)]
pub struct Estimate {
    /// The grams of each metal, and the carats.
    pub weights: Vec<String>,
    /// The total, if there is a price list.
    pub price: Option<String>,
    /// Why the weights or the price are unsure, in a customer's words.
    pub caveats: Vec<String>,
    /// What the shop should mend or check.
    pub notes: Vec<String>,
    /// The first piece's bore, if it is a ring of a known scale.
    pub ring_diameter_mm: Option<f64>,
}

impl Estimate {
    /// Only those settings that an estimate depends on. While they are equal, an estimate holds.
    pub fn basis(settings: &Settings) -> Settings {
        let mut basis = Settings::default().with_piece_of(settings);
        basis.sale = Default::default();
        basis.sale.prices.clone_from(&settings.sale.prices);
        basis
    }

    /// Weighs and prices a piece, which takes seconds for a large one. A price list that cannot be read costs only the
    /// price, and any failure becomes a caveat.
    pub fn of(subject: &Subject, settings: &Settings) -> Self {
        let mut settings = settings.clone();
        let bad_list = settings.sale.prices.as_ref().and_then(|list| Self::check_prices(list.as_ref()).err());
        settings.sale.prices.take_if(|_| bad_list.is_some());
        let (mut estimate, failure) = match crate::quote(subject, &settings) {
            Ok(quote) => (Self::of_quote(quote.value), None),
            Err(error) => (Self::default(), Some(error)),
        };
        estimate.caveats.splice(..0, failure.or(bad_list).map(|error| error.to_string()));
        estimate
    }

    fn of_quote(quote: Quote) -> Self {
        let grams = quote.chosen_metals.iter().filter(|row| row.volume_mm3 > 0.0);
        let grams = grams.filter_map(|row| Some(format!("{:.2} g {}", row.grams?, row.metal.replace('-', " "))));
        let has_carats = quote.total_carats > 0.0 && !quote.is_assumed;
        let carats = has_carats.then(|| format!("{} ct", shown_carats(quote.total_carats)));
        let doubts = || quote.doubts.iter().map(|&doubt| doubt.into()).collect();
        Self {
            weights: grams.chain(carats).collect(),
            price: quote.price.as_ref().map(Price::headline),
            caveats: quote.price.as_ref().map_or_else(doubts, |price| price.caveats.clone()),
            notes: quote.price.iter().flat_map(|price| &price.notes).chain(&quote.caveats).cloned().collect(),
            ring_diameter_mm: quote.ring_inner_diameter_mm.filter(|_| !quote.is_assumed),
        }
    }

    /// Refuses a file that is not a sound price list.
    pub fn check_prices(list: &Path) -> Result<(), Error> {
        public(BadFile, || PriceList::read(list).map(drop))
    }
}

#[test]
fn a_price_list_that_has_gone_costs_only_the_price() {
    let (ring, settings) = (Subject::open("ring").unwrap(), Settings::default().with("prices", "gone.toml").unwrap());
    let Estimate { weights, price, caveats, .. } = Estimate::of(&ring, &settings);
    assert!(
        weights[0].contains(" g ") && price.is_none() && caveats[0].contains("gone.toml"),
        "{weights:?} {caveats:?}"
    );
}
