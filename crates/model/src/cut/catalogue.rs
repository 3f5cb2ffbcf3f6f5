//! The built-in cuts. The proportions are our own, chosen for diamond. Other gems get their own angles.

use super::{
    Design,
    block::{Block, Chevrons, Pavilion, Step},
    brilliant::Brilliant,
    outline::Outline,
    simple,
};
use crate::options::{Cut, Grade};
use anyhow::Result;
use glam::DVec3;

#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    pub about: &'static str,
    /// The facet count as the trade gives it, without the girdle's facets.
    pub facets: usize,
    pub girdle_facets: usize,
    pub(super) construction: Construction,
}

#[derive(Debug)]
pub(super) enum Construction {
    Brilliant(Brilliant),
    Block(Block),
    Fixed(fn() -> Design),
}

const fn cut(
    name: &'static str,
    [facets, girdle_facets]: [usize; 2],
    construction: Construction,
    about: &'static str,
) -> BuiltIn {
    BuiltIn { name, about, facets, girdle_facets, construction }
}

#[rustfmt::skip]
pub static CATALOGUE: [BuiltIn; 19] = [
    cut("round",        [57, 64], Construction::Brilliant(ROUND),        "The round brilliant, with eight arrows"),
    cut("old-european", [58, 64], Construction::Brilliant(OLD_EUROPEAN), "A small table, a high crown, short halves and an open culet"),
    cut("princess",     [49, 4],  Construction::Block(PRINCESS),         "A square with French corners and three rows of chevrons"),
    cut("emerald",      [49, 8],  Construction::Block(EMERALD),          "A rectangle with cut corners and three steps on each side"),
    cut("asscher",      [57, 8],  Construction::Block(ASSCHER),          "A square step cut, whose deep corners make a windmill"),
    cut("baguette",     [17, 4],  Construction::Block(BAGUETTE),         "A long step cut with square corners"),
    cut("oval",         [55, 64], Construction::Brilliant(OVAL),         "Eight bezels, over six mains and a short keel"),
    cut("pear",         [57, 64], Construction::Brilliant(PEAR),         "A round head that tapers to a point"),
    cut("marquise",     [57, 64], Construction::Brilliant(MARQUISE),     "Two points, over a keel"),
    cut("cushion",      [57, 64], Construction::Brilliant(CUSHION),      "A brilliant with bowed sides and round corners"),
    cut("radiant",      [81, 8],  Construction::Block(RADIANT),          "An emerald's outline over a brilliant pavilion"),
    cut("trillion",     [43, 48], Construction::Brilliant(TRILLION),     "A triangular brilliant with bowed sides"),
    cut("rose",         [25, 48], Construction::Fixed(simple::rose),     "A flat base under a dome of 24 triangles"),
    cut("heart",        [73, 80], Construction::Brilliant(HEART),        "Two lobes, a cleft and a point"),
    cut("tetrahedron",  [4, 0],   Construction::Fixed(simple::tetrahedron),  "Four triangles"),
    cut("cube",         [6, 0],   Construction::Fixed(simple::cube),         "Six squares"),
    cut("octahedron",   [8, 0],   Construction::Fixed(simple::octahedron),   "Eight triangles, as rough diamond grows"),
    cut("dodecahedron", [12, 0],  Construction::Fixed(simple::dodecahedron), "Twelve pentagons"),
    cut("icosahedron",  [20, 0],  Construction::Fixed(simple::icosahedron),  "Twenty triangles"),
];

const ROUND: Brilliant = Brilliant {
    outline: Outline::CIRCLE,
    cleft: false,
    meets: &[0.0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1.0],
    mains: &[0, 2, 4, 6, 8],
    table: 57.0,
    crown_angle: 34.5,
    star: 50.0,
    girdle: 3.0,
    pavilion_angle: 40.75,
    lower_half: 77.0,
    keel: 0.0,
    more_keel: 0.0,
    culet: 0.0,
};

const OLD_EUROPEAN: Brilliant = Brilliant {
    table: 44.0,
    crown_angle: 37.0,
    star: 42.0,
    pavilion_angle: 40.75,
    lower_half: 57.0,
    culet: 7.0,
    ..ROUND
};

