//! A design in Gem Cut Studio's XML.

use crate::reports::sheet::escaped;
use anyhow::Result;
use gemcube_model::{Shape, StoneOptics, cut::Design, options::Srgb};
use glam::DVec3;
use std::fmt::Write;

const SAME_TIER: f64 = 2e-9;

/// A design as a `.gcs` file. The format cannot hold a cleft, so a cleft's facets are left out.
pub fn encoded(design: &Design, (optics, shape): (&StoneOptics, &Shape)) -> Result<Vec<u8>> {
    let lapped = design.clone().around_its_origin()?.lapped_and_sawn().0;
    let (symmetry, rows, gear) = (design.stated_symmetry(), lapped.rows(SAME_TIER), lapped.gear);
    let mut by_row = Design::default();
    by_row.add(
        "",
        rows.iter().flat_map(|row| row.indices.iter().map(|&index| gear.plane(row.angle, row.distance, index))),
    );
    let mut facets = by_row.half_spaces().planes.into_iter().zip(by_row.faces());

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<GemCutStudio version=\"1000\">\n");
    let (teeth, folds, mirror) = (gear.teeth.abs(), symmetry.folds, u8::from(symmetry.is_mirrored));
    writeln!(xml, r#"  <index gear="{teeth}" base="0" symmetry="{folds}" mirror="{mirror}"/>"#)?;
    for row in &rows {
        // Gem Cut Studio measures a tier's angle from straight up.
        let angle = if row.angle.is_sign_negative() { 180.0 + row.angle } else { row.angle };
        let (depth, name, instructions) = (row.distance, escaped(&row.name), escaped(&row.instruction));
        let words = format!(r#"name="{name}" instructions="{instructions}" visible="true" guide="false""#);
        writeln!(xml, r#"  <tier angle="{angle:.8}" depth="{depth:.12}" {words}>"#)?;
        for (plane, corners) in facets.by_ref().take(row.indices.len()) {
            let normal = z_up(plane.truncate());
            let is_level = normal.truncate().length() < 1e-9;
            let turn =
                if is_level { 0.0 } else { ((-normal.x).atan2(-normal.y).to_degrees() + 1e-9).rem_euclid(360.0) };
            let DVec3 { x, y, z } = normal;
            writeln!(xml, r#"    <facet nx="{x:.12}" ny="{y:.12}" nz="{z:.12}" index_angle="{turn:.6}">"#)?;
            for DVec3 { x, y, z } in corners.into_iter().map(z_up) {
                writeln!(xml, r#"      <vertex x="{x:.12}" y="{y:.12}" z="{z:.12}"/>"#)?;
            }
            xml += "    </facet>\n";
        }
        xml += "  </tier>\n";
    }
    let (material, ior, dispersion) = (optics.gem.name().unwrap_or_default(), optics.ior.y, optics.dispersion());
    let shown = optics.shown_colour(shape);
    let [r, g, b] = Srgb::from_linear(shown).encoded().to_array();
    writeln!(xml, r#"  <render material="{material}" refractive_index="{ior}" dispersion="{dispersion}">"#)?;
    writeln!(xml, "    <color r=\"{r}\" g=\"{g}\" b=\"{b}\"/>\n  </render>")?;
    let titles = ["title", "header2", "author", "date"].iter().zip(&design.titles);
    let lines = titles.chain(["footer1", "footer2", "footer3", "footer4"].iter().zip(&design.footnotes));
    let info: String = lines.map(|(key, text)| format!(r#" {key}="{}""#, escaped(text))).collect();
    writeln!(xml, "  <info{info}/>\n</GemCutStudio>")?;
    Ok(xml.into())
}

fn z_up(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x, -vector.z, vector.y)
}
