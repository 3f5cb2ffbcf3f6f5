//! The rows of swatches that a page offers: what a shopper calls each, and which is shown already.

use super::{
    choices::{named_parts, parsed},
    offers::{Offer, Row, Swatch, Value},
};
use anyhow::{Context, Result, ensure};
use gemcube_core::Settings;
use gemcube_measure::quote::{Body, MetalBasis, Quote, StoneRow, colour_word};
use gemcube_model::{
    Metal, Scene, Species, StoneOptics, Surface,
    options::{FingerSize, Item, PieceKind, Srgb},
    wording::{as_title, setting},
};
use glam::Vec3;
use std::{cell::OnceCell, path::Path};

/// A file's own material is the offered one if no channel of their colours differs by more than this.
const ALIKE: f32 = 0.2;
/// Weights within this many carats are sold as the same.
const ALIKE_CARATS: f64 = 0.005;

/// What the parts that one row changes are, as exported.
struct Exported<'a> {
    settings: &'a Settings,
    stones: Vec<&'a StoneOptics>,
    /// Each prop's surface, the metal that it is or is taken for, and whether that was chosen.
    props: Vec<(&'a Surface, Metal, bool)>,
    /// The stones' rows of the quote, for a cut or a weight.
    measured: Vec<&'a StoneRow>,
    /// The quote, for a size.
    quote: Option<&'a Quote>,
}

/// A row for each offer that would change something, and a note for each other. If no swatch is the exported choice in
/// the scene and all its variants, one is added to return to that. With `gems_reshape`, every other gem remakes the piece.
pub fn rows(
    (scene, variants): (&Scene, &[&Scene]),
    settings: &Settings,
    offers: &[Offer],
    gems_reshape: bool,
) -> Result<(Vec<Row>, Vec<String>)> {
    let (quote, mut rows, mut notes) = (OnceCell::new(), Vec::<Row>::new(), Vec::new());
    for offer @ &Offer { kind, .. } in offers {
        let shown = |scene| {
            let row = row(scene, settings, offer, &quote, false).ok()??;
            row.shown().map(|swatch| (swatch.name.clone(), swatch.colours.clone()))
        };
        let varies =
            ["gem", "metal", "finish"].contains(&kind) && variants.iter().any(|own| shown(own) != shown(scene));
        let flag = || setting(&format!("offer-{kind}"));
        let Some(row) = row(scene, settings, offer, &quote, varies).with_context(flag)? else {
            let part = offer.part.as_ref().map_or(String::new(), |part| format!(" for {part:?}"));
            notes.push(format!("the offer of a {kind}{part} is left out, since it would change nothing"));
            continue;
        };
        let overlaps = |other: &Row| match (&row.parts, &other.parts) {
            (Some(own), Some(others)) => own.iter().any(|part| others.contains(part)),
            (own, others) => own == others,
        };
        ensure!(
            !rows.iter().any(|other| other.kind == kind && overlaps(other)),
            "{} is given twice for one part: list all its choices in one",
            flag()
        );
        let mut sized = settings.reading.part_size.iter().flat_map(|choice| scene.parts_matching(&choice.part));
        ensure!(
            kind != "carat" || !sized.any(|part| row.parts.iter().any(|own| own.contains(&part))),
            "a stone whose weight is offered cannot keep a length: give {} in place of {}",
            setting("part-carat"),
            setting("part-size")
        );
        rows.push(row);
    }
    mark_remaking_gems(&mut rows, gems_reshape)?;
    Ok((rows, notes))
}

