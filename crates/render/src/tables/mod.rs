//! The tracers' acceleration data ("tables") on the GPU, for all of a scene's shapes at once.

mod array;
mod cubes;
mod packed;

pub use array::ShaderArray;
pub use packed::{Blas, Packed, add_blases, cell_directions, max_software_sdf_bounces};

use crate::{
    device::{Cache, Gpu, Id},
    scene::{Bakes, TracedShape},
};
use anyhow::Result;
use gemcube_model::options::{Clarity, Tracer};
use gemcube_shaders::{TableForm, layout};
use glam::Vec4;
use std::sync::Arc;
use wgpu::TextureFormat;

/// Enough entries to switch among all tracers without an upload, and few enough that clarity grades do not pile up.
const CACHE_CAPACITY: usize = 8;

pub struct TracerTables {
    pub rows: ShaderArray,
    pub cells: ShaderArray,
    /// Normals and distances or, for `baked` on a GPU, planes for its first step.
    pub texels: wgpu::TextureView,
    /// For each shape, the part of a stone's record that tells where its data is.
    pub shapes: Vec<layout::Stone>,
    /// The first row of the props' BVH, if the tables hold one.
    pub props_root: u32,
    /// Each shape's BLAS, if [`Outside::has_blases`].
    pub blases: Vec<Blas>,
}

/// What the tables hold for rays outside the stones.
pub struct Outside<'a> {
    /// The identity of the props' BVH, for the cache key, and its rows.
    pub props: Option<(Id, &'a [Vec4])>,
    pub has_blases: bool,
}

pub struct TableCache {
    gpu: Gpu,
    form: TableForm,
    kept: Cache<(Vec<Tracer>, Clarity, bool), Arc<TracerTables>>,
}

impl TableCache {
    pub fn new(gpu: &Gpu, form: TableForm) -> Self {
        Self { gpu: gpu.clone(), form, kept: Cache::with_capacity(CACHE_CAPACITY) }
    }

    pub fn sweep(&self) {
        self.kept.sweep();
    }

    pub fn forget(&self) {
        self.kept.clear();
    }

    /// How many shapes `baked` can draw at once.
    pub fn max_baked(&self) -> usize {
        if self.form == TableForm::Buffers { cubes::limit(&self.gpu) } else { usize::MAX }
    }

    pub fn get(
        &self,
        bakes: &Bakes,
        shapes: &[TracedShape],
        clarity: Clarity,
        outside: &Outside,
    ) -> Result<Arc<TracerTables>> {
        let ids = shapes.iter().flat_map(|one| [Id::of(&one.shape)].into_iter().chain(one.bake.as_ref().map(Id::of)));
        let tracers = shapes.iter().map(|one| one.tracer).collect();
        let ids = ids.chain(outside.props.as_ref().map(|(id, _)| id.clone()));
        self.kept.get_or_try((ids.collect(), (tracers, clarity, outside.has_blases)), || {
            self.gpu.count(|work| work.tables += 1);
            self.upload(bakes, shapes, clarity, outside).map(Arc::new)
        })
    }

    fn upload(
        &self,
        bakes: &Bakes,
        traced: &[TracedShape],
        clarity: Clarity,
        outside: &Outside,
    ) -> Result<TracerTables> {
        let (gpu, form) = (&self.gpu, self.form);
        let Packed { mut rows, cells, reads_texels, mut shapes } = Packed::new(traced, clarity);
        let blases = if outside.has_blases { packed::add_blases(traced, &shapes, &mut rows) } else { Vec::new() };
        let props_root = rows.len() as u32;
        rows.extend_from_slice(outside.props.as_ref().map_or(&[], |(_, rows)| rows));
        let mut cubed = Vec::new();
        let cells = if form == TableForm::Textures {
            ShaderArray::new(gpu, form, "facet maps of the distinct stone shapes", TextureFormat::R32Uint, cells)?
        } else {
            for (shape, map) in shapes.iter_mut().zip(traced).filter_map(|(shape, one)| Some((shape, one.map()?))) {
                shape.first_cell = cubed.len() as u32;
                cubed.push(map);
            }
            ShaderArray::Texture(cubes::entries(gpu, &cubed)?)
        };
        Ok(TracerTables {
            rows: ShaderArray::new(gpu, form, "facets of the distinct stone shapes", TextureFormat::Rgba32Float, rows)?,
            cells,
            texels: if reads_texels { cubes::normals(gpu, bakes, traced)? } else { cubes::coarse_planes(gpu, &cubed) },
            shapes,
            props_root,
            blases,
        })
    }
}
