//! A quote's price, from a shop's price list.
//!
//! Each line is marked up and rounded once, and the totals are sums of the rounded lines, so the page adds up. A line
//! that the list cannot price has no amount, and then there is no total.

mod costing;
mod entry;
mod list;
mod money;
mod rate;
#[cfg(test)]
mod tests;
pub mod wording;

pub use list::{PriceList, Shop};
pub use money::Money;

use crate::quote::Quote;
use costing::{Cost, Costing, Item};
use gemcube_core::Settings;
use list::TaxRule;
use money::Currency;
use rust_decimal::Decimal;

/// What the customer pays. Nothing that it shows or serialises tells the shop's costs or markup, but [`Self::costs`].
#[derive(Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Price {
    /// The currency's code, such as `USD`.
    pub currency: String,
    pub lines: Vec<PriceLine>,
    /// The sum of the lines, if all have an amount.
    pub subtotal: Option<Money>,
    pub tax: Option<Tax>,
    /// The price with tax. It is `None` if any line has no amount.
    pub total: Option<Money>,
    /// Whether the price rests on a guessed scale, metal or gem, or on an unsure weight.
    pub is_estimate: bool,
    /// Why the price is an estimate or lacks a total, in a customer's words. Show these wherever the price is shown.
    pub caveats: Vec<String>,
    /// What the shop should mend or check. These are among the quote's notes.
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub shop: Shop,
    /// The grades that are promised for each row of the stone list.
    #[serde(skip)]
    pub grades: Vec<String>,
}

#[derive(Clone, serde::Serialize)]
#[non_exhaustive]
pub struct PriceLine {
    pub charge: Charge,
    pub description: String,
    /// The weight, size and grades, or how much work.
    pub detail: String,
    /// `None` if the line cannot be priced.
    pub amount: Option<Money>,
    #[serde(skip)]
    working: Option<String>,
}

/// What a line of a price is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Charge {
    Metal,
    Stones,
    Making,
    Setting,
    Resizing,
    Engraving,
}

#[derive(Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Tax {
    /// The tax's name and rate, such as `VAT at 20%`.
    pub label: String,
    pub amount: Money,
    /// Whether the lines hold the tax already. Otherwise it is added to their sum.
    pub is_included: bool,
}

/// What turns a sum of lines into a total as a customer reads it. It tells no cost and no markup.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Till {
    currency: Currency,
    /// The tax's name and rate. The total includes it.
    tax: Option<String>,
    /// The share of the sum that is added as tax, as a numerator and a denominator.
    added_tax: [String; 2],
}

impl Till {
    pub fn of(list: &PriceList) -> Self {
        let added = list.tax.as_ref().filter(|tax| !tax.is_included).map_or(Decimal::ZERO, |tax| tax.rate);
        let added_tax = [added.mantissa(), 100 * 10i128.pow(added.scale())].map(|number| number.to_string());
        Self { currency: list.currency.clone(), tax: list.tax.as_ref().map(TaxRule::label), added_tax }
    }
}

fn plus(amount: Decimal, per_cent: Decimal) -> Decimal {
    amount + amount * per_cent / Decimal::ONE_HUNDRED
}

impl Price {
    pub fn of(quote: &Quote, settings: &Settings, list: &PriceList) -> Self {
        let costing = Costing { quote, settings, list };
        let (items, currency) = (costing.items(), &list.currency);
        let included = list.tax.as_ref().filter(|tax| tax.is_included).map_or(Decimal::ZERO, |tax| tax.rate);
        let markup = |cost: &Cost| cost.markup.unwrap_or(list.markup);
        let line = |Item { charge, description, detail, cost }: &Item| PriceLine {
            charge: *charge,
            description: description.clone(),
            detail: detail.clone(),

            amount: cost.as_ref().ok().map(|cost| currency.money(plus(plus(cost.amount, markup(cost)), included))),
            working: (cost.as_ref().ok())
                .map(|cost| format!("{} = {}, + {}%", cost.working, currency.money(cost.amount), markup(cost))),
        };
        let lines: Vec<PriceLine> = items.iter().map(line).collect();
        let sum: Option<Decimal> = lines.iter().map(|line| Some(line.amount.as_ref()?.amount)).sum();
        let sum = sum.filter(|_| !lines.is_empty());
        let tax = list.tax.as_ref().zip(sum).map(|(tax, sum)| Tax {
            label: tax.label(),
            amount: currency.money(sum * tax.rate / (Decimal::ONE_HUNDRED + included)),
            is_included: tax.is_included,
        });
        let added = tax.as_ref().filter(|tax| !tax.is_included).map_or(Decimal::ZERO, |tax| tax.amount.amount);

        let lacks = items.iter().filter_map(|item| {
            let cause = item.cost.as_ref().err()?;
            let what = if quote.is_assumed { "no price".into() } else { format!("no price for {}", item.description) };
            Some(format!("{what}, since {cause}"))
        });
        let is_incomplete = sum.is_none().then_some("Not every item has a price yet, so there is no total.");
        Self {
            currency: currency.code.clone(),
            subtotal: sum.map(|sum| currency.money(sum)),
            total: sum.map(|sum| currency.money(sum + added)),
            tax,
            is_estimate: !quote.doubts.is_empty(),
            caveats: quote.doubts.iter().copied().chain(is_incomplete).map(String::from).collect(),
            notes: gemcube_core::Noted::new((), lacks.chain(costing.notes())).notes,
            shop: list.shop.clone(),
            grades: quote.stone_list.iter().map(|row| costing.grades(row)).collect(),
            lines,
        }
    }

    /// The total in a few words: `$4,120.00`, `about $4,120.00` for an estimate, or `to be confirmed`.
    pub fn headline(&self) -> String {
        let about = if self.is_estimate { "about " } else { "" };
        self.total.as_ref().map_or_else(|| "to be confirmed".into(), |total| format!("{about}{total}"))
    }

    /// Each line's description, with how its cost and markup come about. This is for the shop's eyes only.
    pub fn costs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines.iter().filter_map(|line| Some((line.description.as_str(), line.working.as_deref()?)))
    }
}
