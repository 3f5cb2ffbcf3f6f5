//! The textures of the kits for Unity and for any engine: a shape's facet table, and the stones' light.

use crate::shaders::Layouts;
use anyhow::{Context, Result};
use gemcube_bake::{FacetMap, cube};
use gemcube_core::Settings;
use gemcube_model::environment::{Environment, Purpose};
use gemcube_read::environment;
use gemcube_render::Portable;
use glam::{Mat3, Vec3, Vec4};
use image::Rgba32FImage;

/// Must match `KIT_TABLE_WIDTH` in `kit.wgsl`, and `TABLE_WIDTH` in `Stone.hlsl`.
const TABLE_WIDTH: usize = 1024;

/// The inclusions, the facet map's entries, then its cells four to a texel. With it come the map's resolution, and the
/// first texels of the entries and of the cells.
pub fn facet_table(inclusions: &[Vec4], facets: &FacetMap) -> Result<(Rgba32FImage, Vec4)> {
    let entries = inclusions.iter().chain(facets.entries()).flat_map(Vec4::to_array);
    let mut numbers: Vec<f32> = entries.chain(facets.cells().iter().map(|&cell| cell as f32)).collect();
    let rows = numbers.len().div_ceil(4 * TABLE_WIDTH);
    numbers.resize(rows * 4 * TABLE_WIDTH, 0.0);
    let table = Rgba32FImage::from_raw(TABLE_WIDTH as u32, rows as u32, numbers).context("the table has whole rows")?;
    let first_cell = inclusions.len() + facets.entries().len();
    Ok((table, Vec4::new(facets.size() as f32, inclusions.len() as f32, first_cell as f32, 0.0)))
}

/// The stones' environment, with its gain, tint and rotation.
pub struct StoneLight {
    environment: Environment,
    gain: Vec3,
    rotation: Mat3,
}

impl StoneLight {
    pub fn of(portable: &Portable, settings: &Settings) -> Result<Self> {
        let are_coloured = gemcube_model::has_coloured_stones(portable.shot.scene(), &settings.materials);
        let (name, purpose) = Purpose::of_stones(&settings.light, are_coloured);
        let view = Layouts::new()?.read("View", &portable.view_record(0))?;
        Ok(Self {
            environment: environment::open(name, purpose)?,
            gain: serde_json::from_value(view["environment_scale"].clone())?,
            rotation: Mat3::from_cols_array_2d(&serde_json::from_value(view["environment_from_world"].clone())?),
        })
    }

    /// The width of the cubemap's faces.
    pub fn size(&self) -> u32 {
        self.environment.size
    }

    pub fn follows_camera(&self) -> bool {
        self.environment.room.is_some()
    }

    /// The radiance from a direction, which stays finite in a half float.
    pub fn toward(&self, direction: Vec3) -> Vec3 {
        let stored = self.environment.levels[0][cube::texel(self.rotation * direction, self.size())];
        (Vec4::from(stored.map(f32::from)).truncate() * self.gain).min(Vec3::splat(6e4))
    }
}
