//! What the unit tests share.

use crate::{
    cut,
    environment::Environment,
    render::{Gpu, Renderer, Shot, Stage},
    scene::{Camera, GemMaterial, HalfSpaces, Scene},
    settings::{Background, Ior, Settings, Size, Triple},
    subject::Subject,
};
use glam::{DVec3, DVec4, UVec2, Vec3, Vec4};
use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

/// On one device for all tests. With no adapter the test fails.
pub fn renderer() -> Renderer {
    static RENDERER: LazyLock<Renderer> = LazyLock::new(|| Renderer::new(Gpu::open().unwrap()));
    RENDERER.with_own_environments()
}

/// A renderer whose default room is this function of direction, fixed in the world.
pub fn lit_by(radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Renderer {
    let renderer = renderer();
    renderer.set_environment(&Settings::default().light.env, &Environment::from_fn(128, radiance));
    renderer
}

pub fn white_room() -> Renderer {
    lit_by(|_| Vec3::ONE)
}

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// A built-in cut, or a file.
pub fn scene(input: impl AsRef<Path>) -> Scene {
    Subject::open(input.as_ref()).unwrap().scene(&Settings::default()).unwrap()
}

/// The diamond inside these planes.
pub fn solid(planes: impl IntoIterator<Item = DVec4>) -> Scene {
    let half_spaces = HalfSpaces { planes: planes.into_iter().collect(), mirrored_in_x: false };
    Scene::of_stone(cut::shape("solid", half_spaces).unwrap(), GemMaterial::diamond())
}

/// A box about the origin.
pub fn slab(half_size: DVec3) -> Scene {
    solid((0..3).flat_map(|axis| [1.0, -1.0].map(|side| (DVec3::AXES[axis] * side).extend(half_size[axis]))))
}

/// A square picture of one sample, with nothing behind the subject.
pub fn small(side: u32) -> Settings {
    let mut settings = Settings::default();
    (settings.picture.size, settings.picture.samples) = (Size(UVec2::splat(side)), 1);
    settings.picture.background = Background::Transparent;
    settings
}

/// One ray from `eye` toward the origin, into glass with no dispersion.
pub fn one_ray(eye: DVec3, ior: f32) -> Settings {
    let mut settings = small(1);
    (settings.camera.eye, settings.camera.target) = (Some(Triple(eye)), Some(Triple(DVec3::ZERO)));
    (settings.stones.ior, settings.stones.dispersion) = (Some(Ior::Single(ior)), Some(0.0));
    settings
}

pub fn shot(renderer: &Renderer, scene: &Scene, settings: &Settings) -> (Shot, Camera) {
    let stage = Stage::baked(renderer, Arc::new(scene.clone())).unwrap();
    (Shot::new(&stage, settings).unwrap(), Camera::new(scene, &settings.camera, settings.picture.size.aspect()))
}

/// Linear radiance and coverage, row by row.
pub fn draw(renderer: &Renderer, scene: &Scene, settings: &Settings) -> Vec<Vec4> {
    let (shot, camera) = shot(renderer, scene, settings);
    shot.linear_picture(&camera, &mut |_| {}).unwrap().pixels().map(|pixel| pixel.0.into()).collect()
}

pub fn picture(renderer: &Renderer, scene: &Scene, settings: &Settings) -> image::RgbaImage {
    let (shot, camera) = shot(renderer, scene, settings);
    shot.picture(&camera, &mut |_| {}).unwrap()
}

/// Over the subject, in a picture with a transparent background.
pub fn mean(pixels: &[Vec4]) -> Vec3 {
    let sum: Vec4 = pixels.iter().sum();
    assert!(sum.w > 0.0, "nothing is in the picture");
    sum.truncate() / sum.w
}

/// The mean difference as a share of the mean, where `want` is wholly covered. x / (1 + x) tames highlights.
pub fn error(got: &[Vec4], want: &[Vec4]) -> f32 {
    let tamed = |pixel: &Vec4| pixel.truncate() / (1.0 + pixel.truncate());
    let covered =
        || got.iter().zip(want).filter(|(_, want)| want.w > 0.999).map(|(got, want)| (tamed(got), tamed(want)));
    assert!(got.len() == want.len() && covered().count() > 0, "there is nothing to compare");
    covered().map(|(got, want)| (got - want).abs().element_sum()).sum::<f32>()
        / covered().map(|(_, want)| want.element_sum()).sum::<f32>()
}

#[track_caller]
pub fn assert_near(got: Vec3, want: Vec3, tolerance: f32) {
    assert!(got.abs_diff_eq(want, tolerance), "got {got}, and wanted {want} within {tolerance}");
}
