//! Cuts on a rectangle, with or without cut corners: step cuts, the princess and the radiant.

use super::{
    Design,
    plane::{at, on_edge, outward, sloping, through, wall},
};
use glam::{DVec2, DVec3};

/// A tier's angle on the long sides, in degrees, and where it ends, in per cent of the way from the
/// girdle to the keel.
#[derive(Clone, Copy, Debug)]
pub struct Step(pub f64, pub f64);

#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The length-to-width ratio.
    pub length: f64,
    /// How much of each side a cut corner takes, in per cent of the width.
    pub corner: f64,
    /// The girdle's thickness, in per cent of the width.
    pub girdle: f64,
    pub crown: &'static [Step],
    /// If above 0, the crown's last step is split by star facets that point at the corners. The table's corners then
    /// lie this many per cent farther in than the middles of its sides.
    pub stars: f64,
    pub pavilion: Pavilion,
}

#[derive(Clone, Copy, Debug)]
pub enum Pavilion {
    Steps(&'static [Step]),
    Chevrons(Chevrons),
}

/// A chevron pavilion. A main runs from each corner to the culet. Between two mains lie nested chevrons, whose points
/// follow a curve from the mains' shared edge to the middle of the side.
#[derive(Clone, Copy, Debug)]
pub struct Chevrons {
    pub count: usize,
    /// The pavilion's depth, in per cent of the width.
    pub depth: f64,
    /// How far out the mains meet each other, in per cent of the way from the culet to the side.
    pub mains: f64,
    /// How far out the curve's control point lies, in the same unit as `mains`. More gives a fuller pavilion.
    pub belly: f64,
}

impl Block {
    pub fn design(&self) -> Design {
        let mut design = Design::default();
        let edge = self.girdle / 100.0;
        match self.pavilion {
            Pavilion::Steps(steps) => _ = self.cut_steps(&mut design, "pavilion", steps, -edge),
            Pavilion::Chevrons(chevrons) => self.cut_chevrons(&mut design, chevrons, -edge),
        }
        design.add("girdle", self.sides(0.0).map(|[from, to]| wall(from, to)));
        let (plain, split) = self.crown.split_at(self.crown.len() - usize::from(self.stars > 0.0));
        let (inset, mut top) = self.cut_steps(&mut design, "crown", plain, edge);
        for &Step(angle, end) in split {
            let low = top;
            top += height_over(angle, end - inset);
            let rings = self.sides(inset).zip(self.sides(end)).zip(self.sides(end + self.stars));
            for ((outer, [from, to]), corners) in rings {
                let middle = at(from.midpoint(to), top);
                design.add("bezel", [through([at(outer[0], low), at(outer[1], low), middle])]);
                design.add("star", [0, 1].map(|end| through([at(outer[end], low), middle, at(corners[end], top)])));
            }
        }
        design.add("table", [DVec3::Y.extend(top)]);
        design
    }

    /// Adds a tier for each step, and returns the last step's inset and height. `edge` is the height of the girdle's
    /// edge, which is negative on the pavilion.
    fn cut_steps(&self, design: &mut Design, name: &str, steps: &[Step], edge: f64) -> (f64, f64) {
        steps.iter().zip(1..).fold((0.0, edge), |(inset, y), (&Step(angle, end), number)| {
            let next = y + height_over(angle, end - inset).copysign(edge);
            let facet = |([from, to], [inner, _]): ([DVec2; 2], [DVec2; 2])| {
                sloping(outward(from, to), at(from, y), at(inner, next))
            };
            design.add(&format!("{name}-{number}"), self.sides(inset).zip(self.sides(end)).map(facet));
            (end, next)
        })
    }

    fn cut_chevrons(&self, design: &mut Design, chevrons: Chevrons, edge: f64) {
        let sides: Vec<[DVec2; 2]> = self.sides(0.0).collect();
        let normal = |side: usize| outward(sides[side % sides.len()][0], sides[side % sides.len()][1]);
        let culet = DVec3::Y * (edge - chevrons.depth / 50.0);
        let main_after = |side: usize| {
            sloping((normal(side) + normal(side + 1)).normalize(), at(sides[side % sides.len()][1], edge), culet)
        };
        for (side, &[from, to]) in sides.iter().enumerate() {
            let mains = [main_after(side + sides.len() - 1), main_after(side)];
            let on_mains = |share: f64| on_edge(mains, normal(side), normal(side).dot(from) * share / 100.0);
            let (first, control, last) =
                (on_mains(chevrons.mains), on_mains(chevrons.belly), at(from.midpoint(to), edge));
            let point = |number: usize| {
                let along = number as f64 / (chevrons.count + 1) as f64;
                first.lerp(control, along).lerp(control.lerp(last, along), along)
            };
            let corners = [at(from, edge), at(to, edge)];
            design.add("main", [mains[1]]);
            for number in 1..=chevrons.count {
                let facets = corners.map(|corner| through([corner, point(number - 1), point(number)]));
                design.add(&format!("chevron-{number}"), facets);
            }
            design.add("break", [through([corners[0], corners[1], point(chevrons.count)])]);
        }
    }

    /// The ends of each side of the outline, drawn in toward the keel by `inset` per cent.
    fn sides(&self, inset: f64) -> impl Iterator<Item = [DVec2; 2]> {
        let (length, cut) = (self.length, self.corner / 50.0);
        let half =
            [[1.0 - cut, -length], [1.0, cut - length], [1.0, length - cut], [1.0 - cut, length]].map(DVec2::from);
        let drawn_in = |corner: DVec2| corner.lerp(DVec2::Y * (length - 1.0) * corner.y.signum(), inset / 100.0);
        let corners = [half, half.map(|corner| -corner)].concat();
        let ends = |side: usize| [corners[side], corners[(side + 1) % 8]];
        (0..8).map(ends).filter(|[from, to]| from != to).map(|ends| ends.map(drawn_in)).collect::<Vec<_>>().into_iter()
    }
}

fn height_over(degrees: f64, run_per_cent: f64) -> f64 {
    degrees.to_radians().tan() * run_per_cent / 100.0
}
