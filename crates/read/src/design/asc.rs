//! GemCad's text format. Each line starts with a letter: `g` for the gear, `I` for the index, `H`
//! and `F` for titles and footnotes, `y` for the symmetry, and `a` for a tier, which may go on in the
//! next line.

use super::values::{IORS, MAX_DISTANCE, number};
use crate::file::printable;
use anyhow::{Context, Result, bail, ensure};
use gemcube_model::cut::{Design, Gear, ON_MIRROR, Row, Symmetry, Tier};
use std::ops::RangeInclusive;

/// A lap cannot cut a cleft, so a cleft's facets are kept in footnotes that start with this text. GemCad then shows the
/// stone as it is before the cleft is sawn.
pub const CLEFT_FOOTNOTE: &str = "Cleft facets:";
const INDICES: RangeInclusive<f64> = -1e4..=1e4;

#[derive(Default)]
struct Reader {
    design: Design,
    gear: Option<Gear>,
    /// The tiers, each with its line number.
    rows: Vec<(usize, Row)>,
    cleft: Vec<Row>,
    /// Whether the last word was `n`, so that the next is a name, even if it is a number or `G`.
    name_follows: bool,
    /// The error from the first line after the tiers that is not a GemCad line. It is reported only if a tier follows.
    free_text: Option<(usize, anyhow::Error)>,
}

pub(super) fn read(text: &str) -> Result<Design> {
    let mut reader = Reader::default();
    // DOS ends a file with Control-Z.
    for (line, number) in text.trim_end_matches('\x1a').replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        let line = line.trim();
        if reader.free_text.is_some() && !is_statement(line) {
            continue;
        } else if let Some((first, error)) = reader.free_text.take_if(|_| starts_tier(line)) {
            return Err(error.context(format!("line {first}")));
        }
        match reader.line(line, number) {
            Err(error) if !reader.rows.is_empty() && is_prose(line) => reader.free_text = Some((number, error)),
            outcome => outcome.with_context(|| format!("line {number}"))?,
        }
    }
    reader
        .design
        .notes
        .extend(reader.free_text.as_ref().map(|(line, _)| format!("the text from line {line} on is skipped")));
    reader.finish()
}

impl Reader {
    fn line(&mut self, line: &str, line_number: usize) -> Result<()> {
        let (key, rest) = key_and_rest(line);
        let in_tier = !self.rows.is_empty();
        match key.to_ascii_lowercase().as_str() {
            "" | "gemcad" => {}
            "y" => {
                let (folds, mirror) = first_word(rest);
                let symmetry = |folds| Symmetry { folds, is_mirrored: mirror.starts_with(['y', 'Y']) };
                self.design.symmetry = folds.parse().ok().filter(|&folds| folds > 0).map(symmetry);
            }
            "h" => self.design.titles.extend(Some(printable(rest)).filter(|title| !title.is_empty())),
            "f" => match rest.strip_prefix(CLEFT_FOOTNOTE) {
                Some(tier) => {
                    let (mut row, indices) = start_of_tier(tier)?;
                    go_on(&mut row, indices, &mut false)?;
                    self.cleft.push(row);
                }
                None => self.design.footnotes.extend(Some(printable(rest)).filter(|note| !note.is_empty())),
            },
            "i" => self.design.ior = Some(number(rest, "the refractive index", IORS)? as f32),
            "a" => {
                let (mut row, indices) = start_of_tier(rest)?;
                self.name_follows = false;
                go_on(&mut row, indices, &mut self.name_follows)?;
                self.rows.push((line_number, row));
            }
            "g" if !in_tier => self.set_gear(rest)?,
            word => match self.rows.last_mut() {
                // Indices with fractions are rare, and a tier's distance would pass for one.
                Some(_) if !self.name_follows && is_like_a_tier(key, rest) => {
                    bail!("it looks like a tier that has lost its `a`; if it holds indices, join it to the line above")
                }
                Some((_, row)) if self.name_follows || is_numeric(word) || matches!(word, "n" | "g") => {
                    go_on(row, line, &mut self.name_follows)?;
                }
                None if is_numeric(word) => self.set_gear(line)?,
                _ => bail!("a GemCad line starts with a, g, y, I, H or F, and not with `{}`", shortened(key)),
            },
        }
        Ok(())
    }

    fn set_gear(&mut self, text: &str) -> Result<()> {
        ensure!(self.gear.is_none(), "the gear is given a second time, or a tier has lost its `a`");
        let (teeth, offset) = first_word(text);
        let teeth = number(teeth, "the gear", INDICES)?;
        ensure!(teeth.abs() >= 1.0, "the gear has no teeth");
        let offset = if offset.is_empty() { 0.0 } else { number(offset, "the gear's offset", INDICES)? };
        self.gear = Some(Gear { teeth, offset });
        Ok(())
    }

