//! Finds how a subject should stand from its kind and its shape, since files share no axis or unit.

mod hanging;
mod ring;
mod stones;

pub use hanging::Hanging;

use crate::{
    options::{Framing, PieceKind, Stance, View},
    points::{corners, span},
    scene::Scene,
    size::Hole,
};
use glam::DVec3;

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub up: DVec3,
    pub front: DVec3,
    /// The hole of a ring or a bangle.
    pub hole: Option<Hole>,
    posture: Posture,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Posture {
    Ring(Stance),
    /// As it is worn, with its face to the front.
    Upright(Stance),
    FaceUp,
    AsItLies,
}

impl Pose {
    /// The pose of the scene's first piece.
    pub fn of(scene: &Scene) -> Self {
        let scene = &*scene.piece(0);
        let upright = |(up, front)| Self { up, front, hole: None, posture: Posture::Upright(Stance::Stand) };
        let own = match scene.kind() {
            PieceKind::Ring | PieceKind::Bracelet => ring::standing(scene),
            PieceKind::Pendant | PieceKind::Earrings => Hanging::of(scene).map(|own| upright((own.up, own.front))),
            PieceKind::Necklace => hanging::necklace(scene).map(upright),
            PieceKind::Watch => hanging::watch(scene).map(upright),
            PieceKind::Stone | PieceKind::Other => None,
        };
        let as_it_lies = Self { up: DVec3::Y, front: DVec3::Z, hole: None, posture: Posture::AsItLies };
        own.or_else(|| face_up(scene)).unwrap_or(as_it_lies)
    }

    /// The pose for a stance. Only a ring can lean, and what is upright can also lie on its back.
    pub fn resting(scene: &Scene, stance: Stance) -> Self {
        let standing = Self::of(scene);
        let ((up, front), posture) = match (standing.posture, stance) {
            (Posture::Ring(_), Stance::Lie) => (standing.lying(scene), Posture::Ring(stance)),
            (Posture::Ring(_), Stance::Lean) => (standing.leaning(), Posture::Ring(stance)),
            (Posture::Upright(_), Stance::Lie) => ((standing.front, -standing.up), Posture::FaceUp),
            (Posture::Upright(_), _) => ((standing.up, standing.front), Posture::Upright(stance)),
            _ => return standing,
        };
        Self { up, front, posture, ..standing }
    }

    /// The directions to the right, up and to the front.
    pub fn axes(&self) -> [DVec3; 3] {
        [self.up.cross(self.front), self.up, self.front]
    }

    /// The lowest and highest corner of the box around a subject, along [`Self::axes`].
    pub fn bounds(&self, scene: &Scene) -> (DVec3, DVec3) {
        let axes = self.axes();
        corners(scene.points().map(|point| axes.map(|axis| axis.dot(point)).into()))
    }

    /// For a hanging necklace: the height above which its chain runs out of the frame.
    pub(crate) fn neckline(&self, scene: &Scene) -> Option<f64> {
        (scene.kind() == PieceKind::Necklace && scene.pieces.len() == 1 && self.posture != Posture::FaceUp).then(|| {
            let [bottom, top] = span(scene.points(), self.up);
            let pendant = span(scene.stone_triangles().flatten(), self.up)[1] - bottom;
            let share = if scene.stones.is_empty() { 0.4 } else { (2.5 * pendant / (top - bottom)).clamp(0.2, 0.5) };
            bottom + share * (top - bottom)
        })
    }

    /// The direction toward the eye, and the one that is up in the picture. No gem changes them, so that a piece's
    /// variants can stand side by side.
    pub fn view(&self, framing: &Framing) -> (DVec3, DVec3) {
        let (azimuth, elevation) = match (framing.first_view(), self.posture) {
            (View::Top, _) | (View::Dimensions, Posture::FaceUp) => (0.0, 90.0),
            (View::Front | View::Dimensions, _) => (0.0, 0.0),
            (View::Side, _) => (90.0, 0.0),
            (View::Bridal, Posture::Upright(_)) => (0.0, 10.0),
            (View::Bridal, _) => (0.0, 62.0),
            (_, Posture::Ring(Stance::Lie)) => (24.0, 26.0),
            (_, Posture::Ring(Stance::Lean)) => (-38.0, 36.0),
            (View::Head, Posture::Ring(_)) => (32.0, 56.0),
            (_, Posture::Ring(_)) => (32.0, 44.0),
            (_, Posture::Upright(Stance::Lean)) => (-36.0, 16.0),
            (_, Posture::Upright(_)) => (18.0, 10.0),
            // Tilted further, the whole table of a stone of low index would be a window.
            (_, Posture::FaceUp) => (14.0, 69.0),
            (_, Posture::AsItLies) => (32.0, 26.0),
        };
        let level = self.front.rotate_axis(self.up, framing.azimuth.unwrap_or(azimuth).to_radians());
        match framing.elevation.unwrap_or(elevation) {
            steep if steep.abs() == 90.0 => (self.up * steep.signum(), -level * steep.signum()),
            elevation => (level * elevation.to_radians().cos() + self.up * elevation.to_radians().sin(), self.up),
        }
    }
}

fn face_up(scene: &Scene) -> Option<Pose> {
    let largest = stones::largest(scene)?;
    let up = stones::facing(scene).unwrap_or(largest.up);
    let front = stones::away_from_metal(scene, up).unwrap_or(largest.front.reject_from(up));
    Some(Pose { up, front: front.normalize_or(up.any_orthonormal_vector()), hole: None, posture: Posture::FaceUp })
}

fn snapped(direction: DVec3) -> DVec3 {
    let nearest = direction.abs().max_position();
    if direction[nearest].abs() > 0.997 { DVec3::AXES[nearest] * direction[nearest].signum() } else { direction }
}
