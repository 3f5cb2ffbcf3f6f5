//! Measures of tracers and of stones.

pub mod compare;
pub mod leak;
pub mod light_return;
pub mod scope;
pub mod size;
