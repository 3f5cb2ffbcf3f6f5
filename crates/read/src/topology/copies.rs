//! Finds the bodies that are copies of each other, however they are turned, mirrored or scaled.

use super::body::Body;
use super::congruence::VertexCloud;
use glam::{DAffine3, DMat3, DVec3};
use std::collections::BTreeMap;

/// Copies differ by this much, in radii, after a few decimals of text or a chain of f32 transforms.
const MIN_TOLERANCE: f32 = 2e-4;
/// A body is compared with this many originals of more volume, and as many of less, which keeps the work linear.
const NEIGHBOURS: usize = 6;

/// A body that stands for its copies.
pub(crate) struct Original {
    pub body: usize,
    pub cloud: VertexCloud,
}

pub(crate) struct Copies {
    pub originals: Vec<Original>,
    /// For each body: the index of its original, and the transform that maps the body onto that original.
    pub matches: Vec<(usize, DAffine3)>,
}

/// Groups the bodies into copies. `may_share`, given two bodies' indices, can keep them apart
/// although their vertices agree.
pub(crate) fn find(bodies: &[&Body], may_share: impl Fn(usize, usize) -> bool) -> Copies {
    let mut originals: Vec<Original> = Vec::new();
    let mut by_volume: BTreeMap<(u32, usize), usize> = BTreeMap::new();
    let mut matches = vec![(0, DAffine3::IDENTITY); bodies.len()];
    // The copy with the least noise comes first, and so becomes the original.
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    order.sort_by_key(|&index| (bodies[index].noise.max(1e-5).log2() * 2.0) as i32);
    for index in order {
        let (copy, cloud) = (bodies[index], VertexCloud::new(&bodies[index].mesh));
        let transform_to = |original: &Original| {
            let body = bodies[original.body];
            let tolerance = MIN_TOLERANCE + 1.5 * (body.noise + copy.noise);
            let is_alike = is_roughly_alike(body, copy, tolerance) && may_share(original.body, index);
            let turn = is_alike.then(|| original.cloud.turn_from(&cloud, tolerance))??;
            Some(original_from_copy(body, copy, turn))
        };
        let key = (copy.volume_at_unit_radius().to_bits(), originals.len());
        let (above, below) = (by_volume.range(key..), by_volume.range(..key).rev());
        let mut near = below.take(NEIGHBOURS).chain(above.take(NEIGHBOURS));
        let found = near.find_map(|(_, &original)| Some((original, transform_to(&originals[original])?)));
        matches[index] = found.unwrap_or_else(|| {
            by_volume.insert(key, originals.len());
            originals.push(Original { body: index, cloud });
            (originals.len() - 1, DAffine3::IDENTITY)
        });
    }
    Copies { originals, matches }
}

fn is_roughly_alike(original: &Body, copy: &Body, tolerance: f32) -> bool {
    let counts = [original, copy].map(|body| body.mesh.positions().len());
    (original.volume_at_unit_radius() / copy.volume_at_unit_radius() - 1.0).abs() <= 5.0 * tolerance
        && counts[0].abs_diff(counts[1]) <= counts[0] / 8
}

fn original_from_copy(original: &Body, copy: &Body, turn: DMat3) -> DAffine3 {
    let (own, other) = (&original.mesh, &copy.mesh);
    // Scale by volume, which averages the noise of all vertices; the radius depends on a single vertex.
    let scale = DVec3::splat((own.volume() / other.volume()).cbrt());
    let about_centres = DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale), own.centre());
    about_centres * DAffine3::from_translation(-other.centre())
}
