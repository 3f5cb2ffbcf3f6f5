//! The camera, and how it frames a scene.

use super::pose::Pose;
use crate::{
    options::{Framing, Materials, Mode, PieceKind, View},
    points::corners,
    scene::Scene,
    size::Scale,
};
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

/// Seen straight along an axis, the flat faces of a modelled object all mirror the same spot.
const MIN_DEGREES_OFF_AXIS: f64 = 20.5;
/// A close-up frames everything within this many of the centre stone's radii.
const HEAD_RADII: f64 = 1.7;
/// The aperture's radius at a `depth_of_field` of 1, as a fraction of the focus distance.
const APERTURE: f64 = 0.05;
/// However far it is shifted, the subject may fill this share of the frame.
const MIN_FILL: f64 = 0.05;
/// The least margin of the `dimensions` view, which holds the figures and a caption.
const DIMENSIONS_MARGIN: f64 = 0.16;

/// Where a picture is taken from, in the scene's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The camera's position.
    pub eye: DVec3,
    /// The point that the camera looks at.
    pub target: DVec3,
    /// The direction that is up in the picture. It need not be perpendicular to the line of sight.
    pub up: DVec3,
    /// The vertical field of view, in degrees.
    pub fov_degrees: f64,
    /// Whether the projection is orthographic. Its frame is then the size that the perspective's has at `target`.
    pub orthographic: bool,
    /// The radius of the lens, for depth of field. At 0 everything is sharp.
    pub aperture: f64,
    /// A point that is in focus.
    pub focus: DVec3,
    /// The lens's shift: how far right and up `target` lies from the picture's middle, in shares of the frame.
    pub shift: DVec2,
}

/// The camera that the settings ask for. `aspect` is the picture's width over its height.
pub fn framed_camera(scene: &Scene, framing: &Framing, aspect: f64) -> Camera {
    let placed = |scene| {
        let camera = Camera::placed(scene, framing, aspect);
        Camera { shift: framing.shift, orthographic: camera.orthographic || framing.orthographic, ..camera }
    };
    let shared = scene.framed_as.as_deref().map(placed);
    let keeps_it_whole = |camera: &Camera| scene.can_share(camera, framing, aspect);
    shared.filter(keeps_it_whole).unwrap_or_else(|| placed(scene)).focused(scene, framing)
}

impl Scene {
    /// Whether every triangle lies wholly behind the camera, or beyond one side of its frame.
    pub fn is_unseen_by(&self, camera: &Camera, aspect: f64) -> bool {
        let outside = camera.outcodes(aspect);
        let mut triangles = self.stone_triangles().chain(self.triangles_of(self.props.iter()));
        triangles.all(|[a, b, c]| outside(a) & outside(b) & outside(c) != 0)
    }

    /// Whether the camera's frame holds all of the subject that the view is to show.
    pub fn is_whole_in(&self, camera: &Camera, framing: &Framing, aspect: f64) -> bool {
        let matters = self.framed_in(framing, || Pose::resting(self, framing.stance()), 1.01);
        self.points().filter(matters).map(camera.outcodes(aspect)).all(|sides| sides == 0)
    }

    /// Whether a variant can share a camera that framed another: it keeps at least half of the margin.
    pub(super) fn can_share(&self, camera: &Camera, framing: &Framing, aspect: f64) -> bool {
        let fill = 1.0 - framing.margin;
        let fov_degrees = 2.0 * (camera.half_frame(1.0).y * fill).atan().to_degrees();
        self.is_whole_in(&Camera { fov_degrees, shift: camera.shift / fill, ..*camera }, framing, aspect)
    }

    /// A test of the points that a view shows: in `head` those within some radii of the centre stone, and of a necklace
    /// its lower part.
    fn framed_in(&self, framing: &Framing, pose: impl FnOnce() -> Pose, radii: f64) -> impl Fn(&DVec3) -> bool {
        let head = (framing.first_view() == View::Head).then(|| centre_stone(self)).flatten();
        let hanging = (head.is_none() && !framing.is_dimensioned() && self.kind() == PieceKind::Necklace).then(pose);
        let neckline = hanging.and_then(|pose| Some((pose.up, pose.neckline(self)?)));
        move |point| {
            head.is_none_or(|(centre, radius)| point.distance(centre) < radii * radius)
                && neckline.is_none_or(|(up, height)| point.dot(up) <= height)
        }
    }
}

