//! A piece's stones, grouped as a setter orders them.

use gemcube_model::{Prop, Scene, Species, options::Materials, points::corners, prop_surfaces, size, stone_optics};
use glam::{DVec3, Vec3};
use std::collections::HashMap;

/// Two stones are the same size within this many millimetres plus this fraction of their length.
const ALIKE: [f64; 2] = [0.01, 0.004];

#[derive(Clone, Debug, serde::Serialize)]
pub struct StoneRow {
    pub count: usize,
    pub cut: String,
    pub gem: String,
    /// The stone's colour, if it is not the gem's usual one.
    pub colour: Option<&'static str>,
    pub length_mm: f64,
    pub width_mm: f64,
    /// The width at the narrow end of a tapered stone or a trapezoid.
    pub narrow_width_mm: Option<f64>,
    pub depth_mm: f64,
    /// Whether the stone is a pearl, which is ordered by its size. Its weight is in no total.
    pub is_pearl: bool,
    /// The weight of one stone.
    pub carats: f64,
    /// The names of the parts that the stones belong to, each once.
    pub names: Vec<String>,
    /// Whether the stone is a built-in cut or a faceting design, whose own name is its `cut`.
    #[serde(skip)]
    pub is_design: bool,
    /// Each of the stones, with the number of its piece.
    #[serde(skip)]
    pub bodies: Vec<(Body, usize)>,
    #[serde(skip)]
    mm3: f64,
}

/// One of a scene's stones or props, by its index. An opaque gem may be a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Body {
    Stone(usize),
    Prop(usize),
}

impl StoneRow {
    pub fn coloured_gem(&self) -> String {
        self.colour.map_or_else(|| self.gem.clone(), |colour| format!("{}, {colour}", self.gem))
    }

    pub fn total_carats(&self) -> f64 {
        self.count as f64 * self.carats
    }

    /// The size in millimetres as a stone is ordered: one figure if it is round, and else its length and width.
    pub fn ordered_size(&self) -> String {
        let (length, width) = (format!("{:.1}", self.length_mm), format!("{:.1}", self.width_mm));
        let is_round = self.is_pearl || ["round", "old-european", "bead"].contains(&self.cut.as_str());
        if is_round && self.length_mm < 1.04 * self.width_mm { width } else { format!("{length} × {width}") }
    }

    fn size(&self) -> DVec3 {
        DVec3::new(self.length_mm, self.width_mm, self.depth_mm)
    }

    fn is_like(&self, other: &Self) -> bool {
        let slack = ALIKE[0] + ALIKE[1] * self.length_mm;
        (&self.cut, &self.gem, self.colour) == (&other.cut, &other.gem, other.colour)
            && self.size().abs_diff_eq(other.size(), slack)
    }
}

