use super::{field::options, grades::Grade};
use std::ops::RangeInclusive;

const FLATTEST: f64 = 5.0;
const STEEPEST: f64 = 70.0;

options! {
    /// The proportions and the make of a cut.
    pub struct Cut {
        /// Scales the crown's height until its mains have this angle (tangent ratio)
        crown_angle: Option<f64> = None => Cut.takes("DEG").within(FLATTEST, STEEPEST).whole_slider(2);
        /// Scales the pavilion's depth until its mains have this angle (tangent ratio)
        pavilion_angle: Option<f64> = None => Cut.takes("DEG").within(FLATTEST, STEEPEST).whole_slider(2);
        /// Keeps a built-in cut's own angles, which are a diamond's, whatever its gem
        keep_angles: bool = false => Cut;
        /// A built-in brilliant's table, corner to corner, in per cent of its width
        table: Option<f64> = None => Cut.takes("PERCENT").within(20.0, 80.0).whole_slider(2);
        /// A built-in brilliant's girdle at the mains, in per cent of its width
        girdle: Option<f64> = None => Cut.takes("PERCENT").within(0.0, 20.0).whole_slider(2);
        /// How far a built-in brilliant's stars reach from the table's edge to the girdle
        star: Option<f64> = None => Cut.takes("PERCENT").within(20.0, 90.0).whole_slider(2);
        /// How far a built-in brilliant's lower halves reach from the girdle to the culet
        lower_half: Option<f64> = None => Cut.takes("PERCENT").within(20.0, 95.0).whole_slider(2);
        /// A worse make of a built-in cut, of the same weight: steeper, deeper, with a wider table
        cut_grade: Grade = Grade::Excellent => Cut.takes("GRADE");
        /// Turns each facet of a cut, a design or a cutting sheet to the nearest whole tooth of this index gear
        gear: Option<u32> = None => Cut.takes("TEETH").within(8.0, 1000.0);
        /// Tilts each facet of a cut or a design, by up to 2 degrees
        symmetry: Grade = Grade::Excellent => Cut.takes("GRADE");
    }
}

impl Cut {
    /// The allowed range of a crown or pavilion angle, in degrees.
    pub const ANGLES: RangeInclusive<f64> = FLATTEST..=STEEPEST;

    /// The refractive index to adapt a built-in cut's angles to in this gem. `None` if the cut's own angles suit the
    /// gem, or the user has given or kept angles.
    pub fn index_to_suit(&self, gem: &crate::Gem) -> Option<f32> {
        let has_angles = self.keep_angles || self.crown_angle.or(self.pavilion_angle).is_some();
        let is_clear = gem.species.is_some() && !gem.is_opaque();
        (is_clear && !has_angles && gem.ior < crate::cut::MIN_BRILLIANT_IOR).then_some(gem.ior)
    }

    /// Only the cut and symmetry grades of these options, so that a stone keeps its own proportions.
    #[must_use]
    pub fn grades_alone(&self) -> Self {
        Self { cut_grade: self.cut_grade, symmetry: self.symmetry, ..Self::default() }
    }
}
