//! A quote for a spreadsheet.

use super::{alloys, carats, described};
use crate::reports::sheet::shortened;
use anyhow::Result;
use gemcube_measure::{price::Money, quote::Quote};
use glam::DVec3;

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
