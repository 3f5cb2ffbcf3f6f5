//! A quote for people: as text, as CSV, and as one page with pictures.

use super::sheet::{A4, FAINT, MARGIN, Sheet, shortened, wrapped};
use anyhow::Result;
use gemcube_measure::{
    appraisal::shown_carats,
    quote::{MetalRow, Quote, StoneRow},
};
use image::RgbaImage;

/// The size of each of the page's three pictures on the sheet. The pictures have twice as many pixels a side.
pub const PICTURE_SIDE: u32 = 364;
const LINE: u32 = 26;
const MAX_PAGE_ROWS: usize = 18;
const STONE_HEADINGS: [&str; 6] = ["count", "cut", "gem", "size, mm", "each, ct", "total, ct"];

/// The quote's summary: a label and a value for each line.
fn figures(quote: &Quote) -> Vec<(&'static str, String)> {
    let assumed = if quote.is_assumed { ", assumed" } else { "" };
    let (size, count) = (quote.piece_size_mm, quote.stone_list.iter().map(|row| row.count).sum::<usize>());
    let bore = quote.ring_inner_diameter_mm.map(|mm| {
        let size = quote.ring_size.as_ref().map_or(String::new(), |size| format!(": {size}"));
        ("bore", format!("{mm:.2} mm{size}{assumed}"))
    });
    let unsure = if quote.metal_is_unsure { ", unsure" } else { "" };
    let metal = (quote.metal_volume_mm3 > 0.0)
        .then(|| ("metal", format!("{:.1} mm³{unsure}{assumed}", quote.metal_volume_mm3)));
    let chosen = quote.chosen_metals.iter().map(|row| ("", format!("{}: {}", row.metal, weight(row))));
    let stones = if count == 0 {
        "none".into()
    } else {
        format!("{count}, {} ct in all{assumed}", shown_carats(quote.total_carats))
    };
    let is_loose_stone = count == 1 && metal.is_none();
    let whole =
        (!is_loose_stone).then(|| ("size", format!("{:.1} × {:.1} × {:.1} mm{assumed}", size.x, size.y, size.z)));
    whole.into_iter().chain(bore).chain([("stones", stones)]).chain(metal).chain(chosen).collect()
}

fn weight(row: &MetalRow) -> String {
    row.grams.map_or_else(|| format!("{:.1} mm³", row.volume_mm3), |grams| format!("{grams:.2} g"))
}

fn stone_cells(row: &StoneRow) -> [String; 6] {
    let size = format!("{:.2} × {:.2} × {:.2}", row.length_mm, row.width_mm, row.depth_mm);
    let [each, total] = [row.carats, row.total_carats()].map(shown_carats);
    [row.count.to_string(), shortened(&row.cut, 20), shortened(&row.coloured_gem(), 20), size, each, total]
}

