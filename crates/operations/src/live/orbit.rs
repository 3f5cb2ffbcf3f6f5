//! The orbit camera. A gesture writes the camera's goal into the settings, and the camera on screen eases toward that
//! goal until it is exactly the one that `render` would use.

use super::Shots;
use crate::{
    Camera, Scene, Settings,
    options::{Framing, Size},
};
use gemcube_core::internal::SceneInternals;
use gemcube_model::showpiece;
use glam::{DQuat, DVec2, DVec3};

/// The easing's time constant: the time in which the camera closes all but 1/e of the way to its goal.
const EASE_SECONDS: f64 = 0.06;
/// The camera has arrived once it is this close to its goal, in radians or in half frames: less than a pixel.
const ARRIVED: f64 = 1e-3;
const RADIANS_PER_HEIGHT: f64 = 3.5;
const SPIN_RADIANS_PER_SECOND: f64 = 0.35;
/// The nearest and farthest that zooming goes, as the frame's half height over the scene's radius.
const ZOOM_LIMITS: [f64; 2] = [2e-3, 30.0];

/// One frame's input. Lengths are in heights of the picture, rightward and downward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gesture {
    /// A drag that turns the subject.
    pub turn: DVec2,
    /// A drag that moves the subject across the frame.
    pub pan: DVec2,
    /// The logarithm of how much larger things get.
    pub zoom: f64,
}

/// The camera's automatic motion in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Spin {
    /// How long the camera turns for. At 0 it holds still.
    pub seconds: f64,
    /// Whether a drag holds the subject.
    pub is_held: bool,
    /// Where the cursor has moved to, from (−1, −1) to (1, 1). An exhibit's camera follows the cursor.
    pub cursor: Option<DVec2>,
}

/// An orbit camera.
#[derive(Default)]
pub struct Orbit {
    /// The goal camera, with the framing and the size that it was made for. It is cached, since framing a large scene
    /// is slow.
    goal: Option<(Framing, Size, Camera)>,
    radius: Option<f64>,
    shown: Option<Camera>,
    spring: showpiece::Orbit,
    /// The logarithm of how much larger the wheel has made an exhibit.
    nearness: f64,
}

impl Orbit {
    /// Forgets the cached framing. Call this when the scene has changed.
    pub fn reframe(&mut self) {
        (self.goal, self.radius) = (None, None);
    }

    /// Whether the camera has yet to reach the one in the settings.
    pub fn is_moving(&self) -> bool {
        self.shown != self.goal.as_ref().map(|goal| goal.2)
    }

    /// Applies one frame's input to the settings, and returns the camera to draw with, `seconds` after the last frame.
    pub fn step(
        &mut self,
        shots: &Shots,
        settings: &mut Settings,
        (mut gesture, spin): (Gesture, Option<Spin>),
        seconds: f64,
    ) -> Camera {
        let (scene, size, shown) = (shots.scene(), settings.sampling.size, &shots.settings);
        match spin {
            Some(spin) if shots.is_exhibit() && settings.reading == shown.reading => {
                self.lead(scene, &mut settings.framing, size, spin, gesture.zoom);
            }
            _ => {
                let turning = spin.filter(|spin| !spin.is_held).map_or(0.0, |spin| spin.seconds);
                gesture.turn.x += turning * SPIN_RADIANS_PER_SECOND / RADIANS_PER_HEIGHT;
                self.steer(scene, shots.live.pose.up, &mut settings.framing, size, gesture);
            }
        }
        self.advance(scene, &settings.framing, size, seconds).for_mode(shown.tracing.mode)
    }

    fn goal(&mut self, scene: &Scene, framing: &Framing, size: Size) -> Camera {
        self.goal.take_if(|goal| goal.0 != *framing || goal.1 != size);
        let framed = || (framing.clone(), size, gemcube_model::framed_camera(scene.model(), framing, size.aspect()));
        let goal = self.goal.get_or_insert_with(framed);
        goal.2
    }

    /// Moves the goal camera by a gesture. The camera turns about `up` like a turntable, and over the top if pushed.
    fn steer(&mut self, scene: &Scene, up: DVec3, framing: &mut Framing, size: Size, gesture: Gesture) {
        if gesture == Gesture::default() {
            return;
        }
        let camera = self.goal(scene, framing, size);
        let axes = camera.world_from_camera();
        // A camera that was given a roll keeps it.
        let axis = if axes.x_axis.dot(up).abs() < 1e-4 { up } else { camera.up.normalize_or(axes.y_axis) };
        let upright = |camera_up: DVec3| if camera_up.dot(axis) < -1e-6 { -axis } else { axis };
        let angles = -gesture.turn * RADIANS_PER_HEIGHT;
        let turn =
            DQuat::from_axis_angle(upright(axes.y_axis), angles.x) * DQuat::from_axis_angle(axes.x_axis, angles.y);

        let (slope, distance) = (camera.half_frame(size.aspect()).y, camera.eye.distance(camera.target));
        let radius = *self.radius.get_or_insert_with(|| scene.model().bounds().1);
        let [nearest, farthest] = ZOOM_LIMITS.map(|limit| limit * radius / slope);
        let zoomed = (distance / gesture.zoom.exp()).clamp(nearest.min(distance), farthest.max(distance));
        let target =
            camera.target + (axes.y_axis * gesture.pan.y - axes.x_axis * gesture.pan.x) * 2.0 * slope * distance;
        let camera_up = turn * axes.y_axis;
        framing.eye = Some(target + turn * axes.z_axis * zoomed);
        framing.target = Some(target);
        framing.up = Some(if camera_up.dot(axis).abs() < 0.01 { camera_up } else { upright(camera_up) });
    }

