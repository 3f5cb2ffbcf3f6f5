//! A faceting design, built in or read from a file.

use super::{Gear, Row, polytope::Polytope};
use crate::shape::{Axes, HalfSpaces, Shape};
use anyhow::{Result, ensure};
use glam::{DMat3, DVec3, DVec4};

/// A facet whose normal has a smaller x than this is its own mirror image.
pub const ON_MIRROR: f64 = 1e-7;
/// How far rounding moves a mesh's facet, in radians and in half widths.
const MESH_NOISE: f64 = 3e-4;

#[derive(Clone, Debug, Default)]
pub struct Design {
    pub name: String,
    pub titles: Vec<String>,
    pub footnotes: Vec<String>,
    /// The refractive index that the design was drawn for.
    pub ior: Option<f32>,
    pub dispersion: Option<f32>,
    /// The body colour, in linear RGB.
    pub colour: Option<glam::Vec3>,
    /// Notes for the user, such as what was skipped in the design's file.
    pub notes: Vec<String>,
    pub gear: Gear,
    /// The symmetry that the design's file states.
    pub symmetry: Option<super::Symmetry>,
    pub tiers: Vec<Tier>,
    /// See [`HalfSpaces::mirrored_in_x`].
    pub mirrored_in_x: bool,
    /// The direction of the stone's length. If `None`, [`Axes::about`] measures it.
    pub along: Option<DVec3>,
}

/// Facets that go by one name.
#[derive(Clone, Debug, Default)]
pub struct Tier {
    pub name: String,
    /// The cutting instruction for the faceter.
    pub instruction: String,
    pub planes: Vec<DVec4>,
}

