//! A shop's price list, as its file has it. `docs/prices.md` describes the format.

use super::{
    entry::{self, Entry, Table},
    money::Currency,
    rate::Rate,
};
use anyhow::{Context, Result};
use gemcube_model::{
    Metal, Species, names,
    options::{Item, PieceKind},
    require,
};
use gemcube_read::file;
use rust_decimal::Decimal;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 4 << 20;
const MAX_MARKUP: u32 = 2000;

/// The shop's costs, before markup and tax. The default list prices nothing.
#[derive(Clone, Debug, Default)]
pub struct PriceList {
    pub shop: Shop,
    pub(super) currency: Currency,
    /// In per cent, as all rates here are.
    pub(super) markup: Decimal,
    pub(super) tax: Option<TaxRule>,
    pub(super) metals: Metals,
    /// Each gem's rows, in the file's order.
    pub(super) stones: BTreeMap<String, Vec<Rate>>,
    pub(super) labour: Labour,
}

/// What a price list says of the shop, for the customer's page.
#[derive(Clone, Debug, Default)]
pub struct Shop {
    pub name: String,
    /// The lines of its address, its telephone number and the like.
    pub details: Vec<String>,
    pub logo: Option<PathBuf>,
    /// The paragraphs of small print.
    pub terms: Vec<String>,
    pub valid_days: Option<u16>,
    /// Whether the customer's page leaves out the price of each line.
    pub shows_only_total: bool,
}

#[derive(Clone, Debug)]
pub(super) struct TaxRule {
    pub name: String,
    pub rate: Decimal,
    /// Whether each line is shown with its tax, which is otherwise added below them.
    pub is_included: bool,
}

