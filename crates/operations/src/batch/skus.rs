//! Reads a shop's list of pictures: a CSV file, as a spreadsheet saves it.

use super::inputs::Item;
use crate::{Overrides, Subject, options::Setting};
use anyhow::{Context, Result, anyhow, ensure};
use gemcube_model::names;
use gemcube_read::file;
use serde_json::Value;
use std::path::Path;

const INPUT_COLUMN: &str = "input";
/// The settings whose values may be files. In `part-cut`, the file follows `PART=`.
const FILE_COLUMNS: [&str; 4] = ["env", "metal-env", "backdrop", "part-cut"];
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Returns the list's rows and notes on the list. Rows are sorted by model, so that each model is read once.
pub fn read(path: &Path, chosen: &Overrides) -> Result<(Vec<Item>, Vec<String>)> {
    let bytes = file::read(path)?;
    let text = file::text(&bytes);
    // A spreadsheet may have a title above the header, and saves with semicolons where a comma is the decimal mark.
    let names_input = |line: &str| {
        line.split(DELIMITERS).any(|cell| cell.trim_matches([' ', '"']).eq_ignore_ascii_case(INPUT_COLUMN))
    };
    let lines: Vec<&str> =
        text.split_inclusive('\n').flat_map(|line| line.trim_end_matches(['\r', '\n']).split('\r')).collect();
    let above = lines.iter().position(|line| names_input(line)).context("it has no column `input`")?;
    let delimiter = lines[above].chars().find(|letter| DELIMITERS.contains(letter)).map_or(b',', |letter| letter as u8);
    let text = lines[above..].join("\n");
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let headers = reader.headers()?.clone();
    let keys: Vec<String> = headers.iter().map(names::canonical).collect();
    let column = keys.iter().position(|key| key == INPUT_COLUMN).context("it has no column `input`")?;
    let mut items = Vec::new();
    for record in reader.records() {
        let record = record?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let line = above as u64 + record.position().map_or(0, csv::Position::line);
        ensure!(record.len() == keys.len(), "line {line} has {} cells, and the header {}", record.len(), keys.len());
        let (name, beside) = (&record[column], path.with_file_name(&record[column]));
        ensure!(!name.is_empty(), "line {line} has no input");
        let is_built_in = Subject::names().iter().any(|own| names::is_same(own, name)) && !beside.is_file();
        let mut item = Item::new(if is_built_in { name.into() } else { beside }, chosen);
        for ((header, key), cell) in headers.iter().zip(&keys).zip(&record) {
            item.names = item.names.with(header, cell).with(key, cell);
            if let Some(setting) = Setting::named(key).filter(|_| !cell.is_empty() && !item.row.has(key)) {
                item.row = item.row.with(key, value_of(setting, cell, path))?;
            }
        }
        chosen.clone().then(&item.row).settings(None, |_| {}).map_err(|cause| anyhow!("line {line}: {cause}"))?;
        items.push(item);
    }
    ensure!(!items.is_empty(), "it has no rows");
    items.sort_by(|a, b| a.input.cmp(&b.input));
    let is_other = |key: &&str| !["", "sku", INPUT_COLUMN].contains(key) && Setting::named(key).is_none();
    let others: Vec<&str> = keys.iter().map(String::as_str).filter(is_other).collect();
    let note = format!("these columns are no settings, and change no picture: {}", others.join(", "));
    Ok((items, if others.is_empty() { Vec::new() } else { vec![note] }))
}

fn value_of(setting: &Setting, cell: &str, list: &Path) -> Value {
    let located = |word: &str| {
        let start = if setting.is_list { word.find('=').map_or(0, |place| place + 1) } else { 0 };
        let beside = list.with_file_name(word[start..].trim());
        let is_file = FILE_COLUMNS.contains(&setting.key.as_str()) && beside.is_file();
        if is_file { format!("{}{}", &word[..start], beside.display()) } else { word.into() }
    };
    if setting.is_list { cell.split(',').map(|word| located(word.trim())).collect() } else { located(cell).into() }
}
