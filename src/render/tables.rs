//! What the tracers walk, for all of a scene's shapes at once.

use super::{
    Renderer, ShapeBake, Stage, bakes, cubes, layout, resolved_tracer, shader::tracer_bit, stage::MOST_OCCLUDERS,
    table::Table,
};
use crate::{
    scene::{Scene, Shape},
    settings::{Clarity, Tracer},
};
use anyhow::Result;
use gemcube_bake::{Bvh, FacetMap, cube};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

/// `sdf` takes a mesh's largest facets only, since its cost grows with each.
const MOST_HALF_SPACES: usize = 1024;
/// `sdf.wgsl` tests this many half-spaces in each turn of its loop.
const HALF_SPACES_A_TURN: usize = 16;

pub struct Tables {
    pub rows: Table,
    pub cells: Table,
    /// Normals and distances or, for `baked` on a GPU, planes for its first step.
    pub texels: wgpu::TextureView,
    /// For each shape, the part of a stone's record that tells where its data is.
    pub shapes: Vec<layout::Stone>,
    /// The first row of the props' BVH, if the tables hold one.
    pub occluders: Option<u32>,
    pub notes: Vec<String>,
}

/// The settings that tables depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Contents {
    pub tracer: Tracer,
    pub clarity: Clarity,
    pub occlusion: bool,
}

/// One shape's share of the tables.
#[derive(Default)]
struct Part {
    record: layout::Stone,
    rows: Vec<Vec4>,
    map: Option<FacetMap>,
}

/// The tables before they go to the GPU, or to another engine.
pub struct Packed {
    pub rows: Vec<Vec4>,
    pub cells: Vec<u32>,
    pub reads_texels: bool,
    /// For each shape that `baked` draws.
    maps: Vec<Option<FacetMap>>,
    shapes: Vec<layout::Stone>,
    notes: Vec<String>,
}

