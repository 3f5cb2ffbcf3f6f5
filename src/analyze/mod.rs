//! Measures of tracers and of stones.

pub mod appraisal;
pub mod compare;
pub mod leak;
pub mod light_return;
pub mod scope;
pub mod size;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod tilt;
