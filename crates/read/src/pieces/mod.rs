//! Finds a scene's separate pieces, and tells what each is.

mod kind;
mod pair;
mod separate;
mod traits;

pub(crate) use pair::arrange;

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
