//! A quote for people: as text here, and as CSV and as pages in the modules.

mod bench;
mod csv;
mod customer;
mod heading;
mod pages;

pub use csv::csv;
pub use heading::stated_date;
pub use pages::{Artwork, PICTURE_SIDES, Pages};

use super::sheet::shortened;
use gemcube_measure::{
    appraisal::shown_carats,
    price::{Money, Price, PriceLine},
    quote::{MetalBasis, MetalRow, PieceRow, Quote, StoneRow},
};
use glam::DVec3;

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
                let stones = format!("stones: {}", stones(quote, piece.stones, piece.total_carats));
                let metals = piece.chosen_metals.iter().filter(|_| !quote.is_assumed).map(metal_and_weight);
                lines.push(("piece", format!("{}, {whole}", piece.kind)));
                lines.push(("", [stones].into_iter().chain(metals).collect::<Vec<_>>().join("; ")));
            }
        }
    }
    lines.push(("stones", stones_in_all(quote)));
    if quote.is_assumed {
        lines.push(("weight", "not known, since the scale is not".into()));
    } else if quote.metal_volume_mm3 > 0.0 {
        let unsure = if quote.metal_is_unsure { ", unsure" } else { "" };
        lines.push(("metal", format!("{:.1} mm³{unsure}", quote.metal_volume_mm3)));
        lines.extend(quote.chosen_metals.iter().map(|row| ("", metal_and_weight(row))));
    }
    lines
}

fn stones(quote: &Quote, count: usize, carats: f64) -> String {
    match count {
        0 => "none".into(),
        _ if quote.is_assumed || carats == 0.0 => count.to_string(),
        _ => format!("{count}, {} ct in all", shown_carats(carats)),
    }
}

fn stones_in_all(quote: &Quote) -> String {
    stones(quote, quote.stone_list.iter().map(|row| row.count).sum(), quote.total_carats)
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

/// A row below a price's lines.
struct Sum<'a> {
    label: String,
    amount: &'a Money,
    is_total: bool,
}

/// The subtotal, the tax and the total, in the order in which they add up.
fn sums(price: &Price) -> Vec<Sum<'_>> {
    let Some((subtotal, total)) = price.subtotal.as_ref().zip(price.total.as_ref()) else { return Vec::new() };
    let part = |label: &str, amount| Sum { label: label.into(), amount, is_total: false };
    let total = Sum { is_total: true, ..part(if price.is_estimate { "Estimated total" } else { "Total" }, total) };
    match &price.tax {
        Some(tax) if tax.is_included => vec![total, part(&format!("Includes {}", tax.label), &tax.amount)],
        Some(tax) => vec![part("Subtotal", subtotal), part(&tax.label, &tax.amount), total],
        None => vec![total],
    }
}

fn described(line: &PriceLine) -> String {
    if line.detail.is_empty() { line.description.clone() } else { format!("{}: {}", line.description, line.detail) }
}

fn price_lines(price: &Price) -> Vec<String> {
    let amount = |line: &PriceLine| line.amount.as_ref().map_or_else(|| "no price".into(), Money::to_string);
    let lines = price.lines.iter().map(|line| (described(line), amount(line)));
    let rows: Vec<_> = lines.chain(sums(price).into_iter().map(|sum| (sum.label, sum.amount.to_string()))).collect();
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    let rows = rows.iter().map(|(label, amount)| format!("  {label:<width$}  {amount:>12}"));
    let lines = rows.chain(price.caveats.iter().map(|caveat| format!("  {caveat}")));
    ["\nprice".into()].into_iter().chain(lines.map(|line| line.replace(char::is_control, " "))).collect()
}
