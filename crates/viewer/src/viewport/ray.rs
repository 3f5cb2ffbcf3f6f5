//! Draws the path of the ray under the cursor.

use super::caption::{ACCENT, caption};
use crate::loader::Prepared;
use egui::{Align2, Color32, Pos2, Rect, Stroke, vec2};
use gemcube_operations::{
    Camera,
    live::{Hit, RayCaster, RayPath},
};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

/// How far the rays outside the stone are drawn, in radii of the stone.
const OUTSIDE: f32 = 0.7;
const LEAVING: Color32 = Color32::from_rgb(90, 220, 255);

/// The mapping between the world and the window.
pub struct Projection {
    pub camera: Camera,
    pub rect: Rect,
}

impl Projection {
    /// Half the frame's size at a depth, with y downward.
    fn half_frame(&self, depth: f64) -> DVec2 {
        let depth = if self.camera.orthographic { self.camera.eye.distance(self.camera.target) } else { depth };
        self.camera.half_frame(self.rect.aspect_ratio().into()) * DVec2::new(depth, -depth)
    }

    /// Where the line of sight meets the window.
    fn axis(&self) -> Pos2 {
        let shift = self.camera.shift.as_vec2();
        self.rect.center() + vec2(shift.x, -shift.y) * self.rect.size()
    }

    /// The origin and unit direction of the ray through a place in the window.
    pub fn ray(&self, place: Pos2) -> [DVec3; 2] {
        let across = (place - self.axis()) / self.rect.size() * 2.0;
        let at = |depth: f64| (DVec2::new(across.x.into(), across.y.into()) * self.half_frame(depth)).extend(-depth);
        let axes = self.camera.world_from_camera();
        [self.camera.eye + axes * at(0.0), (axes * (at(1.0) - at(0.0))).normalize()]
    }

    fn place(&self, point: DVec3) -> Option<Pos2> {
        let seen = self.camera.world_from_camera().transpose() * (point - self.camera.eye);
        let across = (seen.xy() / self.half_frame(-seen.z)).as_vec2();
        (seen.z < 0.0).then(|| self.axis() + vec2(across.x, across.y) * self.rect.size() / 2.0)
    }
}

#[derive(Default)]
pub struct RayUnderCursor {
    /// A pinned ray stays in the stone, to be seen from other sides.
    pub is_pinned: bool,
    aim: Option<(usize, [DVec3; 2])>,
    caster: RayCaster,
}

impl RayUnderCursor {
    pub fn aim(&mut self, stone: Option<usize>, ray: [DVec3; 2], pins: bool) {
        (self.aim, self.is_pinned) = (stone.map(|stone| (stone, ray)), pins && stone.is_some());
    }

    pub fn paint(&mut self, painter: &egui::Painter, projection: &Projection, shown: &Prepared) {
        let say = |text: &str| caption(painter, projection.rect.left_top() + vec2(12.0, 10.0), Align2::LEFT_TOP, text);
        let Some((stone, ray)) = self.aim else { return say("Point at a stone") };
        let RayPath { hits, arriving, world_from_unit } = self.caster.cast(&shown.shots, stone, ray);
        let hint = if self.is_pinned { "Pinned: orbit to look, Escape to let go" } else { "Click to pin" };
        say(&[hint.into()].into_iter().chain(hits.iter().enumerate().map(describe)).collect::<Vec<_>>().join("\n"));
        draw(painter, &hits, arriving, |point| projection.place(world_from_unit.transform_point3(point.as_dvec3())));
    }
}

fn describe((bounce, hit): (usize, &Hit)) -> String {
    match (bounce, hit.leaving) {
        (0, Some((_, share))) => format!("0: enters at {:.1}°, {:.1}% reflects", hit.degrees, 100.0 * share),
        (_, Some((_, share))) => format!("{bounce}: {:.1}°, {:.1}% leaves", hit.degrees, 100.0 * share),
        (_, None) => format!("{bounce}: {:.1}°, stays inside", hit.degrees),
    }
}

/// Draws a ray's path. The more light a segment carries, the wider its line.
fn draw(painter: &egui::Painter, hits: &[Hit], arriving: Vec3, place: impl Fn(Vec3) -> Option<Pos2>) {
    let entering = hits.first().map(|entry| (entry.point - arriving * OUTSIDE, entry.point, Color32::WHITE, 1.0));
    let leaving = hits
        .iter()
        .filter_map(|hit| hit.leaving.map(|(toward, share)| (hit.point, hit.point + toward * OUTSIDE, LEAVING, share)));
    let inside = hits.windows(2).map(|pair| (pair[0].point, pair[1].point, ACCENT, pair[0].kept));
    let lines = entering.into_iter().chain(leaving).chain(inside);
    for is_casing in [true, false] {
        for (from, to, colour, share) in lines.clone() {
            let width = 1.5 + 2.0 * share.sqrt();
            let stroke = if is_casing { Stroke::new(width + 2.5, Color32::BLACK) } else { Stroke::new(width, colour) };
            place(from).zip(place(to)).map(|ends| painter.line_segment(ends.into(), stroke));
        }
    }
    for (bounce, hit) in hits.iter().enumerate() {
        place(hit.point)
            .inspect(|&at| caption(painter, at + vec2(9.0, -5.0), Align2::LEFT_BOTTOM, &bounce.to_string()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixels_ray_projects_back_onto_that_pixel() {
        for orthographic in [false, true] {
            let mut camera = Camera::looking(DVec3::new(3.0, 4.0, 5.0), DVec3::X, DVec3::Y, 30.0);
            camera.orthographic = orthographic;
            let projection =
                Projection { camera, rect: Rect::from_min_size(Pos2::new(10.0, 20.0), vec2(300.0, 200.0)) };
            let [origin, direction] = projection.ray(Pos2::new(50.0, 60.0));
            assert!(projection.place(origin + 6.0 * direction).unwrap().distance(Pos2::new(50.0, 60.0)) < 1e-3);
            assert!(projection.place(DVec3::X + DVec3::Y).unwrap().y < projection.rect.center().y);
        }
    }
}
