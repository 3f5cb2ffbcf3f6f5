//! The instrument behind every light measure: stones lie on a tray, each in its own cell, and are drawn from straight
//! above with parallel rays. One picture can thus measure many cuts or tilts at once.

use anyhow::Result;
use gemcube_core::internal::{RendererInternals, SceneInternals, ShotInternals};
use gemcube_core::{Renderer, Settings, Shot};
use gemcube_model::{
    Axes, Camera, Gem, Scene, Shape, Stone,
    environment::{Environment, HEAD_SHADOW_DEGREES},
    options::{Background, Ior, Mode, Surroundings, Tracer},
};
use glam::{DAffine3, DMat3, DVec2, DVec3, UVec2, Vec3, Vec4};
use rayon::prelude::*;
use std::sync::Arc;

/// A stone fills this share of its cell.
const FILL: f64 = 0.96;
/// The most cells in a row, and the most rows.
const TRAY_CELLS: usize = 8;
/// Keeps pixel centres off a cut's mirror planes, where every ray would run along an edge.
const OFF_GRID_PIXELS: DVec2 = DVec2::new(0.13, 0.31);
const HEMISPHERE: &str = "the upper hemisphere";

pub struct Scope<'a> {
    pub renderer: &'a Renderer,
    pub ior: f32,
}

/// A stone on the tray.
pub struct Specimen {
    pub shape: Arc<Shape>,
    /// In degrees, about its length and about its width.
    pub tilt: DVec2,
}

/// What a pixel measures.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    /// One of the Light Return map's four colours, which are counted as contrast, direct, indirect and leakage.
    LightReturn,
    /// Three brightnesses: under a uniform upper hemisphere, under a cosine-weighted one, and from the viewer's head.
    Brightness,
    /// 1 where the eye sees straight through the stone.
    Window,
}

impl Scope<'_> {
    /// A cell's width in pixels for quick readings. The stone then spans more than 160 pixels.
    pub const COARSE: u32 = 168;
    pub const FINE: u32 = 384;

    /// For each of `count` stones, the reading's mean over the stone's pixels, in per cent. `progress` is told how
    /// many more stones are done.
    pub async fn read(
        &self,
        quantity: Quantity,
        cell: u32,
        count: usize,
        specimen: impl Fn(usize) -> Result<Specimen> + Sync,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Vec<Vec4>> {
        let settings = self.settings(quantity)?;
        let mut means = Vec::with_capacity(count);
        // A software adapter takes seconds over a full tray, and progress should show sooner.
        let most = if self.renderer.context().gpu.is_software() { TRAY_CELLS } else { TRAY_CELLS * TRAY_CELLS };
        while means.len() < count {
            let numbers = means.len()..count.min(means.len() + most);
            let specimens = numbers.into_par_iter().map(&specimen).collect::<Result<Vec<_>>>()?;
            let (scene, camera, cells) = tray(&specimens, OFF_GRID_PIXELS / f64::from(cell));
            let mut film = self.renderer.context().film(cells * cell);
            self.renderer.prepare(&scene, &settings)?.drawing().add_sample(&camera, &mut film);
            let pixels = film.read_async().await?;
            let (cell, columns) = (cell as usize, cells.x as usize);
            means.par_extend((0..specimens.len()).into_par_iter().map(|number| {
                let rows = pixels.chunks(cell).skip(number / columns * columns * cell + number % columns);
                quantity.mean(rows.step_by(columns).take(cell).flatten())
            }));
            progress(specimens.len());
        }
        Ok(means)
    }

    /// The face-up Light Return map, with the stone centred, and with the size, samples and backdrop of `like`.
    pub fn map(&self, shape: &Arc<Shape>, like: &Settings) -> Result<(Shot, Camera)> {
        let (scene, mut camera, _) = tray(&[Specimen { shape: shape.clone(), tilt: DVec2::ZERO }], DVec2::ZERO);
        let narrow = like.sampling.size.aspect().min(1.0);
        camera.fov_degrees = 2.0 * ((camera.fov_degrees.to_radians() / 2.0).tan() / narrow).atan().to_degrees();
        let mut settings = self.settings(Quantity::LightReturn)?;
        (settings.sampling, settings.backdrop) = (like.sampling.clone(), like.backdrop.clone());
        Ok((self.renderer.prepare(&scene, &settings)?, camera))
    }

    fn settings(&self, quantity: Quantity) -> Result<Settings> {
        let mut settings = Settings::default();
        (settings.tracing.tracer, settings.tracing.bounces) = (Tracer::Exact, 18);
        settings.tracing.surroundings = Surroundings::None;
        (settings.materials.ior, settings.materials.dispersion) = (Some(Ior::Single(self.ior)), Some(0.0));
        settings.backdrop.background = Background::Transparent;
        settings.light.env = HEMISPHERE.into();
        // Only `Brightness` samples the environment.
        let size = if quantity == Quantity::Brightness { 128 } else { 1 };
        self.renderer.set_environment(HEMISPHERE, &Environment::from_fn(size, hemisphere))?;
        settings.tracing.mode = match quantity {
            Quantity::LightReturn => Mode::LightReturn,
            Quantity::Brightness => Mode::Beauty,
            Quantity::Window => Mode::Window,
        };
        Ok(settings)
    }
}

