//! What a body's shape alone tells. Each costly measure is computed on first use, and cached.

use super::dome::Dome;
use super::facets::Facets;
use super::{curvature, cut, fancy_cut, stock};
use crate::topology::body::Body;
use gemcube_bake::GemMesh;
use glam::{Vec3, Vec4};
use std::sync::OnceLock;

/// The least ratio of signed to unsigned volume, summed over the tetrahedra from the centre to each
/// triangle. A convex body has 1.
const MIN_OUTWARD_SHARE: f32 = 0.9;
/// The least volume, at a radius of 1, that counts as a ball. A true ball has 4.19.
const MIN_BALL_VOLUME: f32 = 3.75;
/// A single cut has this many on its crown and its pavilion. A post or a bar has fewer.
const MANY_FACETS: usize = 16;
/// A turned part has many facets too, but at few slopes.
const MANY_TIERS: usize = 4;
/// The convex hull is approximated by the normals of this many of the largest facets.
const HULL_FACETS: usize = 128;
/// How far outside the hull a point may lie, in radii.
const HULL_SLACK: f32 = 0.01;

pub(crate) struct Form {
    pub body: Body,
    /// Whether the surface faces away from the centre nearly everywhere. A ring's or a setting's does not.
    pub faces_outward: bool,
    facets: OnceLock<Facets>,
    table_normal: OnceLock<Option<Vec3>>,
    is_fancy_cut: OnceLock<bool>,
    is_wire_or_plate: OnceLock<bool>,
    slopes: OnceLock<cut::Slopes>,
    dome: OnceLock<Option<Dome>>,
    hull: OnceLock<Vec<Vec4>>,
}

impl Form {
    pub fn new(body: Body) -> Self {
        Self {
            faces_outward: faces_outward(&body.mesh),
            body,
            facets: OnceLock::new(),
            table_normal: OnceLock::new(),
            is_fancy_cut: OnceLock::new(),
            is_wire_or_plate: OnceLock::new(),
            slopes: OnceLock::new(),
            dome: OnceLock::new(),
            hull: OnceLock::new(),
        }
    }

    /// The table's normal, if the body is cut like a gem, with a crown and a pointed pavilion.
    pub fn table_normal(&self) -> Option<Vec3> {
        *self.table_normal.get_or_init(|| cut::table_normal(&self.body, self.facets()))
    }

    /// Whether the crown and pavilion have many facets. False for a body that is not cut like a gem.
    pub fn has_many_facets(&self) -> bool {
        self.slopes().facets >= MANY_FACETS
    }

    pub fn has_many_tiers(&self) -> bool {
        self.has_many_facets() && self.slopes().tiers >= MANY_TIERS
    }

    fn slopes(&self) -> &cut::Slopes {
        self.slopes
            .get_or_init(|| self.table_normal().map(|up| cut::Slopes::count(self.facets(), up)).unwrap_or_default())
    }

    pub fn dome(&self) -> Option<Dome> {
        *self.dome.get_or_init(|| {
            self.faces_outward.then(|| Dome::measure(&self.body, self.facets(), || self.is_curved(Some(true))))?
        })
    }

    /// Whether a point in the body's unit space is within the body's approximate hull.
    pub fn nearly_holds(&self, point: Vec3) -> bool {
        let hull = self.hull.get_or_init(|| {
            let normals = self.facets().largest_first.iter().take(HULL_FACETS).map(|facet| facet.normal);
            normals.map(|normal| normal.extend(super::facets::bottom_and_top(&self.body, normal)[1])).collect()
        });
        point.length() < 1.0 + HULL_SLACK && hull.iter().all(|plane| plane.dot(point.extend(-1.0)) < HULL_SLACK)
    }

    /// Whether the body is faceted like a rose or a checkerboard. A coarse bead or a rivet can pass too, so this
    /// alone does not make a stone.
    pub fn is_fancy_cut(&self) -> bool {
        *self.is_fancy_cut.get_or_init(|| fancy_cut::is_fancy_cut(&self.body, self.facets()))
    }

    pub fn is_ball(&self) -> bool {
        self.body.volume_at_unit_radius() > MIN_BALL_VOLUME
    }

    pub fn is_wire_or_plate(&self) -> bool {
        *self.is_wire_or_plate.get_or_init(|| stock::is_wire_or_plate(&self.body, self.facets()))
    }

    /// Whether the body is curved and not faceted. `shaded_smooth` is what the file's normals say, if it has any.
    pub fn is_curved(&self, shaded_smooth: Option<bool>) -> bool {
        curvature::has_smooth_surface(&self.body.mesh, shaded_smooth, || self.facets()) && self.table_normal().is_none()
    }

    fn facets(&self) -> &Facets {
        self.facets.get_or_init(|| Facets::measure(&self.body))
    }
}

fn faces_outward(mesh: &GemMesh) -> bool {
    let cones = mesh.faces().map(|([a, b, c], _)| a.dot(b.cross(c)));
    let (signed, unsigned) = cones.fold((0.0, 0.0), |(signed, unsigned), cone| (signed + cone, unsigned + cone.abs()));
    signed > MIN_OUTWARD_SHARE * unsigned
}
