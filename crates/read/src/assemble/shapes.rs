//! Gives congruent bodies one shared [`Shape`], so that the shape is baked once.

use super::{flatten, normals, recut};
use crate::classify::{form::Form, names::Words};
use crate::formats::source::Source;
use crate::topology::body::Body;
use crate::topology::copies::{self, Copies, Original};
use crate::topology::solid::Solid;
use gemcube_bake::GemMesh;
use gemcube_model::{Axes, Shape, shape::upright};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use std::sync::Arc;

/// Two axes within 2.6° count as the same.
const SAME_AXIS_COSINE: f64 = 0.999;
/// In radii.
const GIRDLE_SLACK: f32 = 0.1;

/// A shape, and the transform that maps a file's mesh onto the shape.
#[derive(Clone)]
pub(crate) struct Fit {
    pub shape: Arc<Shape>,
    pub shape_from_mesh: DAffine3,
}

impl Fit {
    /// The fit with smooth normals, however coarse its mesh.
    pub(super) fn curved(mut self) -> Self {
        if self.shape.corner_normals.is_none() {
            let Shape { mesh, corner_normals, .. } = Arc::make_mut(&mut self.shape);
            *corner_normals = Some(normals::at_corners(mesh.positions(), mesh.triangles()));
        }
        self
    }
}

/// A fit for each named form, in order.
pub(super) fn fit(source: &Source, solids: &[Solid], forms: &[(&Form, &str)]) -> Vec<Fit> {
    let bodies: Vec<&Body> = forms.iter().map(|(form, _)| &form.body).collect();
    let shaded_smooth: Vec<_> = bodies.iter().map(|body| solids[body.solid].is_shaded_smooth(source)).collect();
    let is_curved = |body: usize| forms[body].0.is_curved(shaded_smooth[body]);
    let Copies { originals, matches } =
        copies::find(&bodies, |a, b| shaded_smooth[a] == shaded_smooth[b] || !is_curved(a) && !is_curved(b));

    let shape_of = |original: &Original| {
        let ((form, name), is_curved) = (forms[original.body], is_curved(original.body));
        let flatten = || flatten::facets(&form.body, &original.cloud, source, solids);
        let flattened = if is_curved { None } else { recut::from_planes(&form.body).or_else(flatten) };
        let own = &solids[form.body.solid].placements(source)[0];
        let named_cut = [name, &own.parent_name].into_iter().find_map(|name| Words::of(name).cut());
        Arc::new(Shape {
            named_cut,
            ..shape(name, flattened.unwrap_or_else(|| form.body.mesh.clone()), form, is_curved)
        })
    };
    let shapes: Vec<Arc<Shape>> = originals.par_iter().map(shape_of).collect();
    let fit = |((shape, shape_from_body), body): ((usize, DAffine3), &Body)| Fit {
        shape: shapes[shape].clone(),
        shape_from_mesh: shape_from_body * DAffine3::from_mat3(body.body_from_mesh),
    };
    matches.into_iter().zip(bodies).map(fit).collect()
}

fn shape(name: &str, mesh: GemMesh, form: &Form, is_curved: bool) -> Shape {
    let mut shape = Shape::from_mesh(name, mesh);
    // The largest facet is not always the table, but a kite's long facet can pass for one. The girdle is level only under the true one.
    let unevenness = |up: DVec3| {
        upright::span(upright::rim_heights(shape.mesh.positions(), up.as_vec3())).dot(glam::Vec2::new(-1.0, 1.0))
    };
    if let Some(up) = form.table_normal().map(|up| up.as_dvec3().normalize())
        && up.dot(shape.axes.up) < SAME_AXIS_COSINE
        && unevenness(up) < unevenness(shape.axes.up) + GIRDLE_SLACK
    {
        shape.axes = Axes::about(&shape.mesh, up);
    }
    shape.corner_normals = is_curved.then(|| normals::at_corners(shape.mesh.positions(), shape.mesh.triangles()));
    shape
}