    fn finish(self) -> Result<Design> {
        ensure!(!self.rows.is_empty(), "it has no tiers (lines that start with `a`), so it encloses nothing");
        let gear = self.gear.context("it names no index gear: add a line such as `g 96 0.0` above the tiers")?;
        let mut design = Design { gear, mirrored_in_x: !self.cleft.is_empty(), ..self.design };
        for (line, mut row) in self.rows {
            if row.indices.is_empty() {
                ensure!(row.angle == 0.0, "line {line}: the tier has no index");
                row.indices.push(0.0);
            }
            let mut tier = tier(gear, row);
            tier.planes.retain(|plane| !design.mirrored_in_x || plane.x > -ON_MIRROR);
            design.tiers.push(tier);
        }
        design.tiers.extend(self.cleft.into_iter().map(|row| tier(gear, row)));
        Ok(design)
    }
}

fn tier(gear: Gear, row: Row) -> Tier {
    let planes = row.indices.iter().map(|&index| gear.plane(row.angle, row.distance, index)).collect();
    Tier { name: row.name, instruction: row.instruction, planes }
}

/// Reads the angle and the distance, and returns what follows them.
fn start_of_tier(text: &str) -> Result<(Row, &str)> {
    let (angle, rest) = first_word(text);
    let (distance, rest) = first_word(rest);
    ensure!(!distance.is_empty(), "a tier needs an angle, a distance and its indices");
    let angle = number(angle, "the angle", -90.0..=90.0)?;
    let distance = number(distance, "the distance", -MAX_DISTANCE..=MAX_DISTANCE)?;
    // A flat culet has either a negative zero or a negative distance.
    let angle = if angle == 0.0 && distance < 0.0 { -0.0 } else { angle };
    let (name, instruction) = Default::default();
    Ok((Row { name, instruction, angle, distance: distance.abs(), indices: Vec::new() }, rest))
}

/// Reads more of a tier: indices, among which `n NAME` names a facet, up to a `G` that starts the instruction.
fn go_on(row: &mut Row, mut text: &str, name_follows: &mut bool) -> Result<()> {
    while !text.is_empty() {
        let (word, rest) = first_word(text);
        text = rest;
        if std::mem::take(name_follows) {
            if row.name.is_empty() {
                row.name = printable(word);
            }
        } else if word.eq_ignore_ascii_case("n") {
            *name_follows = true;
        } else if word.eq_ignore_ascii_case("g") {
            row.instruction = printable(&format!("{} {rest}", row.instruction));
            break;
        } else {
            row.indices.push(number(word, "the index", INDICES)?);
            ensure!(row.indices.len() <= Design::MAX_FACETS, "it is past the limit of {} facets", Design::MAX_FACETS);
        }
    }
    Ok(())
}

/// Splits off a line's key letter. Some programs leave out the space after it, as in `g96`.
fn key_and_rest(line: &str) -> (&str, &str) {
    let is_glued = |(key, rest): &(&str, &str)| "agyiAGYI".contains(key) && is_numeric(rest);
    line.split_at_checked(1).filter(is_glued).unwrap_or_else(|| first_word(line))
}

fn starts_tier(line: &str) -> bool {
    let (key, rest) = key_and_rest(line);
    key.eq_ignore_ascii_case("a") && first_word(rest).0.parse::<f64>().is_ok()
}

/// Whether a line is a tier or a footnote, the only lines that still count among free text.
fn is_statement(line: &str) -> bool {
    starts_tier(line) || first_word(line).0 == "F"
}

/// Whether a line is free text: prose has words, where a damaged tier has numbers.
fn is_prose(line: &str) -> bool {
    let mut words = line.split_whitespace();
    !starts_tier(line)
        && words.clone().take(3).filter(|word| word.contains(|c: char| c.is_ascii_digit())).count() < 2
        && words.any(|word| !word.contains(|c: char| c.is_ascii_digit()) && word.chars().count() > 1)
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Whether a line starts as a tier does: a decimal angle, and then a distance of about 1 or less.
fn is_like_a_tier(first: &str, rest: &str) -> bool {
    let second = first_word(rest).0;
    first.contains('.') && second.contains('.') && second.parse().is_ok_and(|distance: f64| distance.abs() < 1.5)
}

fn is_numeric(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
}

fn shortened(word: &str) -> String {
    printable(word).chars().take(24).collect()
}
