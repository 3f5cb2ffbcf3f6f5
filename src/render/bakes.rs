//! Bakes a scene's shapes, and chooses each shape's tracer from the result.

use crate::{
    scene::{Scene, Shape},
    settings::Tracer,
};
use gemcube_bake::{Bake, FacetMap};
use rayon::prelude::*;
use std::sync::Arc;

/// A bake that gets fewer of its test paths right gives way to `exact`.
const LEAST_SHARE_RIGHT: f32 = 0.985;
/// `auto` bakes this many shapes at most, the most used first.
const MOST_BAKED_SHAPES: usize = 1024;
/// The cells that all shapes' facet maps share: 64 MB on a GPU.
const CELL_BUDGET: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct ShapeBake {
    pub facets: FacetMap,
    /// The share of its test paths that the facet map gets right.
    pub share_right: f32,
    /// The saved bake that it came from, whose texels `cheap` and `distance` then use.
    pub saved: Option<Arc<Bake>>,
}

impl ShapeBake {
    pub fn from_saved(bake: Arc<Bake>, shape: &Shape) -> Self {
        Self {
            facets: bake.facets().clone(),
            share_right: bake.facets().share_of_paths_right(&shape.mesh),
            saved: Some(bake),
        }
    }

    pub fn passes_its_test(&self) -> bool {
        self.share_right >= LEAST_SHARE_RIGHT
    }
}

pub(super) fn facet_map(scene: &Scene, shape: &Shape) -> FacetMap {
    FacetMap::no_wider_than(&shape.mesh, ((CELL_BUDGET / 6 / scene.shapes.len()).isqrt() as u32).min(256))
}

/// What `auto` needs, for each shape. It runs on the CPU, so any thread can call it.
pub fn bake_shapes(scene: &Scene) -> Vec<Option<ShapeBake>> {
    let mut uses = vec![0usize; scene.shapes.len()];
    scene.stones.iter().for_each(|stone| uses[stone.shape] += 1);
    let mut most_used: Vec<usize> = (0..uses.len()).collect();
    most_used.sort_by_key(|&shape| std::cmp::Reverse(uses[shape]));
    most_used.truncate(MOST_BAKED_SHAPES);
    let bake = |(number, shape): (usize, &Arc<Shape>)| {
        (shape.corner_normals.is_none() && most_used.contains(&number)).then(|| {
            let facets = facet_map(scene, shape);
            ShapeBake { share_right: facets.share_of_paths_right(&shape.mesh), facets, saved: None }
        })
    };
    scene.shapes.par_iter().enumerate().map(bake).collect()
}

/// The tracer that draws a shape and, where that is not the plain answer, what to tell the user.
pub fn resolved_tracer(wanted: Tracer, shape: &Shape, bake: Option<&ShapeBake>) -> (Tracer, Option<String>) {
    let is_curved = shape.corner_normals.is_some();
    let (tracer, why) = match (wanted, bake) {
        (Tracer::Auto, _) if is_curved => (Tracer::Exact, "it is curved, so `exact` draws it".into()),
        (Tracer::Auto, Some(bake)) if bake.passes_its_test() => return (Tracer::Baked, None),
        (Tracer::Auto, Some(bake)) => (
            Tracer::Exact,
            format!("its bake gets only {:.1}% of test paths right, so `exact` draws it", 100.0 * bake.share_right),
        ),
        (Tracer::Auto, None) if shape.half_spaces.is_some() => {
            (Tracer::Sdf, "it has no bake, so `sdf` draws it".into())
        }
        (Tracer::Auto, None) => (Tracer::Exact, "it has no bake, so `exact` draws it".into()),
        (Tracer::Sdf, _) if shape.half_spaces.is_none() => {
            (wanted, "it is a mesh, so `sdf` can take only its hull".into())
        }
        _ if is_curved && wanted != Tracer::Exact => {
            (wanted, format!("it is curved, and `{wanted}` sees flat triangles inside it"))
        }
        _ => return (wanted, None),
    };
    (tracer, Some(format!("shape {:?}: {why}", shape.name)))
}
