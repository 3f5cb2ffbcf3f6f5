//! Sorts triangles into solids, mends the solids into bodies, and finds the bodies that are copies.

pub mod body;
pub mod clip;
pub mod congruence;
pub mod copies;
pub mod disjoint_sets;
pub mod edges;
mod inner_faces;
pub mod patch;
mod seams;
pub mod sheet;
pub mod shells;
pub mod solid;
pub mod surface;
mod touching;
