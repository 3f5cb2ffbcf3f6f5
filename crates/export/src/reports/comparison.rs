//! The sheet of `gemcube compare`: each tracer's picture, above its difference from `exact`, and below those
//! a piece in each kind of surroundings.

use super::sheet::Sheet;
use anyhow::Result;
use gemcube_measure::{compare::Trial, surroundings::Lit};
use image::RgbaImage;

const GAP: u32 = 12;
const HEADING: u32 = 72;
const LABEL: u32 = 52;
/// The labels need this much room, however small the pictures are.
const NARROWEST_COLUMN: u32 = 280;
/// A difference of a quarter, or more, is white.
const DIFFERENCE_GAIN: f32 = 4.0;
const INK: &str = "#f2f2f2";
const FAINT_INK: &str = "#a9adb4";

pub fn sheet(subject: &str, method: &str, trials: &[Trial], lit: &[Lit]) -> Result<Sheet> {
    let (width, height) = trials[0].picture.dimensions();
    let column = width.max(NARROWEST_COLUMN) + GAP;
    let notes: Vec<&String> = trials.iter().flat_map(|trial| trial.notes.first()).collect();
    let rows = [0, 1, 2, if lit.is_empty() { 2 } else { 3 }];
    let [pictures_at, differences_at, lit_at, notes_at] = rows.map(|row| HEADING + row * (height + LABEL) + LABEL);
    let mut sheet =
        Sheet::new([GAP + column * trials.len() as u32, notes_at - LABEL + GAP + 20 * notes.len() as u32], "#16171a");
    sheet.text([GAP, 34], 24, INK, subject);
    sheet.text([GAP, 58], 14, FAINT_INK, method);
    for (trial, x) in trials.iter().zip((GAP..).step_by(column as usize)) {
        let (time, right) = (trial.score.timing.shading_ms.median, trial.score.pixels_right);
        sheet.text([x, pictures_at - 28], 21, INK, &trial.title());
        sheet.text([x, pictures_at - 8], 15, FAINT_INK, &format!("{time:.3} ms, {right:.2}% of pixels right"));
        sheet.picture([x, pictures_at], &trial.picture)?;
        let flip = trial.flip.map_or(String::new(), |flip| format!(", FLIP {flip:.4}"));
        sheet.text([x, differences_at - 28], 15, INK, &format!("Difference from ray traced, × {DIFFERENCE_GAIN}"));
        sheet.text([x, differences_at - 8], 15, FAINT_INK, &format!("error {:.2}%{flip}", trial.error));
        let heat = RgbaImage::from_fn(width, height, |x, y| {
            heat(DIFFERENCE_GAIN * trial.difference[(y * width + x) as usize]).into()
        });
        sheet.picture([x, differences_at], &heat)?;
    }
    for (lit, x) in lit.iter().zip((GAP..).step_by(column as usize)) {
        let [stones, metal, _] = lit.errors();
        sheet.text([x, lit_at - 28], 21, INK, &format!("{} surroundings", lit.surroundings));
        sheet.text([x, lit_at - 8], 15, FAINT_INK, &format!("error: stones {stones}, metal {metal}"));
        sheet.picture([x, lit_at], &lit.picture)?;
    }
    for (note, y) in notes.iter().zip((notes_at - LABEL + 22..).step_by(20)) {
        sheet.text([GAP, y], 14, FAINT_INK, note);
    }
    Ok(sheet)
}

/// A heat map's colour: from black through red and yellow to white.
fn heat(amount: f32) -> [u8; 4] {
    let channel = |start: f32| (255.0 * (3.0 * amount - start)) as u8;
    [channel(0.0), channel(1.0), channel(2.0), 255]
}
