//! What a page offers, and the settings that a shopper's picks stand for.
//!
//! Most swatches only change materials, which the page does by itself. One that changes a shape `remakes` the piece,
//! and each combination of those is a build, which the export makes ahead.

use super::choices::parsed;
use anyhow::{Context, Result};
use gemcube_core::Settings;
use gemcube_model::{
    Gem, Metal,
    options::{Item, PartChoice},
};
use serde::Serialize;

/// One row of swatches, as it was asked for.
#[derive(Clone, Debug)]
pub struct Offer {
    /// `variant`, `cut`, `carat`, `gem`, `metal`, `finish` or `size`.
    pub kind: &'static str,
    /// The part that the row changes. `None` means every stone, or all the metal.
    pub part: Option<String>,
    pub names: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub kind: &'static str,
    pub part: Option<String>,
    /// Whether the part takes a choice for the whole piece, while it has none of its own.
    pub follows_whole: bool,
    pub swatches: Vec<Swatch>,
    /// The scene's parts that `part` selects, and below the stones that the row changes.
    #[serde(skip)]
    pub parts: Option<Vec<usize>>,
    #[serde(skip)]
    pub stones: Vec<usize>,
    /// Whether the piece has no size until a weight gives it one.
    #[serde(skip)]
    pub is_assumed: bool,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Swatch {
    /// The value of the element's attribute. It is empty for the exported choice, if no offered one is that.
    pub name: String,
    pub title: String,
    /// None for a swatch that is a word, and two for a piece of two tones.
    pub colours: Vec<String>,
    pub is_shown: bool,
    pub is_opaque: bool,
    pub remakes: bool,
    /// The rows that do not apply while this is picked, as a cut does not to a pearl.
    pub ignores: Vec<usize>,
    /// What its setting takes. A cut's may be a path, which is not for the page.
    #[serde(skip)]
    pub value: Option<Value>,
}

#[derive(Clone)]
pub enum Value {
    Gem(Gem),
    Metal(Metal),
    Text(String),
}

/// For each row, the number of the swatch that the shopper has picked, if any.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Picks(Vec<Option<usize>>);

impl Value {
    pub fn of(kind: &str, name: &str, settings: &Settings) -> Result<Self> {
        Ok(match kind {
            "gem" => Self::Gem(parsed(&settings.materials, kind, name)?),
            "metal" => Self::Metal(parsed(&settings.materials, kind, name)?),
            _ => Self::Text(name.into()),
        })
    }
}

impl Row {
    pub fn shown(&self) -> Option<&Swatch> {
        self.swatches.iter().find(|swatch| swatch.is_shown)
    }

    pub fn shares_a_stone_with(&self, other: &Self) -> bool {
        self.stones.iter().any(|stone| other.stones.binary_search(stone).is_ok())
    }

    fn apply(&self, swatch: &Swatch, Settings { reading, materials, .. }: &mut Settings) -> Result<()> {
        fn item<T: Item>(text: &str) -> Result<T> {
            T::parse(text).map_err(anyhow::Error::msg)
        }
        match (self.kind, self.part.clone(), swatch.value.clone()) {
            (_, None, Some(Value::Gem(gem))) => materials.gem = Some(gem),
            (_, None, Some(Value::Metal(metal))) => materials.metal = Some(metal),
            (_, Some(part), Some(Value::Gem(value))) => materials.part_gem.push(PartChoice { part, value }),
            (_, Some(part), Some(Value::Metal(value))) => materials.part_metal.push(PartChoice { part, value }),
            ("cut", Some(part), Some(Value::Text(value))) => reading.part_cut.push(PartChoice { part, value }),
            ("carat", Some(part), Some(Value::Text(text))) => {
                reading.part_carat.push(PartChoice { part, value: item(&text)? });
            }
            ("size", _, Some(Value::Text(text))) => reading.ring_size = Some(item(&text)?),
            _ => {}
        }
        Ok(())
    }
}

impl Picks {
    /// How many combinations [`Self::all`] goes through.
    pub fn count(rows: &[Row], is_meant: impl Fn(&Row, &Swatch) -> bool) -> usize {
        let states = rows.iter().map(|row| 1 + row.swatches.iter().filter(|swatch| is_meant(row, swatch)).count());
        states.fold(1, usize::saturating_mul)
    }