const OVAL: Brilliant = Brilliant {
    outline: Outline::Superellipse { length: 1.35, power: 2.0 },
    meets: &[0.0, 0.1175, 0.235, 0.3675, 0.5, 0.6325, 0.765, 0.8825, 1.0],
    mains: &[0, 3, 5, 8],
    table: 55.0,
    crown_angle: 35.5,
    star: 54.0,
    girdle: 3.5,
    pavilion_angle: 35.5,
    lower_half: 68.0,
    keel: 34.0,
    more_keel: 11.0,
    ..ROUND
};

#[rustfmt::skip]
const PEAR_OUTLINE: Outline = Outline::Curves(&[
    [0.0, -1.12],
    [0.56, -1.12], [1.0, -0.67], [1.0, -0.07],
    [1.0, 0.6], [0.6, 1.23], [0.0, 1.73],
]);

const PEAR: Brilliant = Brilliant {
    outline: PEAR_OUTLINE,
    meets: &[0.0, 0.115, 0.23, 0.3925, 0.555, 0.625, 0.695, 0.8475, 1.0],
    table: 58.0,
    crown_angle: 30.0,
    star: 59.5,
    girdle: 4.0,
    pavilion_angle: 40.5,
    lower_half: 68.0,
    keel: 60.0,
    ..ROUND
};

const MARQUISE: Brilliant = Brilliant {
    outline: Outline::Curves(&[
        [0.0, -1.9],
        [0.6, -1.42],
        [1.0, -0.74],
        [1.0, 0.0],
        [1.0, 0.74],
        [0.6, 1.42],
        [0.0, 1.9],
    ]),
    table: 60.5,
    crown_angle: 31.0,
    girdle: 3.5,
    pavilion_angle: 38.0,
    lower_half: 79.5,
    keel: 38.0,
    ..ROUND
};

const CUSHION: Brilliant = Brilliant {
    outline: Outline::Superellipse { length: 1.05, power: 3.2 },
    table: 54.0,
    crown_angle: 37.0,
    girdle: 4.0,
    pavilion_angle: 41.5,
    lower_half: 76.0,
    ..ROUND
};

const TRILLION: Brilliant = Brilliant {
    outline: Outline::Triangle { bulge: 0.19 },
    meets: &[0.0, 0.15, 1.0 / 3.0, 2.0 / 3.0 - 0.15, 2.0 / 3.0, 2.0 / 3.0 + 0.15, 1.0],
    mains: &[0, 2, 4, 6],
    table: 61.5,
    crown_angle: 30.0,
    star: 60.0,
    pavilion_angle: 48.0,
    lower_half: 82.0,
    ..ROUND
};

#[rustfmt::skip]
const HEART_OUTLINE: Outline = Outline::Curves(&[
    [0.0, -0.54],
    [0.1, -0.7], [0.27, -0.8], [0.47, -0.8],
    [0.78, -0.8], [1.0, -0.56], [1.0, -0.22],
    [1.0, 0.32], [0.5, 0.8], [0.0, 1.15],
]);

const HEART: Brilliant = Brilliant {
    outline: HEART_OUTLINE,
    cleft: true,
    meets: &[0.0, 0.17, 0.33, 0.44, 0.55, 0.66, 0.74, 0.81, 0.87, 0.94, 1.0],
    mains: &[0, 2, 4, 6, 8, 10],
    table: 59.0,
    crown_angle: 36.0,
    star: 47.5,
    girdle: 5.0,
    pavilion_angle: 46.0,
    lower_half: 76.0,
    ..ROUND
};

const EMERALD: Block = Block {
    length: 1.4,
    corner: 17.0,
    girdle: 3.0,
    crown: &[Step(44.0, 13.0), Step(34.0, 25.0), Step(24.0, 37.0)],
    stars: 0.0,
    pavilion: Pavilion::Steps(&[Step(55.0, 30.0), Step(42.0, 62.0), Step(37.5, 100.0)]),
};

const ASSCHER: Block = Block {
    length: 1.0,
    corner: 21.0,
    crown: &[Step(46.0, 15.0), Step(36.0, 29.0), Step(26.0, 43.0)],
    pavilion: Pavilion::Steps(&[Step(52.0, 24.0), Step(45.0, 48.0), Step(40.0, 73.0), Step(35.0, 100.0)]),
    ..EMERALD
};

const BAGUETTE: Block = Block {
    length: 2.4,
    corner: 0.0,
    crown: &[Step(35.0, 32.0)],
    pavilion: Pavilion::Steps(&[Step(46.5, 30.0), Step(41.5, 62.0), Step(36.0, 100.0)]),
    ..EMERALD
};

