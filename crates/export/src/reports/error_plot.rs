//! Error against time, for every tracer on every scene.

use anyhow::Result;
use gemcube_measure::bench::SceneResult;
use gemcube_model::options::Tracer;
use plotters::prelude::*;
use strum::VariantArray;

/// The smallest error that is plotted, in per cent. A logarithmic axis has no zero, so smaller errors are drawn here.
const MIN_ERROR: f64 = 0.001;
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 6] = [
    BLACK,
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
];

pub fn svg(title: &str, scenes: &[SceneResult]) -> Result<String> {
    let results = || scenes.iter().flat_map(|scene| &scene.tracers);
    let times = || results().map(|result| result.score.timing.shading_ms.median.max(1e-3));
    let (fastest, slowest) = (times().fold(1.0, f64::min), times().fold(0.01, f64::max));
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (760, 460)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(title, ("sans-serif", 20))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(60)
            .build_cartesian_2d((fastest / 2.0..slowest * 2.0).log_scale(), (MIN_ERROR / 2.0..200.0).log_scale())?;
        let plain = |value: &f64| format!("{}", *value as f32);
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 15))
            .x_label_formatter(&plain)
            .y_label_formatter(&plain)
            .x_desc("Trace and shading (ms); one point a scene")
            .y_desc("Pixels wrong (%); none is drawn at 0.001")
            .draw()?;
        for (&tracer, colour) in
            Tracer::VARIANTS.iter().zip(COLOURS).filter(|(tracer, _)| results().any(|result| result.tracer == **tracer))
        {
            let points = results().zip(times()).filter(|(result, _)| result.tracer == tracer);
            let dots = points.map(|(result, time)| {
                Circle::new((time, (100.0 - result.score.pixels_right).max(MIN_ERROR)), 5, colour.filled())
            });
            chart.draw_series(dots)?.label(tracer.to_string()).legend(move |at| Circle::new(at, 5, colour.filled()));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .label_font(("sans-serif", 16))
            .background_style(WHITE)
            .draw()?;
        page.present()?;
    }
    Ok(svg)
}
