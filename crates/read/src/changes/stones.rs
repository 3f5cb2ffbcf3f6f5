//! Another cut or weight in a stone's place, on the same girdle plane and axis.

use super::fit::{girdle_frame, misfit};
use crate::subject::Subject;
use anyhow::{Context, Result};
use gemcube_model::{
    Pose, Scene, Shape, Stone, StoneOptics,
    options::{PartChoice, Recipe, StoneChanges},
    size::{self, Basis, Scale},
    stone_optics,
    wording::setting,
};
use glam::{DAffine3, DVec3};
use std::{collections::HashMap, f64::consts::FRAC_PI_2, sync::Arc};

/// A stone with no more than this length-to-width ratio has no clear direction.
const NEARLY_EVEN: f64 = 1.04;

pub(crate) fn change_stones(scene: &mut Scene, recipe: &Recipe, changes: &StoneChanges) -> Result<()> {
    let (cuts, weights) = (by_part(scene, &changes.cuts, "part-cut")?, by_part(scene, &changes.carats, "part-carat")?);
    let (mut scale, optics) = (Scale::of(scene, &changes.materials), stone_optics(scene, &changes.materials));
    let (pose, is_set) = (Pose::of(scene), scene.metal_props().next().is_some());
    let largest = scene.largest_stone(|_| true);
    if let Some((number, carats)) = largest.and_then(|number| Some((number, weights.get(&scene.stones[number].part)?)))
        && scale.basis == Basis::AssumedWeight
    {
        // With no size to go by, the requested weight sets the scale of the whole piece.
        let own = size::carats(volume(scene, &scene.stones[number], &optics[number]), optics[number].weighed_as);
        scale = Scale::stated((*carats / own).cbrt());
    }
    scene.scale = Some(scale);

    let (mut made, mut frames, mut misfits) = (HashMap::new(), HashMap::new(), Vec::<(usize, String)>::new());
    for (number, optics) in optics.iter().enumerate() {
        let old = scene.stones[number].clone();
        let (cut, carats) = (cuts.get(&old.part), weights.get(&old.part));
        if cut.is_none() && carats.is_none() {
            continue;
        }
        let shape = match cut.map(|&name| (name, made.get(&(name, optics.gem.ior.to_bits())))) {
            None => old.shape,
            Some((_, Some(&known))) => known,
            Some((name, None)) => {
                let shape =
                    shape_of(scene, name, recipe, optics).with_context(|| format!("{} {name}", setting("part-cut")))?;
                scene.shapes.push(shape);
                *made.entry((name, optics.gem.ior.to_bits())).or_insert(scene.shapes.len() - 1)
            }
        };
        let [own, frame] =
            [old.shape, shape].map(|shape| *frames.entry(shape).or_insert_with(|| girdle_frame(&scene.shapes[shape])));
        let seat = old.world_from_shape * own;
        let turned = if cut.is_some() { turn_in_seat(&scene.shapes[old.shape], seat, &pose) } else { 0.0 };
        let placed = |growth: f64| Stone {
            shape,
            world_from_shape: seat
                * DAffine3::from_rotation_y(turned)
                * DAffine3::from_scale(DVec3::splat(growth))
                * frame.inverse(),
            shape_from_mesh: if cut.is_some() { DAffine3::IDENTITY } else { old.shape_from_mesh },
            ..old.clone()
        };
        let weight =
            |stone: &Stone| size::carats(volume(scene, stone, optics) * scale.mm_per_unit.powi(3), optics.weighed_as);
        let new = placed((carats.map_or_else(|| weight(&old), |&&carats| carats) / weight(&placed(1.0))).cbrt());
        if is_set {
            let has_pavilion = !optics.gem.is_opaque();
            misfits.extend(
                misfit(scene, [&old, &new], seat, scale.mm_per_unit, has_pavilion).map(|error| (old.part, error)),
            );
        }
        scene.stones[number] = new;
    }
    if let Some((part, error)) = misfits.first() {
        let others =
            if misfits.len() > 1 { format!(". Nor do {} more stones", misfits.len() - 1) } else { String::new() };
        let name = &scene.parts[*part].name;
        scene.misfit =
            Some(format!("the new stone of part {part} ({name:?}) no longer fits its setting: it {error}{others}"));
        scene.notes.extend(scene.misfit.clone());
    }
    if !weights.is_empty() && is_set {
        scene.notes.extend(scale.note());
    }
    scene.drop_unused_shapes();
    Ok(())
}

/// Maps each selected part's number to its chosen value. Later choices win.
fn by_part<'a, T>(scene: &mut Scene, choices: &'a [PartChoice<T>], key: &str) -> Result<HashMap<usize, &'a T>> {
    let mut chosen = HashMap::new();
    for choice in choices {
        let parts = scene.select_parts(&choice.part)?;
        if !scene.stones.iter().any(|stone| parts.binary_search(&stone.part).is_ok()) {
            scene.notes.push(format!("{} has no effect on {:?}, which is no clear stone", setting(key), choice.part));
        }
        chosen.extend(parts.into_iter().map(|part| (part, &choice.value)));
    }
    Ok(chosen)
}

/// A stone's volume in the world, in its gem's form: a pearl is not the shape of the stone that it replaces.
fn volume(scene: &Scene, stone: &Stone, optics: &StoneOptics) -> f64 {
    scene.shapes[stone.shape].volume_in(&optics.gem) * stone.scale().powi(3)
}

/// A built-in cut, or the largest stone of a design or a model.
fn shape_of(scene: &mut Scene, name: &str, recipe: &Recipe, optics: &StoneOptics) -> Result<Arc<Shape>> {
    let suited_ior = recipe.cut.index_to_suit(&optics.gem);
    let own =
        Subject::open(name.as_ref())?.scene(&Recipe { cut: recipe.cut.clone(), suited_ior, ..Recipe::default() })?;
    let stone = own.largest_stone(|_| true).context("it has no stone")?;
    scene.side_files.extend([name.into()].into_iter().chain(own.side_files));
    scene.notes.extend(own.notes.into_iter().map(|note| format!("{name}: {note}")));
    Ok(own.shapes[own.stones[stone].shape].clone())
}

/// The new stone's turn about its axis, in radians. It takes the old stone's direction or, if that stone has none, lies
/// along the finger or as a pendant hangs.
fn turn_in_seat(old: &Shape, seat: DAffine3, pose: &Pose) -> f64 {
    let toward = seat.inverse().transform_vector3(pose.front).normalize();
    if old.axes.length > NEARLY_EVEN * old.axes.width || toward.y.abs() > 0.9 {
        return 0.0;
    }
    let angle = (-toward.z).atan2(toward.x);
    match old.trade_name() {
        "round" | "old-european" | "cabochon" | "bead" | "rose" => angle,
        "heart" | "trillion" => 0.0,
        // A square's corners stay in their claws.
        _ => (angle / FRAC_PI_2).round() * FRAC_PI_2,
    }
}
