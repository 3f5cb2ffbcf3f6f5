//! Rings to change, in millimetres with the finger along Z, and the measures that a change must keep.

use super::{solids::*, writers::*};
use crate::{Subject, topology::clip::rims};
use gemcube_model::{
    Pose, Prop, Scene,
    options::{Cut, Materials, Options, Reading, Recipe},
    size::{Bore, Scale},
};
use glam::{DAffine3, DVec3};
use std::f64::consts::{FRAC_PI_2, TAU};

pub const BORE: f64 = 8.5;

/// The recipe of some settings, such as `hide=3 hide=4 units=mm`.
pub fn recipe(line: &str) -> Recipe {
    let (mut reading, mut materials) = (Reading::default(), Materials::default());
    for field in reading.fields().into_iter().chain(materials.fields()) {
        let own = line.split(' ').filter_map(|word| word.strip_prefix(&field.key)?.strip_prefix('='));
        let own: Vec<&str> = own.collect();
        if !own.is_empty() {
            field.value.set_words(&own).unwrap();
        }
    }
    Recipe::new(&reading, &Cut::default(), &materials)
}

pub fn built_in() -> Subject {
    Subject::open("ring".as_ref()).unwrap()
}

pub fn subject(stones: impl IntoIterator<Item = Solid>, metal: impl IntoIterator<Item = Solid>) -> Subject {
    Subject::File(open("ring.glb", file(stones, metal)).unwrap().into())
}

pub fn file(stones: impl IntoIterator<Item = Solid>, metal: impl IntoIterator<Item = Solid>) -> Vec<u8> {
    let mut gltf = Gltf::new();
    stones.into_iter().for_each(|stone| _ = gltf.part("diamond", &stone, clear()));
    gltf.part("gold", &Solid::merged(metal), serde_json::json!({"pbrMetallicRoughness": {"metallicFactor": 1}})).glb()
}

/// A band that is 2 wide and 1.5 thick.
pub fn shank(bore: f64) -> Solid {
    let profile = [(bore, 1.0), (bore + 1.5, 1.0), (bore + 1.5, -1.0), (bore, -1.0), (bore, 1.0)];
    lathe(128, &profile).moved(DAffine3::from_rotation_x(FRAC_PI_2))
}

pub fn brilliant(radius: f64) -> Solid {
    let unit = lathe(16, &[(0.0, 0.32), (0.55, 0.32), (1.0, 0.03), (1.0, -0.03), (0.0, -0.88)]);
    unit.moved(DAffine3::from_scale(DVec3::splat(radius)))
}

pub fn around(count: u32, phase: f64, one: Solid) -> impl Iterator<Item = Solid> {
    (0..count).map(move |step| {
        one.clone().moved(DAffine3::from_rotation_y(TAU * (f64::from(step) + phase) / f64::from(count)))
    })
}

/// Four posts on a cup, and a rim with this many stones and a pair of beads between each two.
pub fn halo(count: u32) -> Subject {
    let radius = 3.75 / (f64::from(count) / 2.9 - 1.0);
    let (line, outer) = (3.75 + radius, 4.0 + 2.0 * radius);
    let cup = lathe(
        96,
        &[
            (3.3, 13.4),
            (outer, 13.4),
            (outer, 12.6),
            (1.0, 9.6),
            (0.0, 9.6),
            (0.0, 10.4),
            (0.8, 10.4),
            (3.3, 12.8),
            (3.3, 13.4),
        ],
    );
    let post = lathe(12, &[(0.0, 14.7), (0.35, 14.6), (0.35, 13.0), (0.0, 13.0)]).at(3.5, 0.0, 0.0);
    let small = bead(8).moved(DAffine3::from_scale(DVec3::splat(0.22)));
    let beads =
        [-0.7, 0.7].into_iter().flat_map(|side| around(count, 0.5, small.clone().at(line + side * radius, 13.5, 0.0)));
    let stones = around(count, 0.0, brilliant(radius).at(line, 13.55, 0.0)).chain([brilliant(3.25).at(0.0, 14.2, 0.0)]);
    subject(stones, [shank(BORE), cup].into_iter().chain(around(4, 0.5, post)).chain(beads))
}

/// A band with stones along this share of its way round.
pub fn set_band(share: f64) -> Subject {
    let place = |step: i32| DAffine3::from_rotation_z(TAU * f64::from(step) / 36.0);
    let steps = (-17..=18).filter(|step: &i32| f64::from(step.abs()) <= 18.0 * share);
    subject(steps.map(|step| brilliant(0.8).at(0.0, BORE + 1.5, 0.0).moved(place(step))), [shank(BORE)])
}

pub fn mm(scene: &Scene) -> f64 {
    Scale::of(scene, &Materials::default()).mm_per_unit
}

pub fn bore_mm(scene: &Scene) -> f64 {
    2.0 * Bore::of(scene, &Pose::of(scene)).unwrap().radius * mm(scene)
}

/// The length of the open edges in the metal.
pub fn open_mm(scene: &Scene) -> f64 {
    let length = |prop: &Prop| {
        let mesh = &scene.meshes[prop.mesh];
        let point = |vertex: u32| prop.world_from_mesh.transform_point3(mesh.positions[vertex as usize].as_dvec3());
        let around = |rim: &Vec<u32>| {
            rim.iter().zip(rim.iter().cycle().skip(1)).map(|(&a, &b)| point(a).distance(point(b))).sum::<f64>()
        };
        rims(mesh).iter().map(around).sum::<f64>()
    };
    scene.metal_props().map(length).sum::<f64>() * mm(scene)
}

/// The solids' volumes added up, overlaps and all.
pub fn metal_mm3(scene: &Scene) -> f64 {
    let volumes = scene
        .metal_props()
        .map(|prop| scene.meshes[prop.mesh].volume() * prop.world_from_mesh.matrix3.determinant().abs());
    volumes.sum::<f64>() * mm(scene).powi(3)
}

pub fn middles_mm(scene: &Scene) -> Vec<DVec3> {
    let mm = mm(scene);
    scene.stones.iter().map(|stone| scene.world_from_unit(stone).translation * mm).collect()
}

/// The share of the metal's surface that faces against its own normals.
pub fn folded_share(scene: &Scene) -> f64 {
    let (mut folded, mut whole) = (0.0, 0.0);
    for prop in scene.metal_props() {
        let (mesh, mut areas) = (&scene.meshes[prop.mesh], [0.0; 2]);
        for triangle in mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex].as_dvec3());
            let (area, normal) =
                ((b - a).cross(c - a), triangle.iter().map(|&vertex| mesh.normals[vertex].as_dvec3()).sum());
            areas[usize::from(area.dot(normal) < 0.0)] += area.length() * prop.world_from_mesh.x_axis.length_squared();
        }
        (folded, whole) = (folded + areas[0].min(areas[1]), whole + areas[0] + areas[1]);
    }
    folded / whole
}
