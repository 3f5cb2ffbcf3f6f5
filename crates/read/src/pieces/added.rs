//! Brings other files' pieces into a scene, at their true size.

use crate::subject::Subject;
use anyhow::{Context, Result};
use gemcube_model::{
    CENTRE, NEARLY_AS_LARGE, Piece, Prop, SIDES, Scene, Stone, options::Recipe, part_numbers, require, size::Scale,
    wording::setting,
};
use glam::{DAffine3, DVec3};

const MAX_FILES: usize = 16;

/// Which pieces were added, by their numbers.
pub(crate) struct Added {
    pub first: usize,
    /// How many pieces there are in all.
    pub count: usize,
}

impl Added {
    /// The subject's scene with the recipe's other files, whose pieces are yet to be placed.
    pub fn to(subject: &Subject, recipe: &Recipe) -> Result<(Scene, Self)> {
        require!(recipe.added.len() <= MAX_FILES, BadValue, "{} takes at most {MAX_FILES} files", setting("add"));
        let mut scene = if recipe.added.is_empty() {
            subject.as_modelled(recipe, &recipe.roles)?
        } else {
            with_own_roles(subject, recipe, &recipe.roles, 0)?
        };
        let first = scene.pieces.len();
        for name in &recipe.added {
            add(&mut scene, name, recipe).with_context(|| format!("{} {name}", setting("add")))?;
        }
        if !recipe.added.is_empty() {
            let is_of_one_file = |own: &&String| !is_of_the_whole(own);
            let mut selectors = recipe.roles.iter().map(|role| &role.0).filter(is_of_one_file);
            selectors.try_for_each(|selector| scene.select_parts(selector).map(drop))?;
        }
        let count = scene.pieces.len();
        Ok((scene, Self { first, count }))
    }
}

fn is_of_the_whole(selector: &str) -> bool {
    let selector = selector.trim().to_lowercase();
    [CENTRE, "center", SIDES].contains(&selector.as_str())
        || gemcube_model::is_head_or_band(&selector)
        || gemcube_model::piece_number(&selector).is_some()
}

/// One file's scene, under those of the roles that name its parts. Its parts' numbers start at `first_part`.
fn with_own_roles(subject: &Subject, recipe: &Recipe, roles: &[(String, bool)], first_part: usize) -> Result<Scene> {
    let plain = subject.as_modelled(recipe, &[])?;
    let own_parts = |selector: &str| match part_numbers(selector) {
        Some((first, last)) => {
            (0..plain.parts.len()).filter(|own| (first..=last).contains(&(first_part + own))).collect()
        }
        None if first_part > 0 && is_of_the_whole(selector) || gemcube_model::piece_number(selector).is_some() => {
            Vec::new()
        }
        None => plain.parts_matching(selector),
    };
    let own =
        roles.iter().flat_map(|(selector, role)| own_parts(selector).into_iter().map(|part| (part.to_string(), *role)));
    let own: Vec<_> = own.collect();
    if own.is_empty() { Ok(plain) } else { subject.as_modelled(recipe, &own) }
}

fn add(scene: &mut Scene, name: &str, recipe: &Recipe) -> Result<()> {
    let as_it_lies = Recipe { pair: Some(false), ..Recipe::default() };
    let mut other = with_own_roles(&Subject::open(name.as_ref())?, &as_it_lies, &recipe.roles, scene.parts.len())?;
    let (mut scale, mut own) = (scene.keep_scale(), other.keep_scale());
    if let Some(units) = recipe.units.filter(|units| own.is_assumed() || units.mm() == own.mm_per_unit) {
        own = Scale::stated(units.mm());
    }
    if own.is_assumed() && !scale.is_assumed() {
        scale.basis = own.basis;
        scene.scale = Some(scale);
    }
    let resized = DAffine3::from_scale(DVec3::splat(own.mm_per_unit / scale.mm_per_unit));
    let [parts, pieces, shapes, meshes] =
        [scene.parts.len(), scene.pieces.len(), scene.shapes.len(), scene.meshes.len()];
    scene.stones.extend(other.stones.iter().map(|stone| Stone {
        part: parts + stone.part,
        piece: pieces + stone.piece,
        shape: shapes + stone.shape,
        world_from_shape: resized * stone.world_from_shape,
        ..stone.clone()
    }));
    scene.props.extend(other.subject_props().map(|prop| Prop {
        part: parts + prop.part,
        piece: pieces + prop.piece,
        mesh: meshes + prop.mesh,
        world_from_mesh: resized * prop.world_from_mesh,
        ..prop.clone()
    }));
    scene.pieces.extend(other.pieces.into_iter().map(|piece| Piece { number: pieces + piece.number, ..piece }));
    scene.parts.extend(other.parts);
    scene.shapes.extend(other.shapes);
    scene.meshes.extend(other.meshes);
    scene.drop_unused_meshes();
    scene.has_guessed_additions |= own.note().is_some();
    scene.lacks_metal |= other.lacks_metal;
    scene.side_files.extend([name.into()].into_iter().chain(other.side_files));
    scene.notes.extend(other.notes.into_iter().chain(own.note()).map(|note| format!("{name}: {note}")));
    rank_stones(scene, parts);
    Ok(())
}

/// Gives all stones' areas one unit, by which `centre` and `sides` are told apart. The centre stays where it was: a stone
/// from `first_added` on that would rival it is neither.
fn rank_stones(scene: &mut Scene, first_added: usize) {
    for stone in &scene.stones {
        let axes = scene.shapes[stone.shape].axes;
        let area = &mut scene.parts[stone.part].stone_area;
        *area = area.map(|_| axes.length * axes.width * stone.scale().powi(2));
    }
    let (own, added) = scene.parts.split_at_mut(first_added);
    if let Some(centre) = own.iter().filter_map(|part| part.stone_area).reduce(f64::max) {
        added
            .iter_mut()
            .for_each(|part| part.stone_area = part.stone_area.filter(|&area| area < NEARLY_AS_LARGE * centre));
    }
}
