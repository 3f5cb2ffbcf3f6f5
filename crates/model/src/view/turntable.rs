//! A camera that goes once round the subject. A room turns with it, so the subject seems to turn.

use super::{camera::Camera, pose::Pose};
use crate::{
    options::{Framing, View},
    points::span,
    scene::Scene,
};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// The subject is framed by the volume that it sweeps, sampled as `RINGS` circles of `RING_POINTS` points.
const RINGS: usize = 64;
const RING_POINTS: u32 = 48;

pub struct Turntable {
    pub first: Camera,
    pivot: DVec3,
    axis: DVec3,
}

impl Turntable {
    /// Unless the settings place the camera, the camera stands where the whole subject stays in every frame.
    /// Variants of a piece share that camera, unless it would crop one.
    pub fn new(scene: &Scene, framing: &Framing, aspect: f64) -> Self {
        let is_whole = |shared: &Self| (0..12).all(|frame| scene.can_share(&shared.camera(frame, 12), framing, aspect));
        let shared = scene.framed_as.as_deref().map(|plain| Self::around(plain, framing, aspect));
        shared.filter(is_whole).unwrap_or_else(|| Self::around(scene, framing, aspect))
    }

    fn around(scene: &Scene, framing: &Framing, aspect: f64) -> Self {
        let (still, pose) = (crate::framed_camera(scene, framing, aspect), Pose::resting(scene, framing.stance()));
        let axes = [pose.up, pose.front, pose.up.cross(pose.front)];
        let [heights, ..] = axes.map(|axis| span(scene.points(), axis));
        let pivot = axes.map(|axis| axis * span(scene.points(), axis).iter().sum::<f64>() / 2.0).iter().sum();
        if framing.eye.is_some() || framing.camera.is_some() {
            return Self { first: still, pivot, axis: pose.up };
        }
        if framing.first_view() == View::Head {
            return Self { first: still, pivot: still.target, axis: pose.up };
        }
        let thickness = ((heights[1] - heights[0]) / RINGS as f64).max(f64::MIN_POSITIVE);
        let mut widest = [None::<DVec3>; RINGS + 1];
        let radius = |offset: DVec3| offset.reject_from(pose.up).length();
        for point in scene.points() {
            let ring = &mut widest[(((point.dot(pose.up) - heights[0]) / thickness) as usize).min(RINGS)];
            *ring = Some(ring.filter(|&other| radius(other) > radius(point - pivot)).unwrap_or(point - pivot));
        }
        let around = |offset: DVec3| {
            (0..RING_POINTS)
                .map(move |step| pivot + offset.rotate_axis(pose.up, TAU * f64::from(step) / f64::from(RING_POINTS)))
        };
        let swept = || widest.into_iter().flatten().flat_map(around);
        Self {
            first: Camera::fitting(swept, (still.eye - still.target).normalize(), still.up, framing, aspect)
                .to_scale(scene, framing)
                .focused(scene, framing),
            pivot,
            axis: pose.up,
        }
    }

    /// The camera for one frame of a turn. Frame `count` would be frame 0 again, so the loop has no seam.
    pub fn camera(&self, frame: u32, count: u32) -> Camera {
        self.turned(DQuat::from_axis_angle(self.axis, -TAU * f64::from(frame) / f64::from(count)))
    }

    /// The camera for one frame of a rocking loop, as when a hand shows a stone's sparkle. It sways `degrees` to each
    /// side, and nods a third as far.
    pub fn rocking_camera(&self, frame: u32, count: u32, degrees: f64) -> Camera {
        let (phase, axes) = (TAU * f64::from(frame) / f64::from(count), self.first.world_from_camera());
        let [sway, nod] = [phase.sin(), (2.0 * phase).sin() / 3.0].map(|share| share * degrees.to_radians());
        self.turned(DQuat::from_axis_angle(axes.y_axis, sway) * DQuat::from_axis_angle(axes.x_axis, nod))
    }

    fn turned(&self, turn: DQuat) -> Camera {
        let Camera { eye, target, focus, .. } = self.first;
        let [eye, target] = [eye, target].map(|point| self.pivot + turn * (point - self.pivot));
        Camera { eye, target, focus, up: turn * self.first.up, ..self.first }
    }
}
