//! The pages for the workshop: drawings, a stone map, weights and caveats. They travel with the customer's, so they tell
//! of no cost or markup either.

use super::{alloys, metal_and_weight, pages::Order, stone_cells, weight};
use crate::reports::{
    drawing::{
        stone_map::{self, StoneMap},
        three_views,
    },
    flow::{Column, Flow, RULE},
    sheet::{Anchor, FAINT, MARGIN, Pen, Sheet},
};
use anyhow::Result;
use gemcube_measure::{
    drawing::Gauged,
    price::wording::counted,
    quote::{PieceRow, Quote},
};
use gemcube_model::size::Scale;
use gemcube_model::wording::as_title;

const TEXT: Pen = Pen::new(16.0, "black");
const NOTE: Pen = Pen::new(15.0, FAINT);
const FIGURE: Pen = Pen { anchor: Anchor::End, ..TEXT };

pub fn pages(sheet: Sheet, order: &Order) -> Result<Sheet> {
    let (Order { pages, heading, .. }, mut flow) = (order, Flow::new(sheet, MARGIN.into(), 50.0));
    let names = [Some(heading.number.as_str()), heading.customer.as_deref(), pages.sku, Some(pages.file_name)];
    let names = names.into_iter().flatten().collect::<Vec<_>>().join("  ·  ");
    flow.paragraph(Pen::new(32.0, "black"), "Bench sheet");
    flow.paragraph(TEXT, &format!("{names}  ·  {}", heading.date_after(0)));
    flow.y += 6.0;
    for (label, text) in order.particulars.iter().filter(|own| !own.0.starts_with("Width")) {
        flow.row(&[(0.0, 130.0, NOTE), (130.0, flow.width() - 130.0, TEXT)], &[label, text.as_str()]);
    }
    drawings(&mut flow, order)?;
    stones(&mut flow, order);
    metals(&mut flow, pages.quote);
    section(&mut flow, "Caveats", 30.0);
    let always = "Weights follow from the model's volumes, with no allowance for casting or polishing.";
    pages.notes.iter().for_each(|note| flow.paragraph(TEXT, &format!("Note: {note}")));
    flow.paragraph(NOTE, always);
    Ok(flow.finish(&format!("Bench sheet  ·  {names}")))
}

/// A heading, on a page that has `room` for what follows it.
fn section(flow: &mut Flow, title: &str, room: f64) {
    flow.y += 14.0;
    flow.make_room(room + 36.0);
    flow.paragraph(Pen::new(20.0, "black"), title);
    flow.rule(0.0, RULE);
    flow.y += 6.0;
}

fn drawings(flow: &mut Flow, Order { pages, .. }: &Order) -> Result<()> {
    let (Quote { pieces, stone_list, .. }, scale) = (pages.quote, Scale::of(pages.scene, &pages.settings.materials));
    let rows_of = |number| stone_list.iter().map(move |row| row.bodies.iter().filter(|body| body.1 == number).count());
    // The two of a pair share one drawing.
    let are_alike = |a: usize, b: usize| {
        let near = |own: fn(&PieceRow) -> f64| (own(&pieces[a]) - own(&pieces[b])).abs() <= 0.005 * own(&pieces[a]);
        pieces[a].size_mm.abs_diff_eq(pieces[b].size_mm, 0.01)
            && near(|own| own.metal_volume_mm3)
            && rows_of(a).eq(rows_of(b))
    };
    for (number, row) in
        pieces.iter().enumerate().filter(|&(number, _)| !(0..number).any(|other| are_alike(other, number)))
    {
        let (scene, count) =
            (pages.scene.piece(number), (number..pieces.len()).filter(|&other| are_alike(number, other)).count());
        let piece = Gauged::of(&scene, scale);
        let mut title = vec![as_title(&row.kind.to_string())];
        title.extend((count > 1).then(|| format!("one of {count}")));
        let size = row.ring_size.as_ref().filter(|_| !scale.is_assumed());
        let asian = size.iter().flat_map(|size| [("JP", size.jp), ("HK", size.hk)]);
        title.extend(size.map(ToString::to_string));
        title.extend(asian.filter_map(|(name, size)| Some(format!("{name} {}", size?))));
        title.extend(scale.is_assumed().then(|| "at an assumed scale".into()));
        section(flow, &title.join(", "), three_views::HEIGHT);
        three_views::draw(flow, &piece)?;
        if row.stones > usize::from(row.metal_volume_mm3 == 0.0) {
            let map = StoneMap::new(pages.scene, (number, &piece), stone_list);
            section(flow, "Stone map", map.first_height());
            map.draw(flow)?;
            if map.hidden > 0 {
                flow.paragraph(TEXT, &format!("Hidden from every side: {}.", counted(map.hidden, "stone")));
            }
        }
    }
    Ok(())
}

fn stones(flow: &mut Flow, Order { pages, price, .. }: &Order) {
    let quote = pages.quote;
    if quote.stone_list.is_empty() {
        return;
    }
    let size = if quote.is_assumed { "size, mm, assumed" } else { "size, mm" };
    let headings = ["no.", "count", "cut", "gem", size, "each, ct", "total, ct", "grade"];
    let columns: [Column; 8] = [
        (22.0, 40.0, TEXT),
        (60.0, 50.0, FIGURE),
        (130.0, 150.0, TEXT),
        (285.0, 170.0, TEXT),
        (460.0, 200.0, TEXT),
        (660.0, 75.0, FIGURE),
        (745.0, 75.0, FIGURE),
        (850.0, flow.width() - 850.0, TEXT),
    ];
    let rows = quote.stone_list.iter().zip(price.grades.clone()).zip(1..).map(|((row, grades), number)| {
        [format!("{number}")].into_iter().chain(stone_cells(quote, row)).chain([grades]).collect()
    });
    section(flow, &format!("Stones: {}", super::stones_in_all(quote)), 50.0);
    flow.table((&columns, &headings), &rows.collect::<Vec<_>>(), |flow, row, top| {
        let ([red, green, blue], x, y) = (stone_map::tint(row), flow.left(), top + 4.0);
        flow.sheet
            .svg(&format!(r#"<rect x="{x}" y="{y:.1}" width="14" height="14" fill="rgb({red},{green},{blue})"/>"#));
    });
}

fn metals(flow: &mut Flow, quote: &Quote) {
    if quote.is_assumed || quote.metal_volume_mm3 == 0.0 {
        return;
    }
    let unsure = if quote.metal_is_unsure { ", unsure" } else { "" };
    section(flow, &format!("Metal: {:.1} mm³{unsure}", quote.metal_volume_mm3), 50.0);
    for piece in quote.pieces.iter().filter(|piece| !piece.chosen_metals.is_empty()) {
        let weights: Vec<_> = piece.chosen_metals.iter().map(metal_and_weight).collect();
        let kind = if quote.pieces.len() > 1 { format!("{}, ", piece.kind) } else { String::new() };
        flow.paragraph(TEXT, &(kind + &weights.join("; ")));
    }
    let others: Vec<_> =
        alloys(quote).iter().map(|row| format!("{} {}", row.metal, weight(row)).replace(' ', "\u{a0}")).collect();
    flow.paragraph(NOTE, &format!("All of it in: {}", others.join(", ")));
}
