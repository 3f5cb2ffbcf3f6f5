//! The inside of a band before it is engraved, for a page that letters it as a shopper types.

use super::{ARC_SHARE, BAND_SHARE, Face, LARGEST_CAPITAL, LIFT, RingMetal, USUAL_RADIANS};
use anyhow::Result;
use gemcube_model::{Mesh, Scene, error};
use glam::{DVec2, DVec3};
use rayon::prelude::*;

/// The strip's steps around the finger, and along it.
const STEPS: [u32; 2] = [128, 16];

pub struct Blank {
    /// A strip just above the inner face, in the world. Its uvs are the angle from the palm, and the distance along the
    /// finger from the face's middle, toward the text's foot.
    pub strip: Mesh,
    pub sizing: Sizing,
}

/// What decides a text's size and place. Lengths are in bore radii.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sizing {
    arc: [f64; 2],
    /// The most that a text takes around the finger, and along it.
    room: [f64; 2],
    largest_capital: f64,
}

impl Blank {
    /// `capital_mm` is the height of the capitals, as long as they fit.
    pub fn of(scene: &Scene, mm_per_unit: f64, capital_mm: Option<f64>) -> Result<Self> {
        let ring = RingMetal::of(scene, mm_per_unit).ok_or_else(|| error!(BadValue, "only a ring can be engraved"))?;
        let ((band, Face { along, width, arc }), world_from_bore) = (ring.band(scene)?, ring.bore_from_world.inverse());
        let (columns, length) = (STEPS[0] + 1, arc.end - arc.start);
        let uvs = (0..columns * (STEPS[1] + 1)).map(|vertex| {
            let share =
                DVec2::new((vertex % columns).into(), (vertex / columns).into()) / DVec2::from(STEPS.map(f64::from));
            DVec2::new(arc.start + share.x * length, (share.y - 0.5) * width)
        });
        let uvs: Vec<DVec2> = uvs.collect();
        let outward = |uv: &DVec2| DVec3::NEG_Y.rotate_z(uv.x);
        let point = |uv: &DVec2| {
            let radius = band.reach(*uv + DVec2::Y * along).unwrap_or(1.0) - LIFT;
            world_from_bore.transform_point3(outward(uv) * radius + DVec3::Z * (along + uv.y)).as_vec3()
        };
        let quads = (0..columns * STEPS[1]).filter(|vertex| vertex % columns < STEPS[0]);
        let strip = Mesh {
            positions: uvs.par_iter().map(point).collect(),
            normals: uvs
                .iter()
                .map(|uv| world_from_bore.transform_vector3(-outward(uv)).normalize().as_vec3())
                .collect(),
            uvs: uvs.iter().map(|uv| uv.as_vec2()).collect(),
            triangles: quads
                .flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]])
                .collect(),
        };
        let (room, largest_capital) = match capital_mm {
            Some(mm) => ([ARC_SHARE * length, width], mm / ring.radius_mm),
            None => ([USUAL_RADIANS.min(ARC_SHARE * length), BAND_SHARE * width], LARGEST_CAPITAL),
        };
        Ok(Self { strip, sizing: Sizing { arc: [arc.start, arc.end], room, largest_capital } })
    }
}
