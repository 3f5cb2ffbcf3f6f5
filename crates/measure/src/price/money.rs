//! Amounts of money: exact decimals, rounded and written as their currency is.

use rust_decimal::{Decimal, RoundingStrategy};
use std::fmt;

/// The currencies whose minor unit is not a hundredth, by ISO 4217.
const NO_DECIMALS: &str = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const THREE_DECIMALS: &str = "BHD IQD JOD KWD LYD OMR TND";
const SYMBOLS: [(&str, &str); 4] = [("USD", "$"), ("GBP", "£"), ("EUR", "€"), ("JPY", "¥")];

/// Rounds as a till does: a half goes up.
pub fn rounded(number: Decimal, decimals: u32) -> Decimal {
    let mut rounded = number.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero);
    rounded.rescale(decimals);
    rounded
}

/// A currency, and how a shop writes it.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Currency {
    pub code: String,
    decimals: u32,
    before: String,
    between_thousands: String,
    point: String,
    after: String,
}

/// An amount in a quote's currency. Its `Display` is for people, and in JSON it is a string such as `"1234.50"`.
#[derive(Clone, Debug, PartialEq)]
pub struct Money {
    pub(super) amount: Decimal,
    text: String,
}

impl Currency {
    /// The currency of a three-letter code.
    pub fn of_code(code: &str) -> Option<Self> {
        let code = code.trim().to_ascii_uppercase();
        let is_in = |codes: &str| codes.split(' ').any(|own| own == code);
        let symbol = SYMBOLS.iter().find(|own| own.0 == code);
        (code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase())).then(|| Self {
            decimals: if is_in(NO_DECIMALS) { 0 } else { 2 + u32::from(is_in(THREE_DECIMALS)) },
            before: symbol.map_or_else(|| format!("{code} "), |own| own.1.into()),
            between_thousands: ",".into(),
            point: ".".into(),
            after: String::new(),
            code: code.clone(),
        })
    }

    /// The currency, written and rounded as in a sample of 1234.56, such as `1.234,56 €` or `HK$1,234`.
    pub fn written_as(self, sample: &str) -> Option<Self> {
        let (before, rest) = sample.split_once('1')?;
        let (between_thousands, rest) = rest.split_once("234")?;
        let with_decimals = ["567", "56", "5"].iter().find_map(|digits| Some((rest.split_once(digits)?, digits.len())));
        let ((point, after), decimals) = with_decimals.unwrap_or((("", rest), 0));
        let is_plain = |text: &&str| !text.contains(|letter: char| letter.is_ascii_digit() || letter.is_control());
        let is_clear = [before, between_thousands, point, after].iter().all(is_plain)
            && between_thousands.chars().count() <= 1
            && (decimals == 0 || [".", ","].contains(&point) && point != between_thousands);
        let [before, between_thousands, point, after] = [before, between_thousands, point, after].map(String::from);
        is_clear.then_some(Self { decimals: decimals as u32, before, between_thousands, point, after, ..self })
    }

    /// Rounds an amount to the currency's smallest unit.
    pub fn money(&self, amount: Decimal) -> Money {
        let amount = rounded(amount, self.decimals);
        let plain = amount.to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let thousands: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let Self { before, between_thousands, point, after, .. } = self;
        let point = if fraction.is_empty() { "" } else { point };
        Money { amount, text: format!("{before}{}{point}{fraction}{after}", thousands.join(between_thousands)) }
    }
}

impl Money {
    /// The amount as a count of the currency's smallest unit.
    pub fn in_minor_units(&self) -> i64 {
        self.amount.mantissa().try_into().unwrap_or(i64::MAX)
    }

    /// The amount with a decimal point, and no symbol or separators: `1234.50`.
    pub fn plain(&self) -> String {
        self.amount.to_string()
    }
}

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.text)
    }
}

impl serde::Serialize for Money {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.plain())
    }
}
