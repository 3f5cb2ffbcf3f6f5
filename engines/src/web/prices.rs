//! The price of everything that a page offers, as the quote gives it. `prices.js` reads it.
//!
//! A quote's lines are rounded one by one, and the metal's do not depend on the gems. So a build's sum is an amount for
//! its metals plus one for its gems. The first is counted from one metal's, so the amounts tell no more than the totals.

use super::{
    builds::Scenes,
    offers::{Picks, Row, Swatch},
    pack::Bundle,
};
use anyhow::Result;
use gemcube_core::{
    Settings,
    internal::{SceneInternals, SettingsInternals},
};
use gemcube_measure::{
    price::{Charge, Price, PriceList, Till},
    quote::{Quote, Weighings},
};
use gemcube_read::engraving::MAX_LETTERS;
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

pub struct Prices<'a> {
    list: PriceList,
    rows: &'a [Row],
    /// By variant, and then by build.
    tables: Value,
    /// The charge for a text of 1, 2, 3… letters.
    engraving: Vec<Option<i64>>,
    notes: BTreeSet<String>,
}

fn is_live(kind: &'static str) -> impl Fn(&Row, &Swatch) -> bool {
    move |row, swatch| row.kind == kind && !swatch.remakes
}

/// The sum of some lines, in the currency's smallest unit.
fn sum(price: &Price, is_meant: impl Fn(Charge) -> bool) -> Option<i64> {
    let lines = price.lines.iter().filter(|line| is_meant(line.charge));
    lines.map(|line| Some(line.amount.as_ref()?.in_minor_units())).sum()
}

impl<'a> Prices<'a> {
    pub fn new(list: PriceList, rows: &'a [Row]) -> Self {
        Self { list, rows, tables: json!({}), engraving: Vec::new(), notes: BTreeSet::new() }
    }

    /// How many quotes each build takes.
    pub fn quotes_per_build(rows: &[Row]) -> usize {
        Picks::count(rows, is_live("metal")).saturating_add(Picks::count(rows, is_live("gem")))
    }

    /// Prices one build in every metal and gem. `settings` are those of its variant, before any pick.
    pub fn add(&mut self, (variant, build): (&str, &Picks), scenes: &Scenes, settings: &Settings) -> Result<()> {
        let weighings = [Weighings::default(), Weighings::default()];
        let mut table = |kind, is_meant: fn(Charge) -> bool| -> Result<Vec<_>> {
            let priced = |picks: Picks| {
                let settings = picks.or(build).with_shown_metals(self.rows).applied(self.rows, settings)?;
                let is_parted = settings.recipe().parts_head_from_band;
                let scene = if is_parted { &scenes.parted } else { &scenes.whole };
                let mut quote = Quote::after(&weighings[usize::from(is_parted)], scene.model(), &settings.materials);
                settings.reading.ring_size.iter().for_each(|ordered| quote.check_size(ordered));
                let price = Price::of(&quote, &settings, &self.list);
                let amount = sum(&price, is_meant)
                    .filter(|_| !price.lines.is_empty() && !picks.or(build).is_beyond_settings(self.rows));
                let doubts = quote.doubts.clone();
                self.notes.extend(price.notes);
                if self.engraving.is_empty() {
                    self.engraving = engraving(quote, settings, &self.list);
                }
                Ok((picks.key(), amount, doubts))
            };
            Picks::all(self.rows, is_live(kind))
                .into_iter()
                .filter(|picks| !picks.shares_a_row_with(build))
                .map(priced)
                .collect()
        };
        let metals = table("metal", |charge| charge == Charge::Metal)?;
        let gems = table("gem", |charge| charge != Charge::Metal)?;
        let first = metals.iter().find_map(|own| own.1).unwrap_or_default();
        let written = |table: Vec<(String, Option<i64>, _)>, shift: i64| -> Map<_, _> {
            let entry = |amount: Option<i64>, doubts| json!({ "amount": amount.map(|own| own.saturating_add(shift)), "doubts": doubts });
            table.into_iter().map(|(key, amount, doubts)| (key, entry(amount, doubts))).collect()
        };
        self.tables[variant][build.key()] = json!({ "metal": written(metals, -first), "gem": written(gems, first) });
        Ok(())
    }

    /// The file's bytes, and what the shop should check.
    pub fn finish(self, offers_engraving: bool) -> Result<(Vec<u8>, BTreeSet<String>)> {
        let Self { list, tables, mut engraving, mut notes, .. } = self;
        engraving.retain(|_| offers_engraving);
        if engraving.contains(&None) {
            notes.insert("an engraved ring has no price, since the price list has no `engraving`".into());
        }
        let contents = json!({ "till": Till::of(&list), "tables": tables, "engraving": engraving });
        Ok((Bundle::default().finish(&contents)?, notes))
    }
}

fn engraving(mut quote: Quote, mut settings: Settings, list: &PriceList) -> Vec<Option<i64>> {
    quote.is_engraved = true;
    let charge = |letters: usize| {
        settings.reading.engrave = Some("a".repeat(letters));
        sum(&Price::of(&quote, &settings, list), |charge| charge == Charge::Engraving)
    };
    (1..=MAX_LETTERS).map(charge).collect()
}
