//! All that is known of a stone, and its cutting sheet, on A4.

use super::{
    curves,
    diagram::Diagram,
    flow::Flow,
    sheet::{A4, FAINT, MARGIN, Pen, Sheet, shortened},
    tiers::Tiers,
};
use anyhow::Result;
use gemcube_measure::{appraisal::Appraisal, tilt::Tilted};
use gemcube_model::{Shape, cut::Design};
use image::RgbaImage;

const DIAGRAM_TOP: u32 = 505;
const CURVES_TOP: u32 = 990;
const TIERS_TOP: f64 = 1345.0;

pub struct Report<'a> {
    pub appraisal: &'a Appraisal,
    pub shape: &'a Shape,
    /// The stone's design, or the reason why it has none.
    pub design: Result<Design>,
    pub picture: RgbaImage,
    pub map: RgbaImage,
    pub curves: &'a [Tilted],
}

impl Report<'_> {
    /// The size in pixels of the picture and of the Light Return map.
    pub const PICTURE_SIDE: u32 = 370;

    pub fn sheet(&self) -> Result<Sheet> {
        let mut sheet = Sheet::new(A4, "white");
        let titles = self.design.as_ref().map_or(String::new(), |design| design.titles.join("  ·  "));
        sheet.text([MARGIN, 80], 36, "black", &shortened(&self.appraisal.name, 56));
        sheet.text([MARGIN, 110], 16, FAINT, &shortened(&titles, 140));

        let beside = |column: u32| MARGIN + column * (Self::PICTURE_SIDE + 15);
        sheet.picture([beside(0), 130], &self.picture)?;
        sheet.picture([beside(1), 130], &self.map)?;
        for ((label, value), y) in self.appraisal.figures().iter().zip((144..).step_by(22)) {
            sheet.text([beside(2) + 10, y], 16, FAINT, label);
            sheet.text([beside(2) + 130, y], 16, "black", value);
        }
        sheet.text([beside(2) + 10, 440], 16, FAINT, "Light Return, face up");
        for ((name, colour, share), place) in self.appraisal.light_return.classes().into_iter().zip(0..) {
            sheet.key(
                [beside(2) + 10 + 170 * (place % 2), 470 + 27 * (place / 2)],
                colour,
                &format!("{name} {share:.0}%"),
            );
        }

        curves::draw(&mut sheet, [MARGIN, CURVES_TOP], [A4[0] - 2 * MARGIN, 350], self.curves)?;
        let Appraisal { name, gem, ior, critical_angle, warning, .. } = self.appraisal;
        let mut flow = Flow::new(sheet, MARGIN.into(), TIERS_TOP);
        warning.iter().for_each(|text| flow.paragraph(Pen::new(17.0, "#c01818"), &format!("Warning: {text}.")));
        let mut header = format!("{}  ·  {gem}, index {ior}, critical angle {critical_angle:.2}°", shortened(name, 56));
        match &self.design {
            Ok(design) => {
                // Draw the design's own shape: a design recovered from a mesh is not in that mesh's space.
                let (shape, tiers) = (design.shape()?, Tiers::new(design));
                Diagram::new(&shape).draw(&mut flow.sheet, [MARGIN, DIAGRAM_TOP], &tiers.labels(), Some(design.gear));
                tiers.list(&mut flow, *critical_angle);
                header += &format!("  ·  {} gear", design.gear.teeth.abs());
            }
            Err(cause) => {
                Diagram::new(self.shape).draw(&mut flow.sheet, [MARGIN, DIAGRAM_TOP], &[], None);
                flow.paragraph(Pen::new(16.0, FAINT), &format!("It has no tiers, since {cause:#}."));
            }
        }
        Ok(flow.finish(&header))
    }
}
