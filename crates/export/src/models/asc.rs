//! A design in GemCad's text format.

use anyhow::Result;
use gemcube_model::cut::{Design, Row, Symmetry};
use gemcube_read::design::CLEFT_FOOTNOTE;

/// Facets within this tolerance share a line. The tolerance is below the last digit that is written.
const SAME_TIER: f64 = 2e-9;
/// GemCad keeps four titles and four footnotes.
const MAX_NOTES: usize = 4;

/// A design as an `.asc` file: Windows-1252 with CRLF, as GemCad writes it.
pub fn encoded(design: &Design, ior: f32) -> Result<Vec<u8>> {
    let (lapped, cleft) = design.clone().around_its_origin()?.lapped_and_sawn();
    let gear = format!("g {} {:?}", design.gear.teeth, design.gear.offset);
    let Symmetry { folds, is_mirrored } = design.stated_symmetry();
    let symmetry = format!("y {folds} {}", if is_mirrored { "y" } else { "n" });
    let mut lines = vec!["GemCad 5.0".into(), gear, symmetry, format!("I {ior}")];
    lines.extend(design.titles.iter().take(MAX_NOTES).map(|title| format!("H {}", one_line(title))));
    lines.extend(lapped.rows(SAME_TIER).iter().map(|row| format!("a {}", tier(row))));
    let notes = design.footnotes.iter().map(|note| one_line(note)).filter(|note| !note.starts_with(CLEFT_FOOTNOTE));
    lines.extend(notes.take(MAX_NOTES).map(|note| format!("F {note}")));
    lines.extend(cleft.rows(SAME_TIER).iter().map(|row| format!("F {CLEFT_FOOTNOTE} {}", tier(row))));
    Ok(encoding_rs::WINDOWS_1252.encode(&(lines.join("\r\n") + "\r\n")).0.into())
}

fn tier(row: &Row) -> String {
    let is_culet = row.angle == 0.0 && row.angle.is_sign_negative();
    let (angle, distance) = if is_culet { (0.0, -row.distance) } else { (row.angle, row.distance) };
    // Scaling works from angles measured in f32, and would write 40° as 39.999999.
    let angle = Some((angle * 100.0).round() / 100.0).filter(|plain| (plain - angle).abs() < 1e-5).unwrap_or(angle);
    let mut words: Vec<String> = row.indices.iter().map(|index| ((index * 1e6).round() / 1e6).to_string()).collect();
    let (name, instruction) = (one_line(&row.name).replace(' ', "_"), one_line(&row.instruction));
    if !name.is_empty() {
        words.insert(1, format!("n {name}"));
    }
    if !instruction.is_empty() {
        words.push(format!("G {instruction}"));
    }
    format!("{angle:.6} {distance:.8} {}", words.join(" "))
}

/// A line break in a name would start a new record.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests;
