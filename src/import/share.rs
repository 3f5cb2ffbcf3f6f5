//! Gives bodies of one shape one [`Shape`], so that it is baked once.

use super::body::Body;
use super::congruence::Cloud;
use super::form::plumpness;
use super::solid::Solid;
use super::source::Source;
use super::{flatten, form, normals};
use crate::scene::{Axes, Shape};
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Copies differ by this much, in radii, after a few decimals of text or a chain of f32 transforms.
const LEAST_TOLERANCE: f32 = 2e-4;
/// A body is compared with this many shapes that are plumper, and as many that are leaner. That keeps the work linear.
const NEIGHBOURS: usize = 6;

#[derive(Clone)]
pub(super) struct Fit {
    pub shape: Arc<Shape>,
    pub shape_from_mesh: DAffine3,
}

struct Original<'a> {
    body: &'a Body,
    name: &'a str,
    cloud: Cloud,
    shaded_smooth: Option<bool>,
}

/// A fit for each named body, in order.
pub(super) fn fit(source: &Source, solids: &[Solid], bodies: &[(&Body, &str)]) -> Vec<Fit> {
    let mut originals: Vec<Original> = Vec::new();
    let mut by_plumpness: BTreeMap<(u32, usize), usize> = BTreeMap::new();
    let mut matches = vec![(0, DAffine3::IDENTITY); bodies.len()];
    // The cleanest copy comes first, and so stands for the others.
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    order.sort_by_key(|&index| (bodies[index].0.noise.max(1e-5).log2() * 2.0) as i32);
    for index in order {
        let (body, name) = bodies[index];
        let copy = Original {
            body,
            name,
            cloud: Cloud::new(&body.mesh),
            shaded_smooth: solids[body.solid].is_shaded_smooth(source),
        };
        let key = (plumpness(&body.mesh).to_bits(), originals.len());
        let (above, below) = (by_plumpness.range(key..), by_plumpness.range(..key).rev());
        let mut near = below.take(NEIGHBOURS).chain(above.take(NEIGHBOURS));
        let found = near.find_map(|(_, &original)| Some((original, originals[original].transform_from(&copy)?)));
        matches[index] = found.unwrap_or_else(|| {
            by_plumpness.insert(key, originals.len());
            originals.push(copy);
            (originals.len() - 1, DAffine3::IDENTITY)
        });
    }
    let shapes: Vec<Arc<Shape>> =
        originals.par_iter().map(|original| Arc::new(original.shape(source, solids))).collect();
    let fit = |((shape, shape_from_body), (body, _)): ((usize, DAffine3), &(&Body, &str))| Fit {
        shape: shapes[shape].clone(),
        shape_from_mesh: shape_from_body * DAffine3::from_mat3(body.body_from_mesh),
    };
    matches.into_iter().zip(bodies).map(fit).collect()
}

impl Original<'_> {
    fn transform_from(&self, copy: &Self) -> Option<DAffine3> {
        let (own, other) = (&self.body.mesh, &copy.body.mesh);
        let tolerance = LEAST_TOLERANCE + 1.5 * (self.body.noise + copy.body.noise);
        let counts = [own, other].map(|mesh| mesh.positions().len());
        let alike = (plumpness(own) / plumpness(other) - 1.0).abs() <= 5.0 * tolerance
            && counts[0].abs_diff(counts[1]) <= counts[0] / 8
            && (self.shaded_smooth == copy.shaded_smooth || !self.is_curved() && !copy.is_curved());
        let turn: DMat3 = alike.then(|| self.cloud.turn_from(&copy.cloud, tolerance))??;
        // Volume averages the noise of all vertices, where the radius has that of one.
        let scale = DVec3::splat((own.volume() / other.volume()).cbrt());
        let about_centres = DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale), own.centre());
        Some(about_centres * DAffine3::from_translation(-other.centre()))
    }

    fn is_curved(&self) -> bool {
        form::is_curved(self.body, self.shaded_smooth)
    }

    fn shape(&self, source: &Source, solids: &[Solid]) -> Shape {
        let is_curved = self.is_curved();
        let flattened = if is_curved { None } else { flatten::facets(self.body, &self.cloud, source, solids) };
        let mut shape = Shape::from_mesh(self.name, flattened.unwrap_or_else(|| self.body.mesh.clone()));
        // The largest facet is not always the table.
        if let Some(up) = form::table(self.body).map(|up| up.as_dvec3().normalize())
            && up.dot(shape.axes.up) < 0.999
        {
            shape.axes = Axes::about(&shape.mesh, up);
        }
        shape.corner_normals = is_curved.then(|| normals::at_corners(shape.mesh.positions(), shape.mesh.triangles()));
        shape
    }
}