impl Design {
    /// The cutting instructions: one row for each tier, or several where the tier's facets differ by more than
    /// `tolerance`, in radians or in distance.
    pub fn rows(&self, tolerance: f64) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        for tier in &self.tiers {
            let first = rows.len();
            for &plane in &tier.planes {
                let from_level = plane.x.hypot(plane.z).atan2(plane.y.abs()).to_degrees();
                let angle = if plane.y > 1e-9 { from_level } else { -from_level };
                let is_alike = |row: &&mut Row| {
                    (row.angle - angle).abs() < tolerance.to_degrees()
                        && (row.distance - plane.w).abs() < tolerance
                        && row.angle.signum() == angle.signum()
                };
                let index = self.gear.index(plane);
                if let Some(row) = rows[first..].iter_mut().find(is_alike) {
                    row.indices.push(index);
                } else {
                    let (name, instruction) = (tier.name.clone(), tier.instruction.clone());
                    rows.push(Row { name, instruction, angle, distance: plane.w, indices: vec![index] });
                }
            }
        }
        rows.iter_mut().for_each(|row| row.indices.sort_by(f64::total_cmp));
        rows
    }

    pub const MAX_FACETS: usize = 4000;

    /// Adds facets to the tier of this name, which is made if need be.
    pub fn add(&mut self, name: &str, planes: impl IntoIterator<Item = DVec4>) {
        match self.tiers.iter_mut().find(|tier| tier.name == name) {
            Some(tier) => tier.planes.extend(planes),
            None => {
                self.tiers.push(Tier { name: name.into(), planes: planes.into_iter().collect(), ..Tier::default() })
            }
        }
    }

    /// The corners of each facet, in the order of the planes. A facet that is cut away has none.
    pub fn faces(&self) -> Vec<Vec<DVec3>> {
        Polytope::new(&self.half_spaces()).faces()
    }

    /// Applies the settings' angles, symmetry grade and index gear, and the cut grade `grade`.
    pub fn recut(self, cut: &crate::options::Cut, grade: crate::options::Grade) -> Result<Self> {
        let graded = self.with_angles(cut)?.with_cut_grade(grade)?.with_symmetry(cut.symmetry);
        Ok(cut.gear.into_iter().fold(graded, Self::on_gear))
    }

    pub fn planes_mut(&mut self) -> impl Iterator<Item = &mut DVec4> {
        self.tiers.iter_mut().flat_map(|tier| &mut tier.planes)
    }

    pub fn half_spaces(&self) -> HalfSpaces {
        let planes = self.tiers.iter().flat_map(|tier| tier.planes.iter().copied()).collect();
        HalfSpaces { planes, mirrored_in_x: self.mirrored_in_x }
    }

    /// The stone that the design's facets enclose.
    pub fn shape(&self) -> Result<Shape> {
        let half_spaces = self.half_spaces();
        let (count, most) = (half_spaces.planes.len(), Self::MAX_FACETS);
        ensure!(count > 0, "it has no facets, so it encloses nothing");
        ensure!(count <= most, "it has {count} facets, past the limit of {most}");
        let mesh = Polytope::new(&half_spaces).mesh()?;
        let axes = self.along.map_or_else(|| Axes::about(&mesh, DVec3::Y), |along| Axes::new(&mesh, DVec3::Y, along));
        Ok(Shape {
            name: self.name.clone(),
            named_cut: None,
            mesh,
            axes,
            half_spaces: Some(half_spaces),
            corner_normals: None,
        })
    }

    /// Moves the design, if need be, so that every facet faces away from the origin, as GemCad requires.
    pub fn around_its_origin(mut self) -> Result<Self> {
        if self.planes_mut().any(|plane| plane.w <= 0.0) {
            let centre = self.shape()?.mesh.centre();
            self.planes_mut().for_each(|plane| plane.w -= plane.truncate().dot(centre));
        }
        Ok(self)
    }

    /// Splits the design in two: the whole convex stone, which a lap can cut, and the facets on the +X side of any
    /// cleft, which must be sawn.
    pub fn lapped_and_sawn(mut self) -> (Self, Self) {
        let mut sawn = Self { gear: self.gear, ..Self::default() };
        if std::mem::take(&mut self.mirrored_in_x) {
            for tier in &mut self.tiers {
                sawn.add(&tier.name, tier.planes.extract_if(.., |plane| plane.x < -ON_MIRROR));
            }
            self.add_mirror_images();
        }
        (self, sawn)
    }

    /// Completes a design from its half at x ≥ 0.
    pub(super) fn add_mirror_images(&mut self) {
        for Tier { planes, .. } in &mut self.tiers {
            let images = planes.iter().filter(|plane| plane.x > ON_MIRROR).map(|plane| plane.with_x(-plane.x));
            planes.extend(images.collect::<Vec<_>>());
        }
    }

    /// Recovers a design from a mesh, stood table up and scaled to a width of 2. Fails unless the stone is convex,
    /// since a lap cuts only convex stones.
    pub fn of_mesh(shape: &Shape) -> Result<Self> {
        let Axes { up, along, width, .. } = shape.axes;
        let upright = DMat3::from_cols(up.cross(along), up, along).transpose();
        let scale = 2.0 * shape.mesh.radius() / width;
        let mut design = Self { name: shape.name.clone(), along: Some(DVec3::Z), ..Self::default() };
        for plane in shape.mesh.facets_within(1e-4).0.iter().map(|plane| plane.as_dvec4()) {
            let normal = (upright * plane.truncate()).normalize();
            let normal = if normal.y.abs() < MESH_NOISE { normal.with_y(0.0).normalize() } else { normal };
            design.add(side_name(normal.y), [normal.extend(plane.w * scale)]);
        }
        ensure!(shape.corner_normals.is_none(), "it is curved, and a design has only flat facets");
        let design = design.without_noise();
        let kept = design.shape()?.mesh.volume() / shape.mesh.volume() * (width / 2.0).powi(3);
        ensure!(kept > 0.995, "it is not convex: its facets, cut through, would leave {:.1}% of it", 100.0 * kept);
        Ok(design)
    }

    /// Undoes a file's rounding: nearly equal facets become one tier again, on whole or quarter indices.
    fn without_noise(self) -> Self {
        let snapped = |value: f64, step: f64, slack: f64| {
            Some((value / step).round() * step).filter(|plain| (plain - value).abs() < slack).unwrap_or(value)
        };
        let mut tidy = Self { tiers: Vec::new(), ..self.clone() };
        for Row { name, angle, distance, indices, .. } in self.rows(MESH_NOISE) {
            let teeth = MESH_NOISE * self.gear.teeth / std::f64::consts::TAU;
            let plane = |index| self.gear.plane(snapped(angle, 0.01, 0.01), distance, snapped(index, 0.25, teeth));
            tidy.add(&name, indices.into_iter().map(plane));
        }
        tidy
    }

    /// The tiers that touch the stone nowhere.
    pub fn idle_tiers<'a>(&'a self, shape: &'a Shape) -> impl Iterator<Item = &'a Tier> {
        let touches = |plane: &DVec4| {
            let distance = (plane.w - plane.truncate().dot(shape.mesh.centre())) / shape.mesh.radius();
            shape.mesh.positions().iter().any(|point| point.as_dvec3().dot(plane.truncate()) > distance - 1e-4)
        };
        self.tiers.iter().filter(move |tier| !tier.planes.iter().any(touches))
    }
}

fn side_name(upward: f64) -> &'static str {
    match upward {
        0.99999.. => "table",
        ..-0.99999 => "culet",
        0.01.. => "crown",
        ..-0.01 => "pavilion",
        _ => "girdle",
    }
}
