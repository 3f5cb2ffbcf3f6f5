//! Gem Cut Studio's XML. A facet is its normal at its tier's depth; the stored corners are only
//! approximate, and serve where a converter wrote nothing else.

use super::values::{IORS, MAX_DISTANCE, number};
use crate::file::printable;
use anyhow::{Context, Result, ensure};
use gemcube_model::cut::{Design, Gear, Symmetry, Tier};
use gemcube_model::options::Srgb;
use glam::{DVec3, DVec4};
use roxmltree::{Document, Node};
use std::ops::RangeInclusive;

pub(super) fn read(text: &str) -> Result<Design> {
    let document = Document::parse(text.trim_start()).context("it is not well-formed XML")?;
    let root = document.root_element();
    ensure!(is(root, "GemCutStudio"), "it holds <{}>, and not <GemCutStudio>", printable(root.tag_name().name()));
    let corners: Vec<DVec3> = root.descendants().filter_map(|node| corner(node)?.ok()).collect();
    let (mut design, inside) = (Design::default(), corners.iter().sum::<DVec3>() / corners.len() as f64);
    for node in root.children() {
        // Guides and hidden tiers are drawn by the editor, but not cut.
        let says = |name: &str, value: &str| text_of(node, name).eq_ignore_ascii_case(value);
        if is(node, "tier") && !says("guide", "true") && !says("visible", "false") {
            design.tiers.push(tier(node, inside)?);
        } else if is(node, "index") {
            // Gem Cut Studio counts indices from the side opposite to GemCad's.
            let teeth = value(node, "gear", 1.0..=1e4)?;
            design.gear = Gear { teeth, offset: teeth / 2.0 };
            let folds = text_of(node, "symmetry").parse().ok().filter(|&folds| folds > 0);
            design.symmetry = folds.map(|folds| Symmetry { folds, is_mirrored: says("mirror", "1") });
        } else if is(node, "render") {
            design.ior = optional(node, "refractive_index", IORS)?.map(|ior| ior as f32);
            design.dispersion = optional(node, "dispersion", 0.0..=1.0)?.map(|dispersion| dispersion as f32);
            let colour = node.children().find(|&child| is(child, "color"));
            let colour = colour.map(|colour| vector(colour, ["r", "g", "b"], 0.0..=1.0)).transpose()?;
            design.colour = colour.map(|colour| Srgb((255.0 * colour).round().as_u8vec3().into()).linear());
        } else if is(node, "info") {
            let lines =
                |names: &[&str]| names.iter().map(|name| text_of(node, name)).filter(|line| !line.is_empty()).collect();
            design.titles = lines(&["title", "header2", "author", "date"]);
            design.footnotes = lines(&["footer1", "footer2", "footer3", "footer4"]);
        }
    }
    Ok(design)
}

/// Reads one tier. `inside` is a point in the stone, if the file has corners.
fn tier(node: Node, inside: DVec3) -> Result<Tier> {
    let depth = optional(node, "depth", -MAX_DISTANCE..=MAX_DISTANCE)?;
    let plane = |facet: Node| -> Result<DVec4> {
        let corners: Vec<DVec3> = facet.children().filter_map(corner).collect::<Result<_>>()?;
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let normal = if attribute(facet, "nx").is_some() || corners.is_empty() {
            Gear::from_z_up(vector(facet, ["nx", "ny", "nz"], -1.001..=1.001)?)
        } else {
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let area: DVec3 = sides.map(|(&from, &to)| (from - middle).cross(to - middle)).sum();
            area.normalize_or_zero() * area.dot(middle - inside).signum()
        };
        ensure!((normal.length() - 1.0).abs() < 0.01, "line {}: the facet's normal is not of length 1", line(facet));
        let depth = depth.or(Some(normal.normalize().dot(middle)).filter(|depth| depth.is_finite()));
        Ok(normal.normalize().extend(depth.with_context(|| format!("line {}: <tier> has no depth", line(node)))?))
    };
    let planes = node.children().filter(|&child| is(child, "facet")).map(plane).collect::<Result<_>>()?;
    Ok(Tier { name: text_of(node, "name"), instruction: text_of(node, "instructions"), planes })
}

fn corner(node: Node) -> Option<Result<DVec3>> {
    is(node, "vertex").then(|| vector(node, ["x", "y", "z"], -MAX_DISTANCE..=MAX_DISTANCE).map(Gear::from_z_up))
}

fn vector(node: Node, names: [&str; 3], range: RangeInclusive<f64>) -> Result<DVec3> {
    let [x, y, z] = names.map(|name| value(node, name, range.clone()));
    Ok(DVec3::new(x?, y?, z?))
}

fn optional(node: Node, name: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
    attribute(node, name).map(|_| value(node, name, range)).transpose()
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name)).map(|attribute| attribute.value())
}

fn text_of(node: Node, name: &str) -> String {
    printable(attribute(node, name).unwrap_or_default())
}

fn value(node: Node, name: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let text = attribute(node, name).with_context(|| format!("<{}> has no {name}", node.tag_name().name()));
    text.and_then(|text| number(text, name, range)).with_context(|| format!("line {}", line(node)))
}

fn line(node: Node) -> u32 {
    node.document().text_pos_at(node.range().start).row
}
