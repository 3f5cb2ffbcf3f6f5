//! The grades that change how a stone looks, and leave its shape alone.

use super::{Grade, choice, group};
use glam::Vec3;

group! {
    "Grades" pub struct Grades {
        /// From D, which is colourless, to Z, which is light yellow
        [value_name = "D..Z", ignore_case = true] colour_grade: (ColourGrade) = ColourGrade::D,
        /// From flawless to heavily included
        [ignore_case = true] clarity: (Clarity) = Clarity::Fl,
        /// How strongly the stone glows in the `uv` room
        [] fluorescence: (Fluorescence) = Fluorescence::Medium,
        /// A poorer polish has less contrast and saturation
        [] polish: (Grade) = Grade::Excellent,
    }
}

choice! {
    /// How yellow a white stone is.
    pub enum ColourGrade { #[default] D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z }
}

choice! {
    /// How large a stone's inclusions are.
    pub enum Clarity { #[default] Fl, If, Vvs1, Vvs2, Vs1, Vs2, Si1, Si2, I1, I2, I3 }
}

choice! {
    /// How strongly a stone glows under ultraviolet light.
    pub enum Fluorescence { None, Faint, #[default] Medium, Strong, VeryStrong }
}

impl ColourGrade {
    /// Beer–Lambert coefficients per half width. Nitrogen in a diamond absorbs mostly blue.
    pub fn absorption(self) -> Vec3 {
        const AT_Z: Vec3 = Vec3::new(0.008, 0.04, 0.24);
        AT_Z * (f32::from(self as u8) / f32::from(Self::Z as u8)).powf(1.25)
    }
}

impl Clarity {
    /// The largest crystal's radius, in half widths. An internally flawless stone has only surface marks.
    pub fn inclusion_size(self) -> f32 {
        [0.0, 0.0, 0.004, 0.006, 0.010, 0.015, 0.023, 0.033, 0.048, 0.066, 0.09][self as usize]
    }
}

impl Fluorescence {
    /// The radiance that a half width of path gives, in the UV room.
    pub fn strength(self) -> f32 {
        [0.0, 0.03, 0.1, 0.22, 0.4][self as usize]
    }
}

impl Grades {
    /// The share of saturation that the polish loses.
    pub fn haze(&self) -> f32 {
        [0.0, 0.06, 0.14, 0.28, 0.45][self.polish as usize]
    }
}
