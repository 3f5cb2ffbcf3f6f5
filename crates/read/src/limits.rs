//! Limits on what a file may hold. Each limit is checked before the memory is allocated.

use anyhow::Result;
use gemcube_model::require;

pub(crate) struct Limit {
    pub max: u64,
    of: &'static str,
}

pub(crate) const FILE_BYTES: Limit = Limit { max: 4 << 30, of: "bytes" };
pub(crate) const TRIANGLES: Limit = Limit { max: 25_000_000, of: "triangles" };
pub(crate) const DRAWN_TRIANGLES: Limit = Limit { max: 200_000_000, of: "triangles, counting every copy of a mesh" };
pub(crate) const PLACEMENTS: Limit = Limit { max: 1_000_000, of: "nodes and instances" };
pub(crate) const SOLIDS: Limit = Limit { max: 2_000_000, of: "separate pieces" };
pub(crate) const STONES: Limit = Limit { max: 250_000, of: "stones" };
#[cfg(any(test, target_arch = "wasm32"))]
pub(crate) const ZIPPED_FILES: Limit = Limit { max: 2000, of: "files" };
#[cfg(any(test, target_arch = "wasm32"))]
pub(crate) const PAGE_BYTES: Limit = Limit { max: 1_000_000_000, of: "bytes in all of a page's files" };

/// The largest world coordinate: its square is still an f32.
pub(crate) const FARTHEST: f64 = 1e18;

impl Limit {
    pub fn check(&self, count: u64) -> Result<()> {
        require!(count <= self.max, TooLarge, "{count} is past the limit of {} {}", self.max, self.of);
        Ok(())
    }
}
