//! Tangent-ratio scaling: the crown or the pavilion is stretched away from the girdle. The tangents
//! of all its angles change by one ratio, and the stone looks the same from above.

use super::{Design, Proportions, proportions::GIRDLE_UPWARD};
use crate::{
    options::Cut,
    shape::{Axes, Shape},
};
use anyhow::Result;
use gemcube_bake::GemMesh;
use glam::DVec3;

#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    crown: Stretch,
    pavilion: Stretch,
}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// The height that stays where it is.
    level: f64,
    ratio: f64,
}

impl Scaling {
    /// The scaling that gives the mains these angles. A side whose present or wanted angle is `None` is unchanged.
    pub fn to_angles(now: &Proportions, crown: Option<f64>, pavilion: Option<f64>) -> Self {
        let tangent = |degrees: Option<f64>| degrees.map(|degrees| degrees.to_radians().tan());
        let ratio = |now, wanted| tangent(now).zip(tangent(wanted)).map_or(1.0, |(now, wanted)| wanted / now);
        Self {
            crown: Stretch { level: now.girdle_levels.end, ratio: ratio(now.crown_angle, crown) },
            pavilion: Stretch { level: now.girdle_levels.start, ratio: ratio(now.pavilion_angle, pavilion) },
        }
    }

    /// Scales a design: each facet turns about the line where it meets the girdle's level.
    pub fn design(&self, mut design: Design) -> Design {
        for plane in design.planes_mut() {
            let Stretch { level, ratio } = if plane.y > 0.0 { self.crown } else { self.pavilion };
            let normal = plane.truncate().with_y(plane.y / ratio);
            *plane = normal.extend(plane.w + (normal.y - plane.y) * level) / normal.length();
        }
        design
    }

    pub fn shape(&self, shape: &Shape) -> Result<Shape> {
        let Some(solid) = &shape.half_spaces else { return self.mesh(shape) };
        let (name, along) = (shape.name.clone(), Some(shape.axes.along));
        let mut design = Design { name, along, mirrored_in_x: solid.mirrored_in_x, ..Design::default() };
        design.add("", solid.planes.iter().copied());
        self.design(design).shape()
    }

    /// Scales a mesh. Each vertex moves with the side (crown or pavilion) of its facets, which keeps those facets flat.
    fn mesh(&self, shape: &Shape) -> Result<Shape> {
        let (mesh, Axes { up, along, .. }) = (&shape.mesh, shape.axes);
        let mut sides = vec![(false, false); mesh.positions().len()];
        for (corners, (_, plane)) in mesh.triangles().iter().zip(mesh.faces()) {
            let upward = plane.truncate().dot(up.as_vec3());
            for &corner in corners {
                let (crown, pavilion) = &mut sides[corner as usize];
                (*crown, *pavilion) = (*crown || upward > GIRDLE_UPWARD, *pavilion || upward < -GIRDLE_UPWARD);
            }
        }
        let moved = mesh.positions().iter().zip(sides).map(|(unit, sides)| {
            let point = mesh.centre() + unit.as_dvec3() * mesh.radius();
            let Stretch { level, ratio } = match sides {
                (true, false) => self.crown,
                (false, true) => self.pavilion,
                _ if point.dot(up) > self.crown.level => self.crown,
                _ if point.dot(up) < self.pavilion.level => self.pavilion,
                _ => return point,
            };
            point + up * (point.dot(up) - level) * (ratio - 1.0)
        });
        let mesh = GemMesh::new(&moved.collect::<Vec<DVec3>>(), mesh.triangles())?;
        let axes = Axes::new(&mesh, up, along);
        Ok(Shape {
            name: shape.name.clone(),
            named_cut: shape.named_cut,
            mesh,
            axes,
            half_spaces: None,
            corner_normals: None,
        })
    }
}

impl Design {
    /// Scales the design to the crown and pavilion angles that the settings ask for.
    pub fn with_angles(self, cut: &Cut) -> Result<Self> {
        if cut.crown_angle.is_none() && cut.pavilion_angle.is_none() {
            return Ok(self);
        }
        Ok(Scaling::to_angles(&Proportions::of(&self.shape()?), cut.crown_angle, cut.pavilion_angle).design(self))
    }
}
