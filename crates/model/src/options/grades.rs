//! The trade's grades.

use crate::choice;
use glam::Vec3;

choice! {
    /// The trade's five grades of cut, symmetry and polish.
    pub enum Grade { #[default] Excellent, VeryGood, Good, Fair, Poor }
}

choice! {
    /// How yellow a white stone is.
    pub enum ColourGrade { #[default] D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z }
}

choice! {
    /// The clarity grade, which sets how large a stone's inclusions are.
    pub enum Clarity { #[default] Fl, If, Vvs1, Vvs2, Vs1, Vs2, Si1, Si2, I1, I2, I3 }
}

choice! {
    /// How strongly a stone glows under ultraviolet light.
    pub enum Fluorescence { None, Faint, #[default] Medium, Strong, VeryStrong }
}

impl ColourGrade {
    /// Beer–Lambert coefficients per half width. Nitrogen in a diamond absorbs mostly blue.
    pub(crate) fn absorption(self) -> Vec3 {
        const AT_Z: Vec3 = Vec3::new(0.008, 0.04, 0.24);
        AT_Z * (f32::from(self as u8) / f32::from(Self::Z as u8)).powf(1.25)
    }
}

impl Clarity {
    /// The largest crystal's radius, in half widths. An internally flawless stone has only surface marks.
    pub(crate) fn inclusion_size(self) -> f32 {
        [0.0, 0.0, 0.004, 0.006, 0.010, 0.015, 0.023, 0.033, 0.048, 0.066, 0.09][self as usize]
    }
}

impl Fluorescence {
    /// The radiance that a half width of path emits in the UV room.
    pub(crate) fn strength(self) -> f32 {
        [0.0, 0.03, 0.1, 0.22, 0.4][self as usize]
    }
}

impl Grade {
    /// The fraction of saturation that a stone loses to a polish of this grade.
    pub(crate) fn haze(self) -> f32 {
        [0.0, 0.06, 0.14, 0.28, 0.45][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::ColourGrade;

    #[test]
    fn the_middle_colour_grade_absorbs_under_half_of_what_the_last_does() {
        assert!(ColourGrade::O.absorption().abs_diff_eq(ColourGrade::Z.absorption() * 0.5f32.powf(1.25), 1e-6));
    }
}
