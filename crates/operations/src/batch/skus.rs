//! Reads a shop's list of pieces: a spreadsheet with an input in each row.

use super::{
    inputs::Item,
    sheet::{self, Row},
};
use crate::{
    Overrides, Settings, Subject,
    options::{Item as _, Setting, Size},
};
use anyhow::{Context, Result, anyhow, bail, ensure};
use gemcube_core::internal::SceneInternals;
use gemcube_model::names;
use gemcube_read::file;
use serde_json::Value;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

const INPUT: &str = "input";
const SKU: &str = "sku";
/// The settings whose values may be files. In `part-cut`, the file follows `PART=`.
const FILE_COLUMNS: [&str; 6] = ["env", "metal-env", "backdrop", "part-cut", "add", "prices"];
/// Headings that shops use in a sense of their own. Such a column is a setting only if some cell of it fits that.
const SHOPS_WORDS: [&str; 9] = ["size", "stone", "colour", "quality", "units", "kind", "pair", "finish", "variant"];
/// A smaller `size` is a finger's or a stone's, and not a picture's.
const SMALLEST_PICTURE: u32 = 100;

/// Returns the list's rows and notes on the list. A model's rows are put together, so that it is read once.
pub fn read(path: &Path, chosen: &Overrides) -> Result<(Vec<Item>, Vec<String>)> {
    let is_input =
        |cell: &str| is_built_in(cell) || Subject::extensions().contains(&file::extension(cell.as_ref()).as_str());
    let mut rows = sheet::rows(path, INPUT, is_input)?;
    let headings = rows.remove(0).cells;
    let keys: Vec<String> = headings.iter().map(|heading| names::canonical(heading)).collect();
    let column = keys.iter().position(|key| key == INPUT).context("it has no column `input`")?;
    ensure!(!rows.is_empty(), "it has no rows");
    for Row { number, cells } in &mut rows {
        let (filled, most) = (cells.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0) + 1, keys.len());
        ensure!(filled <= most, "row {number} has {filled} cells, and the header {most}");
        cells.resize(most, String::new());
        ensure!(!cells[column].is_empty(), "row {number} has no input");
    }
    let list = List { path, rows: &rows, column };
    let settings: Vec<Option<&Setting>> = keys.iter().enumerate().map(|(at, key)| list.setting_of(key, at)).collect();
    let notes = notes_on(&keys, &settings)?;

    let item = |row: &Row| -> Result<Item> {
        let mut item = Item::new(list.input_of(row), chosen);
        item.row_number = Some(row.number);
        for (((heading, key), setting), cell) in headings.iter().zip(&keys).zip(&settings).zip(&row.cells) {
            item.names = item.names.with(heading, cell).with(key, cell);
            item.names.sku = item.names.sku.or_else(|| (key == SKU).then(|| cell.clone()));
            if let Some(setting) = setting.filter(|_| !cell.is_empty()) {
                item.row = item.row.with(key, list.value_of(setting, cell))?;
            }
        }
        chosen.clone().then(&item.row).settings(None, |_| {})?;
        Ok(item)
    };
    let items = rows.iter().map(|row| item(row).map_err(|cause| anyhow!("row {}: {cause}", row.number)));
    let mut items = items.collect::<Result<Vec<Item>>>()?;
    let mut first_rows = HashMap::new();
    items.sort_by_cached_key(|item| *first_rows.entry(item.input.clone()).or_insert(item.row_number));
    Ok((items, notes))
}

fn is_built_in(name: &str) -> bool {
    Subject::names().iter().any(|own| names::is_same(own, name))
}

/// Refuses a column that matters and stands twice, and notes those that change nothing.
fn notes_on(keys: &[String], settings: &[Option<&Setting>]) -> Result<Vec<String>> {
    let mut others = Vec::new();
    for (at, (key, setting)) in keys.iter().zip(settings).enumerate().filter(|(_, (key, _))| !key.is_empty()) {
        let twin = keys[..at].iter().zip(settings).position(|own| own.0 == key && own.1.is_some() == setting.is_some());
        match twin {
            _ if setting.is_none() && ![SKU, INPUT].contains(&key.as_str()) => others.push(key.as_str()),
            Some(first) => bail!("the column `{key}` stands twice, as columns {} and {}", first + 1, at + 1),
            None => {}
        }
    }
    let note = format!("these columns are no settings, and change nothing: {}", others.join(", "));
    Ok(if others.is_empty() { Vec::new() } else { vec![note] })
}

