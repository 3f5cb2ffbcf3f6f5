//! A bundle: JSON, and the arrays that it names, in one zlib stream. `files.js` reads it.
//!
//! An array is stored column by column, and each column in byte planes, which compresses better.

use anyhow::Result;
use bytemuck::Pod;
use flate2::{Compression, write::ZlibEncoder};
use half::f16;
use serde_json::{Value, json};
use std::io::Write;

#[derive(Default, Hash)]
pub struct Bundle(Vec<u8>);

impl Bundle {
    /// `T` is one row of floats, which are kept exactly.
    pub fn floats<T: Pod>(&mut self, rows: &[T]) -> Value {
        self.add(bytemuck::cast_slice(rows), size_of::<T>() / 4, json!({ "type": "f32" }))
    }

    /// Delta-coded, for integers that are each near the one in the row above.
    pub fn delta_integers(&mut self, words: &[u32], columns: usize) -> Value {
        self.add(&deltas(words, columns), columns, json!({ "type": "u32", "isSteps": true }))
    }

    /// Quantised to multiples of `unit` and delta-coded, for floats that are each near the one in the row above.
    pub fn delta_floats<T: Pod>(&mut self, rows: &[T], unit: f32) -> Value {
        let whole = |number: &f32| ((number / unit).round() as i32).cast_unsigned();
        let (words, columns): (Vec<u32>, _) =
            (bytemuck::cast_slice(rows).iter().map(whole).collect(), size_of::<T>() / 4);
        self.add(&deltas(&words, columns), columns, json!({ "type": "f32", "isSteps": true, "unit": unit }))
    }

    /// Delta-coded, after the lowest `dropped_bits` of each half float are rounded away.
    pub fn half_floats(&mut self, texels: &[[f16; 4]], dropped_bits: u32) -> Value {
        let unit = 1 << dropped_bits;
        let words: Vec<u32> =
            texels.as_flattened().iter().map(|half| (u32::from(half.to_bits()) + unit / 2) / unit).collect();
        self.add(&deltas(&words, 4), 4, json!({ "type": "u16", "isSteps": true, "unit": unit }))
    }

    pub fn bytes(&mut self, bytes: &[u8], columns: usize) -> Value {
        let words: Vec<u32> = bytes.iter().map(|&byte| byte.into()).collect();
        self.add(&deltas(&words, columns), columns, json!({ "type": "u8", "isSteps": true }))
    }

    fn add(&mut self, words: &[u32], columns: usize, mut about: Value) -> Value {
        let width = (32 - words.iter().fold(0, |all, word| all | word).leading_zeros()).div_ceil(8);
        (about["start"], about["length"], about["columns"], about["width"]) =
            (self.0.len().into(), words.len().into(), columns.into(), width.into());
        for (column, byte) in (0..columns).flat_map(|column| (0..width).map(move |byte| (column, byte))) {
            self.0.extend(words.iter().skip(column).step_by(columns).map(|word| (word >> (8 * byte)) as u8));
        }
        json!({ "packedArray": about })
    }

    pub fn finish(self, contents: &Value) -> Result<Vec<u8>> {
        let (text, mut encoder) = (serde_json::to_vec(contents)?, ZlibEncoder::new(Vec::new(), Compression::default()));
        [&(text.len() as u32).to_le_bytes()[..], &text, &self.0]
            .into_iter()
            .try_for_each(|bytes| encoder.write_all(bytes))?;
        Ok(encoder.finish()?)
    }
}

/// Deltas from the row above. Zigzag coding keeps the high bytes of a small negative delta at zero.
fn deltas(words: &[u32], columns: usize) -> Vec<u32> {
    let delta = |place: usize| words[place].wrapping_sub(place.checked_sub(columns).map_or(0, |above| words[above]));
    (0..words.len()).map(delta).map(|delta| (delta << 1) ^ (delta >> 31).wrapping_neg()).collect()
}
