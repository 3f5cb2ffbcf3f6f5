//! An order's items, each in a customer's words and with what it costs the shop.

use super::{
    Charge, PriceList,
    list::{gem_key, metal_key},
    rate::{Graded, Rate},
    wording::{counted, grades, pieces_in_words, sizes_in_words, stones_in_words},
};
use crate::{
    appraisal::shown_carats,
    quote::{MetalRow, Quote, StoneRow},
};
use gemcube_core::Settings;
use gemcube_model::{
    options::{Clarity, ColourGrade, PieceKind},
    wording::{as_title, setting},
};
use rust_decimal::Decimal;
use std::collections::HashMap;

/// More grams or carats than this are a fault in the scale.
const MAX_QUANTITY: f64 = 1e7;
/// Stones below this length are melee.
const MAX_MELEE_MM: f64 = 3.5;
const NO_SCALE: &str = "the scale is only assumed";

pub struct Item {
    pub charge: Charge,
    pub description: String,
    pub detail: String,

    /// The cost, or why there is none.
    pub cost: Result<Cost, String>,
}

pub struct Cost {
    pub amount: Decimal,
    /// How the amount comes about, for the shop.
    pub working: String,
    /// The markup, if it is not the list's general one.
    pub markup: Option<Decimal>,
}

pub struct Costing<'a> {
    pub quote: &'a Quote,
    pub settings: &'a Settings,
    pub list: &'a PriceList,
}

