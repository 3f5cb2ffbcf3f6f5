//! A row of a price list: which stones it is for, and what each costs to buy or to set.

use super::{entry::Entry, list::markup, money::rounded};
use anyhow::Result;
use gemcube_model::{
    names,
    options::{Clarity, ColourGrade, Item},
};
use rust_decimal::Decimal;
use std::ops::RangeInclusive;

/// A stone, as a price list tells stones apart.
pub struct Graded<'a> {
    pub cut: &'a str,
    pub carats: Decimal,
    pub length_mm: Decimal,
    pub colour: ColourGrade,
    pub clarity: Clarity,
}

#[derive(Clone, Debug)]
pub struct Rate {
    cuts: Vec<String>,
    carats: Option<RangeInclusive<Decimal>>,
    mm: Option<RangeInclusive<Decimal>>,
    pub colour: Option<RangeInclusive<u8>>,
    pub clarity: Option<RangeInclusive<u8>>,
    /// The grade of the shop's stock, which the quote states in place of the order's.
    pub grade: Option<String>,
    pub cost: Decimal,
    pub is_per_carat: bool,
    pub markup: Option<Decimal>,
}

impl Rate {
    pub fn read_all(rows: &Entry) -> Result<Vec<Self>> {
        rows.items().iter().map(Self::read).collect()
    }

    fn read(entry: &Entry) -> Result<Self> {
        let row = entry.table(&["cut", "carats", "mm", "colour", "clarity", "grade", "per-carat", "each", "markup"])?;
        let (cost, is_per_carat) = match (row.get("per-carat"), row.get("each")) {
            (Some(cost), None) => (cost.number()?, true),
            (None, Some(cost)) => (cost.number()?, false),
            _ => return Err(entry.refusal("needs one of `per-carat` and `each` in every row")),
        };
        let cuts = row.get("cut").map(|cuts| cuts.items()).unwrap_or_default();
        let sizes = |entry: &Entry| range(entry, "0.90-0.99", |size| Decimal::from_str_exact(size).ok());
        let colours = |entry: &Entry| range(entry, "G-H", |grade| Some(ColourGrade::parse(grade).ok()? as u8));
        let clarities = |entry: &Entry| range(entry, "VS1-VS2", |grade| Some(Clarity::parse(grade).ok()? as u8));
        Ok(Self {
            cuts: cuts.iter().map(|cut| cut.text().map(names::canonical)).collect::<Result<_>>()?,
            carats: row.optional("carats", sizes)?,
            mm: row.optional("mm", sizes)?,
            colour: row.optional("colour", colours)?,
            clarity: row.optional("clarity", clarities)?,
            grade: row.optional("grade", Entry::text)?.map(String::from),
            cost,
            is_per_carat,
            markup: markup(&row)?,
        })
    }

    pub fn is_for(&self, stone: &Graded) -> bool {
        // A size is rounded as the range is written, so that none falls between 0.90-0.99 and 1.00-1.49.
        let has_size = |range: &Option<RangeInclusive<Decimal>>, size: Decimal, decimals: u32| {
            let written =
                |range: &RangeInclusive<Decimal>| range.start().scale().max(range.end().scale()).max(decimals);
            range.as_ref().is_none_or(|range| range.contains(&rounded(size, written(range))))
        };
        let has_grade =
            |range: &Option<RangeInclusive<u8>>, grade| range.as_ref().is_none_or(|own| own.contains(&grade));
        (self.cuts.is_empty() || self.cuts.contains(&names::canonical(stone.cut)))
            && has_size(&self.carats, stone.carats, 2)
            && has_size(&self.mm, stone.length_mm, 1)
            && has_grade(&self.colour, stone.colour as u8)
            && has_grade(&self.clarity, stone.clarity as u8)
    }
}

/// A range with both its ends, such as `G-H`, or a single value.
fn range<T: Ord>(entry: &Entry, example: &str, parse: impl Fn(&str) -> Option<T>) -> Result<RangeInclusive<T>> {
    let text = entry.text().unwrap_or_default();
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let ends = parse(first.trim()).zip(parse(last.trim()));
    let (first, last) =
        ends.ok_or_else(|| entry.refusal(format!("must be a range in quotes, such as \"{example}\"")))?;
    Ok(if first <= last { first..=last } else { last..=first })
}
