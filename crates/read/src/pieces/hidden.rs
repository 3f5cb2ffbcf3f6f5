//! Leaves pieces, parts or the floor out of a scene. Parts and pieces keep their numbers.

use anyhow::Result;
use gemcube_model::{Scene, piece_number, require, wording::setting};

const FLOOR: &str = "floor";

/// The number of the piece that a selector names, if it names one, among `count` that were found or added.
pub(super) fn named_piece(selector: &str, count: usize) -> Result<Option<usize>> {
    let number = piece_number(selector);
    let all = if count == 1 { "there is only piece1".into() } else { format!("there are piece1 to piece{count}") };
    require!(number.is_none_or(|number| number < count), NotFound, "no piece is called {selector:?}: {all}");
    Ok(number)
}

pub(crate) fn hide_pieces(scene: &mut Scene, selectors: &[String], count: usize) -> Result<()> {
    let numbers = selectors.iter().map(|selector| named_piece(selector, count)).collect::<Result<Vec<_>>>()?;
    let is_hidden: Vec<bool> = scene.pieces.iter().map(|piece| numbers.contains(&Some(piece.number))).collect();
    if !is_hidden.contains(&true) {
        return Ok(());
    }
    scene.keep_scale();
    scene.stones.retain(|stone| !is_hidden[stone.piece]);
    scene.props.retain(|prop| prop.is_backdrop || !is_hidden[prop.piece]);
    drop_what_is_empty(scene)
}

pub(crate) fn hide_parts(scene: &mut Scene, selectors: &[String]) -> Result<()> {
    for selector in selectors.iter().filter(|selector| piece_number(selector).is_none()) {
        let is_floor = selector.trim().eq_ignore_ascii_case(FLOOR);
        let parts = if is_floor { scene.parts_matching(selector) } else { scene.select_parts(selector)? };
        if is_floor && parts.is_empty() && scene.props.iter().all(|prop| !prop.is_backdrop) {
            scene.notes.push(format!("{} {FLOOR} has no effect, since there is none", setting("hide")));
        }
        scene.keep_scale();
        scene.stones.retain(|stone| !parts.contains(&stone.part));
        scene.props.retain(|prop| !(parts.contains(&prop.part) || is_floor && prop.is_backdrop));
        drop_what_is_empty(scene)?;
    }
    Ok(())
}

fn drop_what_is_empty(scene: &mut Scene) -> Result<()> {
    let mut left: Vec<usize> = scene.stones.iter().map(|stone| stone.piece).collect();
    left.extend(scene.subject_props().map(|prop| prop.piece));
    left.sort_unstable();
    left.dedup();
    require!(!left.is_empty(), BadValue, "{} leaves nothing to show", setting("hide"));
    scene.pieces = left.iter().map(|&piece| scene.pieces[piece].clone()).collect();
    let of_stones = scene.stones.iter_mut().map(|stone| &mut stone.piece);
    for piece in of_stones.chain(scene.props.iter_mut().map(|prop| &mut prop.piece)) {
        *piece = left.binary_search(piece).unwrap_or(0);
    }
    scene.drop_unused_shapes();
    scene.drop_unused_meshes();
    Ok(())
}
