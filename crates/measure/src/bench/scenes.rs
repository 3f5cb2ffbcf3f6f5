//! The benchmark's own scenes.

use anyhow::Result;
use gemcube_core::internal::SceneInternals;
use gemcube_model::{Gem, HalfSpaces, METALS, Mesh, Prop, Scene, Stone, Surface, cut};
use glam::{DAffine3, DQuat, DVec2, DVec3};
use std::{f64::consts::TAU, sync::Arc};

type BuildScene = fn() -> Result<Scene>;

pub static SCENES: [(&str, BuildScene); 6] = [
    ("brilliant", brilliant),
    ("marquise", || built_in("marquise")),
    ("heart", || built_in("heart")),
    ("1000-facets", thousand_facets),
    ("200-stone-ring", pave_ring),
    ("10000-stones", carpet),
];

fn built_in(name: &str) -> Result<Scene> {
    Ok(Scene::clone(gemcube_core::Scene::open(name, &Default::default())?.model()))
}

pub fn brilliant() -> Result<Scene> {
    built_in("round")
}

/// A table over 27 staggered tiers of 37, which touch a domed crown and a bellied pavilion.
fn thousand_facets() -> Result<Scene> {
    let crown = (0..11).map(|tier| (20.0 + 5.0 * f64::from(tier), DVec2::new(1.0, 0.5)));
    let pavilion = (0..16).map(|tier| (95.0 + 4.0 * f64::from(tier), DVec2::new(1.0, 0.85)));
    let tiers = crown.chain(pavilion).zip(0..).flat_map(|((slope, radii), tier): ((f64, DVec2), u32)| {
        let (sin, cos) = slope.to_radians().sin_cos();
        let turn = move |step: u32| TAU * (f64::from(step) + f64::from(tier % 2) / 2.0) / 37.0;
        (0..37).map(move |step| {
            DVec3::new(sin, cos, 0.0).rotate_y(turn(step)).extend((radii * DVec2::new(sin, cos)).length())
        })
    });
    let planes = tiers.chain([DVec3::Y.extend(0.44)]).collect();
    Ok(Scene::of_stone(cut::shape("1000-facets", HalfSpaces { planes, mirrored_in_x: false })?, Gem::diamond()))
}

fn brilliants_at(places: impl Iterator<Item = DAffine3>) -> Result<Scene> {
    let one = brilliant()?;
    Ok(Scene {
        stones: places.map(|world_from_shape| Stone { world_from_shape, ..one.stones[0].clone() }).collect(),
        ..one
    })
}

/// Four rows of fifty stones around a band of 100,000 triangles.
fn pave_ring() -> Result<Scene> {
    const RADIUS: f64 = 14.0;
    const THICKNESS: f64 = 3.0;
    const STEPS: [u32; 2] = [500, 100];
    // The point on the band's surface, and the turn that takes +Y to its normal.
    let on_band = |around: f64, across: f64| {
        let turn = DQuat::from_rotation_z(around * TAU) * DQuat::from_rotation_x(across * TAU);
        (DVec3::Y.rotate_z(around * TAU) * RADIUS + turn * DVec3::Y * THICKNESS, turn)
    };
    let mut scene = brilliants_at((0..200).map(|stone: u32| {
        let (point, turn) = on_band(f64::from(stone / 4) / 50.0, (f64::from(stone % 4) - 1.5) * 0.11);
        DAffine3::from_rotation_translation(turn, point + turn * DVec3::Y * 0.1)
    }))?;
    let grid = || (0..STEPS[0]).flat_map(|around| (0..STEPS[1]).map(move |across| (around, across)));
    let vertices = grid().map(|(around, across)| {
        on_band(f64::from(around) / f64::from(STEPS[0]), f64::from(across) / f64::from(STEPS[1]))
    });
    let (positions, normals) = vertices.map(|(point, turn)| (point.as_vec3(), (turn * DVec3::Y).as_vec3())).unzip();
    let vertex = |around: u32, across: u32| around % STEPS[0] * STEPS[1] + across % STEPS[1];
    let quad = |(a, b)| {
        [[vertex(a, b), vertex(a + 1, b), vertex(a + 1, b + 1)], [vertex(a, b), vertex(a + 1, b + 1), vertex(a, b + 1)]]
    };
    scene.meshes.push(Arc::new(Mesh {
        positions,
        normals,
        uvs: Vec::new(),
        triangles: grid().flat_map(quad).collect(),
    }));
    scene.props.push(Prop {
        part: 0,
        piece: 0,
        mesh: 0,
        world_from_mesh: DAffine3::IDENTITY,
        surface: Surface::from(METALS[0]),
        is_backdrop: false,
    });
    Ok(scene)
}

/// A grid of 125 by 80 stones, each turned a little from the last.
fn carpet() -> Result<Scene> {
    brilliants_at((0..10_000).map(|stone: u32| {
        let place = DVec3::new(f64::from(stone % 125), 0.0, f64::from(stone / 125)) * 2.05;
        DAffine3::from_rotation_translation(DQuat::from_rotation_y(f64::from(10_000 - 1 - stone) * 0.3), place)
    }))
}