/// Lays the stones out in cells that are 1 wide. Returns the scene, its camera, and the numbers of columns and rows.
fn tray(specimens: &[Specimen], offset: DVec2) -> (gemcube_core::Scene, Camera, UVec2) {
    let columns = specimens.len().min(TRAY_CELLS);
    let cells = UVec2::new(columns as u32, specimens.len().div_ceil(columns) as u32);
    let mut scene = Scene::of_stone(specimens[0].shape.clone(), Gem::diamond());
    let first = scene.stones.remove(0);
    for (number, specimen) in specimens.iter().enumerate() {
        if !Arc::ptr_eq(&specimen.shape, &scene.shapes[scene.shapes.len() - 1]) {
            scene.shapes.push(specimen.shape.clone());
        }
        let cell = DVec2::new((number % columns) as f64, (number / columns) as f64);
        let place = cell + 0.5 - cells.as_dvec2() / 2.0 + offset;
        let world_from_shape = DAffine3::from_translation(DVec3::new(place.x, 0.0, place.y)) * specimen.in_cell();
        scene.stones.push(Stone { shape: scene.shapes.len() - 1, world_from_shape, ..first.clone() });
    }
    let height = 4.0;
    let fov_degrees = 2.0 * (f64::from(cells.y) / 2.0 / height).atan().to_degrees();
    let mut camera = Camera::looking(DVec3::Y * height, DVec3::ZERO, DVec3::NEG_Z, fov_degrees);
    camera.orthographic = true;
    (gemcube_core::Scene::from_model(scene), camera, cells)
}

impl Specimen {
    /// The stone's transform: table up, length along X, tilted, and then centred in a cell about the origin.
    fn in_cell(&self) -> DAffine3 {
        let (mesh, Axes { up, along, .. }) = (&self.shape.mesh, self.shape.axes);
        let tilt = DMat3::from_rotation_x(self.tilt.x.to_radians()) * DMat3::from_rotation_z(self.tilt.y.to_radians());
        let turn = tilt * DMat3::from_cols(along, up, along.cross(up)).transpose();
        let points = || mesh.positions().iter().map(|unit| turn * unit.as_dvec3() * mesh.radius());
        let (low, high) = (points().fold(DVec3::INFINITY, DVec3::min), points().fold(DVec3::NEG_INFINITY, DVec3::max));
        let scale = FILL / (high - low).x.max((high - low).z);
        DAffine3::from_mat3_translation(turn * scale, -scale * (turn * mesh.centre() + low.midpoint(high)))
    }
}

impl Quantity {
    fn mean<'a>(self, pixels: impl Iterator<Item = &'a Vec4>) -> Vec4 {
        let value = |pixel: &Vec4| match self {
            Self::LightReturn if pixel.truncate() == Vec3::ZERO => Vec4::W,
            Self::LightReturn => [Vec4::Y, Vec4::Z, Vec4::X][pixel.truncate().max_position()],
            Self::Brightness | Self::Window => *pixel,
        };
        let on_stone = pixels.filter(|pixel| pixel.w > 0.0);
        let (sum, count) =
            on_stone.fold((glam::DVec4::ZERO, 0), |(sum, count), pixel| (sum + value(pixel).as_dvec4(), count + 1));
        (100.0 * sum / f64::from(count.max(1))).as_vec4()
    }
}

fn hemisphere(direction: Vec3) -> Vec3 {
    let [full, none] = HEAD_SHADOW_DEGREES;
    let head = ((none - direction.angle_between(Vec3::Y).to_degrees()) / (none - full)).clamp(0.0, 1.0);
    if direction.y > 0.0 { Vec3::new(1.0, direction.y, head * head * (3.0 - 2.0 * head)) } else { Vec3::ZERO }
}