impl Camera {
    /// A perspective camera at `eye` that looks at `target`, with everything in focus.
    pub fn looking(eye: DVec3, target: DVec3, up: DVec3, fov_degrees: f64) -> Self {
        Self { eye, target, up, fov_degrees, orthographic: false, aperture: 0.0, focus: target, shift: DVec2::ZERO }
    }

    /// This camera with the projection that `mode` needs: orthographic for a measuring mode, and otherwise its own.
    pub fn for_mode(self, mode: Mode) -> Self {
        Self { orthographic: self.orthographic || mode.measures(), ..self }
    }

    /// For a point, one bit for each side of the frustum that the point lies beyond.
    fn outcodes(&self, aspect: f64) -> impl Fn(DVec3) -> u32 {
        let (camera_from_world, half) = (self.world_from_camera().transpose(), self.half_frame(aspect));
        move |point| {
            let point = camera_from_world * (point - self.eye);
            let reach = half * if self.orthographic { self.eye.distance(self.target) } else { -point.z };
            let seen = point.xy() + 2.0 * self.shift * reach;
            seen.cmpgt(reach).bitmask() | seen.cmplt(-reach).bitmask() << 2 | u32::from(point.z > 0.0) << 4
        }
    }

    /// Moves the eye along the line of sight, until the frame has the height that the settings may ask for.
    pub(super) fn to_scale(self, scene: &Scene, framing: &Framing) -> Self {
        let Some(mm) = framing.frame_height else { return self };
        let distance = mm / Scale::of(scene, &Materials::default()).mm_per_unit / (2.0 * self.half_frame(1.0).y);
        Self { eye: self.target + distance * self.world_from_camera().z_axis, ..self }
    }

    pub(super) fn focused(self, scene: &Scene, framing: &Framing) -> Self {
        if framing.depth_of_field == 0.0 || self.orthographic {
            return Self { focus: self.target, ..self };
        }
        let near_side =
            |(centre, radius): (DVec3, f64)| centre + 0.3 * radius * (self.eye - centre).normalize_or_zero();
        let focus = framing.focus.or_else(|| centre_stone(scene).map(near_side)).unwrap_or(self.target);
        Self { focus, aperture: APERTURE * framing.depth_of_field * self.eye.distance(focus), ..self }
    }

    fn placed(scene: &Scene, framing: &Framing, aspect: f64) -> Self {
        let &Framing { eye, target, up, .. } = framing;
        if let Some(eye) = eye {
            let target = target.unwrap_or_else(|| {
                let (low, high) = corners(scene.points());
                low.midpoint(high)
            });
            return Self::looking(eye, target, up.unwrap_or(DVec3::Y), framing.fov);
        }
        if let Some(Ok(own)) = framing.camera.as_ref().map(|name| scene.file_camera(name)) {
            return own;
        }
        let view = framing.first_view();
        let pose = Pose::resting(scene, framing.stance());
        let (mut toward_eye, view_up) = pose.view(framing);
        if view == View::Hero && framing.azimuth.or(framing.elevation).is_none() {
            toward_eye = off_every_axis(toward_eye);
        }
        let is_framed = scene.framed_in(framing, || pose, HEAD_RADII);
        let mut fit = framing.clone();
        if view == View::Dimensions {
            (fit.orthographic, fit.margin) = (true, framing.margin.max(DIMENSIONS_MARGIN));
        }
        let framed =
            Self::fitting(|| scene.points().filter(&is_framed), toward_eye, up.unwrap_or(view_up), &fit, aspect);
        Self { target: target.unwrap_or(framed.target), ..framed }.to_scale(scene, framing)
    }

