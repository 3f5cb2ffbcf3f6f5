//! Text inside a ring, opposite the head. The text is a prop that lies on the metal, so every front end draws it.

mod lettering;

use anyhow::Result;
use gemcube_model::{Mesh, Part, Pose, Prop, Scene, Surface, error, require, wording::setting};
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2, Vec3};
use lettering::HEIGHTS;
use rayon::prelude::*;

const MAX_LETTERS: usize = 60;
const MAX_RADIANS: f64 = 2.6;
/// The band's inside is measured on a grid of this many steps along the text, and across it.
const STEPS: [usize; 2] = [64, 8];
/// The band's inner face ends where it falls away by more than this. This and the next two are in bore radii.
const MAX_FALL: f64 = 0.04;
const LIFT: f64 = 0.004;
const LARGEST_EM: f64 = 0.24;

pub(crate) fn engrave(scene: &mut Scene, text: &str) -> Result<()> {
    require!(
        text.chars().count() <= MAX_LETTERS,
        BadValue,
        "{} takes at most {MAX_LETTERS} letters",
        setting("engrave")
    );
    let (strips, length) = lettering::strips(text)?;
    let pose = Pose::of(scene);
    let Some(gemcube_model::size::Hole { centre, radius, .. }) = pose.hole else {
        scene.notes.push(format!("{} is for a ring; it has no effect here", setting("engrave")));
        return Ok(());
    };
    // In bore space the bore has a radius of 1, the text runs toward +X with its top toward −Z, and the head is up.
    let world_from_bore = DAffine3::from_mat3_translation(
        DMat3::from_cols(pose.up.cross(pose.front), pose.up, pose.front) * radius,
        centre,
    );
    let bore_from_world = world_from_bore.inverse();
    let metal = scene.prop_triangles().map(|corners| corners.map(|corner| bore_from_world.transform_point3(corner)));
    let metal: Vec<_> = metal
        .filter(|corners| corners.iter().any(|corner| corner.y < 0.0 && corner.truncate().length() < 1.4))
        .collect();
    let (middle, width) =
        band(&metal).ok_or_else(|| error!(BadValue, "cannot engrave: the ring has no band across from its head"))?;

    let (length, height) = (f64::from(length), f64::from(HEIGHTS[1] - HEIGHTS[0]));
    let em = (0.9 * width / height).min(MAX_RADIANS / length).min(LARGEST_EM);
    // From coordinates of 0 to 1 in the text's box to an angle and a position along the axis.
    let placed = |share: DVec2| DVec2::new(0.0, middle) + (share - 0.5) * em * DVec2::new(length, -height);
    let steps = DVec2::from(STEPS.map(|steps| steps as f64));
    let row = |row: usize| {
        (0..=STEPS[0])
            .map(|column| reach(&metal, placed(DVec2::new(column as f64, row as f64) / steps)).unwrap_or(1.0))
            .collect()
    };
    let reaches: Vec<Vec<f64>> = (0..=STEPS[1]).into_par_iter().map(row).collect();

    let mut mesh = Mesh::default();
    for [low, high] in strips {
        let first = mesh.positions.len() as u32;
        for corner in [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)] {
            let share = (corner - Vec2::Y * HEIGHTS[0]).as_dvec2() / DVec2::new(length, height);
            let at = (share * steps).clamp(DVec2::ZERO, steps - 1e-9);
            let between = |a: f64, b: f64, share: f64| a + (b - a) * share.fract();
            let [near, far] =
                [0, 1].map(|up| &reaches[at.y as usize + up][at.x as usize..]).map(|row| between(row[0], row[1], at.x));
            let (origin, outward) = ray(placed(share));
            mesh.positions.push((origin + outward * (between(near, far, at.y) - LIFT)).as_vec3());
            mesh.normals.push(-outward.as_vec3());
        }
        mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
    }
    let surface = Surface::plain(Vec3::splat(0.02), 0.0, 0.8);
    let (part, number) = (scene.parts.len(), scene.meshes.len());
    scene.props.push(Prop {
        part,
        piece: 0,
        mesh: number,
        world_from_mesh: world_from_bore,
        surface,
        is_backdrop: false,
    });
    scene.parts.push(Part {
        name: "engraving".into(),
        rule: "given",
        reason: "it is engraved text".into(),
        stone_area: None,
    });
    scene.meshes.push(mesh.into());
    Ok(())
}

/// The middle and the width of the band's inner face, along the ring's axis.
fn band(metal: &[[DVec3; 3]]) -> Option<(f64, f64)> {
    const STEP: f64 = 0.01;
    let reaches: Vec<f64> = (-100..=100)
        .into_par_iter()
        .map(|step| reach(metal, DVec2::Y * STEP * f64::from(step)).unwrap_or(f64::INFINITY))
        .collect();
    let least = reaches.iter().copied().fold(2.0, f64::min);
    let on_face: Vec<usize> = (0..reaches.len()).filter(|&at| reaches[at] < least + MAX_FALL).collect();
    let run = on_face.chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len())?;
    Some((STEP * (run[0] as f64 + (run.len() - 1) as f64 / 2.0) - 1.0, STEP * run.len() as f64))
}

/// The ray from the ring's axis outward, for an angle from straight down (x) and a position along the axis (y).
fn ray(at: DVec2) -> (DVec3, DVec3) {
    (DVec3::Z * at.y, DVec3::NEG_Y.rotate_z(at.x))
}

fn reach(metal: &[[DVec3; 3]], at: DVec2) -> Option<f64> {
    let (origin, outward) = ray(at);
    let distance = |corners: &[DVec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner - origin);
        let shares = DVec3::new(outward.dot(b.cross(c)), outward.dot(c.cross(a)), outward.dot(a.cross(b)));
        let distance = a.dot(b.cross(c)) / shares.element_sum();
        ((shares / shares.element_sum()).cmpge(DVec3::splat(-1e-9)).all() && distance > 0.0).then_some(distance)
    };
    metal.iter().filter_map(distance).min_by(f64::total_cmp)
}