    /// Every combination of some swatches, in which a row may also have no pick. The first has none at all.
    pub fn all(rows: &[Row], is_meant: impl Fn(&Row, &Swatch) -> bool) -> Vec<Self> {
        let mut all = vec![Vec::new()];
        for row in rows {
            let meant = (0..row.swatches.len()).filter(|&number| is_meant(row, &row.swatches[number]));
            let states: Vec<_> = [None].into_iter().chain(meant.map(Some)).collect();
            all = all.iter().flat_map(|picks| states.iter().map(move |&pick| [&picks[..], &[pick]].concat())).collect();
        }
        let is_possible = |picks: &Self| picks.ignored(rows).all(|row| picks.0[row].is_none());
        all.into_iter().map(Self).filter(is_possible).collect()
    }

    pub fn shares_a_row_with(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own.is_some() && other.is_some())
    }

    /// These picks, and the other's in the rows that have none.
    pub fn or(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own.or(*other)).collect())
    }

    /// The key under which `picks.js` looks for these picks.
    pub fn key(&self) -> String {
        let numbers = self.0.iter().map(|pick| pick.map(|number| number.to_string()).unwrap_or_default());
        numbers.collect::<Vec<_>>().join(",").trim_end_matches(',').into()
    }

    fn picked<'a>(&'a self, rows: &'a [Row]) -> impl Iterator<Item = (&'a Row, &'a Swatch)> {
        rows.iter().zip(&self.0).filter_map(|(row, pick)| Some((row, &row.swatches[(*pick)?])))
    }

    fn ignored<'a>(&'a self, rows: &'a [Row]) -> impl Iterator<Item = usize> {
        self.picked(rows).flat_map(|(_, swatch)| swatch.ignores.iter().copied())
    }

    /// `Oval, 2 ct, US 8`.
    pub fn title(&self, rows: &[Row]) -> String {
        self.picked(rows).map(|(_, swatch)| swatch.title.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// The settings that would make this piece at the counter.
    pub fn applied(&self, rows: &[Row], settings: &Settings) -> Result<Settings> {
        let mut settings = settings.clone();
        for (number, row) in rows.iter().enumerate() {
            // The weight that the page shows holds for a denser gem too.
            let has_other_gem = self.picked(rows).any(|(own, _)| own.kind == "gem" && own.shares_a_stone_with(row));
            let keeps_weight =
                row.kind == "carat" && (has_other_gem || row.is_assumed) && self.ignored(rows).all(|own| own != number);
            if let Some(swatch) =
                self.0[number].map(|pick| &row.swatches[pick]).or(row.shown().filter(|_| keeps_weight))
            {
                row.apply(swatch, &mut settings).with_context(|| swatch.title.clone())?;
            }
        }
        Ok(settings)
    }

    /// Whether a part of several materials stays as it was while the rest changes, which no setting says.
    pub fn is_beyond_settings(&self, rows: &[Row]) -> bool {
        let changes_whole =
            |kind| self.picked(rows).any(|(row, own)| row.kind == kind && row.part.is_none() && !own.is_shown);
        self.picked(rows).any(|(row, swatch)| row.follows_whole && swatch.value.is_none() && changes_whole(row.kind))
    }

    /// With the offered metals that the page shows as chosen before any is picked, since an order names those.
    pub fn with_shown_metals(&self, rows: &[Row]) -> Self {
        let has_whole = self.picked(rows).any(|(row, _)| row.kind == "metal" && row.part.is_none());
        let is_named = |swatch: &Swatch| swatch.is_shown && !swatch.name.is_empty();
        let has_original = rows.iter().any(|row| row.kind == "metal" && !row.swatches.iter().any(is_named));
        let shown = |row: &Row| {
            row.swatches.iter().position(is_named).filter(|_| row.kind == "metal" && !has_whole && !has_original)
        };
        self.or(&Self(rows.iter().map(shown).collect()))
    }
}
