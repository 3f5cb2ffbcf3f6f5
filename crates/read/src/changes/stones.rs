//! Another cut, weight or length in a stone's place, on the same axis.

use super::{
    fit::{Fit, girdle_frame},
    setting::reset,
};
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
use std::{
    collections::{HashMap, HashSet, VecDeque},
    f64::consts::FRAC_PI_2,
    sync::Arc,
};

/// A stone with no more than this length-to-width ratio has no clear direction.
const NEARLY_EVEN: f64 = 1.04;
/// With more changed stones than this in one piece, as in pavé, their settings are not remade.
const MAX_SETTINGS: usize = 6;

pub(crate) fn change_stones(scene: &mut Scene, recipe: &Recipe, changes: &StoneChanges) -> Result<()> {
    let (cuts, weights) = (by_part(scene, &changes.cuts, "part-cut")?, by_part(scene, &changes.carats, "part-carat")?);
    let lengths = by_part(scene, &changes.lengths_mm, "part-size")?;
    let (optics, pose) = (stone_optics(scene, &changes.materials), Pose::of(scene));
    let mut scale = Scale::of(scene, &changes.materials);
    // The growth that gives a stone its chosen length or weight, if it has one.
    let growth = |scene: &Scene, stone: &Stone, optics: &StoneOptics, mm: f64| {
        let by_length =
            |&&length: &&f64| length / (scene.shapes[stone.shape].length_in(&optics.gem) * stone.scale() * mm);
        let by_weight = |&&carats: &&f64| {
            (carats / size::carats(volume(scene, stone, optics) * mm.powi(3), optics.weighed_as)).cbrt()
        };
        lengths.get(&stone.part).map(by_length).or(weights.get(&stone.part).map(by_weight))
    };
    if let Some(number) = scene.largest_stone(|_| true).filter(|_| scale.basis == Basis::AssumedWeight) {
        // With no size to go by, the requested one sets the scale of the whole piece.
        scale = growth(scene, &scene.stones[number], &optics[number], 1.0).map_or(scale, Scale::stated);
    }
    scene.scale = Some(scale);

    let (mut made, mut frames, mut changed) = (HashMap::new(), HashMap::new(), Vec::new());
    for (number, optics) in optics.iter().enumerate() {
        let old = scene.stones[number].clone();
        let cut = cuts.get(&old.part);
        if cut.is_none() && !weights.contains_key(&old.part) && !lengths.contains_key(&old.part) {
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
        let same_weight = || (volume(scene, &old, optics) / volume(scene, &placed(1.0), optics)).cbrt();
        let new = placed(growth(scene, &placed(1.0), optics, scale.mm_per_unit).unwrap_or_else(same_weight));
        let relative = Stone { world_from_shape: old.world_from_shape.inverse() * new.world_from_shape, ..new };
        changed.push(Change { number, relative, girdle_frame: own, has_pavilion: !optics.gem.is_opaque() });
    }
    set_stones(scene, &changed, scale.mm_per_unit);
    if weights.len() + lengths.len() > 0 && scene.metal_props().next().is_some() {
        scene.notes.extend(scale.note());
    }
    scene.drop_unused_shapes();
    Ok(())
}

/// A stone's replacement. It holds however the stone is moved while another's setting is remade.
struct Change {
    /// The old stone's number, before any halo has gained or lost one.
    number: usize,
    /// The new stone, placed in the old one's own space.
    relative: Stone,
    /// The old stone's girdle, in its own space.
    girdle_frame: DAffine3,
    has_pavilion: bool,
}

/// Puts the new stones in, remakes their settings, and says what could not be done.
fn set_stones(scene: &mut Scene, changes: &[Change], mm_per_unit: f64) {
    let (mut fault, mut lack, mut counts) = (None, None, HashMap::<usize, usize>::new());
    changes.iter().for_each(|change| *counts.entry(change.relative.piece).or_default() += 1);
    let with_metal: HashSet<usize> = scene.metal_props().map(|prop| prop.piece).collect();
    // The numbers of the stones that are still to come, which a remade halo changes.
    let mut numbers: VecDeque<Option<usize>> = changes.iter().map(|change| Some(change.number)).collect();
    for Change { relative, girdle_frame, has_pavilion, .. } in changes {
        let Some(number) = numbers.pop_front().flatten() else { continue };
        let old = &scene.stones[number];
        let (new, seat) = (
            Stone { world_from_shape: old.world_from_shape * relative.world_from_shape, ..relative.clone() },
            old.world_from_shape * *girdle_frame,
        );
        let fit = Fit::of(scene, [old, &new], seat, mm_per_unit, *has_pavilion);
        let is_set = with_metal.contains(&old.piece) && !fit.is_exact();
        let remade = match counts[&old.piece] {
            _ if !is_set => None,
            ..=MAX_SETTINGS => Some(reset(scene, number, &new, seat)),
            _ => Some(Err("so many stones would have to be laid out anew")),
        };
        match remade {
            Some(Ok(remade)) => {
                *scene = remade.scene;
                scene.notes.extend(remade.notes);
                lack = lack.or(remade.lack);
                for number in &mut numbers {
                    *number = number.and_then(|old| remade.origins.iter().position(|&origin| origin == Some(old)));
                }
            }
            Some(Err(cause)) => {
                let which = if changes.len() > 1 { "a new stone" } else { "the new stone" };
                let told = |fault| {
                    format!(
                        "{which} no longer fits its setting: it {fault}. The setting must be made anew, since {cause}"
                    )
                };
                fault = fault.or_else(|| fit.fault().map(told));
                scene.stones[number] = new;
            }
            None => scene.stones[number] = new,
        }
    }
    // A stone that does not fit matters more than a bare point.
    scene.misfit = fault.or(lack.map(String::from));
    scene.notes.extend(scene.misfit.clone());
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
