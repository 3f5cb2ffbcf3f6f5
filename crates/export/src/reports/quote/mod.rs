//! A quote for people: as text, as CSV, and as one page with pictures.

use super::sheet::{A4, FAINT, MARGIN, Sheet, shortened, wrapped};
use anyhow::Result;
use gemcube_measure::{
    appraisal::shown_carats,
    price::{Money, Price, PriceLine},
    quote::{MetalBasis, MetalRow, PieceRow, Quote, StoneRow},
};
use glam::DVec3;
use image::RgbaImage;

/// The size of each of the page's three pictures on the sheet. The pictures have twice as many pixels a side.
pub const PICTURE_SIDE: u32 = 364;
const LINE: u32 = 26;
const MAX_PAGE_ROWS: usize = 18;
const STONE_HEADINGS: [&str; 6] = ["count", "cut", "gem", "size, mm", "each, ct", "total, ct"];

/// The quote's summary: a label and a value for each line.
fn figures(quote: &Quote) -> Vec<(&'static str, String)> {
    let assumed = if quote.is_assumed { ", assumed" } else { "" };
    let count: usize = quote.stone_list.iter().map(|row| row.count).sum();
    let size = |size: DVec3| format!("{:.1} × {:.1} × {:.1} mm{assumed}", size.x, size.y, size.z);
    let bore = |piece: &PieceRow| {
        let finger = piece.ring_size.as_ref().map_or(String::new(), |size| format!(": {size}"));
        piece.ring_inner_diameter_mm.map(|mm| format!("{mm:.2} mm{finger}{assumed}"))
    };
    let stones = |count: usize, carats: f64| match count {
        0 => "none".into(),
        _ if quote.is_assumed || carats == 0.0 => count.to_string(),
        _ => format!("{count}, {} ct in all", shown_carats(carats)),
    };
    let mut lines = Vec::new();
    match &quote.pieces[..] {
        [_] if count == 1 && quote.metal_volume_mm3 == 0.0 => {}
        [piece] => {
            lines.extend([("kind", piece.kind.to_string()), ("size", size(piece.size_mm))]);
            lines.extend(bore(piece).map(|bore| ("bore", bore)));
        }
        pieces => {
            for piece in pieces {
                let whole = bore(piece).map_or_else(|| size(piece.size_mm), |bore| format!("bore {bore}"));
                let stones = format!("stones: {}", stones(piece.stones, piece.total_carats));
                let metals = piece.chosen_metals.iter().filter(|_| !quote.is_assumed).map(metal_and_weight);
                lines.push(("piece", format!("{}, {whole}", piece.kind)));
                lines.push(("", [stones].into_iter().chain(metals).collect::<Vec<_>>().join("; ")));
            }
        }
    }
    lines.push(("stones", stones(count, quote.total_carats)));
    if quote.is_assumed {
        lines.push(("weight", "not known, since the scale is not".into()));
    } else if quote.metal_volume_mm3 > 0.0 {
        let unsure = if quote.metal_is_unsure { ", unsure" } else { "" };
        lines.push(("metal", format!("{:.1} mm³{unsure}", quote.metal_volume_mm3)));
        lines.extend(quote.chosen_metals.iter().map(|row| ("", metal_and_weight(row))));
    }
    lines
}

fn metal_and_weight(row: &MetalRow) -> String {
    let basis = if row.basis == Some(MetalBasis::Colour) { ", by its colour" } else { "" };
    format!("{}{basis}: {}", row.metal, weight(row))
}

fn weight(row: &MetalRow) -> String {
    row.grams.map_or_else(|| format!("{:.1} mm³", row.volume_mm3), |grams| format!("{grams:.2} g"))
}

/// The weight in each alloy, where that is known.
fn alloys(quote: &Quote) -> &[MetalRow] {
    if quote.is_assumed { &[] } else { &quote.metal_grams }
}

/// One stone's weight and the row's, unless the stone is a pearl or the scale is only assumed.
fn carats(quote: &Quote, row: &StoneRow) -> Option<[f64; 2]> {
    (!quote.is_assumed && !row.is_pearl).then(|| [row.carats, row.total_carats()])
}

