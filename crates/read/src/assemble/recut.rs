//! Cuts a cracked stone again from its facets' planes.
//!
//! Rounding moves T-junctions off their edges, and mending those leaves hundreds of slivers that sparkle
//! as no facet does.

use crate::topology::body::Body;
use crate::topology::surface::area_vector;
use gemcube_bake::GemMesh;
use gemcube_model::{HalfSpaces, cut};
use glam::{DVec3, DVec4};

/// A mesh with more triangles is not a faceted stone, and would be slow.
const MAX_TRIANGLES: usize = 20_000;
const MAX_FACETS: usize = 1000;
/// How far a vertex may be from the new surface, and the least width of a facet, in steps of the rounding.
const SLACK: f64 = 3.0;
const MAX_VOLUME_CHANGE: f64 = 0.01;

#[derive(Default)]
struct CandidateFacet {
    area: f64,
    corners: Vec<DVec3>,
}

/// Rebuilds the body from its facets' planes. `None` unless the body is cracked and convex.
pub(super) fn from_planes(Body { mesh, noise, .. }: &Body) -> Option<GemMesh> {
    if mesh.widest_crack() == 0.0 || mesh.triangles().len() > MAX_TRIANGLES {
        return None;
    }
    let (planes, facet_of) = mesh.facets_within(2.0 * noise);
    let mut facets: Vec<(DVec4, CandidateFacet)> =
        planes.iter().map(|plane| (plane.as_dvec4(), CandidateFacet::default())).collect();
    for ((corners, _), facet) in mesh.faces().zip(facet_of) {
        let (corners, (_, facet)) = (corners.map(|corner| corner.as_dvec3()), &mut facets[facet as usize]);
        facet.area += area_vector(corners).length();
        facet.corners.extend(corners);
    }
    facets.sort_by(|a, b| b.1.area.total_cmp(&a.1.area));

    let (slack, points) = (SLACK * f64::from(*noise), || mesh.positions().iter().map(|point| point.as_dvec3()));
    let height = |plane: &DVec4, point: DVec3| plane.dot(point.extend(-1.0));
    let mut kept: Vec<DVec4> = Vec::new();
    for (plane, CandidateFacet { area, corners }) in facets.iter().take(MAX_FACETS) {
        let length = corners.iter().map(|corner| corner.distance(corners[0])).fold(0.0, f64::max);
        let is_known = || kept.iter().any(|known| corners.iter().all(|&corner| height(known, corner) > -slack));
        if *area > slack * length / 2.0 && !is_known() && points().all(|point| height(plane, point) < 2.0 * slack) {
            kept.push(*plane);
        }
    }
    let is_on_surface = points().all(|point| kept.iter().any(|plane| height(plane, point) > -slack));
    let in_body = |plane: &DVec4| plane.with_w(plane.w * mesh.radius());
    // Cut about the centre, since the planes' distances from the origin set the cutting's tolerances.
    let centred =
        cut::shape("", HalfSpaces { planes: kept.iter().map(in_body).collect(), mirrored_in_x: false }).ok()?.mesh;
    let placed = |point: &glam::Vec3| mesh.centre() + centred.centre() + centred.radius() * point.as_dvec3();
    let recut = GemMesh::new(&centred.positions().iter().map(placed).collect::<Vec<_>>(), centred.triangles()).ok()?;
    (is_on_surface && (recut.volume() / mesh.volume() - 1.0).abs() < MAX_VOLUME_CHANGE).then_some(recut)
}
