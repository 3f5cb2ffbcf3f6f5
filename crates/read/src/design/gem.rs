//! GemCad's binary format, little-endian: the facets, each with its corners, and then a trailer.

use super::values::{IORS, MAX_DISTANCE};
use crate::file::printable;
use crate::file::text;
use anyhow::{Context, Result, ensure};
use gemcube_model::cut::{Design, Gear, Tier};
use glam::DVec3;

/// The sentinel that marks the trailer, where the next facet's first number would be.
const TRAILER: f64 = -99999.0;

pub(super) fn read(bytes: &[u8]) -> Result<Design> {
    let mut reader = Reader(bytes);
    let (mut design, mut last_tier) = (Design::default(), None);
    for count in 1.. {
        let refusal = || format!("facet {count} is damaged, or this is not a GemCad .gem file");
        let first = reader.float().with_context(refusal)?;
        if first == TRAILER {
            break;
        }
        ensure!(count <= Design::MAX_FACETS, "it is past the limit of {} facets", Design::MAX_FACETS);
        let (number, facet) = reader.facet(first).with_context(refusal)?;
        match design.tiers.last_mut().filter(|_| last_tier == Some(number)) {
            Some(tier) => merge(tier, facet),
            None => design.tiers.push(facet),
        }
        last_tier = Some(number);
    }
    reader.trailer(&mut design).context("the part after its facets is damaged")?;
    Ok(design)
}

/// Adds a facet to its tier. Any facet of a tier may carry the tier's name or instruction.
fn merge(tier: &mut Tier, facet: Tier) {
    tier.planes.extend(facet.planes);
    for (own, new) in [(&mut tier.name, facet.name), (&mut tier.instruction, facet.instruction)] {
        if own.is_empty() {
            *own = new;
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    /// Reads one facet. Returns its tier's number, and a tier that holds only this facet.
    fn facet(&mut self, first: f64) -> Result<(i32, Tier)> {
        let normal_over_distance = Gear::from_z_up(DVec3::new(first, self.float()?, self.float()?));
        let (normal, nearness) = normal_over_distance.normalize_and_length();
        ensure!((MAX_DISTANCE.recip()..MAX_DISTANCE).contains(&nearness), "it has no plane");
        let (number, label) = (self.integer()?, self.text()?);
        loop {
            match self.integer()? {
                0 => break,
                more => ensure!(more == 1, "its list of corners does not end"),
            }
            self.bytes::<24>()?;
        }
        let (name, instruction) = label.split_once('\t').unwrap_or((&label, ""));
        let planes = vec![normal.extend(nearness.recip())];
        Ok((number, Tier { name: printable(name), instruction: printable(instruction), planes }))
    }

    fn trailer(&mut self, design: &mut Design) -> Result<()> {
        let [folds, mirror, teeth] = [self.integer()?, self.integer()?, self.integer()?];
        let (ior, _, offset) = (self.float()?, self.integer()?, self.float()?);
        ensure!(IORS.contains(&ior), "its refractive index is {ior}");
        ensure!(teeth != 0 && offset.abs() <= f64::from(teeth).abs(), "its gear is {teeth}, with offset {offset}");
        (design.ior, design.gear) = (Some(ior as f32), Gear { teeth: teeth.into(), offset });
        design.symmetry = (folds > 0)
            .then_some(gemcube_model::cut::Symmetry { folds: folds.unsigned_abs(), is_mirrored: mirror != 0 });
        for lines in [&mut design.titles, &mut design.footnotes] {
            lines.extend((0..4).filter_map(|_| self.text().ok()).map(|line| printable(&line)));
            lines.retain(|line| !line.is_empty());
        }
        Ok(())
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk().context("the file is cut short")?;
        self.0 = rest;
        Ok(*bytes)
    }

    fn float(&mut self) -> Result<f64> {
        self.bytes().map(f64::from_le_bytes)
    }

    fn integer(&mut self) -> Result<i32> {
        self.bytes().map(i32::from_le_bytes)
    }

    fn text(&mut self) -> Result<String> {
        let [length] = self.bytes()?;
        Ok(text(self.0.split_off(..usize::from(length)).context("the file is cut short")?).into())
    }
}
