//! The manifest, which ties each stone of a scene to its shape's bake.

use super::{
    cubemap::{Format, Layout},
    handedness::NegatedAxis,
};
use crate::output;
use anyhow::{Context, Result, ensure};
use gemcube_model::Scene;
use gemcube_read::file;
use gemcube_render::{Probe, SavedProbes};
use glam::{DAffine3, DMat4, DVec3};
use std::path::{Path, PathBuf};

/// Version 2 adds the surroundings. A manifest without them is still written as version 1, which more readers know.
const VERSION: u32 = 2;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Manifest {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Layout>,
    #[serde(skip_serializing_if = "Option::is_none")]
    negated_axis: Option<NegatedAxis>,
    shapes: Vec<Shape>,
    stones: Vec<Stone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    surroundings: Option<Surroundings>,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Surroundings {
    /// The name of the probes' file, beside the manifest.
    file: String,
    /// The visibility probe of each of the manifest's `stones`.
    #[serde(rename = "outlooks")]
    probes: Vec<Probe>,
    /// What the number in a probe's texel stands for: an index into `stones` here, or a prop's part in `seen_parts`.
    seen_stones: Vec<usize>,
    seen_parts: Vec<usize>,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Shape {
    /// The name of the bake's file, beside the manifest.
    file: String,
    centre: DVec3,
    radius: f64,
}

/// Matrices are column-major, as in glTF.
#[derive(serde::Serialize, serde::Deserialize)]
struct Stone {
    part: usize,
    name: String,
    shape: usize,
    bake_from_mesh: DMat4,
    world_from_bake: DMat4,
}

impl Manifest {
    /// The scene's manifest, or `None` if it needs none: one stone, baked in its mesh's own space, in a
    /// file that describes itself.
    pub fn of(
        scene: &Scene,
        bake_files: &[PathBuf],
        format: Format,
        negated_axis: Option<NegatedAxis>,
        surroundings: Option<(&Path, &SavedProbes)>,
    ) -> Option<Self> {
        let is_plain = matches!(format, Format::Ktx2 { .. }) && negated_axis.is_none() && surroundings.is_none();
        let surroundings = surroundings.map(|(path, saved)| Surroundings {
            file: path.file_name().unwrap_or_default().to_string_lossy().into(),
            probes: saved.probes.clone(),
            seen_stones: saved.stone_order.clone(),
            seen_parts: scene.props.iter().map(|prop| prop.part).collect(),
        });
        if is_plain && matches!(&scene.stones[..], [stone] if stone.shape_from_mesh == DAffine3::IDENTITY) {
            return None;
        }
        let shapes = scene.shapes.iter().zip(bake_files).map(|(shape, path)| Shape {
            file: path.file_name().unwrap_or_default().to_string_lossy().into(),
            centre: shape.mesh.centre(),
            radius: shape.mesh.radius(),
        });
        let stones = scene.stones.iter().map(|stone| Stone {
            part: stone.part,
            name: scene.parts[stone.part].name.clone(),
            shape: stone.shape,
            bake_from_mesh: stone.shape_from_mesh.into(),
            world_from_bake: stone.world_from_shape.into(),
        });
        Some(Self {
            version: if surroundings.is_some() { VERSION } else { 1 },
            surroundings,
            layout: format.layout(),
            negated_axis,
            shapes: shapes.collect(),
            stones: stones.collect(),
        })
    }

    fn read(path: &Path) -> Result<Self> {
        let value: serde_json::Value = serde_json::from_str(&file::text(&file::read(path)?))?;
        let version = value["version"].as_u64().context("it has no version")?;
        ensure!(
            version <= VERSION.into(),
            "it has format version {version}, and this gemcube reads up to {VERSION}: update gemcube"
        );
        Ok(serde_json::from_value(value)?)
    }
}

/// The bakes that a manifest lists, or `path` itself if that is not a manifest.
pub fn bake_files(path: &Path) -> Result<Vec<PathBuf>> {
    if output::extension(path) != "json" {
        return Ok(vec![path.into()]);
    }
    let manifest = Manifest::read(path).with_context(|| format!("cannot use the manifest {}", path.display()))?;
    Ok(manifest.shapes.iter().map(|shape| path.with_file_name(&shape.file)).collect())
}
