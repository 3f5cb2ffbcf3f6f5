//! The most that a file may hold. Each is checked before the memory for it is taken.

use anyhow::{Result, ensure};

pub(super) struct Limit {
    pub most: u64,
    of: &'static str,
}

pub(super) const FILE_BYTES: Limit = Limit { most: 4 << 30, of: "bytes" };
pub(super) const TRIANGLES: Limit = Limit { most: 25_000_000, of: "triangles" };
pub(super) const DRAWN_TRIANGLES: Limit = Limit { most: 200_000_000, of: "triangles, counting every copy of a mesh" };
pub(super) const PLACEMENTS: Limit = Limit { most: 1_000_000, of: "nodes and instances" };
pub(super) const SOLIDS: Limit = Limit { most: 2_000_000, of: "separate pieces" };
pub(super) const STONES: Limit = Limit { most: 250_000, of: "stones" };

/// The largest world coordinate: its square is still an f32.
pub(super) const FARTHEST: f64 = 1e18;

impl Limit {
    pub fn check(&self, count: u64) -> Result<()> {
        ensure!(count <= self.most, "{count} is past the limit of {} {}", self.most, self.of);
        Ok(())
    }
}
