//! The separate pieces of a model, such as a ring and its wedding band.

use super::Scene;
use crate::options::PieceKind;
use std::borrow::Cow;

#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// The piece's number among all that were found or added, from 0. Hiding another piece does not change it.
    pub number: usize,
    pub kind: PieceKind,
    /// The names of the clues that speak for the kind.
    pub clues: Vec<&'static str>,
    /// Another kind that is nearly as likely.
    pub close_call: Option<PieceKind>,
    /// Whether the piece is a ring that has been given another size.
    pub is_resized: bool,
}

impl Piece {
    /// The name by which a piece is hidden or moved.
    pub fn selector(&self) -> String {
        format!("piece{}", self.number + 1)
    }
}

/// The [`Piece::number`] that a selector such as `piece2` names.
pub fn piece_number(selector: &str) -> Option<usize> {
    selector.trim().to_lowercase().strip_prefix("piece")?.trim().parse::<usize>().ok()?.checked_sub(1)
}

impl Scene {
    /// The place in [`Self::pieces`] of the piece that a selector names.
    pub fn piece_matching(&self, selector: &str) -> Option<usize> {
        piece_number(selector).and_then(|number| self.pieces.iter().position(|piece| piece.number == number))
    }

    /// Moves one piece, in the world.
    pub fn move_piece(&mut self, number: usize, by: glam::DAffine3) {
        let stones = self.stones.iter_mut().filter(|own| own.piece == number).map(|stone| &mut stone.world_from_shape);
        let props = self.props.iter_mut().filter(|prop| prop.piece == number && !prop.is_backdrop);
        stones.chain(props.map(|prop| &mut prop.world_from_mesh)).for_each(|placed| *placed = by * *placed);
    }

    /// The first piece's kind. A scene that lists no pieces is a ring if it has metal.
    pub fn kind(&self) -> PieceKind {
        let unlisted = if self.subject_props().next().is_some() { PieceKind::Ring } else { PieceKind::Stone };
        self.pieces.first().map_or(unlisted, |piece| piece.kind)
    }

    /// One piece, as a scene of its own. Its parts keep their numbers.
    pub fn piece(&self, number: usize) -> Cow<'_, Self> {
        if self.pieces.len() < 2 {
            return Cow::Borrowed(self);
        }
        let mut alone = Self { pieces: vec![self.pieces[number].clone()], ..self.clone() };
        alone.stones.retain(|stone| stone.piece == number);
        alone.props.retain(|prop| prop.piece == number && !prop.is_backdrop);
        alone.stones.iter_mut().for_each(|stone| stone.piece = 0);
        alone.props.iter_mut().for_each(|prop| prop.piece = 0);
        Cow::Owned(alone)
    }
}
