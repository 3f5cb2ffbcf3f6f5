//! The brilliant, on any outline. The bezels and pavilion mains come first; stars and halves then
//! go through points on the edges between them, so every facet is flat and every meet exact.

use super::{
    Design,
    outline::Outline,
    plane::{at, on_edge, outward, sloping, through, wall},
};
use crate::wording::setting;
use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, DVec4};

const GIRDLE_FACETS_PER_HALF: usize = 4;

/// A brilliant's parameters. Angles are in degrees, and hold for the mains nearest to the axis when there is no keel.
/// Lengths are in per cent.
#[derive(Clone, Copy, Debug)]
pub struct Brilliant {
    pub outline: Outline,
    /// Whether the outline starts in a cleft, as a heart's does.
    pub cleft: bool,
    /// The places on the outline where facets meet the girdle: a bezel, two halves, a bezel, and so on.
    pub meets: &'static [f64],
    /// The indices in `meets` that have a pavilion main.
    pub mains: &'static [usize],
    /// The table's size, corner to corner, in per cent of the width.
    pub table: f64,
    pub crown_angle: f64,
    /// The stars' length, in per cent of the way from the table's edge to the girdle.
    pub star: f64,
    /// The girdle's thickness at the mains, in per cent of the width.
    pub girdle: f64,
    pub pavilion_angle: f64,
    /// The lower halves' length, in per cent of the way from the girdle to the culet.
    pub lower_half: f64,
    /// The keel's length, in per cent of the width; 0 for a point.
    pub keel: f64,
    /// How much longer the keel is in a gem of low index, so that the mains at its ends stay above the critical angle.
    pub more_keel: f64,
    /// The culet's size, in per cent of the width; 0 for none.
    pub culet: f64,
}

impl Brilliant {
    pub fn design(&self) -> Result<Design> {
        let mut design = Design { mirrored_in_x: self.cleft, ..Design::default() };
        self.cut_pavilion(&mut design);
        for pair in self.meets.windows(2) {
            let place = |step: usize| pair[0] + (pair[1] - pair[0]) * step as f64 / GIRDLE_FACETS_PER_HALF as f64;
            let facet = |step| wall(self.outline.point(place(step)), self.outline.point(place(step + 1)));
            design.add("girdle", (0..GIRDLE_FACETS_PER_HALF).map(facet));
        }
        self.cut_crown(&mut design)?;
        if !self.cleft {
            design.add_mirror_images();
        }
        Ok(design)
    }

    fn cut_pavilion(&self, design: &mut Design) {
        let edge = -self.girdle / 100.0;
        let depth = self.nearest(self.mains.iter().copied()) * self.pavilion_angle.to_radians().tan();
        let keel_end = |toward: DVec2| DVec2::Y * (self.keel / 100.0).copysign(toward.y);
        let main = |meet: usize| {
            sloping(self.normal(meet), at(self.meet(meet), edge), at(keel_end(self.normal(meet)), edge - depth))
        };
        design.add("main", self.mains.iter().map(|&meet| main(meet)));
        for &[first, last] in self.mains.array_windows() {
            let toward = self.between(first, last);
            let (outer, inner) = (toward.dot(self.meet(first.midpoint(last))), toward.dot(keel_end(toward)));
            let tip = on_edge([main(first), main(last)], toward, outer + (inner - outer) * self.lower_half / 100.0);
            design.add("lower-half", (first..last).map(|meet| self.half(meet, edge, tip)));
        }
        if self.culet > 0.0 {
            design.add("culet", [DVec3::NEG_Y.extend(depth * (1.0 - self.culet / 100.0) - edge)]);
        }
    }

    fn cut_crown(&self, design: &mut Design) -> Result<()> {
        let (edge, table) = (self.girdle / 100.0, self.table / 100.0);
        let bezels = || (0..self.meets.len()).step_by(2);
        let top = edge + self.nearest(bezels()) * (1.0 - table) * self.crown_angle.to_radians().tan();
        let corner = |meet: usize| at(self.meet(meet) * table, top);
        let bezel = |meet: usize| sloping(self.normal(meet), at(self.meet(meet), edge), corner(meet));
        design.add("bezel", bezels().map(bezel));
        for (first, last) in bezels().zip(bezels().skip(1)) {
            let toward = self.between(first, last);
            let inner = at(toward, 0.0).dot(corner(first).midpoint(corner(last)));
            let reach = inner + (toward.dot(self.meet(first + 1)) - inner) * self.star / 100.0;
            let tip = on_edge([bezel(first), bezel(last)], toward, reach);
            ensure!(
                tip.y < top - 1e-3 * (top - edge),
                "stars of {}% are too short to slope down from a table of {}%: raise {} or lower {}",
                self.star,
                self.table,
                setting("star"),
                setting("table")
            );
            design.add("upper-half", (first..last).map(|meet| self.half(meet, edge, tip)));
            design.add("star", [through([corner(first), corner(last), tip])]);
        }
        design.add("table", [DVec3::Y.extend(top)]);
        Ok(())
    }

    fn meet(&self, number: usize) -> DVec2 {
        self.outline.point(self.meets[number])
    }

    /// The direction that the bezel or main at this meet faces, in plan.
    fn normal(&self, meet: usize) -> DVec2 {
        match meet {
            0 if self.cleft => outward(self.meet(0), self.outline.point(self.meets[1] / 2.0)),
            0 => DVec2::NEG_Y,
            _ if meet + 1 == self.meets.len() => DVec2::Y,
            _ => outward(self.meet(meet - 1), self.meet(meet + 1)),
        }
    }

    fn between(&self, first: usize, last: usize) -> DVec2 {
        (self.normal(first) + self.normal(last)).normalize()
    }

    /// The shortest horizontal distance from the girdle at these meets to the axis, ignoring the meet in a cleft.
    fn nearest(&self, meets: impl Iterator<Item = usize>) -> f64 {
        meets.skip(usize::from(self.cleft)).map(|meet| self.normal(meet).dot(self.meet(meet))).fold(f64::MAX, f64::min)
    }

    fn half(&self, meet: usize, edge: f64, tip: DVec3) -> DVec4 {
        through([at(self.meet(meet), edge), at(self.meet(meet + 1), edge), tip])
    }
}
