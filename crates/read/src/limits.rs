//! Limits on what a file may hold. Each limit is checked before the memory is allocated.

use anyhow::Result;
use gemcube_model::require;

pub(crate) struct Limit {
    pub most: u64,
    of: &'static str,
}

pub(crate) const FILE_BYTES: Limit = Limit { most: 4 << 30, of: "bytes" };
pub(crate) const TRIANGLES: Limit = Limit { most: 25_000_000, of: "triangles" };
pub(crate) const DRAWN_TRIANGLES: Limit = Limit { most: 200_000_000, of: "triangles, counting every copy of a mesh" };
pub(crate) const PLACEMENTS: Limit = Limit { most: 1_000_000, of: "nodes and instances" };
pub(crate) const SOLIDS: Limit = Limit { most: 2_000_000, of: "separate pieces" };
pub(crate) const STONES: Limit = Limit { most: 250_000, of: "stones" };

/// The largest world coordinate: its square is still an f32.
pub(crate) const FARTHEST: f64 = 1e18;

impl Limit {
    pub fn check(&self, count: u64) -> Result<()> {
        require!(count <= self.most, TooLarge, "{count} is past the limit of {} {}", self.most, self.of);
        Ok(())
    }
}
