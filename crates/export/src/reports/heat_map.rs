//! A sweep of angles, as a heat map and as CSV.

use super::sheet::Sheet;
use crate::output;
use anyhow::Result;
use gemcube_measure::sweep::{AnglePair, Sweep};
use glam::{DVec2, Vec3};
use plotters::prelude::*;
use std::path::Path;

/// The colour ramp, from worst to best. Lightness rises all the way, so the map also reads in grey.
const RAMP: [[f32; 3]; 5] =
    [[20., 12., 60.], [105., 30., 120.], [200., 65., 85.], [248., 150., 40.], [252., 250., 180.]];
const PLOT: (u32, u32) = (700, 620);

/// The sweep as CSV, SVG or PNG, by the file's extension.
pub fn encoded_for(path: &Path, title: &str, sweep: &Sweep) -> Result<Vec<u8>> {
    if output::extension(path) == "csv" {
        let row =
            |trial: &AnglePair| format!("{:.2},{:.2},{:.2}\n", trial.crown_angle, trial.pavilion_angle, trial.score);
        let rows: String = sweep.trials.iter().map(row).collect();
        return Ok(format!("crown_angle,pavilion_angle,{}\n{rows}", sweep.objective).into());
    }
    let (worst, best) = (sweep.trials.iter().map(|trial| trial.score).fold(f32::MAX, f32::min), sweep.best.score);
    let mut sheet = Sheet::new([820, 730], "white");
    sheet.text([20, 34], 22, "black", title);
    sheet.text([20, 62], 16, "black", &format!("Ring: the best {}, {}", sweep.objective, sweep.best));
    sheet.text([20, 84], 16, "black", &format!("Cross: as it is, {}", sweep.own));
    sheet.placed([10, 100], &plot(sweep, |score| (score - worst) / (best - worst).max(1e-6))?);
    for step in 0..=50 {
        let (share, y) = (1.0 - step as f32 / 50.0, 110 + 10 * step);
        let RGBColor(red, green, blue) = colour(share);
        sheet.svg(&format!(r#"<rect x="720" y="{y}" width="20" height="10" fill="rgb({red},{green},{blue})"/>"#));
        if step % 10 == 0 {
            sheet.text([748, y + 10], 15, "black", &format!("{:.1}%", worst + (best - worst) * share));
        }
    }
    sheet.encoded_for(path)
}

fn plot(sweep: &Sweep, share_of: impl Fn(f32) -> f32) -> Result<String> {
    let place = |trial: &AnglePair| DVec2::new(trial.pavilion_angle, trial.crown_angle);
    let (first, last) = (place(&sweep.trials[0]), place(&sweep.trials[sweep.trials.len() - 1]));
    let cell = (last - first) / (sweep.steps - 1) as f64;
    let (low, high) = (first - cell / 2.0, last + cell / 2.0);
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, PLOT).into_drawing_area();
        let mut chart = ChartBuilder::on(&page)
            .margin(10)
            .x_label_area_size(50)
            .y_label_area_size(70)
            .build_cartesian_2d(low.x..high.x, low.y..high.y)?;
        let degrees = |angle: &f64| format!("{}°", *angle as f32);
        chart
            .configure_mesh()
            .disable_mesh()
            .label_style(("sans-serif", 19))
            .x_label_formatter(&degrees)
            .y_label_formatter(&degrees)
            .x_desc("Pavilion angle")
            .y_desc("Crown angle")
            .draw()?;
        chart.draw_series(sweep.trials.iter().zip(0..).map(|(trial, number)| {
            let corner = |past: usize| {
                low + cell * DVec2::new((number % sweep.steps + past) as f64, (number / sweep.steps + past) as f64)
            };
            Rectangle::new([corner(0).into(), corner(1).into()], colour(share_of(trial.score)).filled())
        }))?;
        let own = Some(place(&sweep.own)).filter(|own| own.clamp(low, high) == *own);
        // White under black shows on any colour.
        for ink in [WHITE.stroke_width(5), BLACK.stroke_width(2)] {
            chart.draw_series([Circle::new(place(&sweep.best).into(), 10, ink)])?;
            chart.draw_series(own.map(|own| Cross::new(own.into(), 7, ink)))?;
        }
        page.present()?;
    }
    Ok(svg)
}

/// Most of the ramp goes to the best scores, which are the ones to tell apart.
fn colour(share: f32) -> RGBColor {
    let along = share.clamp(0.0, 1.0).powi(2) * (RAMP.len() - 1) as f32;
    let [from, to] = [along.floor(), along.ceil()].map(|stop| Vec3::from(RAMP[stop as usize]));
    let [red, green, blue] = from.lerp(to, along.fract()).to_array().map(|channel| channel as u8);
    RGBColor(red, green, blue)
}