impl Packed {
    pub fn new(scene: &Scene, bakes: &[Option<ShapeBake>], contents: Contents) -> Self {
        let wanted = contents.tracer;
        let part = |(shape, bake): (&std::sync::Arc<Shape>, &Option<ShapeBake>)| {
            let (tracer, note) = resolved_tracer(wanted, shape, bake.as_ref());
            let mut part = match (tracer, bake) {
                (Tracer::Baked, Some(bake)) => baked(bake.facets.clone()),
                (Tracer::Baked, None) => baked(bakes::facet_map(scene, shape)),
                (Tracer::Exact, _) => exact(shape),
                (Tracer::Sdf, _) => sdf(shape),
                _ => Part::default(),
            };
            part.record.tracer = tracer_bit(tracer);
            (part, note)
        };
        let (parts, notes): (Vec<Part>, Vec<_>) = scene.shapes.par_iter().zip(bakes).map(part).unzip();

        let reads_texels = matches!(wanted, Tracer::Cheap | Tracer::Distance) && !scene.shapes.is_empty();
        let (mut rows, mut cells, mut maps, mut shapes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (part, shape) in parts.into_iter().zip(&scene.shapes) {
            let first_cell = if reads_texels { shapes.len() } else { cells.len() } as u32;
            let mut record = layout::Stone { first_row: rows.len() as u32, first_cell, ..part.record };
            rows.extend(part.rows);
            record.optics.first_inclusion = rows.len() as u32;
            rows.extend(inclusion_rows(shape, contents.clarity));
            record.optics.inclusions_end = rows.len() as u32;
            shapes.push(record);
            cells.extend(part.map.iter().flat_map(flat_cells));
            maps.push(part.map);
        }
        Self { rows, cells, reads_texels, maps, shapes, notes: notes.into_iter().flatten().collect() }
    }
}

impl Tables {
    pub fn new(stage: &Stage, contents: Contents) -> Result<Self> {
        let (renderer, gpu, scene) = (&stage.renderer, &stage.renderer.gpu, &*stage.scene);
        let mut bakes = stage.bakes().to_vec();
        if !gpu.tables_in_textures {
            // `auto` gives the shapes that a cube array has no room for to `exact`.
            bakes.iter_mut().filter(|bake| bake.is_some()).skip(cubes::most(gpu)).for_each(|bake| *bake = None);
        }
        let Packed { mut rows, cells, reads_texels, maps, mut shapes, mut notes } =
            Packed::new(scene, &bakes, contents);
        let mut occluders = None;
        if contents.occlusion && !scene.props.is_empty() {
            match stage.occluders() {
                Some(bvh) => {
                    occluders = Some(rows.len() as u32);
                    rows.extend(&bvh.rows);
                }
                None if scene.prop_triangles().next().is_none() => {}
                None => notes.push(format!("the metal has no occlusion, which stops at {MOST_OCCLUDERS} triangles")),
            }
        }
        let mut cubed = Vec::new();
        let cells = if gpu.tables_in_textures {
            Table::new(gpu, "facet maps of the distinct stone shapes", wgpu::TextureFormat::R32Uint, cells)?
        } else {
            for (shape, map) in shapes.iter_mut().zip(&maps).filter_map(|(shape, map)| Some((shape, map.as_ref()?))) {
                shape.first_cell = cubed.len() as u32;
                cubed.push(map);
            }
            Table::Texture(cubes::entries(gpu, &cubed)?)
        };
        let texels =
            if reads_texels { cubes::normals(renderer, scene, &bakes)? } else { cubes::rough_planes(gpu, &cubed) };
        Ok(Self {
            rows: Table::new(gpu, "facets of the distinct stone shapes", wgpu::TextureFormat::Rgba32Float, rows)?,
            cells,
            texels,
            shapes,
            occluders,
            notes,
        })
    }
}

/// As `effects.wgsl` reads them.
pub fn inclusion_rows(shape: &Shape, clarity: Clarity) -> Vec<Vec4> {
    let inclusions = crate::scene::inclusions(shape, clarity).into_iter();
    inclusions
        .flat_map(|inclusion| {
            [inclusion.centre.extend(inclusion.radius), inclusion.normal.extend(inclusion.reflectance)]
        })
        .collect()
}

/// The direction of a cell as `facet_cell` numbers them: on each face, columns run along x and rows
/// along y, with z standing in for the face's own axis.
fn cell_direction(cell: usize, size: usize) -> Vec3 {
    let face = cell / (size * size);
    let [x, y] = [cell % size, cell / size % size].map(|step| (step as f32 + 0.5) / size as f32 * 2.0 - 1.0);
    let major = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    [Vec3::new(major, y, x), Vec3::new(x, major, y), Vec3::new(x, y, major)][face / 2]
}

fn flat_cells(map: &FacetMap) -> impl Iterator<Item = u32> {
    (0..map.cells().len()).map(|cell| map.cells()[cube::texel(cell_direction(cell, map.size() as usize), map.size())])
}

fn baked(map: FacetMap) -> Part {
    let record = layout::Stone { size: map.size(), cleft: map.cleft(), ..Default::default() };
    Part { record, rows: map.entries().to_vec(), map: Some(map) }
}

fn exact(shape: &Shape) -> Part {
    let Bvh { mut rows, first_triangle_row, order } = Bvh::new(&shape.mesh.faces().collect::<Vec<_>>());
    let mut record = layout::Stone::default();
    if let Some(normals) = &shape.corner_normals {
        record.normals_offset = (rows.len() - first_triangle_row) as u32;
        rows.extend(order.iter().flat_map(|&triangle| normals[triangle as usize].map(|normal| normal.extend(0.0))));
    }
    Part { record, rows, map: None }
}

fn sdf(shape: &Shape) -> Part {
    let mesh = &shape.mesh;
    let mut record = layout::Stone::default();
    let mut rows: Vec<Vec4> = if let Some(half_spaces) = &shape.half_spaces {
        record.cleft.x = f32::from(half_spaces.mirrored_in_x);
        let in_unit_space =
            |plane: &glam::DVec4| plane.with_w((plane.w - plane.truncate().dot(mesh.centre())) / mesh.radius());
        half_spaces.planes.iter().map(|plane| in_unit_space(plane).as_vec4()).collect()
    } else {
        // A sliver's plane can cut through the stone, so each plane moves out until it touches the hull.
        let reach = |normal: Vec3| mesh.positions().iter().map(|point| point.dot(normal)).fold(f32::MIN, f32::max);
        let step = mesh.planes().len().div_ceil(MOST_HALF_SPACES);
        let step = if shape.corner_normals.is_some() { step } else { 1 };
        let largest = mesh.planes().iter().step_by(step).take(MOST_HALF_SPACES);
        largest.map(|plane| plane.with_w(reach(plane.truncate()))).collect()
    };
    rows.resize(rows.len().next_multiple_of(HALF_SPACES_A_TURN), rows[0]);
    record.size = rows.len() as u32;
    Part { record, rows, map: None }
}

/// The most bounces that `sdf` can take within the software adapter's cap of 65,535 loop turns for
/// one shader call. Past that it would give a wrong picture, with no error.
pub fn most_software_sdf_bounces(half_spaces: u32, paths: u32) -> u32 {
    const STEPS: u32 = 80;
    65_000 / (paths * (STEPS * (half_spaces / HALF_SPACES_A_TURN as u32 + 2) + 20))
}

impl Renderer {
    pub fn baker(&self) -> &gemcube_bake::Baker {
        self.pipelines.baker()
    }
}