pub fn text(quote: &Quote) -> String {
    let mut lines: Vec<String> = figures(quote).iter().map(|(label, value)| format!("{label:<7} {value}")).collect();
    if !quote.stone_list.is_empty() {
        let rows: Vec<_> =
            [STONE_HEADINGS.map(String::from)].into_iter().chain(quote.stone_list.iter().map(stone_cells)).collect();
        let [cuts, gems] = [1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        lines.push(String::new());
        lines.extend(rows.iter().map(|[count, cut, gem, size, each, total]| {
            format!("{count:>5}  {cut:<cuts$}  {gem:<gems$}  {size:<21} {each:>8} {total:>10}")
        }));
    }
    let weights: Vec<String> =
        quote.metal_grams.iter().map(|row| format!("{:<15} {:>8}", row.metal, weight(row))).collect();
    lines.extend(weights.first().map(|_| "\nall its metal in".into()));
    lines.extend(weights.chunks(3).map(|row| format!("  {}", row.join("    "))));
    lines.join("\n")
}

/// The quote as CSV, with the byte order mark that tells a spreadsheet it is UTF-8.
pub fn csv(name: &str, quote: &Quote, notes: &[String]) -> Result<Vec<u8>> {
    const COLUMNS: [&str; 14] = [
        "item",
        "name",
        "count",
        "cut",
        "gem",
        "length_mm",
        "width_mm",
        "depth_mm",
        "carats",
        "total_carats",
        "volume_mm3",
        "grams",
        "value",
        "is_assumed",
    ];
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(COLUMNS)?;
    let mut write = |item: &str, name: &str, cells: &[(&str, String)]| {
        let fixed = [("item", item.into()), ("name", as_text(name)), ("is_assumed", quote.is_assumed.to_string())];
        let cell = |column| fixed.iter().chain(cells).find(|cell| cell.0 == column).map_or("", |cell| &cell.1);
        writer.write_record(COLUMNS.map(cell))
    };
    let size =
        |size: [f64; 3]| ["length_mm", "width_mm", "depth_mm"].into_iter().zip(size.map(|mm| format!("{mm:.2}")));
    let whole = [
        ("total_carats", format!("{:.4}", quote.total_carats)),
        ("volume_mm3", format!("{:.1}", quote.metal_volume_mm3)),
    ];
    write("piece", name, &size(quote.piece_size_mm.into()).chain(whole).collect::<Vec<_>>())?;
    for row in &quote.stone_list {
        let cells = [
            ("count", row.count.to_string()),
            ("cut", as_text(&row.cut)),
            ("gem", as_text(&row.coloured_gem())),
            ("carats", format!("{:.4}", row.carats)),
            ("total_carats", format!("{:.4}", row.total_carats())),
        ];
        let names = shortened(&row.names.join("; "), 200);
        write("stone", &names, &size([row.length_mm, row.width_mm, row.depth_mm]).chain(cells).collect::<Vec<_>>())?;
    }
    for (item, rows) in [("chosen metal", &quote.chosen_metals), ("all metal in", &quote.metal_grams)] {
        for row in rows {
            let grams = row.grams.map_or(String::new(), |grams| format!("{grams:.2}"));
            write(item, &row.metal, &[("volume_mm3", format!("{:.1}", row.volume_mm3)), ("grams", grams)])?;
        }
    }
    let bore = quote.ring_inner_diameter_mm.map(|mm| ("inner diameter, mm", format!("{mm:.2}")));
    let sizes = quote
        .ring_size
        .iter()
        .flat_map(|size| [("US", size.us.to_string()), ("UK", size.uk.clone()), ("ISO", size.iso.to_string())]);
    bore.into_iter().chain(sizes).try_for_each(|(name, value)| write("ring size", name, &[("value", value)]))?;
    notes.iter().try_for_each(|note| write("note", note, &[]))?;
    Ok(writer.into_inner()?)
}

/// Escapes a name for a spreadsheet, which would run `=A1` and take `1-2` for a date. An alloy such
/// as `9k-rose-gold` is safe.
fn as_text(name: &str) -> String {
    let is_safe =
        name.starts_with(char::is_alphabetic) || name.is_empty() || gemcube_model::Metal::named(name).is_some();
    format!("{}{}", if is_safe { "" } else { "'" }, name.replace(char::is_control, " "))
}

pub fn sheet(name: &str, quote: &Quote, notes: &[String], pictures: &[RgbaImage]) -> Result<Sheet> {
    let mut sheet = Sheet::new(A4, "white");
    sheet.text([MARGIN, 90], 36, "black", &shortened(name, 56));
    for (picture, left) in pictures.iter().zip((MARGIN..).step_by(PICTURE_SIDE as usize + 14)) {
        sheet.fine_picture([left, 115], picture)?;
    }
    let mut y = 115 + PICTURE_SIDE + LINE;
    let mut line = |sheet: &mut Sheet, ink: &str, cells: &[String], lefts: &[u32]| {
        y += if cells.is_empty() { LINE / 2 } else { LINE };
        if y < A4[1] - MARGIN / 2 {
            cells.iter().zip(lefts).for_each(|(cell, left)| sheet.text([MARGIN + left, y], 18, ink, cell));
        }
    };
    figures(quote)
        .into_iter()
        .for_each(|(label, value)| line(&mut sheet, "black", &[label.into(), shortened(&value, 100)], &[0, 90]));
    if !quote.stone_list.is_empty() {
        const LEFTS: [u32; 6] = [0, 90, 320, 560, 830, 980];
        line(&mut sheet, FAINT, &[], &[]);
        line(&mut sheet, FAINT, &STONE_HEADINGS.map(String::from), &LEFTS);
        let (shown, rest) = quote.stone_list.split_at(quote.stone_list.len().min(MAX_PAGE_ROWS));
        shown.iter().for_each(|row| line(&mut sheet, "black", &stone_cells(row), &LEFTS));
        if !rest.is_empty() {
            let (count, carats) =
                rest.iter().fold((0, 0.0), |sum, row| (sum.0 + row.count, sum.1 + row.total_carats()));
            let cells = [
                count.to_string(),
                format!("smaller stones of {} sizes, which the CSV lists", rest.len()),
                shown_carats(carats),
            ];
            line(&mut sheet, "black", &cells, &[0, LEFTS[1], LEFTS[5]]);
        }
    }
    for (rows, number) in quote.metal_grams.chunks(3).zip(0..) {
        if number == 0 {
            line(&mut sheet, FAINT, &[], &[]);
            line(&mut sheet, FAINT, &["all its metal in".into()], &[0]);
        }
        let cells: Vec<String> = rows.iter().flat_map(|row| [row.metal.clone(), weight(row)]).collect();
        line(&mut sheet, "black", &cells, &[0, 170, 378, 548, 756, 926]);
    }
    line(&mut sheet, FAINT, &[], &[]);
    let always = "Weights follow from the model's volumes, with no allowance for casting or polishing.".to_string();
    for text in notes.iter().map(|note| format!("Note: {note}")).chain([always]).flat_map(|note| wrapped(&note, 125)) {
        line(&mut sheet, FAINT, &[text], &[0]);
    }
    Ok(sheet)
}
