use super::*;
use crate::{settings::Settings, subject::Subject};

fn down_through_the_table(lowered_degrees: Option<f32>) -> Vec<Hit> {
    let scene = Subject::open("round".as_ref()).unwrap().scene(&Settings::default()).unwrap();
    Solid::new(&scene.shapes[0].mesh).path(Vec3::new(0.1, 2.0, 0.0), Vec3::NEG_Y, 2.417, lowered_degrees, 3)
}

#[test]
fn a_ray_down_a_brilliant_reflects_totally_off_two_mains_and_leaves_by_the_table() {
    let hits = down_through_the_table(None);
    // With mains at p: 0, p, 180 − 3p and 180 − 4p.
    for (hit, degrees) in hits.iter().zip([0.0, 40.75, 57.75, 17.0]) {
        assert!((hit.degrees - degrees).abs() < 0.1, "{hits:?}");
    }
    assert!((hits[0].kept - (1.0 - (1.417f32 / 3.417).powi(2))).abs() < 1e-4);
    assert!(hits[1].leaving.is_none() && hits[2].leaving.is_none());
    let (toward, _) = hits[3].leaving.unwrap();
    assert!((toward.xz().length() - 2.417 * 17f32.to_radians().sin()).abs() < 1e-3 && toward.y > 0.0);
}

#[test]
fn a_lowered_critical_angle_keeps_that_ray_inside() {
    assert!(down_through_the_table(Some(7.0))[3].leaving.is_none());
}

#[test]
fn a_pixels_ray_projects_back_onto_that_pixel() {
    for orthographic in [false, true] {
        let camera =
            Camera { eye: DVec3::new(3.0, 4.0, 5.0), target: DVec3::X, up: DVec3::Y, fov_degrees: 30.0, orthographic };
        let lens = Lens { camera, rect: Rect::from_min_size(Pos2::new(10.0, 20.0), vec2(300.0, 200.0)) };
        let [origin, direction] = lens.ray(Pos2::new(50.0, 60.0));
        assert!(lens.place(origin + 6.0 * direction).unwrap().distance(Pos2::new(50.0, 60.0)) < 1e-3);
        assert!(lens.place(DVec3::X + DVec3::Y).unwrap().y < lens.rect.center().y);
    }
}