/// The stone list, with the largest stones first.
pub fn rows(scene: &Scene, materials: &Materials, mm_per_unit: f64) -> Vec<StoneRow> {
    let row = |cut: &str, gem: &str, (part, body): (usize, (Body, usize)), size: DVec3, mm3: f64, species| StoneRow {
        count: 1,
        cut: cut.into(),
        gem: gem.into(),
        colour: None,
        length_mm: size.x.max(size.y),
        width_mm: size.x.min(size.y),
        narrow_width_mm: None,
        depth_mm: size.z,
        is_pearl: Species::is_pearl(species),
        carats: size::carats(mm3, species),
        names: vec![scene.parts[part].name.clone()],
        is_design: false,
        bodies: vec![body],
        mm3,
    };
    let (mut cuts, mut stones) = (HashMap::new(), Vec::new());
    for (number, (stone, optics)) in scene.stones.iter().zip(stone_optics(scene, materials)).enumerate() {
        let place = (stone.part, (Body::Stone(number), stone.piece));
        let (shape, mm) = (&scene.shapes[stone.shape], stone.scale() * mm_per_unit);
        let (cut, narrow_width) =
            *cuts.entry(stone.shape).or_insert_with(|| (shape.trade_name(), shape.narrow_width()));
        let gem = materials.gem_name(&optics.gem).filter(|_| Species::of(&optics.gem) == Some(optics.weighed_as));
        let size = mm * DVec3::new(shape.axes.length, shape.axes.width, shape.axes.depth);
        let mm3 = shape.mesh.volume() * mm.powi(3);
        let shown = optics.shown_colour(shape);
        let usual = optics.weighed_as.gem().absorption.shown();
        let colour =
            Some(colour_word(shown)).filter(|&word| word != colour_word(usual) && !shown.abs_diff_eq(usual, 0.25));
        stones.push(StoneRow {
            colour,
            is_design: shape.half_spaces.is_some(),
            narrow_width_mm: narrow_width.map(|width| width * mm),
            ..row(cut, gem.unwrap_or(optics.weighed_as.name), place, size, mm3, optics.weighed_as)
        });
    }
    for (number, (prop, surface)) in scene.props.iter().zip(prop_surfaces(scene, materials)).enumerate() {
        let Some(species) = prop.surface.gem.filter(|gem| surface.is_gem() && gem.name != "enamel") else { continue };
        let (size, volume) = measured(scene, prop);
        let cut = if size.z > 0.85 * size.x { "bead" } else { "cabochon" };
        let place = (prop.part, (Body::Prop(number), prop.piece));
        stones.push(row(cut, species.name, place, size * mm_per_unit, volume * mm_per_unit.powi(3), species));
    }
    stones.sort_by(|a, b| b.mm3.total_cmp(&a.mm3));

    let mut rows: Vec<StoneRow> = Vec::new();
    for stone in stones {
        let mut near = rows.iter_mut().rev().take_while(|row| row.mm3 < 1.2 * stone.mm3);
        let Some(row) = near.find(|row| row.is_like(&stone)) else {
            rows.push(stone);
            continue;
        };
        row.count += 1;
        row.carats += (stone.carats - row.carats) / row.count as f64;
        row.names.extend(stone.names);
        row.bodies.extend(stone.bodies);
    }
    for row in &mut rows {
        row.names.sort();
        row.names.dedup();
    }
    rows
}

/// What a person would call a colour, by its hue, saturation and value in sRGB.
pub fn colour_word(linear: Vec3) -> &'static str {
    let seen @ Vec3 { x: red, y: green, z: blue } = linear.powf(1.0 / 2.2);
    let (value, chroma) = (seen.max_element(), seen.max_element() - seen.min_element());
    let hue = (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    match hue as u32 {
        _ if chroma < 0.1 && value > 0.8 => "white",
        _ if chroma < 0.1 && value > 0.3 => "grey",
        _ if chroma < 0.1 || value < 0.15 => "black",
        15..48 if value < 0.78 => "brown",
        15..42 => "orange",
        42..72 => "yellow",
        72..172 => "green",
        172..252 => "blue",
        252..312 => "purple",
        _ if seen.min_element() > 0.45 || (312..336).contains(&(hue as u32)) => "pink",
        _ => "red",
    }
}

/// A prop's size along its mesh's own axes, the longest first, and its volume.
fn measured(scene: &Scene, prop: &Prop) -> (DVec3, f64) {
    let (mesh, placed) = (&scene.meshes[prop.mesh], prop.world_from_mesh.matrix3);
    let (low, high) = corners(mesh.positions.iter().map(|point| point.as_dvec3()));
    let mut size = [0, 1, 2].map(|axis| (high - low)[axis] * placed.col(axis).length());
    size.sort_by(|a, b| b.total_cmp(a));
    (size.into(), mesh.volume() * placed.determinant().abs())
}

#[test]
fn colours_have_their_everyday_names() {
    let named = [
        ("#ffffff", "white"),
        ("#615d6f", "grey"),
        ("#101014", "black"),
        ("#c01828", "red"),
        ("#f8a0c0", "pink"),
        ("#c490ff", "purple"),
        ("#f08020", "orange"),
        ("#8a5a30", "brown"),
        ("#f8e050", "yellow"),
        ("#20a060", "green"),
        ("#90d0f0", "blue"),
    ];
    for (colour, word) in named {
        assert_eq!(colour_word(colour.parse::<gemcube_model::options::Srgb>().unwrap().linear()), word);
    }
}
