//! Text and tables that run down A4 pages, and on to the next when one is full.

use super::sheet::{A4, Anchor, FAINT, Pen, Sheet, text_width};
use glam::DVec2;

/// Where text starts on a page after the first, below its running header.
const TOP: f64 = 120.0;
const BOTTOM: f64 = A4[1] as f64 - 80.0;
const LEADING: f64 = 1.4;
pub const RULE: &str = "#d8d5cf";

pub struct Flow {
    pub sheet: Sheet,
    /// How far down the current page is filled.
    pub y: f64,
    margin: f64,
    first_page: usize,
}

/// A table's column: its left edge from the margin, its width, and its pen.
pub type Column<'a> = (f64, f64, Pen<'a>);

impl Flow {
    /// Starts at height `y` on a sheet's current page.
    pub fn new(sheet: Sheet, margin: f64, y: f64) -> Self {
        Self { first_page: sheet.page_count() - 1, sheet, y, margin }
    }

    pub fn left(&self) -> f64 {
        self.margin
    }

    pub fn width(&self) -> f64 {
        f64::from(A4[0]) - 2.0 * self.margin
    }

    /// Turns the page unless it has this much room left, and returns whether it did.
    pub fn make_room(&mut self, height: f64) -> bool {
        let is_full = self.y + height > BOTTOM && self.y > TOP;
        if is_full {
            self.sheet.turn_page();
            self.y = TOP;
        }
        is_full
    }

    /// Takes a strip of this height, and returns its top.
    pub fn take(&mut self, height: f64) -> f64 {
        self.make_room(height);
        self.y += height;
        self.y - height
    }

    pub fn paragraph(&mut self, pen: Pen, text: &str) {
        self.row(&[(0.0, self.width(), pen)], &[text]);
    }

    pub fn row_height(columns: &[Column], cells: &[impl AsRef<str>]) -> f64 {
        let lines = |((_, width, pen), cell): (&Column, &str)| wrapped(cell, *width, pen.height).len();
        let cells = columns.iter().zip(cells.iter().map(AsRef::as_ref));
        cells.map(lines).max().unwrap_or(0) as f64 * line_height(columns)
    }

    /// Writes cells side by side, each wrapped to its column.
    pub fn row(&mut self, columns: &[Column], cells: &[impl AsRef<str>]) {
        let cells: Vec<_> =
            columns.iter().zip(cells).map(|(own, cell)| wrapped(cell.as_ref(), own.1, own.2.height)).collect();
        for number in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let baseline = self.take(line_height(columns)) + 0.75 * line_height(columns);
            for (&(left, width, pen), lines) in columns.iter().zip(&cells) {
                let x = self.margin + left + if pen.anchor == Anchor::End { width } else { 0.0 };
                lines.get(number).into_iter().for_each(|line| self.sheet.write(DVec2::new(x, baseline), pen, line));
            }
        }
    }

    /// Writes a table whose headings come again on each page. `decorate` is told each row's number and top.
    pub fn table(
        &mut self,
        (columns, headings): (&[Column], &[&str]),
        rows: &[Vec<String>],
        mut decorate: impl FnMut(&mut Self, usize, f64),
    ) {
        let faint: Vec<Column> =
            columns.iter().map(|&(left, width, pen)| (left, width, Pen { ink: FAINT, ..pen })).collect();
        for (number, cells) in rows.iter().enumerate() {
            let of_headings = if number == 0 { Self::row_height(&faint, headings) } else { 0.0 };
            if self.make_room(Self::row_height(columns, cells) + of_headings) || number == 0 {
                self.row(&faint, headings);
            }
            decorate(self, number, self.y);
            self.row(columns, cells);
        }
    }

    /// A line across the page, from `left` to the right margin.
    pub fn rule(&mut self, left: f64, ink: &str) {
        let ends = [left, self.width()].map(|x| DVec2::new(self.margin + x, self.y));
        self.sheet.line(ends, ink, 1.0);
    }

    /// Gives each later page a running header, and all pages a number if there are several.
    pub fn finish(mut self, header: &str) -> Sheet {
        let (left, right, pen) = (self.margin, self.margin + self.width(), Pen::new(15.0, FAINT));
        let (header, count) = (wrapped(header, self.width(), pen.height), self.sheet.page_count() - self.first_page);
        for number in (0..count).filter(|_| count > 1) {
            self.sheet.on_page(self.first_page + number, |page| {
                let at_foot = DVec2::new(right, BOTTOM + 36.0);
                page.write(at_foot, Pen { anchor: Anchor::End, ..pen }, &format!("Page {} of {count}", number + 1));
                if number > 0 {
                    page.write(DVec2::new(left, TOP - 40.0), pen, &header[0]);
                    page.line([left, right].map(|x| DVec2::new(x, TOP - 26.0)), RULE, 1.0);
                }
            });
        }
        self.sheet
    }
}

fn line_height(columns: &[Column]) -> f64 {
    LEADING * columns.iter().map(|column| column.2.height).fold(0.0, f64::max)
}

/// Breaks text into lines of at most `width` pixels: between words if it can, and else within one.
fn wrapped(text: &str, width: f64, height: f64) -> Vec<String> {
    let (mut lines, mut filled, space) = (vec![String::new()], 0.0, text_width(" ", height));
    for word in text.split([' ', '\n']).filter(|word| !word.is_empty()) {
        let fits = text_width(word, height) <= width;
        let parts = word.split_inclusive(|_| !fits).zip(std::iter::once(" ").chain(std::iter::repeat("")));
        for (part, gap) in parts {
            let (own, before) = (text_width(part, height), space * gap.len() as f64);
            match lines.last_mut() {
                Some(line) if line.is_empty() => (*line, filled) = (part.into(), own),
                Some(line) if filled + before + own <= width => {
                    line.extend([gap, part]);
                    filled += before + own;
                }
                _ => {
                    lines.push(part.into());
                    filled = own;
                }
            }
        }
    }
    lines
}

#[test]
fn wrapping_loses_nothing_and_keeps_to_the_width() {
    let text = format!("Anne-Marie  Featherstonehaugh {} 戒指戒指戒指戒指戒指戒指戒指戒指 ♥", "W".repeat(40));
    let lines = wrapped(&text, 150.0, 16.0);
    assert_eq!(lines[..2], ["Anne-Marie", "Featherstonehaugh"]);
    assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
    assert!(lines.iter().all(|line| text_width(line, 16.0) <= 150.0), "{lines:?}");
}
