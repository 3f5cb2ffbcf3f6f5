//! Whom a quote is for, and its date and number.

use anyhow::{Context, Result};
use chrono::{Datelike, Days, Month, NaiveDate};
use gemcube_measure::price::Price;
use gemcube_model::{options::Sale, wording::setting};

pub struct Heading {
    pub customer: Option<String>,
    pub number: String,
    date: NaiveDate,
}

/// The date that a sale states, if it does.
pub fn stated_date(sale: &Sale) -> Result<Option<NaiveDate>> {
    let parse = |text: &str| {
        let [year, month, day] = text.split('-').collect::<Vec<_>>()[..] else { return None };
        NaiveDate::from_ymd_opt(year.parse().ok().filter(|_| year.len() == 4)?, month.parse().ok()?, day.parse().ok()?)
    };
    let refusal = |text: &str| format!("{}: {text:?} is not a date such as 2027-03-31", setting("quote-date"));
    filled(&sale.quote_date).map(|text| parse(&text).with_context(|| refusal(&text))).transpose()
}

fn filled(text: &Option<String>) -> Option<String> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
}

impl Heading {
    /// Reads the clock if the sale states no date. With no stated number, the same order has the same one all day.
    pub fn of(sale: &Sale, price: &Price, particulars: &str) -> Result<Self> {
        let date = stated_date(sale)?.unwrap_or_else(|| chrono::Local::now().date_naive());
        let customer = filled(&sale.customer);
        let order = serde_json::to_vec(&(&customer, price, particulars))?;
        let mark = twox_hash::XxHash64::oneshot(0, &order) % 100_000;
        let made = || format!("{:02}{:02}{:02}-{mark:05}", date.year() % 100, date.month(), date.day());
        Ok(Self { customer, number: filled(&sale.quote_number).unwrap_or_else(made), date })
    }

    /// The date some days after the quote's. Its month is named, so that no country misreads it.
    pub fn date_after(&self, days: u16) -> String {
        let date = self.date + Days::new(days.into());
        let month = Month::try_from(date.month() as u8).map_or("", |month| month.name());
        format!("{} {month} {}", date.day(), date.year())
    }
}
