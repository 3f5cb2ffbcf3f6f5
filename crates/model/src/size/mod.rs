//! True sizes: how long a scene's unit is, what its stones weigh, and which finger a ring fits.

mod bore;
mod finger;
mod hole;
mod plausible;
mod scale;
mod weight;

pub use bore::Bore;
pub use finger::{FINGERS_MM, RingSize};
pub use hole::Hole;
pub use plausible::{USUAL_FINGERS_MM, WRISTS_MM};
pub use scale::{Basis, Scale};
pub use weight::{SizeMm, carats, carats_at_width};
