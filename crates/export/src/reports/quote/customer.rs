//! The pages that a customer takes home. They tell of no file, flag, cost or markup.

use super::{
    pages::{Artwork, Order, PICTURE_SIDES},
    sums,
};
use crate::reports::{
    flow::{Flow, RULE},
    sheet::{Anchor, FAINT, Pen, Sheet},
};
use anyhow::Result;
use gemcube_measure::{
    price::{Charge, PriceLine, Shop, wording::pieces_in_words},
    quote::Quote,
};
use gemcube_model::options::PieceKind;
use gemcube_model::wording::as_title;
use glam::{DVec2, UVec2};
use image::RgbaImage;

const MARGIN: f64 = 90.0;
const ACCENT: &str = "#8a6d3b";
const LABEL: Pen = Pen::new(14.0, ACCENT);
const BODY: Pen = Pen::new(19.0, "black");
const SMALL: Pen = Pen::new(15.0, FAINT);
const MAX_LOGO: DVec2 = DVec2::new(240.0, 96.0);
const PICTURES_LEFT: f64 = 360.0;
const SUMS_LEFT: f64 = 560.0;

pub fn pages(sheet: Sheet, order: &Order, artwork: &Artwork) -> Result<Sheet> {
    let (mut flow, shop) = (Flow::new(sheet, MARGIN, 80.0), &order.price.shop);
    letterhead(&mut flow, shop, artwork.logo.as_deref())?;
    address(&mut flow, order);
    design(&mut flow, order, &artwork.views)?;
    items(&mut flow, order);
    small_print(&mut flow, order);
    let title = format!("Quotation {}", order.heading.number);
    let header = [&shop.name, &title].into_iter().chain(&order.heading.customer);
    Ok(flow.finish(&header.filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("  ·  ")))
}

fn letterhead(flow: &mut Flow, shop: &Shop, logo: Option<&RgbaImage>) -> Result<()> {
    let (top, mut left, mut bottom) = (flow.y, 0.0, flow.y);
    if let Some(logo) = logo {
        let size = UVec2::from(logo.dimensions()).as_dvec2();
        let size = size * (MAX_LOGO / size).min_element();
        flow.sheet.fitted_picture(DVec2::new(MARGIN, top + (MAX_LOGO.y - size.y) / 2.0), size, logo)?;
        (left, bottom) = (size.x + 24.0, top + MAX_LOGO.y);
    }
    if !shop.name.is_empty() {
        flow.y = top + 20.0;
        flow.row(&[(left, 680.0 - left, Pen::new(38.0, "black"))], &[&shop.name]);
        bottom = bottom.max(flow.y);
    }
    flow.y = top + (MAX_LOGO.y - 21.0 * shop.details.len() as f64).max(0.0) / 2.0;
    for line in &shop.details {
        flow.row(&[(700.0, flow.width() - 700.0, Pen { anchor: Anchor::End, ..SMALL })], &[line]);
        bottom = bottom.max(flow.y);
    }
    flow.y = bottom;
    if bottom > top {
        flow.y += 22.0;
        flow.rule(0.0, ACCENT);
        flow.y += 30.0;
    }
    Ok(())
}

fn address(flow: &mut Flow, Order { heading, price, .. }: &Order) {
    flow.paragraph(Pen::new(46.0, "black"), "Quotation");
    flow.y += 10.0;
    let fields = [
        ("Prepared for", heading.customer.clone()),
        ("Number", Some(heading.number.clone())),
        ("Date", Some(heading.date_after(0))),
        ("Valid until", price.shop.valid_days.map(|days| heading.date_after(days))),
    ];
    let (labels, values): (Vec<_>, Vec<_>) = fields.into_iter().filter_map(|(label, own)| Some((label, own?))).unzip();
    let places = [(0.0, 340.0), (PICTURES_LEFT, 230.0), (610.0, 210.0), (840.0, 220.0)];
    flow.row(&places.map(|(left, width)| (left, width, LABEL)), &labels);
    flow.row(&places.map(|(left, width)| (left, width, BODY)), &values);
    flow.y += 30.0;
}