    /// Turns an exhibit to follow the cursor, or else along its own path. The exhibit's spring replaces the easing.
    fn lead(&mut self, scene: &Scene, framing: &mut Framing, size: Size, spin: Spin, zoom: f64) {
        spin.cursor.into_iter().for_each(|cursor| self.spring.follow(cursor));
        self.spring.advance(spin.seconds);
        self.nearness = (self.nearness + zoom).clamp(-1.0, 1.0);
        let centre = scene.model().bounds().0;
        let reach = scene.model().points().map(|point| point.distance(centre)).fold(0.0, f64::max);
        let slope =
            self.goal(scene, framing, size).half_frame(size.aspect()).min_element() * (1.0 - 2.0 * framing.margin);
        let eye = centre + self.spring.toward_eye() * reach * (1.0 + slope.recip() / self.nearness.exp());
        [framing.eye, framing.target, framing.up] = [eye, centre, DVec3::Y].map(Some);
        self.shown = None;
    }

    /// The camera to draw with, `seconds` after the last one.
    fn advance(&mut self, scene: &Scene, framing: &Framing, size: Size, seconds: f64) -> Camera {
        let goal = self.goal(scene, framing, size);
        let share = 1.0 - (-seconds / EASE_SECONDS).exp();
        *self.shown.insert(self.shown.map_or(goal, |shown| eased(&shown, &goal, share)))
    }
}

fn eased(from: &Camera, to: &Camera, share: f64) -> Camera {
    let [first, last] = [from, to].map(|camera| DQuat::from_mat3(&camera.world_from_camera()).normalize());
    // The frame's height at the target eases, so the subject keeps its size while the lens changes.
    let [near, far] = [from, to].map(|camera| camera.eye.distance(camera.target) * camera.half_frame(1.0).y);
    let gaps =
        [(last * first.inverse()).xyz().length() * 2.0, from.target.distance(to.target) / far, (far / near).ln().abs()];
    if !gaps.iter().any(|gap| (ARRIVED..f64::INFINITY).contains(&(gap * (1.0 - share)))) {
        return *to;
    }
    let (turn, target) = (first.slerp(last, share), from.target.lerp(to.target, share));
    let distance = near * (far / near).powf(share) / to.half_frame(1.0).y;
    let mut eased = *to;
    (eased.eye, eased.target, eased.up) = (target + turn * DVec3::Z * distance, target, turn * DVec3::Y);
    eased
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size(glam::UVec2::new(300, 200));

    fn framed(scene: &Scene, framing: &Framing) -> Camera {
        Orbit::default().goal(scene, framing, SIZE)
    }

    fn steered(gestures: impl IntoIterator<Item = Gesture>) -> (Scene, Framing, Orbit, Camera) {
        let scene = Scene::open("round", &Settings::default()).unwrap();
        let (mut framing, mut orbit) = (Framing::default(), Orbit::default());
        let start = orbit.advance(&scene, &framing, SIZE, 0.0);
        gestures.into_iter().for_each(|gesture| orbit.steer(&scene, DVec3::Y, &mut framing, SIZE, gesture));
        (scene, framing, orbit, start)
    }

    #[test]
    fn the_camera_glides_without_overshoot_to_exactly_the_one_in_the_settings() {
        let gesture = Gesture { turn: DVec2::new(0.3, 0.1), pan: DVec2::new(0.1, 0.0), zoom: 0.4 };
        let (scene, framing, mut orbit, start) = steered([gesture]);
        let goal = framed(&scene, &framing);
        let gaps: Vec<f64> =
            (0..60).map(|_| orbit.advance(&scene, &framing, SIZE, 0.016).eye.distance(goal.eye)).collect();
        assert!(gaps[0] > 0.5 * start.eye.distance(goal.eye) && gaps.is_sorted_by(|a, b| a >= b), "{gaps:?}");
        assert_eq!(orbit.advance(&scene, &framing, SIZE, 0.016), goal);
        assert!(!orbit.is_moving());
    }

    #[test]
    fn a_whole_turn_over_the_top_comes_back_to_the_start() {
        let turn = DVec2::Y * std::f64::consts::TAU / 720.0 / RADIANS_PER_HEIGHT;
        let (scene, framing, _, start) = steered([Gesture { turn, ..Default::default() }; 720]);
        let end = framed(&scene, &framing);
        assert!(end.eye.abs_diff_eq(start.eye, 1e-6) && end.up.abs_diff_eq(start.up, 1e-6), "{end:?}");
    }

    #[test]
    fn endless_zooming_leaves_valid_settings() {
        for zoom in [-5.0, 5.0] {
            let (_, camera, ..) = steered([Gesture { zoom, ..Default::default() }; 500]);
            assert!(camera.eye.unwrap().length() < 1e3);
            let mut settings = Settings::default();
            settings.framing = camera;
            settings.check().unwrap();
        }
    }
}
