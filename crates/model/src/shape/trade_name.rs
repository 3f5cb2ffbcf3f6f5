//! What the trade calls a stone's cut, from its outline and its facets.

use super::outline::{Outline, Side};
use super::{Axes, Shape, upright};
use crate::cut::Proportions;
use glam::DVec2;

const FANCY: &str = "fancy";
/// A stone with fewer facets is a crystal or a game's gem.
const MIN_FACETS: usize = 13;
/// The least diagonal reach (x + y, in the unit outline) of square corners. A rectangle has 2, and an ellipse 1.41.
const SQUARE_CORNERS: f64 = 1.93;
/// Two sides are parallel, and a facet is parallel to a side, within this sine: 3°.
const PARALLEL: f64 = 0.052;
/// A table is at least this share of a stone's surface.
const MIN_TABLE_SHARE: f32 = 0.05;
/// The share of a step cut's pavilion that runs along its sides.
const MIN_STEPPED_SHARE: f32 = 0.8;

/// The cuts that a CAD block may be named for, each with the other names of a shape that agrees with it.
pub static NAMED_CUTS: &[(&str, &[&str])] = &[
    ("emerald", &["radiant", "asscher"]),
    ("radiant", &["emerald", "asscher", "cushion"]),
    ("asscher", &["emerald", "radiant", "octagon"]),
    ("cushion", &["radiant", "oval", FANCY]),
    ("princess", &["carré", "radiant"]),
    ("baguette", &["princess", "carré"]),
    ("oval", &["cushion", "marquise"]),
    ("marquise", &["oval", FANCY]),
    ("pear", &["trillion", FANCY]),
    ("heart", &["trillion", "shield", FANCY]),
    ("trillion", &["shield", FANCY]),
    ("shield", &["trillion", "half moon", FANCY]),
    ("half moon", &["shield", FANCY]),
    ("trapezoid", &["tapered baguette", FANCY]),
    ("kite", &["lozenge", FANCY]),
    ("hexagon", &[FANCY]),
];

impl Shape {
    /// The trade's name for the stone's cut, such as "oval". A built-in cut or a design keeps its own name.
    pub fn trade_name(&self) -> &str {
        let Axes { length, width, depth, .. } = self.axes;
        if self.half_spaces.is_some() {
            return &self.name;
        } else if self.corner_normals.is_some() {
            return if depth > 0.9 * length { "bead" } else { "cabochon" };
        } else if self.mesh.planes().len() < MIN_FACETS {
            return FANCY;
        } else if depth > 0.9 * width && length > 1.25 * width && self.has_no_table() {
            return "briolette";
        } else if Proportions::of(self).pavilion_angle.is_none() {
            let lies_on_its_base = |facet: &upright::Facet| facet.normal.as_dvec3().dot(self.axes.up) < -0.99;
            let is_low = depth < 0.7 * width;
            return if is_low && upright::facets(&self.mesh).first().is_some_and(lies_on_its_base) {
                "rose"
            } else {
                FANCY
            };
        }
        let outline = Outline::of(self);
        let seen = by_outline(&outline, self.is_stepped(&outline));
        let agrees = |named: &&str| NAMED_CUTS.iter().any(|(cut, alike)| cut == named && alike.contains(&seen));
        self.named_cut.filter(agrees).unwrap_or(seen)
    }

    /// The width at the narrow end of a tapered baguette or a trapezoid, which is ordered by both its widths.
    pub fn narrow_width(&self) -> Option<f64> {
        let sides = Outline::of(self).polygon()?;
        let [narrow, _] = parallel_ends(sides.as_slice().try_into().ok()?)?;
        Some(narrow.length() * self.axes.length.min(self.axes.width))
    }

    fn has_no_table(&self) -> bool {
        let facets = upright::facets(&self.mesh);
        facets[0].area < MIN_TABLE_SHARE * facets.iter().map(|facet| facet.area).sum::<f32>()
    }

    /// Whether the pavilion's facets run along the outline's edges, as steps do.
    fn is_stepped(&self, outline: &Outline) -> bool {
        let (facets, up) = (upright::facets(&self.mesh), self.axes.up.as_vec3());
        let pavilion = || facets.iter().filter(|facet| (-0.99..-0.1).contains(&facet.normal.dot(up)));
        let is_step = |facet: &&upright::Facet| {
            let way = outline.in_plan(facet.normal);
            outline.edges().any(|edge| edge.length() > 0.08 && edge.way().dot(way).abs() < PARALLEL / 2.0)
        };
        let area = |facet: &upright::Facet| facet.area;
        pavilion().filter(is_step).map(area).sum::<f32>() > MIN_STEPPED_SHARE * pavilion().map(area).sum::<f32>()
    }
}

