//! What a customer asks of a piece: another stone, another finger size, and a head of another metal.

mod finger;
mod fit;
mod head;
mod resize;
mod respacing;
mod setting;
mod stones;
mod warp;

pub(crate) use finger::Finger;
pub(crate) use head::part_head_from_band;
pub(crate) use resize::resize;
pub(crate) use stones::change_stones;
