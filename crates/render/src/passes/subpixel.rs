//! Where in its pixel and on the lens each sample lies. Every sequence starts at the centre.

use glam::{DVec2, UVec2};

/// Roberts' R2 sequence, which is even over any run of samples, as frames in motion need.
pub fn r2(sample: u32) -> DVec2 {
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    (0.5 + STEP * f64::from(sample)).fract()
}

/// Sobol's sequence, scrambled as in `sampler.wgsl`. It antialiases better at the powers of two, where tiles stop.
pub fn sobol(sample: u32) -> DVec2 {
    let scrambled = |bits: u32, seed: u32| {
        let factors = [0x6c50_b47c, 0xb82f_1e52, 0xc7af_e638, 0x8d22_f6e6];
        factors.iter().fold(bits.wrapping_add(seed), |mixed, &factor| mixed ^ mixed.wrapping_mul(factor)).reverse_bits()
    };
    let point = |index: u32| {
        let masks = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0x0000_ffff)];
        let second = masks.iter().fold(index, |bits, (shift, mask)| bits ^ (bits >> shift & mask));
        UVec2::new(scrambled(index, 0x9e37_79b9), scrambled(second, 0x85eb_ca6b))
    };
    (point(sample) ^ point(0) ^ UVec2::splat(1 << 31)).as_dvec2() / 2f64.powi(32)
}

/// A point of the unit disc, on a spiral of golden angles.
pub fn on_lens(sample: u32) -> DVec2 {
    let share = f64::from(sample.reverse_bits()) / 2f64.powi(32);
    DVec2::from_angle(2.399_963 * f64::from(sample)) * share.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn sobol_starts_at_the_centre_and_puts_one_sample_in_each_cell_of_every_grid() {
        assert_eq!([r2(0), sobol(0)], [DVec2::splat(0.5); 2]);
        for (first, columns) in [0, 64].into_iter().flat_map(|first| (0..=6).map(move |power| (first, 1 << power))) {
            let grid = UVec2::new(columns, 64 / columns).as_dvec2();
            let cells: HashSet<_> = (first..first + 64).map(|sample| (sobol(sample) * grid).as_uvec2()).collect();
            assert_eq!(cells.len(), 64, "{first}, {columns}");
        }
    }
}