impl TaxRule {
    pub fn label(&self) -> String {
        format!("{} at {}%", self.name, self.rate)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Metals {
    pub casting_loss: Decimal,
    pub per_gram: BTreeMap<String, Decimal>,
    pub markup: Option<Decimal>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Labour {
    /// The cost of making one piece of a kind or, with `None`, of any kind.
    pub making: Vec<(Option<PieceKind>, Decimal)>,
    pub setting: Vec<Rate>,
    pub resizing: Option<Decimal>,
    pub engraving: Option<Decimal>,
    pub engraving_per_letter: Option<Decimal>,
    pub markup: Option<Decimal>,
}

impl PriceList {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let bytes = file::read(path)?;
            require!(bytes.len() <= MAX_BYTES, TooLarge, "it is larger than {} MB", MAX_BYTES >> 20);
            let mut list = Self::parse(&file::text(&bytes))?;
            list.shop.logo = list.shop.logo.map(|logo| path.with_file_name(logo));
            Ok(list)
        };
        read().with_context(|| format!("cannot read the price list {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        entry::parse(text, |top| {
            // The version comes first, since a later one may have keys that are unknown here.
            let version = top.entries()?.into_iter().find(|entry| entry.is_called("version"));
            let version = version.with_context(|| format!("it does not start with `version = {VERSION}`"))?;
            if version.number()? != VERSION.into() {
                return Err(version.refusal(format!("is not {VERSION}, the only one that this gemcube reads")));
            }
            let top = top.table(&[
                "version",
                "currency",
                "written-as",
                "markup",
                "tax",
                "shop",
                "metal",
                "stones",
                "labour",
            ])?;
            Ok(Self {
                shop: top.optional("shop", shop)?.unwrap_or_default(),
                currency: currency(&top)?,
                markup: top.required("markup")?.per_cent(MAX_MARKUP)?,
                tax: top.optional("tax", tax)?,
                metals: top.optional("metal", metals)?.unwrap_or_default(),
                stones: top.optional("stones", |gems| by_name(gems, gem_key, Rate::read_all))?.unwrap_or_default(),
                labour: top.optional("labour", labour)?.unwrap_or_default(),
            })
        })
    }
}

/// The one name of an alloy, however it is typed. Gold of no stated fineness is 18 carat.
pub(super) fn metal_key(name: &str) -> String {
    match Metal::named(name).map(|metal| metal.name()) {
        Some(gold @ ("yellow-gold" | "white-gold" | "rose-gold")) => format!("18k-{gold}"),
        known => known.map_or_else(|| names::canonical(name), String::from),
    }
}

pub(super) fn gem_key(name: &str) -> String {
    Species::named(name).map_or_else(|| names::canonical(name), |gem| gem.name.into())
}

pub(super) fn markup(table: &Table) -> Result<Option<Decimal>> {
    table.optional("markup", |rate| rate.per_cent(MAX_MARKUP))
}

fn by_name<'a, T>(
    table: &Entry<'a>,
    key: fn(&str) -> String,
    read: impl Fn(&Entry<'a>) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let mut all = BTreeMap::new();
    for entry in table.entries()? {
        if all.insert(key(entry.key), read(&entry)?).is_some() {
            return Err(entry.refusal(format!("is a second name for {}, which has a price already", key(entry.key))));
        }
    }
    Ok(all)
}

fn currency(top: &Table) -> Result<Currency> {
    let code = top.required("currency")?;
    let currency = Currency::of_code(code.text()?).ok_or_else(|| code.refusal("must be a code such as USD or EUR"))?;
    let Some(sample) = top.get("written-as") else { return Ok(currency) };
    let refusal = || sample.refusal("must show how the shop writes 1234.56, such as \"1.234,56 €\" or \"HK$1,234\"");
    currency.written_as(sample.text()?).ok_or_else(refusal)
}

fn shop(entry: &Entry) -> Result<Shop> {
    let shop = entry.table(&["name", "details", "logo", "terms", "valid-days", "itemise"])?;
    let lines = |key| {
        let texts = shop.get(key).iter().flat_map(Entry::items).map(|own| own.text()).collect::<Result<Vec<_>>>()?;
        anyhow::Ok(texts.into_iter().flat_map(str::lines).map(String::from).collect())
    };
    let days = |days: &Entry| days.number()?.to_string().parse().map_err(|_| days.refusal("must be a number of days"));
    Ok(Shop {
        name: shop.optional("name", Entry::text)?.unwrap_or_default().into(),
        details: lines("details")?,
        logo: shop.optional("logo", Entry::text)?.filter(|name| !name.is_empty()).map(PathBuf::from),
        terms: lines("terms")?,
        valid_days: shop.optional("valid-days", days)?,
        shows_only_total: shop.optional("itemise", Entry::switch)? == Some(false),
    })
}

fn tax(entry: &Entry) -> Result<TaxRule> {
    let tax = entry.table(&["name", "rate", "shown"])?;
    let is_included = |shown: &Entry| match names::canonical(shown.text()?).as_str() {
        "included" => Ok(true),
        "added" => Ok(false),
        _ => Err(shown.refusal("must be \"added\" or \"included\"")),
    };
    Ok(TaxRule {
        name: tax.optional("name", Entry::text)?.unwrap_or("Tax").into(),
        rate: tax.required("rate")?.per_cent(100)?,
        is_included: tax.optional("shown", is_included)?.unwrap_or(false),
    })
}

fn metals(entry: &Entry) -> Result<Metals> {
    let metal = entry.table(&["casting-loss", "markup", "per-gram"])?;
    Ok(Metals {
        casting_loss: metal.required("casting-loss")?.per_cent(100)?,
        per_gram: by_name(&metal.required("per-gram")?, metal_key, Entry::number)?,
        markup: markup(&metal)?,
    })
}

fn labour(entry: &Entry) -> Result<Labour> {
    let labour = entry.table(&["making", "setting", "resizing", "engraving", "engraving-per-letter", "markup"])?;
    let of_kind = |cost: &Entry| {
        let kind = PieceKind::parse(cost.key).map_err(|cause| cost.refusal(format!("is no kind of piece: {cause}")))?;
        Ok((Some(kind), cost.number()?))
    };
    let making = |making: &Entry| {
        if making.is_table() {
            making.entries()?.iter().map(of_kind).collect()
        } else {
            Ok(vec![(None, making.number()?)])
        }
    };
    Ok(Labour {
        making: labour.optional("making", making)?.unwrap_or_default(),
        setting: labour.optional("setting", Rate::read_all)?.unwrap_or_default(),
        resizing: labour.optional("resizing", Entry::number)?,
        engraving: labour.optional("engraving", Entry::number)?,
        engraving_per_letter: labour.optional("engraving-per-letter", Entry::number)?,
        markup: markup(&labour)?,
    })
}
