//! What a technical drawing shows of a piece: its parallel projections, and the sizes that are marked on them.

mod raster;

pub use raster::{Fragment, Raster};

use gemcube_model::{
    Camera, Pose, Scene,
    options::PieceKind,
    points::corners,
    size::{Bore, RingSize, Scale},
};
use glam::{DMat3, DVec2, DVec3, UVec2};

/// A parallel projection onto a page, whose y runs down.
#[derive(Clone, Copy)]
pub struct Projection {
    /// The world's directions to the page's right, to its top, and toward the eye.
    pub axes: DMat3,
    pub pixels_per_unit: f64,
    /// Where the world's origin lies on the page.
    pub origin: DVec2,
}

impl Projection {
    /// The projection of an orthographic camera onto its picture.
    pub fn of_camera(camera: &Camera, size: UVec2) -> Self {
        let (size, half_height) = (size.as_dvec2(), camera.half_frame(1.0).y * camera.eye.distance(camera.target));
        let pixels_per_unit = size.y / (2.0 * half_height);
        let at_origin = Self { axes: camera.world_from_camera(), pixels_per_unit, origin: DVec2::ZERO };
        at_origin.moved(size * (0.5 + camera.shift * DVec2::new(1.0, -1.0)) - at_origin.on_page(camera.target))
    }

    /// One of the six views of a standing piece, at one pixel a unit.
    pub fn from_side(pose: &Pose, side: Side) -> Self {
        let [right, up, front] = pose.axes();
        let (top, toward_eye) = match side {
            Side::Front => (up, front),
            Side::Back => (up, -front),
            Side::Right => (up, right),
            Side::Left => (up, -right),
            Side::Top => (-front, up),
            Side::Bottom => (front, -up),
        };
        Self {
            axes: DMat3::from_cols(top.cross(toward_eye), top, toward_eye),
            pixels_per_unit: 1.0,
            origin: DVec2::ZERO,
        }
    }

    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        Self { pixels_per_unit: factor * self.pixels_per_unit, origin: factor * self.origin, ..self }
    }

    #[must_use]
    pub fn moved(self, by: DVec2) -> Self {
        Self { origin: self.origin + by, ..self }
    }

    /// A point's place on the page, and its height above the page, in pixels.
    fn in_pixels(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * point * DVec3::new(1.0, -1.0, 1.0) * self.pixels_per_unit + self.origin.extend(0.0)
    }

    pub fn on_page(&self, point: DVec3) -> DVec2 {
        self.in_pixels(point).truncate()
    }

    /// The top left and the bottom right corner of what some points cover.
    pub fn bounds(&self, points: impl Iterator<Item = DVec3>) -> [DVec2; 2] {
        let (low, high) = corners(points.map(|point| self.in_pixels(point)));
        [low.truncate(), high.truncate()]
    }

    pub fn looks_along(&self, direction: DVec3) -> bool {
        self.axes.z_axis.dot(direction).abs() > 0.9999
    }
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Top,
    Front,
    Right,
    Left,
    Back,
    Bottom,
}

/// One piece, with the features that a jeweller measures.
pub struct Gauged<'a> {
    pub scene: &'a Scene,
    pub pose: Pose,
    pub scale: Scale,
    pub bore: Option<Bore>,
    /// Points around the shank's section, opposite the head.
    pub shank: Vec<DVec3>,
}

impl<'a> Gauged<'a> {
    /// `scale` is the whole scene's, since a piece on its own might be guessed at another.
    pub fn of(piece: &'a Scene, scale: Scale) -> Self {
        let pose = Pose::of(piece);
        let bore = Bore::of(piece, &pose);
        let shank = bore.filter(|bore| !bore.has_sprue).map(|bore| shank_section(piece, &pose, bore.centre));
        Self { scene: piece, pose, scale, bore, shank: shank.unwrap_or_default() }
    }

    pub fn ring_size(&self) -> Option<RingSize> {
        let bore = self.bore.filter(|_| self.scene.kind() == PieceKind::Ring)?;
        RingSize::of_diameter(2.0 * bore.radius * self.scale.mm_per_unit)
    }

    /// The shank's width along the finger, in millimetres.
    pub fn shank_width_mm(&self) -> Option<f64> {
        let [back, front] = gemcube_model::points::span(self.shank.iter().copied(), self.pose.front);
        (!self.shank.is_empty()).then_some((front - back) * self.scale.mm_per_unit)
    }
}

/// Where the metal's edges cross the half plane that runs down from the finger's axis.
fn shank_section(piece: &Scene, pose: &Pose, centre: DVec3) -> Vec<DVec3> {
    let right = pose.axes()[0];
    let edges = piece.triangles_of(piece.metal_props()).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let crossings = edges.filter_map(|[from, to]| {
        let [before, after] = [from, to].map(|end| (end - centre).dot(right));
        ((before < 0.0) != (after < 0.0)).then(|| from.lerp(to, before / (before - after)))
    });
    crossings.filter(|point| (*point - centre).dot(pose.up) < 0.0).collect()
}