/// The pictures, with the design's title and particulars beside them.
fn design(flow: &mut Flow, order: &Order, pictures: &[RgbaImage]) -> Result<()> {
    let side = f64::from(PICTURE_SIDES[0] / 2);
    let (top, page) = (flow.take(side), flow.sheet.page_count());
    let beside = PICTURES_LEFT + side + 20.0;
    for (picture, (left, down)) in
        pictures.iter().zip([(PICTURES_LEFT, 0.0), (beside, 0.0), (beside, side / 2.0 + 10.0)])
    {
        flow.sheet.fine_picture([(MARGIN + left) as u32, (top + down) as u32], picture)?;
    }
    flow.y = top + 24.0;
    let mut write = |gap: f64, pen, text: &str| {
        flow.y += gap;
        flow.row(&[(0.0, PICTURES_LEFT - 30.0, pen)], &[text]);
    };
    write(0.0, Pen::new(29.0, "black"), &title(order.pages.quote));
    let metals = order.price.lines.iter().filter(|line| line.charge == Charge::Metal);
    let metals = metals.map(|line| ("Metal", line.description.clone()));
    let reference = order.pages.sku.map(|sku| ("Reference", sku.into()));
    let mut last = "";
    for (label, text) in reference.into_iter().chain(metals).chain(order.particulars.clone()) {
        if std::mem::replace(&mut last, label) != label {
            write(14.0, LABEL, label);
        }
        write(0.0, BODY, &text);
    }
    flow.y = 24.0 + if flow.sheet.page_count() == page { flow.y.max(top + side) } else { flow.y };
    Ok(())
}

/// What the design is, such as `Sapphire ring` or `2 rings and 1 pendant`.
fn title(quote: &Quote) -> String {
    let gem = quote.stone_list.first().map_or(String::new(), |row| format!("{} ", row.gem));
    let counts = quote.kinds(|_| true);
    as_title(&match counts[..] {
        [(PieceKind::Stone, 1)] if quote.stone_list.iter().map(|row| row.count).sum::<usize>() == 1 => {
            format!("loose {gem}")
        }
        [(PieceKind::Stone, _)] => "loose stones".into(),
        [(PieceKind::Earrings, 2)] => format!("pair of {gem}earrings"),
        [(kind, 1)] => format!("{gem}{}", pieces_in_words(kind, 1).trim_start_matches("1 ")),
        _ => counts.iter().map(|&(kind, count)| pieces_in_words(kind, count)).collect::<Vec<_>>().join(" and "),
    })
}

fn items(flow: &mut Flow, Order { pages, price, .. }: &Order) {
    let (is_priced, width) = (pages.quote.price.is_some(), flow.width());
    let is_itemised = is_priced && !price.shop.shows_only_total;
    let (text, amounts) = (Pen::new(18.0, "black"), Pen { anchor: Anchor::End, ..Pen::new(18.0, "black") });
    let columns = [(0.0, 340.0, text), (PICTURES_LEFT, 520.0, Pen::new(16.0, FAINT)), (890.0, width - 890.0, amounts)];
    let is_shown = |line: &&PriceLine| is_priced || [Charge::Metal, Charge::Stones].contains(&line.charge);
    for line in price.lines.iter().filter(is_shown) {
        let amount = match &line.amount {
            Some(amount) if is_itemised => amount.to_string(),
            None if is_priced => "to be confirmed".into(),
            _ => String::new(),
        };
        let cells = [&line.description, &line.detail, &amount];
        flow.make_room(Flow::row_height(&columns, &cells) + 12.0);
        flow.rule(0.0, RULE);
        flow.y += 6.0;
        flow.row(&columns, &cells);
        flow.y += 6.0;
    }
    flow.rule(0.0, ACCENT);
    flow.y += 12.0;
    if !is_priced {
        return;
    }
    // A total is never parted from what is unsure about it.
    flow.make_room(130.0 + 24.0 * price.caveats.len() as f64);
    let unknown = price.total.is_none().then(|| ("Total".into(), price.headline(), true));
    for (label, amount, is_total) in
        sums(price).into_iter().map(|own| (own.label, own.amount.to_string(), own.is_total)).chain(unknown)
    {
        let height = if is_total { 28.0 } else { 18.0 };
        let columns = [(SUMS_LEFT, 240.0, Pen { height, ..text }), (800.0, width - 800.0, Pen { height, ..amounts })];
        flow.y += if is_total { 8.0 } else { 2.0 };
        flow.row(&columns, &[label, amount]);
    }
}

fn small_print(flow: &mut Flow, Order { pages, price, .. }: &Order) {
    let doubts = pages.quote.doubts.iter().map(|doubt| doubt.to_string()).collect();
    flow.y += 18.0;
    for caveat in if pages.quote.price.is_some() { &price.caveats } else { &doubts } {
        flow.paragraph(Pen::new(17.0, "black"), caveat);
    }
    flow.y += 14.0;
    let always = "The pictures are rendered from the design. Weights and sizes are calculated from it, and may vary \
        slightly in the finished piece.";
    price.shop.terms.iter().map(String::as_str).chain([always]).for_each(|term| flow.paragraph(SMALL, term));
}
