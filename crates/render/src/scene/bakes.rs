//! Bakes a scene's shapes, and chooses each shape's tracer from the result.

use crate::device::{Cache, Gpu, Id};
use gemcube_bake::{Bake, Baker, FacetMap};
use gemcube_model::{Scene, Shape, options::Tracer};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// `auto` bakes this many shapes at most, the most used first.
const MAX_BAKED_SHAPES: usize = 1024;
/// The cells that all shapes' facet maps share: 64 MB on a GPU.
const CELL_BUDGET: usize = 4 << 20;

#[derive(Debug)]
pub struct ShapeBake {
    pub facets: FacetMap,
    /// The saved bake that `facets` came from, whose texels `cheap` and `distance` then use.
    pub saved: Option<Arc<Bake>>,
    share_right: OnceLock<f32>,
}

impl ShapeBake {
    fn new(facets: FacetMap) -> Self {
        Self { facets, saved: None, share_right: OnceLock::new() }
    }

    pub fn from_saved(bake: Arc<Bake>) -> Self {
        Self { saved: Some(bake.clone()), ..Self::new(bake.facets().clone()) }
    }

    /// The fraction of test paths that the facet map traces correctly. `shape` must be the one that was baked.
    pub fn share_right(&self, shape: &Shape) -> f32 {
        // Computed outside `get_or_init`: the test runs on rayon's threads, which must not block on each other.
        let share = self.share_right.get().copied().unwrap_or_else(|| self.facets.share_of_paths_right(&shape.mesh));
        *self.share_right.get_or_init(|| share)
    }

    pub fn passes_its_test(&self, shape: &Shape) -> bool {
        self.share_right(shape) >= FacetMap::MIN_SHARE_RIGHT
    }
}

/// A shape, and how it is traced.
#[derive(Clone)]
pub struct TracedShape {
    pub shape: Arc<Shape>,
    /// Never `auto`.
    pub tracer: Tracer,
    /// The shape's bake, if its tracer reads one.
    pub bake: Option<Arc<ShapeBake>>,
    pub note: Option<String>,
}

impl TracedShape {
    /// The facet map, if the tracer is `baked`.
    pub fn map(&self) -> Option<&FacetMap> {
        self.bake.as_ref().filter(|_| self.tracer == Tracer::Baked).map(|bake| &bake.facets)
    }

    pub fn no_wider_than(self, max_side: u32) -> Self {
        let narrowed = || Arc::new(ShapeBake::new(FacetMap::no_wider_than(&self.shape.mesh, max_side)));
        Self { bake: self.map().is_some_and(|map| map.size() > max_side).then(narrowed).or(self.bake), ..self }
    }
}

/// The bake of each shape that is still in use.
pub struct Bakes {
    gpu: Gpu,
    /// Keyed by the facet map's maximum resolution.
    made: Cache<u32, Arc<ShapeBake>>,
    loaded: Cache<(), Arc<ShapeBake>>,
    baker: OnceLock<Baker>,
}

impl Bakes {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), made: Cache::default(), loaded: Cache::default(), baker: OnceLock::new() }
    }

    pub(crate) fn sweep(&self) {
        self.made.sweep();
        self.loaded.sweep();
    }

    /// The cubemap baker. Each call counts as one bake in [`crate::Work`].
    pub fn baker(&self) -> &Baker {
        self.gpu.count(|work| work.bakes += 1);
        self.baker.get_or_init(|| {
            self.gpu.count(|work| work.shaders += 1);
            Baker::new(&self.gpu.device, &self.gpu.queue)
        })
    }

    /// Uses a saved bake for a shape. The bake must match the shape.
    pub fn load(&self, shape: &Arc<Shape>, bake: &Arc<Bake>) {
        self.loaded.insert((vec![Id::of(shape)], ()), Arc::new(ShapeBake::from_saved(bake.clone())));
    }

    pub fn loaded(&self, shape: &Arc<Shape>) -> Option<Arc<ShapeBake>> {
        self.loaded.get(&(vec![Id::of(shape)], ()))
    }

    /// Chooses each shape's tracer, and builds missing facet maps on the CPU. `auto` builds them only if `waits`, and
    /// gives the shapes past `max_baked` to slower tracers.
    pub fn traced_shapes(&self, scene: &Scene, wanted: Tracer, waits: bool, max_baked: usize) -> Vec<TracedShape> {
        let max_side = 1 << ((CELL_BUDGET / 6 / scene.shapes.len().max(1)).isqrt() as u32).clamp(1, 256).ilog2();
        let bake = |(shape, is_worth_it): (&Arc<Shape>, bool)| {
            let inputs = (vec![Id::of(shape)], max_side);
            let make = || {
                self.gpu.count(|work| work.bakes += 1);
                Arc::new(ShapeBake::new(FacetMap::no_wider_than(&shape.mesh, max_side)))
            };
            self.loaded(shape).or_else(|| match wanted {
                Tracer::Baked => Some(self.made.get_or(inputs, make)),
                Tracer::Auto if is_worth_it && waits => Some(self.made.get_or(inputs, make)),
                Tracer::Auto if is_worth_it => self.made.get(&inputs),
                _ => None,
            })
        };
        let mut bakes: Vec<_> = scene.shapes.par_iter().zip(worth_baking(scene)).map(bake).collect();
        if wanted == Tracer::Auto {
            bakes.iter_mut().filter(|bake| bake.is_some()).skip(max_baked).for_each(|bake| *bake = None);
        }
        let traced = |(shape, bake): (&Arc<Shape>, Option<Arc<ShapeBake>>)| {
            let (tracer, note) = resolved_tracer(wanted, shape, bake.as_deref());
            let bake = bake.filter(|_| !matches!(tracer, Tracer::Exact | Tracer::Sdf));
            TracedShape { shape: shape.clone(), tracer, bake, note }
        };
        scene.shapes.par_iter().zip(bakes).map(traced).collect()
    }
}

/// For each shape, whether `auto` bakes it.
fn worth_baking(scene: &Scene) -> Vec<bool> {
    let mut uses = vec![0usize; scene.shapes.len()];
    scene.stones.iter().for_each(|stone| uses[stone.shape] += 1);
    let mut most_used: Vec<usize> = (0..uses.len()).collect();
    most_used.sort_by_key(|&shape| std::cmp::Reverse(uses[shape]));
    let mut is_worth_it = vec![false; uses.len()];
    for &shape in most_used.iter().take(MAX_BAKED_SHAPES) {
        is_worth_it[shape] = scene.shapes[shape].corner_normals.is_none();
    }
    is_worth_it
}

/// The tracer that draws a shape, and a note for the user if that is a fallback or only approximate.
fn resolved_tracer(wanted: Tracer, shape: &Shape, bake: Option<&ShapeBake>) -> (Tracer, Option<String>) {
    let is_curved = shape.corner_normals.is_some();
    let (tracer, why) = match (wanted, bake) {
        (Tracer::Auto, _) if is_curved => (Tracer::Exact, "it is curved, so `exact` draws it".into()),
        (Tracer::Auto, Some(bake)) if bake.passes_its_test(shape) => return (Tracer::Baked, None),
        (Tracer::Auto, Some(bake)) => (
            Tracer::Exact,
            format!(
                "its bake gets only {:.1}% of test paths right, so `exact` draws it",
                100.0 * bake.share_right(shape)
            ),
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
