//! A design's cutting instructions and footnotes, over as many pages as they need.

use super::sheet::{A4, FAINT, MARGIN, Sheet, wrapped};
use gemcube_model::cut::{Design, Row};
use glam::Vec3;

/// Facets this alike are listed as one tier.
const SAME_TIER: f64 = 2e-4;
/// A longer name does not fit on a facet.
const LONGEST_LABEL: usize = 3;
const LINE: u32 = 20;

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

    pub fn list(&self, sheet: &mut Sheet, top: u32) {
        let symmetry = self.design.stated_symmetry();
        let mirror = if symmetry.is_mirrored { ", mirror-image" } else { "" };
        let heading = format!("indices, of {}; {}-fold{mirror} symmetry", self.design.gear.teeth.abs(), symmetry.folds);
        let mut lines = vec![(FAINT, ["tier".into(), "name".into(), "angle".into(), heading])];
        for (label, row) in &self.rows {
            let indices: Vec<String> =
                row.indices.iter().map(|index| ((index * 100.0).round() / 100.0).to_string()).collect();
            let instruction =
                if row.instruction.is_empty() { String::new() } else { format!(" ({})", row.instruction) };
            let name = if row.name == *label { String::new() } else { super::sheet::shortened(&row.name, 14) };
            let mut first = [label.clone(), name, format!("{:.2}°", row.angle)];
            for cutting in wrapped(&(indices.join(" ") + &instruction), 112) {
                let [label, name, angle] = std::mem::take(&mut first);
                lines.push(("black", [label, name, angle, cutting]));
            }
        }
        let notes = [""]
            .into_iter()
            .chain(self.design.footnotes.iter().map(String::as_str))
            .flat_map(|note| wrapped(note, 150));
        lines.extend(notes.map(|note| (FAINT, [note, String::new(), String::new(), String::new()])));
        let mut y = top;
        for (ink, cells) in lines {
            if y > A4[1] - MARGIN && cells.iter().any(|cell| !cell.is_empty()) {
                sheet.turn_page();
                y = MARGIN + LINE;
            }
            cells.iter().zip([0, 50, 170, 245]).for_each(|(cell, x)| sheet.text([MARGIN + x, y], 15, ink, cell));
            y += LINE;
        }
    }
}
