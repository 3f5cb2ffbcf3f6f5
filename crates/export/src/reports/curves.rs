//! Tilt curves, as a plot and as CSV.

use super::sheet::Sheet;
use crate::output;
use anyhow::Result;
use gemcube_measure::tilt::Tilted;
use plotters::prelude::*;
use std::path::Path;

type Curve = (&'static str, RGBColor, fn(&Tilted) -> f32);

const SHARES: [Curve; 4] = [
    ("contrast", RGBColor(25, 75, 225), |at| at.shares.contrast),
    ("direct", RGBColor(231, 33, 33), |at| at.shares.direct),
    ("indirect", RGBColor(24, 160, 52), |at| at.shares.indirect),
    ("leakage", BLACK, |at| at.shares.leakage),
];
const BRIGHTNESS: [Curve; 4] = [
    ("iso", RGBColor(230, 159, 0), |at| at.iso),
    ("cos", RGBColor(0, 114, 178), |at| at.cos),
    ("window", RGBColor(204, 121, 167), |at| at.window),
    ("head_shadow", RGBColor(90, 90, 90), |at| at.head_shadow),
];

/// The curves as CSV, SVG or PNG, by the file's extension.
pub fn encoded_for(path: &Path, title: &str, curves: &[Tilted]) -> Result<Vec<u8>> {
    if output::extension(path) == "csv" {
        return Ok(csv(curves).into());
    }
    let mut sheet = Sheet::new([1160, 480], "white");
    sheet.text([20, 34], 22, "black", title);
    draw(&mut sheet, [20, 50], [1120, 420], curves)?;
    sheet.encoded_for(path)
}

fn csv(curves: &[Tilted]) -> String {
    let columns = || SHARES.iter().chain(&BRIGHTNESS);
    let heading: String = columns().map(|(name, ..)| format!(",{name}")).collect();
    let row = |at: &Tilted| {
        let values: String = columns().map(|(.., value)| format!(",{:.2}", value(at))).collect();
        format!("{},{:.2}{values}\n", at.about, at.degrees)
    };
    format!("about,degrees{heading}\n{}", curves.iter().map(row).collect::<String>())
}

/// Two plots side by side. In each, face up is in the middle.
pub fn draw(sheet: &mut Sheet, [left, top]: [u32; 2], [width, height]: [u32; 2], curves: &[Tilted]) -> Result<()> {
    const LEGEND: u32 = 30;
    for (left, lines) in [(left, SHARES), (left + width / 2, BRIGHTNESS)] {
        for ((name, RGBColor(red, green, blue), _), x) in lines.into_iter().zip((left + 60..).step_by(115)) {
            let name = if name.len() == 3 { name.to_uppercase() } else { name.replace('_', " ") };
            sheet.key([x, top + 22], &format!("rgb({red},{green},{blue})"), &name);
        }
        sheet.placed([left, top + LEGEND], &plot((width / 2, height - LEGEND), curves, lines)?);
    }
    Ok(())
}

fn plot(size: (u32, u32), curves: &[Tilted], lines: [Curve; 4]) -> Result<String> {
    let most = curves.iter().map(|at| at.degrees).fold(1.0, f64::max);
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut chart = ChartBuilder::on(&page)
            .margin(10)
            .x_label_area_size(44)
            .y_label_area_size(50)
            .build_cartesian_2d(-most..most, 0.0..100f32)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 18))
            .x_label_formatter(&|degrees| format!("{}°", degrees.abs()))
            .y_label_formatter(&|share| format!("{share}%"))
            .x_desc("Tilt about the length (left) and about the width (right)")
            .draw()?;
        let (left, right) = curves.split_at(curves.len() / 2);
        for (_, colour, value) in lines {
            let points = left.iter().rev().map(|at| (-at.degrees, value(at)));
            let points = points.chain(right.iter().map(|at| (at.degrees, value(at))));
            chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
        }
        page.present()?;
    }
    Ok(svg)
}