/// Pavilions of three and of four steps for a gem of low index, which returns light only between about 40° and 47°.
const CLOSE_STEPS: [&[Step]; 2] = [
    &[Step(46.0, 30.0), Step(43.0, 62.0), Step(40.5, 100.0)],
    &[Step(46.5, 24.0), Step(44.5, 48.0), Step(42.5, 73.0), Step(40.5, 100.0)],
];

/// A low crown for a gem of low index: a steep crown bends light so far that it leaks at the second bounce.
const LOW_STEPS: &[Step] = &[Step(32.0, 10.0), Step(23.0, 23.0), Step(15.0, 38.0)];
const LOW_STEP: &[Step] = &[Step(24.0, 32.0)];

/// The cut corner for a gem of low index. Under a narrower one, the facets are so shallow that they are windows.
const WIDE_CORNER: f64 = 24.0;

const PRINCESS: Block = Block {
    length: 1.0,
    corner: 0.0,
    girdle: 3.0,
    crown: &[Step(39.0, 13.0), Step(29.0, 30.0)],
    stars: 6.0,
    pavilion: Pavilion::Chevrons(Chevrons { count: 3, depth: 60.0, mains: 14.5, belly: 92.0 }),
};

const RADIANT: Block = Block {
    length: 1.18,
    corner: 16.0,
    crown: &[Step(36.5, 15.0), Step(27.0, 40.0)],
    stars: 3.0,
    pavilion: Pavilion::Chevrons(Chevrons { count: 2, depth: 55.5, mains: 45.0, belly: 92.0 }),
    ..PRINCESS
};

impl BuiltIn {
    pub fn named(name: &str) -> Option<&'static Self> {
        CATALOGUE.iter().find(|cut| crate::names::is_same(cut.name, name))
    }

    /// The cut's default table, girdle, stars and lower halves. Only a brilliant has these settings.
    pub fn proportions(&self) -> Cut {
        let Construction::Brilliant(own) = self.construction else { return Cut::default() };
        let [table, girdle, star, lower_half] = [own.table, own.girdle, own.star, own.lower_half].map(Some);
        Cut { table, girdle, star, lower_half, ..Cut::default() }
    }

    pub fn takes_a_cut_grade(&self) -> bool {
        !matches!(self.construction, Construction::Fixed(_) | Construction::Brilliant(Brilliant { cleft: true, .. }))
    }

    /// The cut's design, with the proportions and grades in `cut`.
    pub fn design(&self, cut: &Cut) -> Result<Design> {
        self.design_for(cut, None)
    }

    /// Like [`Self::design`], but if `ior` is given, the angles are adapted to that refractive index.
    pub fn design_for(&self, cut: &Cut, ior: Option<f32>) -> Result<Design> {
        let mut design = match self.construction {
            Construction::Brilliant(own) => Brilliant {
                table: cut.table.unwrap_or(own.table),
                girdle: cut.girdle.unwrap_or(own.girdle),
                star: cut.star.unwrap_or(own.star),
                lower_half: cut.lower_half.unwrap_or(own.lower_half),
                keel: own.keel + ior.map_or(0.0, |_| own.more_keel),
                ..own
            }
            .design()?,
            Construction::Block(block @ Block { pavilion: Pavilion::Steps(steps), .. }) if ior.is_some() => {
                let crown = if block.crown.len() == 1 { LOW_STEP } else { LOW_STEPS };
                let corner = if block.corner > 0.0 { WIDE_CORNER } else { 0.0 };
                Block { pavilion: Pavilion::Steps(CLOSE_STEPS[steps.len() - 3]), crown, corner, ..block }.design()
            }
            Construction::Block(block) => block.design(),
            Construction::Fixed(design) => design(),
        };
        let axes = Design { along: Some(DVec3::X), ..design.clone() }.shape()?.axes;
        design.along = Some(if axes.width > 1.001 * axes.length { DVec3::Z } else { DVec3::X });
        (design.name, design.titles) = (self.name.into(), vec![self.about.into()]);
        if let Some(ior) = ior.filter(|_| !matches!(self.construction, Construction::Fixed(_))) {
            design = design.suited_to(ior)?;
        }
        let grade = if self.takes_a_cut_grade() { cut.cut_grade } else { Grade::Excellent };
        design.recut(cut, grade)
    }
}
