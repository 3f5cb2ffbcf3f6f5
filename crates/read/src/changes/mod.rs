//! What a customer asks of a piece: another stone, and a head of another metal.

mod fit;
mod head;
mod stones;

pub(crate) use head::{clipped, part_head_from_band};
pub(crate) use stones::change_stones;
