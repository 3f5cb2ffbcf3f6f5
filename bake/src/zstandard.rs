//! Zstandard compression. The browser build uses a pure Rust crate, which compresses less tightly.

use std::io::Result;

#[cfg(not(target_arch = "wasm32"))]
pub fn compress(bytes: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(bytes, 9).expect("compressing in memory cannot fail")
}

/// Decompresses `packed`, and fails if the result would exceed `max_len` bytes.
#[cfg(not(target_arch = "wasm32"))]
pub fn decompress(packed: &[u8], max_len: usize) -> Result<Vec<u8>> {
    zstd::bulk::decompress(packed, max_len)
}

#[cfg(target_arch = "wasm32")]
pub fn compress(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

/// Decompresses `packed`, and fails if the result would exceed `max_len` bytes.
#[cfg(target_arch = "wasm32")]
pub fn decompress(packed: &[u8], max_len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(max_len);
    ruzstd::decoding::FrameDecoder::new().decode_all_to_vec(packed, &mut bytes).map_err(std::io::Error::other)?;
    Ok(bytes)
}
