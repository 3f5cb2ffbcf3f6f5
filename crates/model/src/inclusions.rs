//! A stone's crystals, pinpoints and feathers. They are one fixed set, placed by a seed that the
//! cut gives, so a grade changes only their size and the same settings give the same stone.

use crate::{options::Clarity, shape::Shape};
use glam::Vec3;

/// One inclusion, in the shape's unit space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inclusion {
    pub centre: Vec3,
    pub radius: f32,
    /// A feather's normal. Zero for a crystal or a pinpoint, which is a ball.
    pub normal: Vec3,
    pub reflectance: f32,
}

/// The kinds of inclusion that a species has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InclusionSet {
    /// Crystals, pinpoints and feathers.
    Crystals,
    /// An emerald's garden (jardin): many faint veils, and nothing dark.
    Garden,
}

/// One kind of inclusion: its count, its radius as a multiple of the grade's size, its
/// reflectance, and whether it is flat.
type InclusionKind = (usize, f32, f32, bool);

impl InclusionSet {
    /// The kinds in this set. Balls come before flat inclusions, as the shader requires.
    fn kinds(self) -> &'static [InclusionKind] {
        match self {
            Self::Crystals => &[(4, 1.0, 0.1, false), (12, 0.25, 0.7, false), (4, 3.6, 0.8, true)],
            Self::Garden => &[(12, 5.0, 0.3, true), (24, 1.8, 0.5, true)],
        }
    }

    /// How many inclusions [`Self::in_shape`] gives, whatever the shape.
    pub fn count(self, clarity: Clarity) -> usize {
        if clarity.inclusion_size() == 0.0 { 0 } else { self.kinds().iter().map(|kind| kind.0).sum() }
    }

    pub fn in_shape(self, shape: &Shape, clarity: Clarity) -> Vec<Inclusion> {
        scattered(shape, clarity, self.kinds())
    }
}

fn scattered(shape: &Shape, clarity: Clarity, kinds: &[InclusionKind]) -> Vec<Inclusion> {
    let size = clarity.inclusion_size() * (shape.axes.width / 2.0 / shape.mesh.radius()) as f32;
    if clarity.inclusion_size() == 0.0 {
        return Vec::new();
    }
    let mut random =
        fastrand::Rng::with_seed(shape.name.bytes().fold(7, |seed: u64, byte| seed.wrapping_mul(31) ^ u64::from(byte)));
    let mut direction = || (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5).normalize_or(Vec3::X);
    let (up, along) = (shape.axes.up.as_vec3(), shape.axes.along.as_vec3());
    // Sample in the stone's own frame, so that the inclusions do not depend on how the mesh lies in its file.
    let turned = glam::Mat3::from_cols(along, up, along.cross(up));
    let planes = || shape.mesh.planes().iter().filter(|plane| plane.w > 0.0);
    let mut placed = Vec::new();
    for &(count, share, reflectance, is_flat) in kinds {
        for number in 0..count {
            let (toward, normal) = (turned * direction(), turned * direction());
            let to_surface = planes().map(|plane| plane.truncate().dot(toward) / plane.w).fold(1.0, f32::max).recip();
            let centre = toward * to_surface * (0.2 + 0.5 * direction().x.abs());
            let room = planes().map(|plane| plane.w - plane.truncate().dot(centre)).fold(1.0, f32::min);
            let radius = (size * share * (1.0 - 0.6 * number as f32 / count as f32)).min(0.95 * room);
            placed.push(Inclusion { centre, radius, normal: if is_flat { normal } else { Vec3::ZERO }, reflectance });
        }
    }
    placed
}
