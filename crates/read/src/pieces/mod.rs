//! Finds a scene's separate pieces, tells what each is, and adds, hides and places pieces.

mod added;
mod hidden;
mod kind;
mod pair;
mod placing;
mod separate;
mod traits;

pub(crate) use added::Added;
pub(crate) use hidden::{hide_parts, hide_pieces};
pub(crate) use pair::arrange;
pub(crate) use placing::{move_pieces, place_added};

use gemcube_model::{Piece, Scene, options::PieceKind};
use rayon::prelude::*;
use traits::{Names, Traits};

/// Lists the scene's pieces. `given` overrules the kind of each.
pub(crate) fn find(scene: &mut Scene, file_name: &str, given: Option<PieceKind>) {
    let found = separate::into_pieces(scene);
    scene.pieces = vec![Piece::default(); found.count];
    let judged = |number: usize| {
        let piece = scene.piece(number);
        kind::judge(&Traits::of(&piece, Names::of(&piece, file_name), found.are_twins, found.are_chains[number]))
    };
    let overruled = |kind| Piece { kind, clues: vec!["overruled"], ..Piece::default() };
    scene.pieces = (0..found.count)
        .into_par_iter()
        .map(|number| Piece { number, ..given.map_or_else(|| judged(number), overruled) })
        .collect();
}
