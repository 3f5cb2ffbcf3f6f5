//! Gems that light does not pass through cleanly.

use super::surface::{Pattern, Surface};
use glam::Vec3;

#[derive(Debug, PartialEq)]
pub struct Opaque {
    pub pattern: Pattern,
    pub form: OpaqueForm,
    /// The surface's metalness: nacre reflects much as a metal does.
    pub lustre: f32,
}

/// The form that an opaque gem takes in place of a faceted stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueForm {
    Ball,
    Dome,
    /// The stone keeps its facets.
    Any,
}

impl Opaque {
    pub fn surface(&self, colour: Vec3) -> Surface {
        let roughness = if self.pattern == Pattern::Nacre { 0.16 } else { 0.05 };
        Surface { pattern: self.pattern, ..Surface::plain(colour, self.lustre, roughness) }
    }
}