fn stone_cells(quote: &Quote, row: &StoneRow) -> [String; 6] {
    let narrow = row.narrow_width_mm.map_or(String::new(), |mm| format!("/{mm:.2}"));
    let size = match row.length_mm / row.depth_mm {
        ..1.04 if row.is_pearl => format!("{:.1}", row.width_mm),
        _ => format!("{:.2} × {:.2}{narrow} × {:.2}", row.length_mm, row.width_mm, row.depth_mm),
    };
    let [each, total] = carats(quote, row).map(|both| both.map(shown_carats)).unwrap_or_default();
    [row.count.to_string(), shortened(&row.cut, 20), shortened(&row.coloured_gem(), 20), size, each, total]
}

pub fn text(quote: &Quote) -> String {
    let mut lines: Vec<String> = figures(quote).iter().map(|(label, value)| format!("{label:<7} {value}")).collect();
    if !quote.stone_list.is_empty() {
        let rows: Vec<_> = [STONE_HEADINGS.map(String::from)]
            .into_iter()
            .chain(quote.stone_list.iter().map(|row| stone_cells(quote, row)))
            .collect();
        let [cuts, gems, sizes] =
            [1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        lines.push(String::new());
        lines.extend(rows.iter().map(|[count, cut, gem, size, each, total]| {
            format!("{count:>5}  {cut:<cuts$}  {gem:<gems$}  {size:<sizes$}  {each:>8} {total:>10}").trim_end().into()
        }));
    }
    let weights: Vec<String> =
        alloys(quote).iter().map(|row| format!("{:<24} {:>8}", row.metal, weight(row))).collect();
    lines.extend(weights.first().map(|_| "\nall its metal in".into()));
    lines.extend(weights.chunks(2).map(|row| format!("  {}", row.join("    "))));
    lines.extend(quote.price.iter().flat_map(price_lines));
    lines.join("\n")
}

/// What follows a price's lines, each as a label and an amount. The total is the last but for a tax that it includes.
fn sums(price: &Price) -> Vec<(String, &Money)> {
    let total =
        price.total.as_ref().map(|total| (if price.is_estimate { "Estimated total" } else { "Total" }.into(), total));
    match (&price.tax, &price.subtotal) {
        (Some(tax), _) if tax.is_included => {
            total.into_iter().chain([(format!("Includes {}", tax.label), &tax.amount)]).collect()
        }
        (Some(tax), Some(subtotal)) => {
            [("Subtotal".into(), subtotal), (tax.label.clone(), &tax.amount)].into_iter().chain(total).collect()
        }
        _ => total.into_iter().collect(),
    }
}

fn described(line: &PriceLine) -> String {
    if line.detail.is_empty() { line.description.clone() } else { format!("{}: {}", line.description, line.detail) }
}

fn price_lines(price: &Price) -> Vec<String> {
    let amount = |line: &PriceLine| line.amount.as_ref().map_or_else(|| "no price".into(), Money::to_string);
    let lines = price.lines.iter().map(|line| (described(line), amount(line)));
    let rows: Vec<_> = lines.chain(sums(price).into_iter().map(|(label, sum)| (label, sum.to_string()))).collect();
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    let rows = rows.iter().map(|(label, amount)| format!("  {label:<width$}  {amount:>12}"));
    let lines = rows.chain(price.caveats.iter().map(|caveat| format!("  {caveat}")));
    ["\nprice".into()].into_iter().chain(lines.map(|line| line.replace(char::is_control, " "))).collect()
}

/// The quote as CSV, with the byte order mark that tells a spreadsheet it is UTF-8.
pub fn csv(name: &str, quote: &Quote, notes: &[String]) -> Result<Vec<u8>> {
    const COLUMNS: [&str; 15] = [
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
        "narrow_width_mm",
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
    let known = |figure: String| if quote.is_assumed { String::new() } else { figure };
    let totals = |size_mm: DVec3, carats: f64, mm3: f64, kind: String| {
        let weights = [("total_carats", known(format!("{carats:.4}"))), ("volume_mm3", known(format!("{mm3:.1}")))];
        size(size_mm.into()).chain(weights).chain([("value", kind)]).collect::<Vec<_>>()
    };
    write(
        "piece",
        name,
        &totals(quote.piece_size_mm, quote.total_carats, quote.metal_volume_mm3, quote.kind.to_string()),
    )?;
    for piece in quote.pieces.iter().filter(|_| quote.pieces.len() > 1) {
        let finger = piece.ring_size.as_ref().map(ToString::to_string).unwrap_or_default();
        let grams = piece.chosen_metals.iter().map(|row| row.grams).sum::<Option<f64>>();
        let mut cells = totals(piece.size_mm, piece.total_carats, piece.metal_volume_mm3, finger);
        cells.extend(grams.map(|grams| ("grams", format!("{grams:.2}"))));
        write("separate piece", &piece.kind.to_string(), &cells)?;
    }
    for row in &quote.stone_list {
        let [each, total] =
            carats(quote, row).map(|both| both.map(|carats| format!("{carats:.4}"))).unwrap_or_default();
        let cells = [
            ("count", row.count.to_string()),
            ("cut", as_text(&row.cut)),
            ("gem", as_text(&row.coloured_gem())),
            ("carats", each),
            ("total_carats", total),
            ("narrow_width_mm", row.narrow_width_mm.map(|mm| format!("{mm:.2}")).unwrap_or_default()),
        ];
        let names = shortened(&row.names.join("; "), 200);
        write("stone", &names, &size([row.length_mm, row.width_mm, row.depth_mm]).chain(cells).collect::<Vec<_>>())?;
    }
    for (item, rows) in [("chosen metal", &quote.chosen_metals[..]), ("all metal in", alloys(quote))] {
        for row in rows {
            let grams = row.grams.map_or(String::new(), |grams| format!("{grams:.2}"));
            write(item, &row.metal, &[("volume_mm3", known(format!("{:.1}", row.volume_mm3))), ("grams", grams)])?;
        }
    }
    let bore = quote.ring_inner_diameter_mm.map(|mm| ("inner diameter, mm", format!("{mm:.2}")));
    let sizes = quote
        .ring_size
        .iter()
        .flat_map(|size| [("US", size.us.to_string()), ("UK", size.uk.clone()), ("ISO", size.iso.to_string())]);
    bore.into_iter().chain(sizes).try_for_each(|(name, value)| write("ring size", name, &[("value", value)]))?;
    if let Some(price) = &quote.price {
        let plain = |amount: &Option<Money>| [("value", amount.as_ref().map(Money::plain).unwrap_or_default())];
        price.lines.iter().try_for_each(|line| write("price", &described(line), &plain(&line.amount)))?;
        if let Some(tax) = &price.tax {
            write(if tax.is_included { "tax included" } else { "tax" }, &tax.label, &[("value", tax.amount.plain())])?;
        }
        write(if price.is_estimate { "estimated total" } else { "total" }, &price.currency, &plain(&price.total))?;
        price.caveats.iter().try_for_each(|caveat| write("note", caveat, &[]))?;
    }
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
        shown.iter().for_each(|row| line(&mut sheet, "black", &stone_cells(quote, row), &LEFTS));
        if !rest.is_empty() {
            let (count, weight) = rest
                .iter()
                .fold((0, 0.0), |sum, row| (sum.0 + row.count, sum.1 + carats(quote, row).unwrap_or_default()[1]));
            let cells = [
                count.to_string(),
                format!("smaller stones of {} sizes, which the CSV lists", rest.len()),
                if quote.is_assumed { String::new() } else { shown_carats(weight) },
            ];
            line(&mut sheet, "black", &cells, &[0, LEFTS[1], LEFTS[5]]);
        }
    }
    for (rows, number) in alloys(quote).chunks(3).zip(0..) {
        if number == 0 {
            line(&mut sheet, FAINT, &[], &[]);
            line(&mut sheet, FAINT, &["all its metal in".into()], &[0]);
        }
        let cells: Vec<String> = rows.iter().flat_map(|row| [row.metal.clone(), weight(row)]).collect();
        line(&mut sheet, "black", &cells, &[0, 240, 378, 618, 756, 996]);
    }
    line(&mut sheet, FAINT, &[], &[]);
    let always = "Weights follow from the model's volumes, with no allowance for casting or polishing.".to_string();
    for text in notes.iter().map(|note| format!("Note: {note}")).chain([always]).flat_map(|note| wrapped(&note, 125)) {
        line(&mut sheet, FAINT, &[text], &[0]);
    }
    Ok(sheet)
}