    /// A camera that looks from the direction `toward_eye`, with all the points centred and just inside the margin.
    pub fn fitting<I: Iterator<Item = DVec3>>(
        points: impl Fn() -> I,
        toward_eye: DVec3,
        up: DVec3,
        framing: &Framing,
        aspect: f64,
    ) -> Self {
        let mut camera = Self::looking(toward_eye, DVec3::ZERO, up, framing.fov);
        let world_from_camera = camera.world_from_camera();
        let local = || points().map(|point| world_from_camera.transpose() * point);
        let fill = (1.0 - 2.0 * (framing.margin + framing.shift.abs())).max(DVec2::splat(MIN_FILL));
        let slopes = camera.half_frame(aspect) * fill;
        if framing.orthographic {
            let (low, high) = corners(local());
            let target = world_from_camera * low.midpoint(high);
            let eye = target + ((high - low).xy() / (2.0 * slopes)).max_element() * world_from_camera.z_axis;
            return Self { eye, target, orthographic: true, shift: framing.shift, ..camera };
        }

        // Each side of the frustum slides in until it touches a point.
        let (mut low, mut high, mut depths) =
            (DVec2::INFINITY, DVec2::NEG_INFINITY, (f64::INFINITY, f64::NEG_INFINITY));
        for point in local() {
            (low, high) = (low.min(point.xy() - slopes * point.z), high.max(point.xy() + slopes * point.z));
            depths = (depths.0.min(point.z), depths.1.max(point.z));
        }
        let touching = ((high - low) / (2.0 * slopes)).max_element();
        let mut eye = low.midpoint(high).extend(touching.max(depths.1 + 0.05 * (depths.1 - depths.0)));
        let distance = eye.z - depths.0.midpoint(depths.1);
        // Sliding the sides centres only the tighter axis exactly, so centre the other from the points' projection.
        let seen = local().map(|point| (point.xy() - eye.xy()) / (eye.z - point.z));
        let (low, high) = seen.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), p| (low.min(p), high.max(p)));
        eye += (low.midpoint(high) * distance).extend(0.0);

        (camera.eye, camera.shift) = (world_from_camera * eye, framing.shift);
        camera.target = camera.eye - world_from_camera.z_axis * distance;
        camera
    }

    /// The rotation from camera space to the world. Its columns are the camera's right, up and backward directions.
    pub fn world_from_camera(&self) -> DMat3 {
        let back = (self.eye - self.target).normalize_or(DVec3::Z);
        let beside = |up: DVec3| Some(up.normalize_or_zero().cross(back)).filter(|right| right.length() > 1e-6);
        let right = beside(self.up).or_else(|| beside(DVec3::NEG_Z)).unwrap_or(DVec3::X).normalize();
        DMat3::from_cols(right, back.cross(right), back)
    }

    /// Half the frame's width and height, at unit depth.
    pub fn half_frame(&self, aspect: f64) -> DVec2 {
        DVec2::new(aspect, 1.0) * (self.fov_degrees.to_radians() / 2.0).tan()
    }
}

/// The centre stone's bounding sphere. The centre stone may be onyx or another opaque gem, which is a prop.
fn centre_stone(scene: &Scene) -> Option<(DVec3, f64)> {
    let stones = scene.largest_stone(|_| true).map(|number| scene.world_from_unit(&scene.stones[number]));
    let stones = stones.map(|placed| (placed.translation, placed.x_axis.length()));
    let gems = scene.props.iter().filter(|prop| prop.surface.is_gem()).map(|prop| {
        let (low, high) = corners(scene.triangles_of(std::iter::once(prop)).flatten());
        (low.midpoint(high), (high - low).max_element() / 2.0)
    });
    gems.chain(stones).max_by(|a, b| a.1.total_cmp(&b.1))
}

fn off_every_axis(direction: DVec3) -> DVec3 {
    let nearest = direction.abs().max_position();
    let axis = DVec3::AXES[nearest] * direction[nearest].signum();
    let (sin, cos) = MIN_DEGREES_OFF_AXIS.to_radians().sin_cos();
    if direction.dot(axis) <= cos {
        return direction;
    }
    axis * cos + direction.reject_from(axis).normalize_or(axis.any_orthonormal_vector()) * sin
}
