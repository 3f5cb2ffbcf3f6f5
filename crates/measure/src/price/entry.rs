//! Reads typed values from TOML. Numbers are taken as they were typed, never through a float, and every refusal names
//! its line and its key.

use anyhow::{Error, Result, anyhow};
use gemcube_model::names;
use rust_decimal::Decimal;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

/// With these limits, and that on a quantity, no product of a list's numbers overflows a `Decimal`.
const MAX_AMOUNT: u64 = 1_000_000_000_000;
const MAX_DECIMALS: u32 = 6;

/// One value, with its key.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    text: &'a str,
}

/// A table whose keys have all been checked.
pub struct Table<'a> {
    whole: Entry<'a>,
    entries: Vec<Entry<'a>>,
}

fn line_at(text: &str, place: usize) -> usize {
    1 + text.bytes().take(place).filter(|&byte| byte == b'\n').count()
}

/// Parses a document, and gives `read` its top table.
pub fn parse<T>(text: &str, read: impl FnOnce(Entry) -> Result<T>) -> Result<T> {
    let top = DeTable::parse(text).map_err(|cause| {
        let line = line_at(text, cause.span().map_or(0, |span| span.start));
        let typed: String = text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(80).collect();
        let advice = "Write a number as 1234.56, and text in straight \"quotes\"";
        anyhow!("line {line}, `{}`: {}. {advice}", typed.replace(char::is_control, " "), cause.message())
    })?;
    read(Entry { key: "", value: &Spanned::new(0..0, DeValue::Table(top.into_inner())), text })
}

impl<'a> Entry<'a> {
    pub fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        match self.key {
            "" => anyhow!("it {cause}"),
            key => anyhow!("line {}: `{}` {cause}", line_at(self.text, self.value.span().start), key.escape_debug()),
        }
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// The entries of a table whose keys are names, such as those of metals.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let table =
            self.value.get_ref().as_table().ok_or_else(|| self.refusal("must be a table of names and values"))?;
        Ok(table.iter().map(|(key, value)| Self { key: key.get_ref(), value, text: self.text }).collect())
    }

    /// A table with none but the `known` keys, so that a misspelt one is never passed over.
    pub fn table(&self, known: &[&str]) -> Result<Table<'a>> {
        let entries = self.entries()?;
        for (number, entry) in entries.iter().enumerate() {
            if !known.iter().any(|key| entry.is_called(key)) {
                return Err(entry.refusal(format!("is not known here: the keys are {}", known.join(", "))));
            }
            if entries[..number].iter().any(|earlier| entry.is_called(&earlier.name())) {
                return Err(entry.refusal("is given twice"));
            }
        }
        Ok(Table { whole: *self, entries })
    }

    fn name(&self) -> String {
        names::canonical(self.key).replace("color", "colour").replace("labor", "labour").replace("ize", "ise")
    }

    pub fn is_called(&self, key: &str) -> bool {
        self.name() == key
    }

    /// The items of a list. A single value is a list of one.
    pub fn items(&self) -> Vec<Self> {
        let items = self.value.get_ref().as_array();
        items.map_or_else(|| vec![*self], |items| items.iter().map(|value| Self { value, ..*self }).collect())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().map(str::trim).ok_or_else(|| self.refusal("must be text, in \"quotes\""))
    }

    pub fn switch(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.refusal("must be true or false"))
    }

    /// An amount or a size. Text is refused, since "1,234" and "1.234" mean different things in different countries.
    pub fn number(&self) -> Result<Decimal> {
        let typed = match self.value.get_ref() {
            DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str(),
            DeValue::Float(number) => number.as_str(),
            _ => "",
        };
        let number = Decimal::from_str_exact(typed).ok().filter(|number| !number.is_sign_negative());
        number.filter(|number| *number <= MAX_AMOUNT.into() && number.scale() <= MAX_DECIMALS).ok_or_else(|| {
            let limits = format!("from 0 to {MAX_AMOUNT}, with up to {MAX_DECIMALS} decimals");
            self.refusal(format!("must be a plain number such as 1234.56, {limits} and no quotes or symbol"))
        })
    }

    /// A percentage. It is typed with its sign, since a bare 2 might be a factor and a bare 0.2 a share.
    pub fn per_cent(&self, most: u32) -> Result<Decimal> {
        let typed = self.text().ok().and_then(|text| text.strip_suffix('%'));
        let number = typed.and_then(|typed| Decimal::from_str_exact(typed.trim()).ok());
        let number = number.filter(|number| !number.is_sign_negative() && *number <= most.into());
        number.filter(|number| number.scale() <= MAX_DECIMALS).ok_or_else(|| {
            self.refusal(format!("must be a percentage in quotes, such as \"7.5%\", from 0% to {most}%"))
        })
    }
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries.iter().find(|entry| entry.is_called(key)).copied()
    }

    pub fn required(&self, key: &str) -> Result<Entry<'a>> {
        self.get(key).ok_or_else(|| self.whole.refusal(format!("has no `{key}`")))
    }

    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Entry<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }
}
