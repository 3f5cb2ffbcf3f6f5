//! Draco-compressed primitives. The stream is believed over the accessors' counts, as Google's decoder does.

use super::accessor::Accessor;
use super::buffers::Buffers;
use crate::formats::source::bounds;
use crate::limits;
use anyhow::{Context, Result, anyhow, bail, ensure};
use draco_gltf::{DecodeLimits, DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue, PackedGeometry};
use glam::DVec3;
use gltf::json::accessor::ComponentType;
use serde_json::Value;
use std::sync::atomic::{AtomicU64, Ordering};

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

pub(super) struct Decoded(PackedGeometry);

impl Decoded {
    /// Decodes one primitive. `triangles` is the running total over all the file's Draco streams.
    pub fn new(buffers: &Buffers, extension: &Value, triangles: &AtomicU64) -> Result<Self> {
        let json = JsonValue::parse(extension.to_string().as_bytes()).map_err(|error| anyhow!(error))?;
        let extension = DracoPrimitiveExtension::from_json(&json)?;
        let left = limits::TRIANGLES.max.saturating_sub(triangles.load(Ordering::Relaxed));
        let max = DecodeLimits::default().with_max_faces(left).with_max_points(3 * left);
        let contract = DracoPrimitiveContract::new().with_limits(max.with_max_decoded_bytes(limits::FILE_BYTES.max));
        let geometry = extension.decode(buffers.view(extension.buffer_view())?, &contract);
        let geometry = geometry.map_err(|error| anyhow!("its Draco data is damaged or past the limits: {error}"))?;
        triangles.fetch_add(geometry.indices().map_or(0, |indices| indices.count() as u64 / 3), Ordering::Relaxed);
        Ok(Self(geometry))
    }

    pub fn indices(&self) -> Result<Accessor<'_, 1>> {
        let indices = self.0.indices().context("its Draco data has no triangles")?;
        Accessor::packed(indices.bytes(), indices.count(), kind(indices.component_type())?, false)
    }

    pub fn attribute<const N: usize>(&self, semantic: &str, normalized: bool) -> Result<Option<Accessor<'_, N>>> {
        let Some(found) = self.0.attributes().iter().find(|found| found.semantic() == semantic) else {
            return Ok(None);
        };
        ensure!(usize::from(found.components()) == N, "its Draco data has {} numbers an element", found.components());
        Accessor::packed(found.bytes(), found.count(), kind(found.component_type())?, normalized).map(Some)
    }
}

fn kind(kind: draco_gltf::ComponentType) -> Result<ComponentType> {
    use ComponentType::{F32, I8, I16, U8, U16, U32};
    match [F32, I8, I16, U8, U16, U32].into_iter().find(|known| known.as_gl_enum() == kind.to_gltf()) {
        Some(known) => Ok(known),
        None => bail!("its Draco data has the unknown component type {}", kind.to_gltf()),
    }
}

/// Infers the quantisation step. Draco rounds positions to 2ᵇ − 1 steps along the longest side, and the
/// decoder does not report b.
pub(super) fn grid_step(positions: &[DVec3]) -> f64 {
    let (low, high) = bounds(positions.iter().copied());
    let step = |bits: i32| (high - low).max_element() / (2f64.powi(bits) - 1.0);
    let on_grid = |step: &f64| {
        let steps = positions.iter().take(256).map(|&position| (position - low) / step);
        steps.into_iter().all(|steps| (steps - steps.round()).abs().max_element() < 0.1)
    };
    // 14 bits is what most encoders use.
    (10..=16).map(step).find(on_grid).unwrap_or(step(14)).max(0.0)
}
