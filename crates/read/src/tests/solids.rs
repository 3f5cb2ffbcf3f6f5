//! Small meshes to build test files from, and ways to compare them with a scene.

use gemcube_model::{Scene, Stone};
use glam::{DAffine3, DVec3};
use std::f64::consts::{PI, TAU};

#[derive(Clone, Debug, Default)]
pub struct Solid {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// A profile of (radius, height), from top to bottom, turned about Y.
pub fn lathe(sides: u32, profile: &[(f64, f64)]) -> Solid {
    let mut solid = Solid::default();
    for &(radius, height) in profile {
        let angles = (0..sides).map(|side| TAU * f64::from(side) / f64::from(sides));
        solid.positions.extend(angles.map(|angle| DVec3::new(radius * angle.cos(), height, radius * angle.sin())));
    }
    for (pair, row) in profile.windows(2).zip(0..) {
        for side in 0..sides {
            let [a, b] = [side, (side + 1) % sides].map(|side| row * sides + side);
            solid.triangles.extend((pair[0].0 > 0.0).then_some([a, b, b + sides]));
            solid.triangles.extend((pair[1].0 > 0.0).then_some([a, b + sides, a + sides]));
        }
    }
    solid
}

pub const GEM_FACETS: usize = 1 + 3 * 8;

/// A table, and eight each of crown, girdle and pavilion facets.
pub fn gem() -> Solid {
    lathe(8, &[(0.0, 0.32), (0.55, 0.32), (1.0, 0.03), (1.0, -0.03), (0.0, -0.88)])
}

/// A gem that no turn or mirroring maps onto itself.
pub fn lopsided_gem() -> Solid {
    let mut shear = DAffine3::from_scale(DVec3::new(1.4, 1.0, 1.0));
    shear.matrix3.y_axis += DVec3::new(0.15, 0.0, 0.07);
    gem().moved(shear)
}

fn arc(steps: u32, sweep: f64) -> impl Iterator<Item = (f64, f64)> {
    (0..=steps).map(move |step| sweep * f64::from(step) / f64::from(steps)).map(|angle| {
        let rounded = |value: f64| (value * 1e12).round() / 1e12;
        (rounded(angle.sin()), rounded(angle.cos()))
    })
}

pub fn bead(sides: u32) -> Solid {
    lathe(sides, &arc(sides / 2, PI).collect::<Vec<_>>())
}

pub fn cabochon() -> Solid {
    lathe(48, &arc(12, PI / 2.0).map(|(radius, height)| (radius, 0.6 * height)).chain([(0.0, 0.0)]).collect::<Vec<_>>())
}

pub fn band() -> Solid {
    lathe(32, &arc(16, TAU).map(|(out, up)| (5.0 + 0.4 * out, 0.9 * up)).collect::<Vec<_>>())
}

pub fn bezel() -> Solid {
    lathe(24, &[(0.0, -0.8), (1.0, -0.8), (1.0, 0.2), (1.1, 0.2), (1.1, -0.9), (0.0, -0.9)])
}

/// A chamfered end, a shaft and a point: a gem's outline, but far too long.
pub fn prong() -> Solid {
    lathe(8, &[(0.0, 0.7), (0.1, 0.7), (0.15, 0.65), (0.15, -0.5), (0.0, -0.7)])
}

impl Solid {
    pub fn moved(&self, by: DAffine3) -> Self {
        Self { positions: self.positions.iter().map(|&p| by.transform_point3(p)).collect(), ..self.clone() }
    }

    pub fn at(&self, x: f64, y: f64, z: f64) -> Self {
        self.moved(DAffine3::from_translation(DVec3::new(x, y, z)))
    }

    pub fn merged(solids: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for solid in solids {
            all.triangles
                .extend(solid.triangles.iter().map(|triangle| triangle.map(|i| i + all.positions.len() as u32)));
            all.positions.extend(solid.positions);
        }
        all
    }

    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.positions[i as usize]))
    }

    /// Every triangle on its own.
    pub fn pieces(&self) -> impl Iterator<Item = Self> + '_ {
        self.corners().map(|corners| Self { positions: corners.into(), triangles: vec![[0, 1, 2]] })
    }

    /// The triangles whose middles pass a test.
    pub fn only(&self, keep: impl Fn(DVec3) -> bool) -> Self {
        Self::merged(self.pieces().filter(|piece| keep(piece.positions.iter().sum::<DVec3>() / 3.0)))
    }

    pub fn volume(&self) -> f64 {
        let origin = self.positions[0];
        self.corners().map(|[a, b, c]| (a - origin).dot((b - origin).cross(c - origin)) / 6.0).sum::<f64>().abs()
    }
}

/// Asserts that a stone has the volume and the corners of a solid, to within a share of its radius.
#[track_caller]
pub fn assert_fills(scene: &Scene, stone: &Stone, expected: &Solid, tolerance: f64) {
    let (mesh, world_from_unit) = (&scene.shapes[stone.shape].mesh, scene.world_from_unit(stone));
    let drawn: Vec<DVec3> = mesh.positions().iter().map(|p| world_from_unit.transform_point3(p.as_dvec3())).collect();
    let farthest = |from: &[DVec3], to: &[DVec3]| {
        from.iter().map(|p| to.iter().map(|q| p.distance(*q)).fold(f64::MAX, f64::min)).fold(0.0, f64::max)
    };
    let gap = farthest(&drawn, &expected.positions).max(farthest(&expected.positions, &drawn));
    assert!(gap <= tolerance * world_from_unit.x_axis.length(), "a corner is {gap} off");
    let volume = mesh.volume() * stone.world_from_shape.matrix3.determinant().abs();
    assert!((volume / expected.volume() - 1.0).abs() <= 3.0 * tolerance, "volume {volume}, not {}", expected.volume());
}

/// Asserts that a scene is one stone with [`gem`]'s facets, that fills a solid.
#[track_caller]
pub fn assert_is_gem(scene: &Scene, expected: &Solid) {
    assert_eq!((scene.stones.len(), scene.props.len()), (1, 0), "{:?}", scene.parts);
    assert_eq!(scene.shapes[0].mesh.facets_within(5e-4).0.len(), GEM_FACETS);
    assert_fills(scene, &scene.stones[0], expected, 2e-4);
}

impl Solid {
    pub fn scaled(&self, factor: f64) -> Self {
        self.moved(DAffine3::from_scale(DVec3::splat(factor)))
    }

    /// Turned so that its own +Y points this way.
    pub fn toward(&self, way: DVec3) -> Self {
        self.moved(DAffine3::from_quat(glam::DQuat::from_rotation_arc(DVec3::Y, way.normalize())))
    }
}

/// A ring of round wire about Y.
pub fn torus(radius: f64, wire: f64) -> Solid {
    lathe(
        if radius > 5.0 { 48 } else { 16 },
        &arc(8, TAU).map(|(out, up)| (radius + wire / 2.0 * out, wire / 2.0 * up)).collect::<Vec<_>>(),
    )
}

pub fn rod(from: DVec3, to: DVec3, wire: f64) -> Solid {
    let (radius, length) = (wire / 2.0, from.distance(to));
    lathe(10, &[(0.0, length), (radius, length), (radius, 0.0), (0.0, 0.0)])
        .toward(to - from)
        .at(from.x, from.y, from.z)
}

pub fn cuboid(x: f64, y: f64, z: f64) -> Solid {
    let corner = |bits: u32| DVec3::new(x, y, z) * DVec3::from([1, 2, 4].map(|bit| f64::from(bits & bit > 0) - 0.5));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Solid {
        positions: (0..8).map(corner).collect(),
        triangles: faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
    }
}
