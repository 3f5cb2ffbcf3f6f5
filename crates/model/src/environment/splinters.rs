//! Light in splinters, for the `cheap` tracer. That one knows only a ray's direction, so a facet shows no more detail
//! than the room has. Random great circles cut the sky into cells with straight edges, which pass for facets.

use glam::Vec3;

const CIRCLES: usize = 72;
/// The share of cells that are coloured, which passes for fire.
const COLOURED: f32 = 0.06;
const FIRE: [[f32; 3]; 4] = [[0.1, 0.6, 2.2], [2.2, 1.1, 0.15], [0.35, 1.3, 2.0], [2.2, 0.45, 0.2]];

pub(super) fn radiance() -> impl Fn(Vec3) -> Vec3 + Sync {
    let mut random = fastrand::Rng::with_seed(7);
    let circles = [(); CIRCLES].map(|()| (Vec3::from([(); 3].map(|()| random.f32() - 0.5)), random.u64(..)));
    move |direction| {
        let cell =
            circles.iter().fold(0, |cell, &(normal, key)| if normal.dot(direction) > 0.0 { cell ^ key } else { cell });
        let mut random = fastrand::Rng::with_seed(cell);
        if random.f32() < COLOURED {
            FIRE[random.u8(..4) as usize].into()
        } else {
            Vec3::new(0.97, 1.0, 1.05) * (0.015 + 2.4 * random.f32().powf(2.8))
        }
    }
}
