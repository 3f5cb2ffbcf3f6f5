//! A design's cutting instructions and footnotes, over as many pages as they need.

use super::{
    flow::Flow,
    sheet::{FAINT, Pen, shortened},
};
use gemcube_model::cut::{Design, Row};
use glam::Vec3;

/// Facets this alike are listed as one tier.
const SAME_TIER: f64 = 2e-4;
/// A longer name does not fit on a facet.
const LONGEST_LABEL: usize = 3;
const TEXT: Pen = Pen::new(15.0, "black");

pub struct Tiers<'a> {
    design: &'a Design,
    /// Each tier, with its label in the diagram.
    rows: Vec<(String, Row)>,
}

impl<'a> Tiers<'a> {
    /// Labels the tiers. A tier keeps its name if that is short and unique; the others are numbered on
    /// their side of the girdle.
    pub fn new(design: &'a Design) -> Self {
        let (lapped, cleft) = design.clone().lapped_and_sawn();
        let mut rows = lapped.rows(SAME_TIER);
        rows.extend(cleft.rows(SAME_TIER).into_iter().map(|row| Row { instruction: "cleft".into(), ..row }));
        let bearers = |name: &str| rows.iter().filter(|row| row.name.eq_ignore_ascii_case(name)).count();
        let mut counts = [0; 4];
        let mut label = |row: &Row| {
            if (1..=LONGEST_LABEL).contains(&row.name.chars().count()) && bearers(&row.name) == 1 {
                return row.name.clone();
            }
            let side = if row.angle.abs() > 89.9 {
                1
            } else if row.angle.is_sign_negative() {
                0
            } else if row.angle > 0.01 {
                2
            } else {
                3
            };
            loop {
                counts[side] += 1;
                let label = format!("{}{}", ["P", "G", "C", "T"][side], counts[side]).replace("T1", "T");
                if bearers(&label) != 1 {
                    return label;
                }
            }
        };
        Self { design, rows: rows.iter().map(|row| (label(row), row.clone())).collect() }
    }

    /// Each tier's label, with the normals of its facets.
    pub fn labels(&self) -> Vec<(&str, Vec<Vec3>)> {
        let normals = |row: &Row| {
            row.indices
                .iter()
                .map(|&index| self.design.gear.plane(row.angle, 1.0, index).truncate().as_vec3())
                .collect()
        };
        self.rows.iter().map(|(label, row)| (label.as_str(), normals(row))).collect()
    }

    /// Lists the pavilion with its girdle, which is cut first, and then the crown.
    pub fn list(&self, flow: &mut Flow, critical_angle: f64) {
        let symmetry = self.design.stated_symmetry();
        let mirror = if symmetry.is_mirrored { ", mirror-image" } else { "" };
        let indices = format!("indices, of {}; {}-fold{mirror} symmetry", self.design.gear.teeth.abs(), symmetry.folds);
        let columns = [(0.0, 48.0), (50.0, 118.0), (170.0, 73.0), (245.0, flow.width() - 245.0)];
        let columns = columns.map(|(left, width)| (left, width, TEXT));
        let is_pavilion = |row: &Row| row.angle.is_sign_negative() || row.angle > 89.9;
        for (heading, wanted) in [("Pavilion", true), ("Crown", false)] {
            let side = self.rows.iter().filter(|(_, row)| is_pavilion(row) == wanted);
            let rows: Vec<_> = side.map(|(label, row)| cells(label, row, critical_angle)).collect();
            if !rows.is_empty() {
                flow.make_room(80.0);
                flow.y += 6.0;
                flow.paragraph(Pen::new(19.0, "black"), heading);
                flow.table((&columns, &["tier", "name", "angle", &indices]), &rows, |_, _, _| {});
            }
        }
        flow.y += 20.0;
        self.design.footnotes.iter().for_each(|note| flow.paragraph(Pen { ink: FAINT, ..TEXT }, note));
    }
}

fn cells(label: &str, row: &Row, critical_angle: f64) -> Vec<String> {
    let mut cutting: Vec<_> = row.indices.iter().map(|index| ((index * 100.0).round() / 100.0).to_string()).collect();
    cutting.extend((!row.instruction.is_empty()).then(|| format!("({})", row.instruction)));
    cutting.extend((-critical_angle..-1.0).contains(&row.angle).then(|| "— below the critical angle".into()));
    let name = if row.name == label { String::new() } else { shortened(&row.name, 14) };
    vec![label.into(), name, format!("{:.2}°", row.angle), cutting.join(" ")]
}
