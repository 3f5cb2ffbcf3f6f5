//! A G-buffer of a parallel projection, drawn on the CPU, so that a drawing needs no GPU.

use super::Projection;
use crate::quote::Body;
use gemcube_model::Scene;
use glam::{DVec2, DVec3, UVec2, Vec3};

/// The nearest surface in one pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    pub body: Body,
    /// The height above the page, in pixels.
    pub height: f32,
    /// The triangle's normal in the page's axes, toward the eye.
    pub normal: Vec3,
}

pub struct Raster {
    size: UVec2,
    fragments: Vec<Option<Fragment>>,
}

impl Raster {
    pub fn of(scene: &Scene, projection: &Projection, size: UVec2) -> Self {
        let mut raster = Self { size, fragments: vec![None; size.element_product() as usize] };
        let mut add = |body, corners: [DVec3; 3]| raster.add(body, corners.map(|corner| projection.in_pixels(corner)));
        for (number, stone) in scene.stones.iter().enumerate() {
            scene.triangles_of_stone(stone).for_each(|corners| add(Body::Stone(number), corners));
        }
        for (number, prop) in scene.props.iter().enumerate().filter(|(_, prop)| prop.is_solid()) {
            scene.triangles_of(std::iter::once(prop)).for_each(|corners| add(Body::Prop(number), corners));
        }
        raster
    }

    pub fn at(&self, x: u32, y: u32) -> Option<Fragment> {
        (x < self.size.x && y < self.size.y).then(|| self.fragments[(y * self.size.x + x) as usize])?
    }

    /// Each pixel that is covered, with its body.
    pub fn covered(&self) -> impl Iterator<Item = (UVec2, Body)> {
        let all = self.fragments.iter().zip(0..);
        all.filter_map(|(own, place)| Some((UVec2::new(place % self.size.x, place / self.size.x), (*own)?.body)))
    }

    fn add(&mut self, body: Body, [a, b, c]: [DVec3; 3]) {
        let across = (b - a).cross(c - a);
        if !across.z.is_normal() {
            return;
        }
        let normal = (across.normalize() * across.z.signum()).as_vec3();
        // The pixels whose middles the triangle's box holds.
        let first = (a.min(b).min(c).truncate() - 0.5).ceil().as_uvec2();
        let end = (a.max(b).max(c).truncate() + 0.5).floor().as_uvec2().min(self.size);
        for y in first.y..end.y {
            for x in first.x..end.x {
                let [to_a, to_b, to_c] =
                    [a, b, c].map(|corner| corner.truncate() - DVec2::new(x.into(), y.into()) - 0.5);
                let weights = DVec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / across.z;
                let height = weights.dot(DVec3::new(a.z, b.z, c.z)) as f32;
                let nearest = &mut self.fragments[(y * self.size.x + x) as usize];
                if weights.min_element() > -1e-9 && nearest.is_none_or(|own| own.height < height) {
                    *nearest = Some(Fragment { body, height, normal });
                }
            }
        }
    }
}
