//! The proportions and the make of a cut.

use super::{choice, group, within};
use anyhow::Result;
use std::ops::RangeInclusive;

choice! {
    /// The trade's five steps.
    pub enum Grade {
        #[default]
        Excellent,
        VeryGood,
        Good,
        Fair,
        Poor,
    }
}

group! {
    "Cut" pub struct Cut {
        /// Scales the crown's height until its mains have this angle (tangent ratio)
        [value_name = "DEG"] crown_angle: (Option<f64>) = None,
        /// Scales the pavilion's depth until its mains have this angle (tangent ratio)
        [value_name = "DEG"] pavilion_angle: (Option<f64>) = None,
        /// A built-in brilliant's table, corner to corner, in per cent of its width
        [value_name = "PERCENT"] table: (Option<f64>) = None,
        /// A built-in brilliant's girdle at the mains, in per cent of its width
        [value_name = "PERCENT"] girdle: (Option<f64>) = None,
        /// How far its stars reach from the table's edge to the girdle
        [value_name = "PERCENT"] star: (Option<f64>) = None,
        /// How far its lower halves reach from the girdle to the culet
        [value_name = "PERCENT"] lower_half: (Option<f64>) = None,
        /// A worse make of a built-in cut, of the same weight: steeper, deeper, with a wider table
        [value_name = "GRADE"] cut_grade: (Grade) = Grade::Excellent,
        /// Tilts each facet of a cut or a design, by up to 2 degrees
        [value_name = "GRADE"] symmetry: (Grade) = Grade::Excellent,
    }
}

impl Cut {
    pub const ANGLES: RangeInclusive<f64> = 5.0..=70.0;

    /// Each proportion's flag, value and range.
    pub fn proportions(&mut self) -> [(&'static str, &mut Option<f64>, RangeInclusive<f64>); 6] {
        [
            ("crown-angle", &mut self.crown_angle, Self::ANGLES),
            ("pavilion-angle", &mut self.pavilion_angle, Self::ANGLES),
            ("table", &mut self.table, 20.0..=80.0),
            ("girdle", &mut self.girdle, 0.0..=20.0),
            ("star", &mut self.star, 20.0..=90.0),
            ("lower-half", &mut self.lower_half, 20.0..=95.0),
        ]
    }

    pub(super) fn check(&self) -> Result<()> {
        self.clone().proportions().into_iter().try_for_each(|(flag, value, range)| within(flag, *value, range))
    }
}
