//! What the tests share.

use gemcube::{
    Gem, Picture, Renderer, Settings,
    options::{Background, Ior, ShadingPath, Size, Surroundings},
};
use gemcube_core::internal::{PictureInternals, RendererInternals, SceneInternals};
use gemcube_model::{HalfSpaces, Scene, cut, environment::Environment};
use gemcube_render::{Context, Gpu, TableForm};
use glam::{DVec3, DVec4, Vec3, Vec4};
use std::{
    cell::Cell,
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// One way that a device draws.
#[derive(Clone, Copy)]
pub struct Form {
    pub tables: TableForm,
    path: ShadingPath,
    rasterises_in_compute: bool,
    surroundings: Surroundings,
}

impl Form {
    pub const GPU: Self = Self {
        tables: TableForm::Buffers,
        path: ShadingPath::Compute,
        rasterises_in_compute: true,
        surroundings: Surroundings::Traced,
    };
    pub const GPU_WITHOUT_WIDE_ATOMICS: Self = Self { rasterises_in_compute: false, ..Self::GPU };
    pub const GPU_IN_MOTION: Self = Self { surroundings: Surroundings::Baked, ..Self::GPU };
    pub const GPU_FRAGMENT: Self = Self { path: ShadingPath::Fragment, ..Self::GPU_IN_MOTION };
    pub const SOFTWARE: Self = Self { tables: TableForm::Textures, path: ShadingPath::Auto, ..Self::GPU };
    pub const PAGE: Self = Self { tables: TableForm::Textures, ..Self::GPU_FRAGMENT };
}

thread_local! {
    /// What this test draws with.
    pub static FORM: Cell<Form> = const { Cell::new(Form::SOFTWARE) };
}

/// All tests share one device and its pipelines, and each has its own environments.
pub fn renderer() -> Renderer {
    static CONTEXTS: LazyLock<[Context; 2]> = LazyLock::new(|| {
        let gpu = Gpu::open().unwrap();
        [TableForm::Buffers, TableForm::Textures].map(|form| Context::with_tables(gpu.clone(), form))
    });
    let mut context = CONTEXTS[FORM.get().tables as usize].clone();
    context.rasterises_in_compute &= FORM.get().rasterises_in_compute;
    Renderer::from_context(context).compiling_on_demand()
}

/// A renderer whose default room is this function of direction, fixed in the world.
pub fn lit_by(radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Renderer {
    let renderer = renderer();
    renderer.set_environment(&Settings::default().light.env, &Environment::from_fn(128, radiance)).unwrap();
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
    Scene::clone(gemcube::Scene::open(input, &Settings::default()).unwrap().model())
}

/// The diamond inside these planes.
pub fn solid(planes: impl IntoIterator<Item = DVec4>) -> Scene {
    let half_spaces = HalfSpaces { planes: planes.into_iter().collect(), mirrored_in_x: false };
    Scene::of_stone(cut::shape("solid", half_spaces).unwrap(), Gem::diamond())
}

/// A box about the origin.
pub fn slab(half_size: DVec3) -> Scene {
    solid((0..3).flat_map(|axis| [1.0, -1.0].map(|side| (DVec3::AXES[axis] * side).extend(half_size[axis]))))
}

/// A square picture of one sample, with nothing behind the subject.
pub fn small(side: u32) -> Settings {
    let mut settings = Settings::default();
    (settings.sampling.size, settings.sampling.samples) = (Size::new(side, side), 1);
    settings.backdrop.background = Background::Transparent;
    (settings.tracing.path, settings.tracing.surroundings) = (FORM.get().path, FORM.get().surroundings);
    settings
}

/// One ray from `eye` toward the origin, into glass with no dispersion.
pub fn one_ray(eye: DVec3, ior: f32) -> Settings {
    let mut settings = small(1);
    (settings.framing.eye, settings.framing.target) = (Some(eye), Some(DVec3::ZERO));
    (settings.materials.ior, settings.materials.dispersion) = (Some(Ior::Single(ior)), Some(0.0));
    settings
}

pub fn public(scene: &Scene) -> gemcube::Scene {
    gemcube::Scene::from_model(scene.clone())
}

pub fn pixels(picture: Picture<f32>) -> Vec<Vec4> {
    picture.rgba.chunks(4).map(Vec4::from_slice).collect()
}

/// Linear radiance and coverage, row by row.
pub fn draw(renderer: &Renderer, scene: &Scene, settings: &Settings) -> Vec<Vec4> {
    pixels(renderer.render_linear(&public(scene), settings).unwrap())
}

pub fn picture(renderer: &Renderer, scene: &Scene, settings: &Settings) -> image::RgbaImage {
    renderer.render(&public(scene), settings).unwrap().into_image()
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
