//! The rows of a spreadsheet, from a workbook or from CSV.

use anyhow::{Context, Result, bail, ensure};
use calamine::Reader;
use gemcube_read::file;
use std::{io::Cursor, path::Path};

const WORKBOOKS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];
const DELIMITERS: [u8; 3] = *b",;\t";
/// Appended to the text. An unclosed quote swallows it.
const LAST_ROW: &str = "\u{0}end";

pub struct Row {
    /// The row's number in a spreadsheet program.
    pub number: usize,
    pub cells: Vec<String>,
}

/// The rows that are not empty, from the first that has `heading` in a cell. A title may stand above that one.
/// `is_input` tells a cell that belongs under that heading.
pub fn rows(path: &Path, heading: &str, is_input: impl Fn(&str) -> bool) -> Result<Vec<Row>> {
    let bytes = file::read(path)?;
    let from_heading = |mut rows: Vec<Row>| {
        rows.retain(|row| row.cells.iter().any(|cell| !cell.is_empty()));
        let first = rows.iter().position(|row| row.cells.iter().any(|cell| cell.eq_ignore_ascii_case(heading)))?;
        Some(rows.split_off(first))
    };
    let lack = || format!("it has no column `{heading}`");
    if WORKBOOKS.contains(&file::extension(path).as_str()) {
        return sheets(bytes)?.into_iter().find_map(from_heading).with_context(lack);
    }
    // A spreadsheet saves with semicolons where a comma is the decimal mark.
    let text = file::text(&bytes).replace("\r\n", "\n").replace('\r', "\n") + "\n" + LAST_ROW;
    let tried =
        DELIMITERS.into_iter().rev().filter_map(|delimiter| Some((delimiter, from_heading(parsed(&text, delimiter))?)));
    let (delimiter, mut rows) = tried.max_by_key(|(_, rows)| rows[0].cells.len()).with_context(lack)?;
    for Row { number, cells } in &rows {
        // A second stray quote closes the first, and hides the rows between.
        let later_lines = cells.iter().flat_map(|cell| cell.lines().skip(1));
        let is_a_row = |line: &str| {
            line.contains(char::from(delimiter)) && line.split(char::from(delimiter)).any(|own| is_input(own.trim()))
        };
        if later_lines.into_iter().any(|line| line.ends_with(LAST_ROW) || is_a_row(line)) {
            bail!("row {number} opens a quote that it does not close. Write an inch mark as two, in a quoted cell");
        }
    }
    rows.pop();
    Ok(rows)
}

fn parsed(text: &str, delimiter: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // The reader counts lines. It passes over blank ones, which are rows, and a cell may hold several, which are not.
    let mut within_cells = 0;
    let row = |record: csv::StringRecord| {
        let (byte, line) = record.position().map_or((0, 1), |start| (start.byte() as usize, start.line() as usize));
        let number =
            line + text.as_bytes()[byte..].iter().take_while(|&&letter| letter == b'\n').count() - within_cells;
        within_cells += record.as_slice().matches('\n').count();
        Row { number, cells: record.iter().map(|cell| cell.trim().into()).collect() }
    };
    reader.into_records().flatten().map(row).collect()
}

fn sheets(bytes: Vec<u8>) -> Result<Vec<Vec<Row>>> {
    const MAX_BYTES: usize = 32 << 20;
    ensure!(bytes.len() <= MAX_BYTES, "it is past the limit of {MAX_BYTES} bytes: save it as CSV");
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).context("it is damaged, or no workbook")?;
    let names = workbook.sheet_names();
    let sheet = |name: &String| {
        let range = workbook.worksheet_range(name)?;
        let first = range.start().map_or(0, |start| start.0 as usize) + 1;
        let cells = |cells: &[calamine::Data]| cells.iter().map(|cell| cell.to_string().trim().into()).collect();
        Ok(range
            .rows()
            .zip(first..)
            .filter(|(own, _)| !own.iter().all(calamine::DataType::is_empty))
            .map(|(own, number)| Row { number, cells: cells(own) })
            .collect())
    };
    names.iter().map(sheet).collect()
}