/// `varies` says that the parts are of other materials in some variant.
fn row(
    scene: &Scene,
    settings: &Settings,
    offer: &Offer,
    quote: &OnceCell<Quote>,
    varies: bool,
) -> Result<Option<Row>> {
    let kind = offer.kind;
    let (materials, is_metal) = (&settings.materials, scene.metal_test());
    let (optics, metals) =
        (gemcube_model::stone_optics(scene, materials), gemcube_model::prop_metals(scene, materials));
    let (surfaces, named) = (gemcube_model::prop_surfaces(scene, materials), named_parts(scene, materials));
    let parts = offer.part.as_ref().map(|selector| scene.select_parts(selector)).transpose()?;
    let is_meant = |part: usize| match &parts {
        Some(parts) => parts.contains(&part),
        None => named.get(kind).is_none_or(|named| !named.contains(&part)),
    };
    let stones = scene.stones.iter().enumerate();
    let stones = stones.filter(|(_, own)| is_meant(own.part) && (parts.is_some() || !scene.is_opaque_as_modelled(own)));
    let stones: Vec<usize> = stones.map(|own| own.0).collect();
    let props = scene.props.iter().zip(&surfaces).zip(&metals);
    let props =
        props.filter(|((prop, _), _)| is_meant(prop.part) && is_metal(prop)).map(|((prop, surface), chosen)| {
            (surface, chosen.unwrap_or_else(|| MetalBasis::guess(scene, prop).0), chosen.is_some())
        });
    let quote = ["cut", "carat", "size"].contains(&kind).then(|| quote.get_or_init(|| Quote::of(scene, materials)));
    let is_of_them = |own: &(Body, usize)| matches!(own.0, Body::Stone(stone) if stones.binary_search(&stone).is_ok());
    let measured = quote.iter().flat_map(|quote| &quote.stone_list).filter(|row| row.bodies.iter().any(is_of_them));
    let exported = Exported {
        settings,
        stones: stones.iter().map(|&stone| &optics[stone]).collect(),
        props: props.collect(),
        measured: measured.collect(),
        quote,
    };
    let swatches = exported.swatches(offer, varies)?;
    let follows =
        |parts: &Vec<usize>| named.get(kind).is_some_and(|named| !parts.iter().all(|part| named.contains(part)));
    let (follows_whole, is_assumed) =
        (parts.as_ref().is_some_and(follows), quote.is_some_and(|quote| quote.is_assumed));
    let part = offer.part.clone();
    Ok((!swatches.is_empty()).then_some(Row { kind, part, follows_whole, swatches, parts, stones, is_assumed }))
}

/// A gem remakes a stone whose cut or weight is offered too, since it has its own angles and density.
fn mark_remaking_gems(rows: &mut [Row], gems_reshape: bool) -> Result<()> {
    let gem_rows: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].kind == "gem").collect();
    let shaping = |rows: &[Row], gem_row: usize| -> Vec<usize> {
        let shapes = |row: &Row| ["cut", "carat"].contains(&row.kind) && row.shares_a_stone_with(&rows[gem_row]);
        (0..rows.len()).filter(|&row| shapes(&rows[row])).collect()
    };
    let reshapes = |rows: &[Row], gem_row| gems_reshape || !shaping(rows, gem_row).is_empty();
    let has_whole = gem_rows.iter().any(|&row| rows[row].part.is_none() && reshapes(rows, row));
    for &number in &gem_rows {
        let (shaping, reshapes, row) = (shaping(rows, number), reshapes(rows, number), &mut rows[number]);
        let was_opaque = row.shown().is_some_and(|swatch| swatch.is_opaque);
        ensure!(
            row.part.is_some() || gem_rows.len() == 1 || row.swatches.iter().all(|swatch| !swatch.is_opaque),
            "beside other rows of gems, a pearl or another opaque gem needs its part, as in {} centre=diamond,pearl",
            setting("offer-gem")
        );
        ensure!(
            !was_opaque || shaping.is_empty(),
            "a stone whose cut or weight is offered must be exported as a clear gem: offer the opaque one with {}",
            setting("offer-gem")
        );
        // A part's own gem must be put back when the whole piece has another.
        let is_under_whole = has_whole && row.part.is_some();
        for swatch in &mut row.swatches {
            swatch.remakes = is_under_whole || !swatch.is_shown && (reshapes || was_opaque || swatch.is_opaque);
            if matches!(&swatch.value, Some(Value::Gem(gem)) if Species::of(gem).is_some_and(Species::is_pearl)) {
                swatch.ignores.clone_from(&shaping);
            }
        }
    }
    Ok(())
}