impl Costing<'_> {
    pub fn items(&self) -> Vec<Item> {
        let metals = self.quote.chosen_metals.iter().filter(|row| row.volume_mm3 > 0.0).map(|row| self.metal(row));
        let stones = self.parcels().into_iter().map(|rows| self.stones(&rows));
        let labour = [self.setting(), self.resizing(), self.engraving()];
        metals.chain(stones).chain(self.making()).chain(labour.into_iter().flatten()).collect()
    }

    /// What the shop should check, though it has a price.
    pub fn notes(&self) -> Vec<String> {
        let (materials, mut notes) = (&self.settings.materials, Vec::new());
        for row in &self.quote.stone_list {
            let Ok(rate) = self.rate_of(row) else { continue };
            if let Some(colour) = row.colour {
                notes.push(format!("the {colour} {0} is priced as any other {0}", row.gem));
            }
            if rate.colour.is_some() && materials.colour_grade == ColourGrade::D {
                notes.push(format!(
                    "the {} is priced as colour D. For another, give {}",
                    row.gem,
                    setting("colour-grade")
                ));
            }
            if rate.clarity.is_some() && materials.clarity == Clarity::Fl {
                notes.push(format!(
                    "the {} is priced as flawless. For another grade, give {}",
                    row.gem,
                    setting("clarity")
                ));
            }
        }
        notes
    }

    /// A weight or a size exactly as the quote shows it, so that a price can be checked by hand.
    fn as_shown(&self, quantity: f64, shown: impl Fn(f64) -> String) -> Result<Decimal, String> {
        if self.quote.is_assumed {
            return Err(NO_SCALE.into());
        }
        let exact = Decimal::from_str_exact(&shown(quantity)).ok().filter(|_| (0.0..MAX_QUANTITY).contains(&quantity));
        exact.ok_or_else(|| format!("it is larger than any jewel: check {}", setting("units")))
    }

    fn metal(&self, row: &MetalRow) -> Item {
        let (metals, key) = (&self.list.metals, metal_key(&row.metal));
        let cost = || {
            let lack = if self.quote.is_assumed { NO_SCALE } else { "a metal of your own has no weight" };
            let grams = self.as_shown(row.grams.ok_or(lack)?, |grams| format!("{grams:.2}"))?;
            let per_gram = metals.per_gram.get(&key).ok_or_else(|| format!("the price list has no `{key}`"))?;
            Ok(Cost {
                amount: super::plus(grams, metals.casting_loss) * per_gram,
                working: format!("{grams} g + {}% loss, at {per_gram}", metals.casting_loss),
                markup: metals.markup,
            })
        };
        let description = match key.as_str() {
            "custom" => "Metal".into(),
            "silver" => "Sterling silver".into(),
            "rhodium" | "black-rhodium" => format!("18K white gold, plated with {}", key.replace('-', " ")),
            _ => as_title(&key),
        };
        let detail = row.grams.map(|grams| format!("{grams:.2} g")).unwrap_or_default();
        Item { charge: Charge::Metal, description, detail, cost: cost() }
    }

    /// The first of `rates` that is for a row's stones.
    fn first_rate<'a>(&self, rates: &'a [Rate], row: &StoneRow) -> Result<&'a Rate, String> {
        let stone = Graded {
            cut: &row.cut,
            carats: self.as_shown(row.carats, |carats| format!("{carats:.6}"))?,
            length_mm: self.as_shown(row.length_mm, |mm| format!("{mm:.4}"))?,
            colour: self.settings.materials.colour_grade,
            clarity: self.settings.materials.clarity,
        };
        rates.iter().find(|rate| rate.is_for(&stone)).ok_or_else(|| {
            let grade = format!("{}, {}", stone.colour, stone.clarity).to_uppercase();
            let size = format!("{} ct, {:.1} mm", shown_carats(row.carats), row.length_mm);
            format!("no row of the price list is for this {} ({}, {size}, {grade})", row.gem, row.cut)
        })
    }

    fn rate_of(&self, row: &StoneRow) -> Result<&Rate, String> {
        let key = gem_key(&row.gem);
        self.first_rate(self.list.stones.get(&key).ok_or_else(|| format!("the price list has no `{key}`"))?, row)
    }

    /// The cost of `count` stones that weigh `carats` in all.
    fn cost_at(&self, rate: &Rate, count: usize, carats: f64) -> Result<Cost, String> {
        let (quantity, unit) =
            if rate.is_per_carat { (self.as_shown(carats, shown_carats)?, " ct") } else { (count.into(), "") };
        Ok(Cost {
            amount: quantity * rate.cost,
            working: format!("{quantity}{unit} at {}", rate.cost),
            markup: rate.markup,
        })
    }

    pub fn grades(&self, row: &StoneRow) -> String {
        grades(row, self.settings, self.rate_of(row).ok())
    }

    /// The stone list, with melee of one gem, cut and rate together, as it is bought.
    fn parcels(&self) -> Vec<Vec<&StoneRow>> {
        let kind = |row: &StoneRow| {
            let rate = self.rate_of(row).ok().map(std::ptr::from_ref);
            (row.length_mm < MAX_MELEE_MM).then(|| (row.coloured_gem(), row.cut.clone(), rate))
        };
        let (mut parcels, mut places) = (Vec::<Vec<&StoneRow>>::new(), HashMap::new());
        for row in &self.quote.stone_list {
            let place = kind(row).map_or(parcels.len(), |kind| *places.entry(kind).or_insert(parcels.len()));
            parcels.resize(parcels.len().max(place + 1), Vec::new());
            parcels[place].push(row);
        }
        parcels
    }

    fn stones(&self, parcel: &[&StoneRow]) -> Item {
        let (first, count) = (parcel[0], parcel.iter().map(|row| row.count).sum());
        let (carats, in_all) =
            (parcel.iter().map(|row| row.total_carats()).sum(), if count > 1 { " in all" } else { "" });
        let size = (!self.quote.is_assumed).then(|| sizes_in_words(parcel));
        let weight =
            (!self.quote.is_assumed && !first.is_pearl).then(|| format!("{} ct{in_all}", shown_carats(carats)));
        let grades = Some(self.grades(first)).filter(|grades| !grades.is_empty());
        Item {
            charge: Charge::Stones,
            description: stones_in_words(first, count),
            detail: [size, weight, grades].into_iter().flatten().collect::<Vec<_>>().join(", "),
            cost: self.rate_of(first).and_then(|rate| self.cost_at(rate, count, carats)),
        }
    }

    /// Work that is charged `count` times, by the list's `key`.
    fn labour(&self, key: &str, each: Option<Decimal>, count: usize) -> Result<Cost, String> {
        let each = each.ok_or_else(|| format!("the price list has no {key}. If that is free, give it as 0"))?;
        let working = format!("{count} at {each}");
        Ok(Cost { amount: each * Decimal::from(count), working, markup: self.list.labour.markup })
    }

    fn making(&self) -> Vec<Item> {
        let item = |(kind, count): (PieceKind, usize)| {
            let each = self.list.labour.making.iter().find(|own| own.0.is_none_or(|own| own == kind));
            Item {
                charge: Charge::Making,
                description: "Making and finishing".into(),
                detail: pieces_in_words(kind, count),

                cost: self.labour(&format!("`making` for `{kind}`"), each.map(|own| own.1), count),
            }
        };
        self.quote.kinds(|piece| piece.metal_volume_mm3 > 0.0).into_iter().map(item).collect()
    }

    /// Setting, for all the stones that are not loose.
    fn setting(&self) -> Option<Item> {
        let is_set = |piece: usize| {
            let own = self.quote.pieces.get(piece).or(self.quote.pieces.first());
            own.is_some_and(|piece| piece.metal_volume_mm3 > 0.0)
        };
        let set = |row: &StoneRow| row.bodies.iter().filter(|body| is_set(body.1)).count();
        let rows: Vec<_> = self.quote.stone_list.iter().map(|row| (row, set(row))).filter(|own| own.1 > 0).collect();
        let rates = &self.list.labour.setting;
        let cost = || {
            if rates.is_empty() {
                return self.labour("`setting`", None, 0);
            }
            let costs = rows
                .iter()
                .map(|&(row, count)| self.cost_at(self.first_rate(rates, row)?, count, row.carats * count as f64));
            let costs = costs.collect::<Result<Vec<_>, String>>()?;
            Ok(Cost {
                amount: costs.iter().map(|cost| cost.amount).sum(),
                working: costs.into_iter().map(|cost| cost.working).collect::<Vec<_>>().join(", "),
                markup: self.list.labour.markup,
            })
        };
        let detail = counted(rows.iter().map(|own| own.1).sum(), "stone");
        (!rows.is_empty()).then(|| Item {
            charge: Charge::Setting,
            description: "Setting".into(),
            detail,

            cost: cost(),
        })
    }

    /// Resizing, for each ring that was not of the ordered size already.
    fn resizing(&self) -> Option<Item> {
        let size = self.settings.reading.ring_size.as_ref()?;
        let count = self.quote.pieces.iter().filter(|piece| piece.is_resized).count();
        (count > 0).then(|| Item {
            charge: Charge::Resizing,
            description: "Sizing".into(),
            detail: format!("to {size}"),

            cost: self.labour("`resizing`", self.list.labour.resizing, count),
        })
    }

    fn engraving(&self) -> Option<Item> {
        let labour = &self.list.labour;
        // An accent or a variation selector that was typed on its own belongs to the letter before it.
        let is_letter = |letter: &char| {
            !letter.is_whitespace() && !matches!(letter, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}')
        };
        let letters = self.settings.reading.engrave.as_ref()?.chars().filter(is_letter).count();
        let by_letter = labour.engraving_per_letter.map(|each| each * Decimal::from(letters));
        let whole = labour.engraving.into_iter().chain(by_letter).reduce(|fee, more| fee + more);
        self.quote.is_engraved.then(|| Item {
            charge: Charge::Engraving,
            description: "Engraving".into(),
            detail: counted(letters, "character"),

            cost: self.labour("`engraving`", whole, 1),
        })
    }
}
