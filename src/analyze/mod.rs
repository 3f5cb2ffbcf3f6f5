//! Measures of tracers and of stones.

pub mod compare;
pub mod leak;