/// The one value that all have.
fn common<T: PartialEq>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|first| all.all(|other| other == *first))
}

fn as_css(colour: Vec3) -> String {
    Srgb::from_linear(colour).to_string()
}

impl Exported<'_> {
    /// None if the offer would change nothing.
    fn swatches(&self, Offer { kind, names, .. }: &Offer, varies: bool) -> Result<Vec<Swatch>> {
        let is_idle = match *kind {
            "gem" | "cut" | "carat" => self.stones.is_empty(),
            "metal" | "finish" => self.props.is_empty(),
            "size" => self.quote.is_none_or(|quote| quote.pieces.iter().all(|piece| piece.kind != PieceKind::Ring)),
            _ => false,
        };
        let mut swatches = names.iter().map(|name| self.swatch(kind, name)).collect::<Result<Vec<_>>>()?;
        if is_idle || swatches.is_empty() {
            return Ok(Vec::new());
        }
        for (number, Swatch { name, title, .. }) in swatches.iter().enumerate() {
            let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
            let is_amount = ["carat", "size"].contains(kind);
            let is_twin = |other: &Swatch| plain(&other.name) == plain(name) || is_amount && other.title == *title;
            ensure!(*kind == "variant" || !swatches[..number].iter().any(is_twin), "two choices are called {name:?}");
        }
        swatches.iter_mut().for_each(|swatch| swatch.is_shown &= !varies);
        if swatches.iter().all(|swatch| !swatch.is_shown) {
            let unnamed = Swatch { title: "Original".into(), is_shown: true, ..Swatch::default() };
            let original = if varies { unnamed } else { self.original(kind) };
            let amount = |swatch: &Swatch| match *kind {
                "carat" => swatch.title.trim_end_matches(" ct").parse::<f64>().ok(),
                "size" if swatch.is_shown => self.quote?.ring_inner_diameter_mm,
                "size" => FingerSize::parse(&swatch.name).ok().map(|size| size.diameter_mm()),
                _ => None,
            };
            let place = swatches.iter().take_while(|swatch| amount(swatch) < amount(&original)).count();
            swatches.insert(place, original);
        }
        let titles: Vec<String> = swatches.iter().map(|swatch| swatch.title.clone()).collect();
        for (number, swatch) in swatches.iter_mut().enumerate() {
            let twins = |among: &[String]| among.iter().filter(|title| **title == titles[number]).count();
            if twins(&titles) > 1 {
                swatch.title += &format!(" {}", twins(&titles[..=number]));
            }
        }
        Ok(swatches)
    }

    fn swatch(&self, kind: &str, name: &str) -> Result<Swatch> {
        let value = Value::of(kind, name, self.settings)?;
        let mut swatch = Swatch { name: name.into(), value: Some(value.clone()), ..Swatch::default() };
        (swatch.title, swatch.is_shown) = match (kind, value) {
            (_, Value::Gem(gem)) => {
                let colour = gem.absorption.shown();
                // A stone from a file has its own index and colour.
                let is_it = |own: &&StoneOptics| {
                    own.gem == gem
                        || Some(own.weighed_as.name) == gem.name()
                            && own.gem.absorption.shown().abs_diff_eq(colour, ALIKE)
                };
                let plain = name.split(':').next().unwrap_or(name);
                let title = if name.contains(":#") { format!("{} {plain}", colour_word(colour)) } else { plain.into() };
                (swatch.colours, swatch.is_opaque) = (vec![as_css(colour)], gem.is_opaque());
                (as_title(&title), self.stones.iter().all(is_it))
            }
            (_, Value::Metal(metal)) => {
                let is_it = |&(surface, own, is_chosen): &(&Surface, Metal, bool)| {
                    own == metal && surface.base_colour.abs_diff_eq(metal.colour(), ALIKE)
                        || !is_chosen && surface.base_colour == metal.colour()
                };
                let title =
                    if name.starts_with('#') { format!("{} metal", colour_word(metal.colour())) } else { name.into() };
                swatch.colours = vec![as_css(metal.colour())];
                (as_title(&title), self.props.iter().all(is_it))
            }
            ("finish", _) => {
                let finish = parsed(&self.settings.materials, "finish", name)?;
                let finished = Surface::from(Metal::custom(Srgb([0; 3]))).finished(finish);
                let is_it = |own: &Surface| {
                    own.pattern == finished.pattern && (own.roughness - finished.roughness).abs() < 0.08
                };
                (as_title(name), self.props.iter().all(|own| is_it(own.0)))
            }
            ("variant", _) => (name.into(), self.settings.reading.variant.as_deref() == Some(name)),
            _ => return self.of_shape(kind, swatch),
        };
        Ok(swatch)
    }

    /// Fills in a swatch for a cut, a weight or a size.
    fn of_shape(&self, kind: &str, mut swatch: Swatch) -> Result<Swatch> {
        (swatch.title, swatch.is_shown) = match kind {
            "cut" => {
                let path = Path::new(&swatch.name);
                let is_built_in = path.extension().is_none();
                swatch.name = path.file_stem().unwrap_or_default().to_string_lossy().replace([',', '='], " ");
                let is_it = |row: &&StoneRow| is_built_in && row.cut.eq_ignore_ascii_case(&swatch.name);
                (as_title(&swatch.name), self.measured.iter().all(is_it))
            }
            "carat" => {
                let carats = f64::parse(&swatch.name).map_err(anyhow::Error::msg)?;
                (format!("{carats} ct"), self.measured.iter().all(|row| (row.carats - carats).abs() < ALIKE_CARATS))
            }
            _ => {
                let size = FingerSize::parse(&swatch.name).map_err(anyhow::Error::msg)?;
                let rings = self.quote.iter().flat_map(|quote| &quote.pieces).filter(|own| own.kind == PieceKind::Ring);
                (size.to_string(), rings.into_iter().all(|ring| ring.needs_no_sizing_for(&size)))
            }
        };
        swatch.remakes = !swatch.is_shown;
        Ok(swatch)
    }

    fn original(&self, kind: &str) -> Swatch {
        let colours: Vec<Vec3> = match kind {
            "gem" => self.stones.iter().map(|own| own.gem.absorption.shown()).collect(),
            "metal" => self.props.iter().map(|own| own.0.base_colour).collect(),
            _ => Vec::new(),
        };
        let other = colours.iter().find(|own| !own.abs_diff_eq(colours[0], ALIKE / 2.0));
        let carats = common(self.measured.iter().map(|row| ((100.0 * row.carats).round() / 100.0).to_string()));
        let (title, value) = match kind {
            "gem" => (None, common(self.stones.iter().map(|own| own.gem)).map(Value::Gem)),
            "metal" => (
                other.map(|_| "Original two-tone".into()),
                common(self.props.iter().map(|own| own.1)).map(Value::Metal),
            ),
            "cut" => (common(self.measured.iter().map(|row| as_title(&row.cut))), None),
            "carat" => (carats.as_ref().map(|carats| format!("{carats} ct")), carats.map(Value::Text)),
            "size" => (self.quote.and_then(|quote| quote.ring_inner_diameter_mm).map(|mm| format!("{mm:.1} mm")), None),
            _ => (None, None),
        };
        Swatch {
            title: title.unwrap_or_else(|| "Original".into()),
            colours: colours.first().into_iter().chain(other).copied().map(as_css).collect(),
            is_shown: true,
            is_opaque: kind == "gem" && self.stones.iter().all(|own| own.gem.is_opaque()),
            value,
            ..Swatch::default()
        }
    }
}