fn by_outline(outline: &Outline, is_stepped: bool) -> &'static str {
    let mirrors = [DVec2::new(-1.0, 1.0), DVec2::new(1.0, -1.0)].map(|signs| outline.is_mirrored_by(signs));
    let polygon = outline.polygon().unwrap_or_default();
    match mirrors {
        [false, false] => FANCY,
        _ if outline.has_cleft => {
            if mirrors == [true; 2] {
                FANCY
            } else {
                "heart"
            }
        }
        [true, true] => with_two_mirrors(outline, &polygon, is_stepped),
        // The length along the mirror, over the width across it.
        [across, _] => {
            let ratio = outline.half_size.x / outline.half_size.y;
            with_one_mirror(
                outline,
                &polygon,
                is_stepped,
                if across { (DVec2::Y, ratio.recip()) } else { (DVec2::X, ratio) },
            )
        }
    }
}

fn with_two_mirrors(outline: &Outline, polygon: &[Side], is_stepped: bool) -> &'static str {
    let ratio = outline.half_size.max_element() / outline.half_size.min_element();
    let (corner, is_long) = (outline.reach(DVec2::ONE), ratio > 1.12);
    // Only a straight side that ends in a cut corner reaches the maximum midway between the side and the diagonal.
    let between = outline.reach(DVec2::new(1.0, 0.414)).max(outline.reach(DVec2::new(0.414, 1.0)));
    let has_cut_corners = corner > 1.5 && between > 0.988 * (1.0 + 0.414 * (corner - 1.0));
    match corner {
        SQUARE_CORNERS.. if is_stepped && is_long => "baguette",
        SQUARE_CORNERS.. if is_stepped => "carré",
        SQUARE_CORNERS.. => "princess",
        _ if polygon.len() == 6 => "hexagon",
        ..1.2 if polygon.len() == 4 => "lozenge",
        _ if has_cut_corners && is_stepped && is_long => "emerald",
        _ if has_cut_corners && is_stepped => "asscher",
        _ if has_cut_corners => "radiant",
        1.5.. => "cushion",
        _ if polygon.len() == 8 && is_stepped => "octagon",
        1.25..1.37 if ratio > 1.3 => "marquise",
        ..1.33 => FANCY,
        _ if ratio > 1.05 => "oval",
        _ => "round",
    }
}

fn with_one_mirror(
    outline: &Outline,
    polygon: &[Side],
    is_stepped: bool,
    (mirror, ratio): (DVec2, f64),
) -> &'static str {
    let width = 2.0 * outline.half_size.dot(mirror.perp().abs());
    let is_base = |side: &Side| side.way().dot(mirror).abs() < PARALLEL;
    let base = outline.sides().into_iter().filter(is_base).map(|side| side.length() / width).fold(0.0, f64::max);
    // How much of the two corners of its box the narrower end fills. A point has 1, and a half circle 1.24.
    let fullness =
        [1.0, -1.0].map(|end| outline.reach(mirror * end + mirror.perp())).into_iter().fold(f64::MAX, f64::min);
    match polygon {
        [_, _, _] => "trillion",
        &[a, b, c, d] => match parallel_ends([a, b, c, d]) {
            Some([narrow, wide]) if !is_stepped && narrow.length() > 0.7 * wide.length() => "tapered princess",
            Some(_) if ratio < 1.05 => "trapezoid",
            Some(_) if is_stepped => "tapered baguette",
            Some(_) => "tapered princess",
            None => "kite",
        },
        _ if outline.is_threefold() && fullness < 1.3 => "trillion",
        _ if polygon.is_empty() && base > 0.85 && ratio < 0.8 && fullness > 1.15 => "half moon",
        _ if base > 0.4 && fullness < 1.3 && (polygon.is_empty() || polygon.len() % 2 == 1) => "shield",
        [] if ratio > 1.15 && fullness < 1.36 => "pear",
        [] if (0.8..1.05).contains(&ratio) && fullness < 1.2 && base < 0.2 => "trillion",
        _ => FANCY,
    }
}

/// The shorter and the longer of a trapezoid's parallel sides.
fn parallel_ends([a, b, c, d]: [Side; 4]) -> Option<[Side; 2]> {
    let is_tapered = |[one, other]: &[Side; 2]| {
        one.way().perp_dot(other.way()).abs() < PARALLEL && other.length() > 1.08 * one.length()
    };
    [[a, c], [c, a], [b, d], [d, b]].into_iter().find(is_tapered)
}