struct List<'a> {
    path: &'a Path,
    rows: &'a [Row],
    /// The column of the inputs.
    column: usize,
}

impl List<'_> {
    fn input_of(&self, row: &Row) -> PathBuf {
        let name = &row.cells[self.column];
        let beside = self.path.with_file_name(name);
        if is_built_in(name) && !beside.is_file() { name.into() } else { beside }
    }

    /// The setting that a column gives, unless the column is the shop's own.
    fn setting_of(&self, key: &str, at: usize) -> Option<&'static Setting> {
        let setting = Setting::named(key)?;
        let mut filled = self.rows.iter().filter(|row| !row.cells[at].is_empty()).peekable();
        let fits = |row: &Row| match (key, row.cells[at].as_str()) {
            ("size", cell) => Size::parse(cell).is_ok_and(|size| size.0.min_element() >= SMALLEST_PICTURE),
            (_, cell) => is_valid(setting, self.value_of(setting, cell)),
        };
        let is_own = match key {
            _ if !SHOPS_WORDS.contains(&key) || filled.peek().is_none() => false,
            // Any word might name a part or a variant, so only the models can tell.
            "stone" | "variant" => !filled.all(|row| self.model_has(row, key, &row.cells[at])),
            _ => !filled.any(fits),
        };
        (!is_own).then_some(setting)
    }

    fn model_has(&self, row: &Row, key: &str, cell: &str) -> bool {
        // A model that does not open fails later, by itself.
        let Ok(scene) = crate::Scene::open(self.input_of(row), &Settings::default()) else { return true };
        let scene = scene.model();
        match key {
            "stone" => cell.split(',').all(|part| !scene.parts_matching(part).is_empty()),
            _ => scene.variants.iter().any(|own| own.to_lowercase() == cell.to_lowercase()),
        }
    }

    /// A cell as a setting's value: as it is or, if only that makes sense of it, with its decimal commas as points.
    fn value_of(&self, setting: &Setting, cell: &str) -> Value {
        // A shop names its metals as a model's materials do, in its own language.
        if let Some(metal) =
            gemcube_read::metal_in_name(cell).filter(|_| setting.key == "metal" && !is_valid(setting, cell.into()))
        {
            return metal.name().into();
        }
        let located = |word: &str| {
            let start = if setting.is_list { word.find('=').map_or(0, |place| place + 1) } else { 0 };
            let beside = self.path.with_file_name(word[start..].trim());
            let is_file = FILE_COLUMNS.contains(&setting.key.as_str()) && beside.is_file();
            if is_file { format!("{}{}", &word[..start], beside.display()) } else { word.into() }
        };
        let value = |cell: &str| -> Value {
            if setting.is_list {
                cell.split(',').map(|word| located(word.trim())).collect()
            } else {
                located(cell).into()
            }
        };
        let is_digit = |at: Option<usize>| at.and_then(|at| cell.as_bytes().get(at)).is_some_and(u8::is_ascii_digit);
        let pointed = |(at, letter): (usize, char)| {
            if letter == ',' && is_digit(at.checked_sub(1)) && is_digit(Some(at + 1)) { '.' } else { letter }
        };
        let [plain, pointed] = [value(cell), value(&cell.char_indices().map(pointed).collect::<String>())];
        if plain != pointed && !is_valid(setting, plain.clone()) && is_valid(setting, pointed.clone()) {
            pointed
        } else {
            plain
        }
    }
}

fn is_valid(setting: &Setting, value: Value) -> bool {
    Overrides::default().with(&setting.key, value).and_then(|chosen| chosen.settings(None, |_| {})).is_ok()
}
